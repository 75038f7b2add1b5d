//! Every operation of every back end, against its definition on plain integers.

use super::{Backend, MAX_LANES, MAX_SHORTS, OnBackend, Portable, Vector, Wide, on_every_backend};
use crate::engine::bits::members;

fn by_halves(a: u32, b: u32, rule: fn(u32, u32) -> u32) -> u32 {
    rule(a & 0xffff, b & 0xffff) | rule(a >> 16, b >> 16) << 16
}

#[derive(Clone, Copy)]
struct Operations;

impl OnBackend for Operations {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let mut random = fastrand::Rng::with_seed(1);
        let lanes = |vector: B::Vector| {
            let mut lanes = vec![0; B::LANES];
            backend.store(vector, &mut lanes);
            lanes
        };
        let bytes = |words: &[u32]| -> Vec<u8> { bytemuck::cast_slice(words).to_vec() };
        for _ in 0..500 {
            let mut draw = || -> Vec<u32> {
                (0..B::LANES).map(|_| random.u32(..) * u32::from(random.u8(..4) > 0)).collect()
            };
            let a = draw();
            let b = draw();
            let c = draw();
            let [x, y, z] = [&a, &b, &c].map(|lanes| backend.load(lanes));
            let expect = |vector: B::Vector, rule: fn(u32, u32, u32) -> u32| {
                assert_eq!(
                    lanes(vector),
                    (0..B::LANES).map(|lane| rule(a[lane], b[lane], c[lane])).collect::<Vec<_>>()
                );
            };
            expect((x & y) | z, |a, b, c| (a & b) | c);
            expect(x.without(y) ^ z, |a, b, c| (a & !b) ^ c);
            expect(x.wrapping_add(y).wrapping_sub(z), |a, b, c| a.wrapping_add(b).wrapping_sub(c));
            expect(x.shift_left(5) ^ y.shift_right(19), |a, b, _| a << 5 ^ b >> 19);
            let counted = 0x0101_0101 * ((1 << B::COUNTED_BITS) - 1);
            let most_counts = |vector: B::Vector| {
                let counts = (vector & backend.splat(counted)).partial_counts();
                (1..15).fold(counts, |sum, _| sum.wrapping_add(counts))
            };
            let four = [x, y, z, backend.splat(u32::MAX)];
            let of_lane = |&a: &u32| by_halves(a & counted, 0, |a, _| 15 * a.count_ones());
            assert_eq!(
                lanes(most_counts(x).counts_of_shorts()),
                Vec::from_iter(a.iter().map(of_lane))
            );
            // The sums of so many `lanes` at a time, in each 128 bits of one vector after another.
            let sums = |vectors: &[B::Vector], together: usize, of_lane: &dyn Fn(u32) -> u32| {
                let mut sums: Vec<u16> = Vec::new();
                for chunk in 0..B::LANES / 4 {
                    for &vector in vectors {
                        let lanes = lanes(vector);
                        let sum = |some: &[u32]| {
                            some.iter().map(|&lane| of_lane(lane)).sum::<u32>() as u16
                        };
                        sums.extend(lanes[4 * chunk..][..4].chunks(together).map(sum));
                    }
                }
                bytemuck::cast_slice::<u16, u8>(&sums).to_vec()
            };
            assert_eq!(
                bytes(&lanes(Vector::counts_of_four_shorts(four.map(most_counts)))),
                sums(&four, 2, &|lane| 15 * (lane & counted).count_ones())
            );
            let small = [x, y].map(|vector| vector & backend.splat(0x7fff_7fff));
            assert_eq!(
                bytes(&lanes(small[0].add_neighbours(small[1]))),
                sums(&small, 1, &|lane| (lane & 0xffff) + (lane >> 16))
            );
            let backwards = |chunk: usize| a[B::LANES - 4 * chunk - 4..].as_ptr();
            // SAFETY: each place has four words of `a`.
            let read = unsafe { backend.read_chunks(backwards) };
            assert_eq!(lanes(read), Vec::from_iter(a.chunks(4).rev().flatten().copied()));
            expect(x.low_product16(y), |a, b, _| by_halves(a, b, |a, b| (a * b) & 0xffff));
            expect(x.high_product16(y), |a, b, _| by_halves(a, b, |a, b| (a * b) >> 16));
            expect(x.min16(y), |a, b, _| by_halves(a, b, u32::min));
            expect(x.select(y, z), |a, b, c| (a & b) | (!a & c));

            let ours = bytes(&a);
            let theirs = bytes(&b);
            for (size, (low, high)) in [(1, x.zip8(y)), (2, x.zip16(y))] {
                let pairs = ours.chunks(size).zip(theirs.chunks(size));
                let zipped: Vec<u8> = pairs.flat_map(|(a, b)| [a, b].concat()).collect();
                let every_other_chunk = |skip: usize| {
                    zipped.chunks(16).skip(skip).step_by(2).flatten().copied().collect::<Vec<_>>()
                };
                assert_eq!(
                    [low, high].map(|half| bytes(&lanes(half))),
                    [0, 1].map(every_other_chunk)
                );
            }

            let nonzero: u32 = (0..B::LANES).map(|lane| u32::from(a[lane] != 0) << lane).sum();
            assert_eq!(
                (x.nonzero_lanes(), x.zero_lanes()),
                (nonzero, nonzero ^ backend.first_lanes(B::LANES))
            );
            assert_eq!((x.any(), backend.zero().any()), (nonzero != 0, false));
            let mask = random.u32(..) & backend.first_lanes(B::LANES);
            let mut packed = [7; MAX_LANES + 1];
            backend.store_lanes(x, mask, &mut packed);
            let chosen: Vec<u32> =
                (0..B::LANES).filter(|lane| mask >> lane & 1 == 1).map(|lane| a[lane]).collect();
            assert_eq!((&packed[..chosen.len()], packed[B::LANES]), (&chosen[..], 7));

            expect(x.wrapping_sub16(y), |a, b, _| {
                by_halves(a, b, |a, b| a.wrapping_sub(b) & 0xffff)
            });
        }
    }
}

#[derive(Clone, Copy)]
struct Shorts;

impl OnBackend for Shorts {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let mut random = fastrand::Rng::with_seed(2);
        let shorts = 2 * B::LANES;
        let all = u32::MAX >> (32 - shorts);
        for round in 0..500 {
            let mask = [0, all].get(round).copied().unwrap_or(random.u32(..) & all);
            let places: Vec<usize> = (0..shorts).filter(|at| mask >> at & 1 == 1).collect();
            let mut ours = vec![0; shorts];
            places.iter().for_each(|&at| ours[at] = 1 << random.u32(..16));
            let vector = backend.load_shorts(&ours);
            assert_eq!((vector.nonzero_shorts(), vector.zero_shorts()), (mask, mask ^ all));

            let mut packed = vec![7; shorts + 2];
            backend.pack_shorts(vector, mask, &mut packed[1..]);
            let chosen: Vec<u16> = places.iter().map(|&at| ours[at]).collect();
            assert_eq!(
                (&packed[1..=chosen.len()], packed[0], packed[shorts + 1]),
                (&chosen[..], 7, 7)
            );

            let mut draw = || -> Vec<u16> { (0..=shorts).map(|_| random.u16(..)).collect() };
            let mut expected = draw();
            let queue = draw();
            let mut found = vec![0; shorts];
            let refilled = backend.refill_shorts(backend.load_shorts(&expected), mask, &queue[1..]);
            backend.store_shorts(refilled, &mut found);
            places.iter().zip(&queue[1..]).for_each(|(&at, &short)| expected[at] = short);
            assert_eq!(found, expected[..shorts]);
        }
    }
}

#[derive(Clone, Copy)]
struct Transposing;

impl OnBackend for Transposing {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let mut random = fastrand::Rng::with_seed(3);
        let (shorts, in_a_short) = (2 * B::LANES, 2 * B::COUNTED_BITS);
        let counted = 0x0101 * ((1 << B::COUNTED_BITS) - 1);
        for clears in [true, false].repeat(20) {
            let words = Vec::from_iter((0..200 + in_a_short).map(|_| random.u32(..)));
            let starts: [u32; MAX_SHORTS] = std::array::from_fn(|_| random.u32(..=200));
            let mut vectors = vec![u32::MAX; 32 * B::LANES];
            // SAFETY: the last start has the words of a short after it, and there are 32 vectors.
            unsafe {
                backend.transpose(words.as_ptr(), &starts, clears, vectors.as_mut_ptr(), B::LANES)
            };
            let vectors: &[u16] = bytemuck::cast_slice(&vectors);
            assert!(!clears || vectors.iter().all(|short| short & !counted == 0));
            for (short, &start) in starts[..shorts].iter().enumerate() {
                let word_at = |place: u32| -> u32 {
                    (0..32)
                        .map(|bit| u32::from(vectors[bit * shorts + short] >> place & 1) << bit)
                        .sum()
                };
                let mut found = Vec::from_iter(members(counted.into()).map(word_at));
                let mut expected = words[start as usize..][..in_a_short].to_vec();
                found.sort_unstable();
                expected.sort_unstable();
                assert_eq!(found, expected);
            }
        }
    }
}

fn check_wide<W: Wide>(wide: W) {
    let mut random = fastrand::Rng::with_seed(4);
    let lanes = |vectors: &[W::Vector]| {
        let mut lanes = vec![0; MAX_LANES * vectors.len()];
        lanes.chunks_mut(MAX_LANES).zip(vectors).for_each(|(to, &vector)| wide.store(vector, to));
        lanes
    };
    // The place of each word's bits in a transposition.
    let places: [u32; 32] = std::array::from_fn(|word| {
        lanes(&wide.transpose_words(&std::array::from_fn(|other| u32::from(other == word))))[0]
    });
    assert_eq!(places.iter().fold(0, |all, place| all | place), u32::MAX);
    assert!(places.iter().all(|place| place.is_power_of_two()));
    for _ in 0..200 {
        let words: [u32; 32] = std::array::from_fn(|_| random.u32(..));
        let of_bit = |bit: u32| -> u32 {
            words.iter().zip(places).map(|(word, place)| (word >> bit & 1) * place).sum()
        };
        assert_eq!(lanes(&wide.transpose_words(&words)), Vec::from_iter((0..32).map(of_bit)));

        let (mask, first) = (words[0], &words[..MAX_LANES]);
        assert!(lanes(&wide.members(mask)).starts_with(&Vec::from_iter(members(mask))));
        let both = [wide.load(first), wide.load(&words[MAX_LANES..])];
        let each = |rule: &dyn Fn(u32) -> u32| Vec::from_iter(first.iter().copied().map(rule));
        assert_eq!(lanes(&[wide.pick(both, both[0])]), each(&|number| words[number as usize % 32]));
        assert_eq!(lanes(&[wide.count_ones(both[0])]), each(&u32::count_ones));
        let shorts: [u16; MAX_LANES] = bytemuck::cast(wide.low_shorts(both[0]));
        assert_eq!(shorts.map(u32::from)[..], each(&|word| word & 0xffff));
    }
}

#[test]
fn wide_operations_match_their_definitions() {
    check_wide(Portable::<16>);
    #[cfg(target_arch = "x86_64")]
    if let Some(narrow) = super::avx2::Avx2::<true>::detect() {
        check_wide(narrow.double().unwrap());
        Operations.run(narrow);
        Shorts.run(narrow);
        Transposing.run(narrow);
    }
}

#[test]
fn operations_match_their_definitions() {
    on_every_backend(Operations);
    on_every_backend(Shorts);
    on_every_backend(Transposing);
}

#[test]
#[cfg(target_arch = "aarch64")]
fn arm_runs_on_neon() {
    assert_eq!(super::Simd::best(), super::Simd::Neon);
}
