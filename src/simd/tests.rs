//! Every operation of every back end, against its definition on plain integers.

use super::{Backend, MAX_LANES, OnBackend, Vector, on_every_backend};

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
        let halves = |lanes: &[u32]| -> Vec<u16> {
            lanes.iter().flat_map(|&lane| [lane as u16, (lane >> 16) as u16]).collect()
        };
        for _ in 0..500 {
            let mut draw = || -> Vec<u32> {
                (0..B::LANES).map(|_| random.u32(..) * u32::from(random.u8(..4) > 0)).collect()
            };
            let (a, b, c) = (draw(), draw(), draw());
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
            expect(x.shift_right16(4), |a, _, _| a >> 4 & 0x0fff_0fff);
            expect(x.select(y, z), |a, b, c| (a & b) | (!a & c));
            expect(x.full_add(y, z).0, |a, b, c| a ^ b ^ c);
            expect(x.full_add(y, z).1, |a, b, c| (a & b) | (b & c) | (a & c));

            let (ours, theirs) = (halves(&a), halves(&b));
            let sums: Vec<u16> =
                ours.iter().zip(&theirs).map(|(a, b)| a.saturating_add(*b)).collect();
            assert_eq!(halves(&lanes(x.saturating_add16(y))), sums);
            let bytes = |words: &[u32]| -> Vec<u8> {
                words.iter().flat_map(|word| word.to_le_bytes()).collect()
            };
            let sums: Vec<u8> =
                bytes(&a).into_iter().zip(bytes(&b)).map(|(a, b)| a.saturating_add(b)).collect();
            assert_eq!(bytes(&lanes(x.saturating_add8(y))), sums);
            let zipped: Vec<u16> = ours.iter().zip(&theirs).flat_map(|(a, b)| [*a, *b]).collect();
            let every_other_eight = |skip: usize| {
                zipped.chunks(8).skip(skip).step_by(2).flatten().copied().collect::<Vec<_>>()
            };
            let (low, high) = x.zip16(y);
            assert_eq!([low, high].map(|half| halves(&lanes(half))), [0, 1].map(every_other_eight));
            let chunks: Vec<u32> =
                a.chunks(4).zip(b.chunks(4)).flat_map(|(a, b)| [a, b].concat()).collect();
            assert_eq!([lanes(x.zip128(y).0), lanes(x.zip128(y).1)].concat(), chunks);

            let nonzero: u32 = (0..B::LANES).map(|lane| u32::from(a[lane] != 0) << lane).sum();
            assert_eq!((x.nonzero_lanes(), x.zero_lanes()), (nonzero, nonzero ^ B::ALL_LANES));
            assert_eq!((x.any(), backend.zero().any()), (nonzero != 0, false));
            let (mask, mut packed) = (random.u32(..) & B::ALL_LANES, [7; MAX_LANES + 1]);
            backend.store_lanes(x, mask, &mut packed);
            let chosen: Vec<u32> =
                (0..B::LANES).filter(|lane| mask >> lane & 1 == 1).map(|lane| a[lane]).collect();
            assert_eq!((&packed[..chosen.len()], packed[B::LANES]), (&chosen[..], 7));
        }
    }
}

#[test]
fn operations_match_their_definitions() {
    on_every_backend(Operations);
}

#[test]
#[cfg(target_arch = "aarch64")]
fn arm_runs_on_neon() {
    assert_eq!(super::Simd::best(), super::Simd::Neon);
}
