//! The verdict on a total.

use std::fmt;

use super::balance_book::{Balance, BalanceBook};
use super::caveats::Caveats;
use super::published::{check_known_values, is_published, term};
use super::size::SampledSize;
use crate::engine::scheme::Scheme;
use crate::error::{Error, Result};
use crate::named::named_enum;

named_enum! {
    /// What the published values say of a total.
    Published, "comparison" {
        /// It is the published total.
        Agrees = "agrees",
        /// It is not, or it does not fit the published symmetric counts modulo 8.
        Differs = "differs",
        /// There is no total, or this library has no published one.
        None = "none",
    }
}

/// What the checks say of a total, and whether it may be given.
///
/// ```
/// let verdict = queens::Count::new(12).run()?.verdict;
/// assert_eq!((verdict.total(), verdict.published), (Some(14200), queens::Published::Agrees));
/// verdict.check()?;
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The comparison with the published values.
    pub published: Published,
    /// What the balance says.
    pub balance: Balance,
    /// Where the evidence is weaker than usual.
    pub caveats: Caveats,
    /// Of all tasks, if none is missing and they do not contradict each other.
    sum: Option<u128>,
    /// Whether the sum has passed the checks for a Q(N) that nobody has published.
    is_plausible: bool,
    /// The gravest first.
    failures: Vec<Failure>,
}

/// A failed check, with its message.
#[derive(Clone, Debug)]
enum Failure {
    Balance(String),
    Dispute(String),
    /// The total is not the published one.
    Unexpected(String),
    /// A total that nobody has published has the wrong remainder or size.
    Implausible(String),
}

impl Failure {
    fn error(&self) -> Error {
        match self.clone() {
            Self::Balance(message) => Error::Balance(message),
            Self::Dispute(message) => Error::Checkpoint(message),
            Self::Unexpected(message) | Self::Implausible(message) => Error::Check(message),
        }
    }
}

impl Verdict {
    /// `sum` is of all tasks, if none is missing. `dispute` describes any that have two results.
    pub(crate) fn new(
        scheme: Scheme,
        sum: Option<u128>,
        book: &BalanceBook,
        dispute: Option<String>,
        caveats: Caveats,
    ) -> Self {
        let imbalance = book.failure().map(Failure::Balance);
        let failures: Vec<Failure> =
            imbalance.into_iter().chain(dispute.map(Failure::Dispute)).collect();
        let mut verdict = Self {
            published: Published::None,
            balance: book.balance(),
            caveats,
            sum: sum.filter(|_| failures.is_empty()),
            is_plausible: false,
            failures,
        };
        match (verdict.sum, scheme) {
            (Some(sum), Scheme::Folded { n, turn }) => {
                verdict.compare_with_term(turn.sequence(), n, sum)
            }
            (Some(sum), _) if scheme.is_whole_ordinary_board() => {
                verdict.compare_with_published(scheme.n(), sum);
            }
            _ => {}
        }
        verdict
    }

    fn compare_with_term(&mut self, sequence: &str, index: u32, sum: u128) {
        match term(sequence, index) {
            Some(published) if published == sum => self.published = Published::Agrees,
            Some(published) => {
                self.published = Published::Differs;
                self.failures.push(Failure::Unexpected(format!(
                    "{sequence}({index}) is published as {published}, not {sum}: run `queens verify`, and \
                     `queens audit` on any checkpoint"
                )));
            }
            None => {}
        }
    }

    fn compare_with_published(&mut self, n: u32, sum: u128) {
        match check_known_values(n, sum) {
            Ok(()) if is_published(n) => self.published = Published::Agrees,
            Ok(()) => match SampledSize::of(n).check(sum) {
                Ok(()) => self.is_plausible = true,
                Err(error) => self.failures.push(Failure::Implausible(error.to_string())),
            },
            Err(error) => {
                let kind = if is_published(n) { Failure::Unexpected } else { Failure::Implausible };
                self.published = Published::Differs;
                self.failures.push(kind(error.to_string()));
            }
        }
    }

    /// The total, unless a task is missing or a check fails. One that only differs from a published
    /// total is given, since either could be the wrong one, and [`check`](Self::check) fails.
    pub fn total(&self) -> Option<u128> {
        let is_only_unexpected = |failure: &Failure| matches!(failure, Failure::Unexpected(_));
        self.sum.filter(|_| self.failures.iter().all(is_only_unexpected))
    }

    /// An error if any check fails. It names the cause and the remedy.
    pub fn check(&self) -> Result<()> {
        self.failures.first().map_or(Ok(()), |failure| Err(failure.error()))
    }

    /// An error if the lines of the tasks contradict each other or the balance.
    pub(crate) fn check_tasks(&self) -> Result<()> {
        match self.failures.first() {
            Some(failure @ (Failure::Balance(_) | Failure::Dispute(_))) => Err(failure.error()),
            _ => Ok(()),
        }
    }

    /// The sum of all tasks if they pass [`check_tasks`](Self::check_tasks), whatever else fails.
    pub(crate) fn sum(&self) -> Option<u128> {
        self.sum
    }

    pub(crate) fn failures(&self) -> Vec<String> {
        self.failures.iter().map(|failure| failure.error().to_string()).collect()
    }
}

/// What the checks found, as phrases with semicolons between them. There may be none.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let published = match self.published {
            Published::Agrees => Some("agrees with the published value"),
            Published::Differs if self.total().is_some() => {
                Some("DISAGREES with the published value")
            }
            Published::Differs => Some("DISAGREES with the published symmetric counts"),
            Published::None => self.is_plausible.then_some(
                "no value is published, and its size and remainder modulo 8 are plausible",
            ),
        };
        let balance = match self.balance {
            Balance::Holds => Some("the balance holds"),
            Balance::Fails => Some("the balance FAILS"),
            Balance::Unavailable if self.caveats.tasks_without_balance > 0 => {
                Some("the balance is unavailable")
            }
            Balance::Unavailable | Balance::Incomplete => None,
        };
        let caveats = (!self.caveats.is_empty()).then(|| self.caveats.to_string());
        let phrases: Vec<&str> =
            [published, balance, caveats.as_deref()].into_iter().flatten().collect();
        formatter.write_str(&phrases.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::parity::plan::Numbering;

    fn verdict(n: u32, sum: u128) -> Verdict {
        // This plan has no balance, and its size does not matter.
        let book =
            BalanceBook::new(&Scheme::Bitmask { n: 1, split_depth: 1, mirror: true }.plan(), None);
        Verdict::new(
            Scheme::Parity { n, numbering: Numbering::Tori },
            Some(sum),
            &book,
            None,
            Caveats::default(),
        )
    }

    #[test]
    fn only_a_total_that_differs_from_a_published_one_is_given_despite_a_failure() {
        let likely = 337_000_000_000_000_000_000;
        for (n, sum, published, is_given, passes) in [
            (8, 92, Published::Agrees, true, true),
            (8, 93, Published::Differs, true, false),
            (30, likely, Published::None, true, true),
            (30, likely + 4, Published::Differs, false, false),
            (30, 2 * likely, Published::None, false, false),
        ] {
            let verdict = verdict(n, sum);
            assert_eq!(verdict.published, published, "{sum}");
            assert_eq!(verdict.total(), is_given.then_some(sum));
            assert_eq!(verdict.check().is_ok(), passes, "{sum}");
        }
    }
}
