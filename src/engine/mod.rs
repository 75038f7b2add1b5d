//! The engines. Each has a plan of numbered tasks, and workers that count them.

pub mod approach;
pub mod bits;
pub mod cancel;
pub mod colours;
mod costs;
pub mod folding;
pub mod parallel;
pub mod parity;
pub mod plan;
pub mod resources;
pub mod rows;
pub mod scheme;
mod scratch;
pub mod shard;
pub mod tables;
pub mod textbook;
pub mod watch;
pub mod worker;

use crate::error::Error;
use crate::named::named_enum;

named_enum! {
    /// A method of finding the solutions.
    Engine, "engine" {
        /// Counts the dark and the light queens apart, and multiplies. By far the fastest.
        Parity = "parity",
        /// The classic search on bit masks, plain or in vectors.
        Bitmask = "bitmask",
        /// Textbook recursive backtracking.
        Array = "array",
        /// The same search with an explicit stack.
        Stack = "stack",
    }
}

impl Engine {
    /// Whether it has vector code, checkpoints and estimates.
    pub(crate) fn is_fast(self) -> bool {
        matches!(self, Engine::Parity | Engine::Bitmask)
    }

    pub(crate) fn lacks(self, option: &str, engines: &str) -> Error {
        Error::Invalid(format!("the {self} engine has no {option}: that needs engine {engines}"))
    }
}
