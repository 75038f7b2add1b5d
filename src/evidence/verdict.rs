//! The verdict on a total.

use std::fmt;

use super::balance_book::{Balance, BalanceBook};
use super::caveats::Caveats;
use super::published::{TOTAL, check_remainder, check_term};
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
    /// A file that looks like an audit is not read whole.
    Unread(String),
    /// The total is not the published one.
    Unexpected(String),
    /// A total that nobody has published has the wrong remainder or size.
    Implausible(String),
}

impl Failure {
    fn error(&self) -> Error {
        match self.clone() {
            Self::Balance(message) => Error::Balance(message),
            Self::Dispute(message) | Self::Unread(message) => Error::Checkpoint(message),
            Self::Unexpected(message) | Self::Implausible(message) => Error::Check(message),
        }
    }
}

impl Verdict {
    /// `sum` is of all tasks, if none is missing. `dispute` describes any that have two results, and
    /// `unread` any audits that could not be weighed.
    pub(crate) fn new(
        scheme: Scheme,
        sum: Option<u128>,
        book: &BalanceBook,
        [dispute, unread]: [Option<String>; 2],
        caveats: Caveats,
    ) -> Self {
        let imbalance = book.failure().map(Failure::Balance);
        let failures: Vec<Failure> =
            [imbalance, dispute.map(Failure::Dispute), unread.map(Failure::Unread)]
                .into_iter()
                .flatten()
                .collect();
        let mut verdict = Self {
            published: Published::None,
            balance: book.balance(),
            caveats,
            sum: sum.filter(|_| failures.is_empty()),
            is_plausible: false,
            failures,
        };
        let sequence = match scheme {
            Scheme::Folded { turn, .. } => Some(turn.sequence()),
            Scheme::DarkRows { .. } | Scheme::Board(_) | Scheme::Colours(_) => None,
            _ => Some(TOTAL),
        };
        if let Some((sequence, sum)) = sequence.zip(verdict.sum) {
            verdict.compare(sequence, scheme.n(), sum);
        }
        verdict
    }

    fn compare(&mut self, sequence: &str, n: u32, sum: u128) {
        let (published, failure) = match check_term(sequence, n, sum) {
            Ok(true) => (Published::Agrees, None),
            Ok(false) if sequence != TOTAL => return,
            Ok(false) => match check_remainder(n, sum) {
                Ok(()) => (Published::None, SampledSize::of(n).check(sum).err()),
                Err(error) => (Published::Differs, Some(error)),
            },
            Err(error) => {
                self.published = Published::Differs;
                return self.failures.push(Failure::Unexpected(error.to_string()));
            }
        };
        self.published = published;
        self.is_plausible = published == Published::None && failure.is_none();
        self.failures.extend(failure.map(|error| Failure::Implausible(error.to_string())));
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
    pub(crate) fn check_lines(&self) -> Result<()> {
        match self.failures.first() {
            Some(failure @ (Failure::Balance(_) | Failure::Dispute(_))) => Err(failure.error()),
            _ => Ok(()),
        }
    }

    /// The same, or if an audit could not be weighed.
    pub(crate) fn check_tasks(&self) -> Result<()> {
        match self.failures.first() {
            Some(failure @ Failure::Unread(_)) => Err(failure.error()),
            _ => self.check_lines(),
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
            Scheme::Parity { n, numbering: Numbering::Stars },
            Some(sum),
            &book,
            [None, None],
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
