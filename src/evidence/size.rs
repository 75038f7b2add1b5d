//! The rough size of Q(N), by a method that shares nothing with a count but the rules.

use crate::engine::bitmask::guess_count;
use crate::error::{Error, Result};
use crate::moments::Moments;

/// A total may be this many of the sample's margins away, and in any case this share.
const MARGINS: f64 = 4.0;
const LEAST_TOLERANCE: f64 = 0.05;

pub struct SampledSize {
    n: u32,
    pub likely: f64,
    tolerance: f64,
}

impl SampledSize {
    /// The seed is fixed, so a verdict never changes. N = 30 takes about a second.
    pub fn of(n: u32) -> Self {
        let (mut random, mut moments) = (fastrand::Rng::with_seed(n.into()), Moments::default());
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
        for (n, total) in crate::reference::sequence("total") {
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
