//! A share of a plan's tasks.

use std::fmt;

use crate::error::{Error, Result};

/// The most shards that a count is dealt into.
pub const MAX_SHARDS: u32 = 1_000_000;

/// Share `index` of `of`, counting from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, of: 1 };

    pub fn check(self) -> Result<Self> {
        if self.index < self.of && self.of <= MAX_SHARDS {
            return Ok(self);
        }
        Err(Error::Invalid(format!(
            "there is no shard {self}: in I/M, M is 1 to {MAX_SHARDS} and I is 0 to M - 1"
        )))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.of)
    }
}
