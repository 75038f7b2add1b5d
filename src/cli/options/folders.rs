//! The checkpoint that a command reads.

use std::path::PathBuf;

use queens::{Cancel, Checkpoint};

use crate::cli::output::warn;

#[derive(clap::Args)]
pub struct Folders {
    /// The checkpoint folders of one count, or files from them
    #[arg(value_name = "DIR", required = true)]
    pub folders: Vec<PathBuf>,
}

impl Folders {
    pub fn open(&self, cancel: &Cancel) -> queens::Result<Checkpoint> {
        Checkpoint::open_unless_cancelled(&self.folders, cancel)
            .inspect(|checkpoint| checkpoint.warnings().iter().for_each(warn))
    }
}
