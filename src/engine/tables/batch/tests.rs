//! The kernels against plain arithmetic.

use super::*;
use crate::simd::{Backend, OnBackend, on_every_backend};

#[derive(Clone, Copy)]
struct OnKernels(fn(&dyn Kernels, &mut fastrand::Rng));

impl OnBackend for OnKernels {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        self.0(&*kernels_on(backend), &mut fastrand::Rng::with_seed(3));
    }
}

fn random_digits(cells: usize, random: &mut fastrand::Rng) -> Vec<Shorts> {
    (0..cells).map(|_| Shorts(std::array::from_fn(|_| random.u16(..)))).collect()
}

#[test]
fn each_byte_of_a_digit_goes_to_its_slot() {
    on_every_backend(OnKernels(|kernels, random| {
        let mut digits = random_digits(48, random);
        digits.iter_mut().for_each(|digits| digits.0[5] &= 0x0102);
        for shift in [0, 8] {
            let mut bytes = vec![0; SLOTS * digits.len()];
            let bits = kernels.to_bytes(&digits, shift, &mut bytes);
            for (slot, bytes) in bytes.chunks(digits.len()).enumerate() {
                let of_slot = || digits.iter().map(|digits| digits.0[slot]);
                assert_eq!(bytes, Vec::from_iter(of_slot().map(|digit| (digit >> shift) as u8)));
                assert_eq!(bits.0[slot], of_slot().fold(0, |all, digit| all | digit));
            }
        }
    }));
}

#[test]
fn tables_of_bytes_add_up_in_their_slots() {
    on_every_backend(OnKernels(|kernels, random| {
        let mut bytes = [0; 400];
        random.fill(&mut bytes);
        for addends in [1, 2, 257] {
            // At odd places too, since no table need be aligned.
            let addend = |_| std::array::from_fn(|_| &bytes[random.usize(..=352)..]);
            let addends: Vec<[&[u8]; SLOTS]> = (0..addends).map(addend).collect();
            let mut sums = random_digits(48, random);
            kernels.add_up(&addends, &mut sums);
            for (place, sums) in sums.iter().enumerate() {
                let sum =
                    |slot: usize| addends.iter().map(|it| u16::from(it[slot][place])).sum::<u16>();
                assert_eq!(sums.0, std::array::from_fn(sum));
            }
        }
    }));
}

#[test]
fn products_are_exact_up_to_the_most_pairs_of_the_largest_digits() {
    on_every_backend(OnKernels(|kernels, random| {
        let [first, second] = [30, 20].map(|cells| random_digits(cells, random));
        let places = Vec::from_iter((0..99).map(|_| [random.u32(..30), random.u32(..20)]));
        let pairs = Pairs::new(places.iter().copied());
        let product = |slot: usize, [ours, theirs]: [usize; 2]| {
            u64::from(first[ours].0[slot]) * u64::from(second[theirs].0[slot])
        };
        let sum = |slot: usize| {
            (7..90).map(|pair| product(slot, places[pair].map(|it| it as usize))).sum::<u64>()
        };
        assert_eq!(kernels.products(&pairs, 7..90, [&first, &second]), std::array::from_fn(sum));

        let largest = [Shorts([u16::MAX; SLOTS])];
        let pairs = Pairs::new(std::iter::repeat_n([0, 0], 1 << 16));
        let sum = u64::from(u16::MAX).pow(2) << 16;
        assert_eq!(kernels.products(&pairs, 0..1 << 16, [&largest; 2]), [sum; SLOTS]);
    }));
}

#[test]
fn a_batch_forgets_the_high_digits_of_the_table_before() {
    let mut batch = Batch::default();
    batch.start([0], 0..2, 3);
    batch.change(|SlotContent { slot, .. }, place, _| (slot as u32) << 20 | place as u32);
    assert_eq!(Vec::from_iter(batch.of_slot(1)), [1 << 20, 1 << 20 | 1, 1 << 20 | 2]);
    assert_eq!((batch.digits().count(), batch.bound().ilog2()), (2, 20));

    batch.start([1], 0..2, 3);
    batch.low_digits().fill(Shorts([7; SLOTS]));
    assert_eq!((Vec::from_iter(batch.of_slot(1)), batch.digits().count()), (vec![7; 3], 1));
    batch.change(|_, _, cell| cell + 1);
    assert_eq!((Vec::from_iter(batch.of_slot(1)), batch.digits().count()), (vec![8; 3], 1));
}
