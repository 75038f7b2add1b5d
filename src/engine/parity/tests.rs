use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::batch::Batch;
use super::columns::{Columns, Cut, PROBES, TREE};
use super::join::{Cell, Class, Join, Lister, Scan, Sieve, Tally, Tree, Words};
use super::memory::Memory;
use super::model::Layer;
use super::plan::{ParityPlan, Task};
use super::schedule::{Meeting, Schedule};
use super::sets::{half_widths, interleave};
use super::task::{Workshop, or_wider};
use super::units::Unit;
use super::walker::Walker;
use super::{plain, spread};
use crate::engine::cancel::Cancel;
use crate::engine::spares::Spares;
use crate::engine::watch::Watch;
use crate::engine::{Plan, Resources};
use crate::reference::{self, DarkRows};
use crate::simd::{Backend, OnBackend, Portable, Simd, on_every_backend};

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

fn total_in<B: Backend, C: Cell>(shop: &Workshop<B>, plan: &ParityPlan) -> u128 {
    let count = |task: u64| watched(|watch| shop.count_in::<C>(|| plan.task(task), watch)).unwrap();
    (0..plan.tasks()).map(count).sum()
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
        let totals = [total_in::<B, u8>(&shop, self.plan), total_in::<B, u16>(&shop, self.plan)];
        let (n, scan) = (self.plan.n, self.scan);
        assert_eq!(totals, [self.total; 2], "N = {n}, {} bits, {scan:?}", B::BITS);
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

/// Whatever the room, from none for a list to enough for a whole task.
#[test]
fn a_task_in_parts_has_the_same_value() {
    for n in [17, 18] {
        let (plan, mut most_parts) = (ParityPlan::whole_board(n), 0);
        let Task { units, cut } = plan.task(0);
        let value = watched(|watch| plain::weighted_sum(n, &units, cut, watch)).unwrap();
        let (columns, units) = Columns::new(n, &units, cut);
        for task_bytes in (30..45).map(|power| 1.45_f64.powi(power) as usize) {
            let shop = workshop(Portable::<4, 8>, n, Memory { task_bytes, ..ROOMY }, None);
            watched(|watch| {
                let parts = Batch::divide(&shop, shop.maker(&columns, watch), &units);
                most_parts = most_parts.max(parts.len());
                assert_eq!(shop.count(|| plan.task(0), watch).unwrap(), value, "{task_bytes}");
            });
        }
        assert!(most_parts > 1);
    }
}

#[test]
fn a_torus_makes_each_table_once_and_most_in_groves() {
    for n in [21, 22, 23, 24] {
        let plan = ParityPlan::whole_board(n);
        let (mut tables, mut in_groves) = (0, 0);
        for task in (0..plan.tasks()).step_by(37) {
            let Task { units, cut } = plan.task(task);
            let (columns, units) = Columns::new(n, &units, cut);
            let schedule = Schedule::new(n, &columns, &units);
            for colour in 0..2 {
                let shapes: BTreeSet<_> = units.iter().map(|unit| unit.shapes(n)[colour]).collect();
                assert_eq!(schedule.tables(colour), shapes.len());
                let sizes = schedule.meetings[colour].iter().map(Meeting::tables);
                tables += shapes.len();
                in_groves += sizes.filter(|&size| size >= 3).sum::<usize>();
            }
        }
        assert!(3 * in_groves > 2 * tables, "N = {n}: {in_groves} of {tables}");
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

/// The reference units are alone, so they leave groves of this size unchecked.
#[derive(Clone, Copy)]
struct GroveAgainstLoneJoins(u32);

impl OnBackend for GroveAgainstLoneJoins {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let (n, plan) = (self.0, ParityPlan::whole_board(self.0));
        let Task { units, cut } = plan.task(plan.task_at_share(0.4));
        let (columns, units) = Columns::new(n, &units, cut);
        let (schedule, rows) = (Schedule::new(n, &columns, &units), columns.sets[TREE].len());
        let shop = workshop(backend, n, Memory { task_bytes: 4 << 30, ..ROOMY }, None);
        let middle = columns.sets[PROBES].len() / 2;
        let tile = middle..middle + 8;
        let tally = |meeting: &Meeting| {
            let mut tally = [Tally::<u16>::new(tile.len(), meeting.tables() * rows)];
            watched(|watch| {
                let walker = Walker { shop: &shop, maker: shop.maker(&columns, watch) };
                walker.fill(meeting, std::slice::from_ref(&tile), &mut tally, 0.0).unwrap();
            });
            tally
        };
        for colour in 0..2 {
            let places = schedule.products.iter().map(|(_, places)| places[colour]);
            let (&unit, place) =
                units.iter().zip(places).max_by_key(|(_, place)| place.member).unwrap();
            let [grove] = tally(&schedule.meetings[colour][place.meeting]);
            let [alone] = tally(&Meeting::alone(n, &columns, colour, unit));
            let (ours, theirs) = (grove.table(place.member * rows), alone.table(0));
            // Only equal tables have all three products the same.
            let products = [(ours, ours), (ours, theirs), (theirs, theirs)]
                .map(|(one, other)| one.dot(backend, other, columns.bands(&tile)).unwrap());
            assert!(place.member > 0 && products[0] > 0, "N = {n}");
            assert_eq!(products, [products[0]; 3], "N = {n}");
        }
    }
}

#[test]
#[ignore = "takes 400 MiB"]
fn large_groves_make_the_tables_of_lone_joins() {
    for n in 23..=29 {
        Simd::best().dispatch(GroveAgainstLoneJoins(n)).unwrap();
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

/// A cell that is full at 3, so that small boards fill many.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
struct Tiny(u8);

static TINY_CELLS_FILLED: AtomicUsize = AtomicUsize::new(0);

impl Cell for Tiny {
    const FULL: Self = Tiny(3);
    type Wider = u16;
    type Sum = u32;

    fn plus(self, count: u8) -> Self {
        let sum = Tiny(self.0 + count).min(Self::FULL);
        TINY_CELLS_FILLED.fetch_add(usize::from(sum == Self::FULL), Relaxed);
        sum
    }

    fn times(self, other: Self) -> u32 {
        self.0.times(other.0)
    }
}

#[derive(Clone, Copy)]
struct Redo;

impl OnBackend for Redo {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        for (n, task_bytes) in [(14, 1 << 30), (15, 1 << 30), (14, 10_000)] {
            let (plan, filled) = (ParityPlan::whole_board(n), TINY_CELLS_FILLED.load(Relaxed));
            // The flush would not stop at 3.
            let shop = workshop(backend, n, Memory { task_bytes, ..ROOMY }, Some(Scan::Hits));
            assert_eq!(total_in::<B, Tiny>(&shop, &plan), reference::total(n));
            assert!(TINY_CELLS_FILLED.load(Relaxed) > filled);
        }
    }
}

#[test]
fn a_full_cell_is_redone_wider() {
    Simd::None.dispatch(Redo).unwrap();
}

/// Lists each placement of two lone queens 300 times, so that their cell passes 65535.
#[derive(Clone, Copy)]
struct Overflow;

impl Overflow {
    const COPIES: usize = 300;

    fn square_of_cell<B: Backend, C: Cell>(backend: B, scan: Scan) -> Option<u128> {
        let class = Class { rows: 1, width: 5 };
        let (lister, mut probes, mut theirs) =
            (Lister::new(backend, class), Words::default(), Words::default());
        for _ in 0..Self::COPIES {
            lister.probes(backend, 0b1, 0, &mut probes);
            lister.signatures(backend, 0b100, 0, &mut theirs);
        }
        let (shop, mut tally) = (workshop(backend, 10, ROOMY, Some(scan)), Tally::<C>::new(1, 1));
        tally.clear();
        watched(|watch| {
            let tree = Tree::new(backend, class, theirs, watch).unwrap();
            shop.meet(&Join::new(class, &tree, [1, 1]), &probes, &mut tally, watch).unwrap();
        });
        tally.table(0).dot(backend, tally.table(0), [(0..1, &[1][..])].into_iter())
    }
}

impl OnBackend for Overflow {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        for scan in [Scan::Planes, Scan::Hits] {
            assert_eq!(Self::square_of_cell::<B, u8>(backend, scan), None);
            assert_eq!(Self::square_of_cell::<B, u16>(backend, scan), None);
            let square = (Self::COPIES as u128).pow(4);
            assert_eq!(Self::square_of_cell::<B, u32>(backend, scan), Some(square));
        }
    }
}

#[test]
fn a_cell_sticks_when_it_is_full() {
    on_every_backend(Overflow);
    assert!(or_wider::<u32>(None, || Ok(0)).is_err());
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
            let Task { units, cut: Cut::AtKey(_, key) } = plan.task(task) else { unreachable!() };
            crc.update(&key.to_le_bytes());
            units.iter().for_each(|unit| {
                crc.update(&[unit.dark_rows, unit.weight].map(u32::to_le_bytes).concat())
            });
        }
        (plan.tasks(), crc.finalize())
    };
    let found: Vec<(u64, u32)> = (19..=30).map(fingerprint).collect();
    let frozen = [
        (282, 2170462974),
        (264, 2170813489),
        (726, 3588115271),
        (616, 4131567988),
        (4098, 1463022636),
        (2626, 2038539902),
        (12110, 1283458452),
        (7933, 1503506530),
        (36661, 2115446190),
        (26566, 1253861078),
        (675121, 2602686572),
        (1652570, 1033301291),
    ];
    assert_eq!(found, frozen);
}
