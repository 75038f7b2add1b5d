//! `queens split`

use std::path::PathBuf;

use queens::Part;
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::options::numbering::Numbering;
use crate::cli::options::parse;
use crate::cli::options::subject::{Named, Subject};
use crate::cli::output::{TextOrJson, percent, plural, print, print_json, tell, warn};
use crate::cli::signals::Signals;

/// Print commands that share out what is left of a count
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens split 24 --parts 10
  queens split --sequence A032522 41 --parts 10
  queens split 24 q24 --parts 200 > lines
  queens split 20 --parts 8 | parallel; queens merge --into q20 q20-parts")]
pub struct Arguments {
    /// The size of the board, 0 to 30, or up to 64 for another piece or board
    #[arg(value_parser = |text: &str| parse::whole(text, 0..=parse::LAST_INDEX))]
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<u32>,

    /// Checkpoint folders, or files from them, whose tasks are left out
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,

    /// How many commands to print, of about equal cost
    #[arg(long, value_name = "K", value_parser = |text: &str| parse::whole(text, 1..=10_000_000_usize))]
    parts: usize,

    #[command(flatten)]
    numbering: Numbering,

    /// How to print the parts: text is a command on each line
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,

    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let Named { count, name, .. } = self.subject.count(self.n, quiet)?;
        let count = self.numbering.apply(count);
        let count = count.cancel_with(&signals.cancel).on_warning(|warning| warn(warning));
        let parts = count.split(&self.folders, self.parts)?;
        for Part { command, folder, share, .. } in &parts {
            match self.format {
                TextOrJson::Text => print(command)?,
                TextOrJson::Json => {
                    print_json(&json!({ "command": command, "folder": folder, "share": share }))?
                }
            }
        }
        if !quiet {
            let tasks = parts.iter().flat_map(|part| &part.tasks);
            let tasks: u64 = tasks.map(|range| range.end() - range.start() + 1).sum();
            let share = parts.iter().fold(0.0, |sum, part| sum + part.share);
            tell(format_args!(
                "{name} lacks {}, which is {} of its work: {}",
                plural(tasks, "task"),
                percent(share),
                plural(parts.len(), "part")
            ));
        }
        Ok(Exit::Done)
    }
}
