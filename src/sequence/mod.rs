//! The sequences of the OEIS around N-queens.

#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod sequence;

pub use sequence::Sequence;
