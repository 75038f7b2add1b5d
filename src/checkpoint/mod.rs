//! The checkpoint folder: its lines, writing them and reading them back. `docs/checkpoints.md`
//! describes the format.

#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod checkpoint;
mod collection;
mod copier;
mod entry;
mod files;
mod header;
mod ledger;
mod reader;
mod record;
mod rivals;
mod seal;
mod sources;
mod subject;
mod writer;

pub use checkpoint::Checkpoint;
pub use collection::Collection;
pub use copier::Copier;
pub use entry::{Entry, of_task};
pub use header::Header;
pub use ledger::Ledger;
pub use record::{Record, Voided};
pub use rivals::Rivals;
pub use writer::Writer;
