use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::columns::{Columns, Cut, PROBES, TREE};
use super::join::{Class, Join, Lister, Scan, Sieve, Tally, Tree, Words};
use super::lists::{List, ListName};
use super::memory::Memory;
use super::model::Layer;
use super::plan::ParityPlan;
use super::sets::{half_widths, interleave};
use super::task::{Walker, Workshop};
use super::units::Unit;
use super::{plain, spread};
use crate::engine::spares::Spares;
use crate::engine::watch::{Cancel, Watch};
use crate::engine::{Plan, Resources};
use crate::reference::{self, DarkRows};
use crate::simd::{Backend, OnBackend, Simd, on_every_backend};

const ROOMY: Memory = Memory {
    tasks_at_once: 1,
    task_bytes: 1 << 30,
    listing_bytes: 0,
    slice: 1 << 20,
    likely_bytes: 0,
};

/// Cuts every tree into pieces and every tile into slices.
const CRAMPED: Memory = Memory { task_bytes: 60_000, slice: 500, ..ROOMY };

fn watched<R>(work: impl FnOnce(&Watch) -> R) -> R {
    work(&Watch::new(&Cancel::new(), &()))
}

fn workshop<B: Backend>(backend: B, n: u32, memory: Memory, forced: Option<Scan>) -> Workshop<B> {
    let shop = Workshop { backend, n, memory, sieves: Spares::new(1) };
    shop.sieves.with(|| Sieve::new(backend), |sieve| sieve.scanner.forced = forced);
    shop
}

#[derive(Clone, Copy)]
struct Expect<'a> {
    plan: &'a ParityPlan,
    memory: Memory,
    scan: Option<Scan>,
    total: u128,
}

impl OnBackend for Expect<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let shop = workshop(backend, self.plan.n, self.memory, self.scan);
        let count =
            |task: u64| watched(|watch| shop.count(|| self.plan.task(task), watch)).unwrap();
        let total: u128 = (0..self.plan.tasks()).map(count).sum();
        assert_eq!(total, self.total, "N = {}, {} bits, {:?}", self.plan.n, B::BITS, self.scan);
    }
}

#[test]
fn every_width_and_every_scan_gives_the_totals() {
    for n in 0..=16 {
        let plan = &ParityPlan::whole_board(n);
        for scan in [None, Some(Scan::Planes), Some(Scan::Hits), Some(Scan::FewHits)] {
            on_every_backend(Expect { plan, memory: ROOMY, scan, total: reference::total(n) });
        }
    }
}

#[test]
fn lists_made_in_pieces_give_the_totals() {
    for n in [14, 15] {
        let memory = Memory { task_bytes: 10_000, slice: 100, ..ROOMY };
        on_every_backend(Expect {
            plan: &ParityPlan::whole_board(n),
            memory,
            scan: None,
            total: reference::total(n),
        });
    }
}

fn both_columns(unit: DarkRows) -> [(ParityPlan, u128); 2] {
    [(false, unit.count), (true, unit.key_cut)]
        .map(|(cut, value)| (ParityPlan::dark_rows(unit.n, unit.rows, cut), value))
}

#[test]
fn reference_units_at_every_width() {
    for unit in reference::dark_rows().filter(|unit| unit.n <= 24) {
        for (plan, total) in &both_columns(unit) {
            let expect = Expect { plan, memory: ROOMY, scan: None, total: *total };
            on_every_backend(expect);
            if unit.n <= 21 {
                on_every_backend(Expect { memory: CRAMPED, ..expect });
                on_every_backend(Expect { scan: Some(Scan::Planes), ..expect });
                assert_eq!(watched(|watch| plan.recount(0, watch)).unwrap(), *total);
            }
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn large_reference_units() {
    for unit in reference::dark_rows().filter(|unit| unit.n > 24) {
        for simd in
            Simd::available().into_iter().filter(|&simd| unit.n <= 28 || simd == Simd::best())
        {
            for (plan, total) in both_columns(unit) {
                let resources =
                    Resources { simd, threads: rayon::current_num_threads(), memory: 4 << 30 };
                let count = watched(|watch| plan.worker(resources)?.count(0, watch));
                assert_eq!(count.unwrap(), total, "{unit:x?} on {simd}");
            }
        }
    }
}

/// Probes of nine rows and more have a third word. Real ones take too long for every width, so
/// these stand on few column sets, and are checked pair by pair.
#[derive(Clone, Copy)]
struct LongProbes(u32);

impl OnBackend for LongProbes {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let rows = self.0;
        let (class, short) =
            (Class { rows, width: 15 }, Class { rows: 0b100_0000_1001_0001, width: 15 });
        let (mut probes, mut theirs, mut ours) =
            (Words::default(), Words::default(), Words::default());
        Lister::new(backend, class).probes(backend, rows, 0, &mut probes);
        Lister::new(backend, class).signatures(backend, rows, 0, &mut ours);
        let lister = Lister::new(backend, short);
        super::sets::of_size(15, 4)
            .step_by(17)
            .for_each(|set| lister.signatures(backend, set, 0, &mut theirs));

        // A row down and a column right, falling diagonals keep their numbers and rising ones lose 1.
        let len = probes.len.min(3000);
        let disjoint = |x: usize, y: usize| {
            ours.arrays[0][x] & theirs.arrays[0][y] == 0
                && ours.arrays[1][x] >> 1 & theirs.arrays[1][y] == 0
        };
        let pairs = (0..len)
            .map(|x| (0..theirs.len).filter(|&y| disjoint(x, y)).count() as u128)
            .sum::<u128>();
        assert!((1..65535).contains(&pairs), "{pairs}");

        let tree = watched(|watch| Tree::new(backend, short, theirs, watch)).unwrap();
        for scan in [Scan::Planes, Scan::Hits, Scan::FewHits] {
            let (mut sieve, mut tally) = (Sieve::new(backend), Tally::<u16>::new(1, 1));
            sieve.scanner.forced = Some(scan);
            tally.clear();
            let join = Join::new(class, &tree, [1, 1]);
            watched(|watch| sieve.join(backend, &join, probes.slice(0, len), &mut tally, watch))
                .unwrap();
            assert_eq!(u128::from(tally.cells().0[0]), pairs, "{scan:?}");
        }
    }
}

#[test]
fn long_probes_meet_their_partners() {
    for rows in [0b101_0110_1011_0101, 0b110_1011_0110_1101, 0b111_0110_1101_1011] {
        on_every_backend(LongProbes(rows));
    }
}

#[test]
fn each_task_agrees_with_the_plain_method() {
    for n in [13, 14, 15] {
        let plan = ParityPlan::whole_board(n);
        let worker =
            plan.worker(Resources { simd: Simd::best(), threads: 2, memory: 1 << 30 }).unwrap();
        for task in 0..plan.tasks() {
            watched(|watch| {
                assert_eq!(worker.count(task, watch).unwrap(), plan.recount(task, watch).unwrap())
            });
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_rows_agree_with_the_plain_method(n in 1_u32..=19, seed: u64, balanced in prop::bool::weighted(0.9)) {
        let mut random = fastrand::Rng::with_seed(seed);
        let odd = (random.u32(..) & ((1 << (n / 2)) - 1)).count_ones();
        let sizes = [if balanced { odd + n % 2 } else { odd / 2 }, odd];
        let rows = interleave([0, 1].map(|parity| {
            random.choose_multiple(0..half_widths(n)[parity], sizes[parity] as usize).iter().map(|row| 1 << row).sum()
        }));
        // Not the plan's recount, which trusts the plan about rows that have no solution.
        let total = watched(|watch| plain::weighted_sum(n, &[Unit::alone(rows)], Cut::Whole, watch)).unwrap();
        on_every_backend(Expect { plan: &ParityPlan::dark_rows(n, rows, false), memory: ROOMY, scan: None, total });
    }
}

/// Lists each placement 300 times, so that every cell that is not zero passes 65535.
#[derive(Clone, Copy)]
struct Overflow;

impl OnBackend for Overflow {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        const COPIES: usize = 300;
        let (n, units) = (10, [Unit::alone(0b01_1011_0110)]);
        let value = watched(|watch| plain::weighted_sum(n, &units, Cut::Whole, watch)).unwrap();
        assert!(value > 0);
        let (columns, _) = Columns::new(n, &units, Cut::Whole);
        for scan in [Scan::Planes, Scan::Hits] {
            let shop = workshop(backend, n, ROOMY, Some(scan));
            watched(|watch| {
                let list = |name: ListName| {
                    let (lister, mut words) = (Lister::new(backend, name.class), Words::default());
                    for (number, set) in columns
                        .taken(name.colour, name.role, 0..columns.sets[name.role].len())
                        .enumerate()
                    {
                        (0..COPIES).for_each(|_| match name.role {
                            PROBES => lister.probes(backend, set, number, &mut words),
                            _ => lister.signatures(backend, set, number, &mut words),
                        });
                    }
                    match name.role {
                        PROBES => (name, List::Probes(vec![words])),
                        _ => (
                            name,
                            List::Tree(
                                Tree::new(backend, name.class, words, watch).unwrap().into(),
                            ),
                        ),
                    }
                };
                let maker = shop.maker(&columns, watch);
                let lists = maker.names(n, &units).into_iter().map(list).collect();
                let (walker, tiles) =
                    (Walker { shop: &shop, maker, lists, share_per_set: 0.0 }, columns.tiles());

                let mut narrow = [Tally::<u16>::new(tiles[0].len(), columns.sets[TREE].len())];
                walker.fill(0, units[0].shapes(n)[0], &tiles, &mut narrow, 0.0).unwrap();
                assert!(narrow[0].cells().0.contains(&u16::MAX));
                assert_eq!(
                    walker.walk::<u16>(&units, &tiles).unwrap(),
                    value * (COPIES as u128).pow(4)
                );
            });
        }
    }
}

#[test]
fn a_full_cell_is_redone_wider() {
    on_every_backend(Overflow);
}

#[test]
fn the_units_stand_for_every_set_of_rows_once() {
    for n in 0..=22 {
        let plan = ParityPlan::whole_board(n);
        let units: Vec<Unit> = (0..plan.tasks()).flat_map(|task| plan.task(task).units).collect();
        let possible = |&rows: &u32| {
            let [even, odd] =
                [0x5555_5555, 0xaaaa_aaaa].map(|lines: u32| (rows & lines).count_ones());
            even == odd + n % 2 && spread::has_room(n, (even + odd).max(n - even - odd))
        };
        assert_eq!(
            units.iter().map(|unit| unit.weight as usize).sum::<usize>(),
            (0..1 << n).filter(possible).count()
        );
        assert_eq!(
            units.iter().map(|unit| unit.dark_rows).collect::<BTreeSet<_>>().len(),
            units.len()
        );
    }
}

#[test]
fn no_layer_has_more_rows_to_a_class_than_a_probe_holds() {
    let thickest =
        (0..=30).flat_map(Layer::all).map(|layer| layer.thick_queens().div_ceil(2)).max();
    assert_eq!(thickest, Some(11));
}

/// Released checkpoints hang on these numbers. A change needs a new scheme beside this one.
#[test]
fn the_numbering_of_tasks_is_frozen() {
    let fingerprint = |n: u32| {
        let (plan, mut crc) = (ParityPlan::whole_board(n), crc32fast::Hasher::new());
        for task in (0..plan.tasks()).step_by(plan.tasks() as usize / 40 + 1) {
            let super::plan::Task { units, cut: Cut::AtKey(_, key) } = plan.task(task) else {
                unreachable!()
            };
            crc.update(&key.to_le_bytes());
            units.iter().for_each(|unit| {
                crc.update(&[unit.dark_rows, unit.weight].map(u32::to_le_bytes).concat())
            });
        }
        (plan.tasks(), crc.finalize())
    };
    let found: Vec<(u64, u32)> = (19..=30).map(fingerprint).collect();
    let frozen = [
        (540, 3725463875),
        (303, 1590397708),
        (1442, 4057753247),
        (791, 1020215848),
        (5535, 3342662290),
        (4059, 1415867870),
        (27945, 2892213985),
        (28115, 2227978341),
        (200130, 2094147012),
        (179821, 599632954),
        (1454836, 121866327),
        (1652570, 227751655),
    ];
    assert_eq!(found, frozen);
}
