//! The rough size of Q(N), by a method that shares nothing with a count but the rules.

use std::sync::OnceLock;

use crate::board::MAX_N;
use crate::engine::rows::guess_count;
use crate::error::{Error, Result};
use crate::moments::Moments;

/// A total may be this many of the sample's margins away, and in any case this share.
const MARGINS: f64 = 4.0;
const LEAST_TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct SampledSize {
    n: u32,
    pub likely: f64,
    tolerance: f64,
}

impl SampledSize {
    /// The seed is fixed, so a verdict never changes. N = 30 takes about a second, the first time.
    pub fn of(n: u32) -> Self {
        static KNOWN: [OnceLock<SampledSize>; MAX_N as usize + 1] = [const { OnceLock::new() }; _];
        *KNOWN[n as usize].get_or_init(|| Self::sample(n))
    }

    fn sample(n: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(n.into());
        let mut moments = Moments::default();
        // Up to N = 12 each guess is a whole search, and so exact.
        let guesses = if n <= 12 { 2 } else { 1 << (4 * (n - 6) / 5).min(17) };
        (0..guesses).for_each(|_| moments.add(guess_count(n, &mut random)));
        Self {
            n,
            likely: moments.mean(),
            tolerance: (MARGINS * moments.margin()).max(LEAST_TOLERANCE * moments.mean()),
        }
    }

    pub fn check(&self, total: u128) -> Result<()> {
        let Self { n, likely, tolerance } = *self;
        if (total as f64 - likely).abs() <= tolerance {
            return Ok(());
        }
        Err(Error::Check(format!(
            "{total} is far from the sampled estimate of Q({n}), which is {likely:.2e} within {tolerance:.1e}: run \
             `queens verify`, and `queens audit` on any checkpoint"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn published_totals_have_the_size_and_a_fifth_more_or_less_has_not() {
        check_sizes(0..=22);
    }

    #[test]
    #[ignore = "takes ten seconds"]
    fn so_do_the_largest() {
        check_sizes(23..=29);
    }

    fn check_sizes(boards: std::ops::RangeInclusive<u32>) {
        for n in boards {
            let total = crate::reference::total(n);
            let size = SampledSize::of(n);
            size.check(total).unwrap();
            // Smaller boards get few guesses, since their published totals are the better check.
            assert!(
                n < 21
                    || (size.check(total / 5 * 4).is_err() && size.check(total / 5 * 6).is_err()),
                "N = {n}"
            );
        }
    }
}
