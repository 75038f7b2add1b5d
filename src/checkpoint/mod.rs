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
mod listing;
mod loading;
mod process;
mod reader;
mod record;
mod rivals;
mod seal;
mod stray;
mod subject;
mod writer;

pub use checkpoint::Checkpoint;
pub use collection::Collection;
pub use copier::Copier;
pub use entry::{Entry, of_task};
pub use files::folder_of;
pub use header::{Choice, Header};
pub use ledger::Ledger;
pub use loading::Loading;
pub use process::Process;
pub use record::{Record, Times, Voided};
pub use rivals::Rivals;
pub use stray::UnreadAudit;
pub use subject::Subject;
pub use writer::Writer;
