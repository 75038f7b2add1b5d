//! What the checks say of a count's or a merge's total.

use queens::internal::is_published;
use queens::{Balance, Error};
use serde::Serialize;

use super::output::tell;

#[derive(Clone, Copy, Serialize)]
pub struct Checks {
    published: &'static str,
    balance: Balance,
}

pub struct Verdict {
    pub checks: Checks,
    /// Whether it is of a total, and not of a part of one.
    is_of_a_total: bool,
    failure: Option<Error>,
}

impl Verdict {
    /// `total` is Q(`n`), if that is what was counted. `balance` is an error if it fails.
    pub fn new(n: u32, total: Option<u128>, balance: queens::Result<Balance>) -> Self {
        let compared = total.map(|total| queens::check_published(n, total));
        let published = match &compared {
            Some(Ok(_)) if is_published(n) => "agrees",
            Some(Err(_)) if is_published(n) => "differs",
            _ => "none",
        };
        let checks = Checks { published, balance: *balance.as_ref().unwrap_or(&Balance::Fails) };
        Self {
            checks,
            is_of_a_total: total.is_some(),
            failure: balance.err().or(compared.and_then(Result::err)),
        }
    }

    /// A total that contradicts a published one is shown, since either could be the wrong one. No
    /// other failure leaves a number.
    pub fn allows_a_number(&self) -> bool {
        self.failure.is_none()
            || (self.checks.published == "differs" && self.checks.balance != Balance::Fails)
    }

    /// Says the closing line, and fails if a check did.
    pub fn close(self, summary: &str, quiet: bool) -> queens::Result<()> {
        let published = match (self.checks.published, &self.failure) {
            ("agrees", _) => "; agrees with the published value",
            ("differs", _) => "; DISAGREES with the published value",
            (_, None) if self.is_of_a_total => {
                "; no value is published, and its size and remainder modulo 8 are plausible"
            }
            _ => "",
        };
        let balance = match self.checks.balance {
            Balance::Holds => "; the balance holds",
            Balance::Fails => "; the balance FAILS",
            _ => "",
        };
        if !quiet {
            tell(format_args!("{summary}{published}{balance}"));
        }
        self.failure.map_or(Ok(()), Err)
    }
}
