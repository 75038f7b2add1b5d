//! Why a request gave no number.

use std::path::{Path, PathBuf};

/// The result of any request to this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request gave no number. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options are out of range or contradict each other.
    #[error("{0}")]
    Invalid(String),

    /// The memory budget is below what the count needs.
    #[error(
        "a memory budget of {} is too small for this count on {threads} thread(s): \
         {}MiB would do{}",
        bytesize::ByteSize(*budget), needed.div_ceil(1 << 20), slowly(*needed, *full_speed)
    )]
    #[non_exhaustive]
    Memory {
        /// The budget, in bytes.
        budget: u64,
        /// The least budget that would do, in bytes.
        needed: u64,
        /// The least budget that would not slow the count, in bytes.
        full_speed: u64,
        /// The threads that the need is for.
        threads: usize,
    },

    /// The work was stopped by [`Cancel`](crate::Cancel) or by its time limit.
    #[error("stopped before the end")]
    Stopped,

    /// A result failed a check of its own, so it is withheld.
    #[error("{0}")]
    Check(String),

    /// The balance fails, so a task is wrong. See [`Balance`](crate::Balance).
    #[error("{0}")]
    Balance(String),

    /// A checkpoint is of another run, contradicts itself or is past a limit.
    #[error("{0}")]
    Checkpoint(String),

    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },

    /// The system refused to start the threads.
    #[error("cannot start the threads ({0}): ask for fewer")]
    Threads(String),
}

fn slowly(needed: u64, full_speed: u64) -> String {
    if full_speed <= needed {
        return String::new();
    }
    format!(
        ", but may be many times slower than {}MiB, which gives full speed",
        full_speed.div_ceil(1 << 20)
    )
}

impl Error {
    pub(crate) fn threads(cause: impl std::fmt::Display) -> Error {
        Error::Threads(cause.to_string())
    }

    pub(crate) fn cell_too_large() -> Error {
        Error::Check("a table's cell is too large for its counter".into())
    }

    pub(crate) fn file(path: &Path) -> impl Fn(std::io::Error) -> Error + '_ {
        |cause| Error::File { path: path.to_owned(), cause }
    }
}

/// Adds counts, or refuses to.
pub(crate) fn add(total: u128, count: u128) -> Result<u128> {
    let sum = total.checked_add(count);
    sum.ok_or_else(|| Error::Check("the counts add up to more than 128 bits".into()))
}
