//! The checkpoint folder: its lines, writing them and reading them back. `docs/checkpoints.md`
//! describes the format.

mod ledger;
mod line;
mod reader;
mod writer;

pub use ledger::{Entry, Ledger, Subject};
pub use line::Record;
pub use writer::Writer;
