//! The library's verdict, as `count` and `merge` print it.

use queens::{Balance, Published, Verdict};
use serde::Serialize;

use super::output::tell;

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
        let remarks: String = verdict.remarks().iter().map(|it| format!("; {it}")).collect();
        tell(format_args!("{summary}{remarks}"));
    }
    verdict.check()
}
