//! The library's verdict, as `count` and `merge` print it.

use queens::{Balance, Published, Verdict};
use serde::Serialize;

use super::tell;

#[derive(Clone, Copy, Serialize)]
pub struct Checks {
    published: Published,
    balance: Balance,
}

impl Checks {
    pub const FAILED_BALANCE: Self = Self { published: Published::None, balance: Balance::Fails };

    pub fn of(verdict: &Verdict) -> Self {
        Self { published: verdict.published, balance: verdict.balance }
    }
}

/// Says the closing line, and fails if a check did.
pub fn close(verdict: &Verdict, summary: &str, quiet: bool) -> queens::Result<()> {
    if !quiet {
        match verdict.to_string().as_str() {
            "" => tell(summary),
            findings => tell(format_args!("{summary}; {findings}")),
        }
    }
    verdict.check()
}

/// Says that a result follows from a theorem, if it does.
pub fn tell_theorem(theorem: Option<&str>, quiet: bool) {
    if let Some(theorem) = theorem.filter(|_| !quiet) {
        tell(format_args!("note: no search was needed: {theorem}"));
    }
}
