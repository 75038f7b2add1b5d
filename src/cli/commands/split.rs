//! `queens split`

use std::path::PathBuf;

use queens::{Checkpoint, Part};
use serde_json::json;

use crate::cli::exit::{Exit, refuse};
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
  queens split q24 --parts 200 > lines
  queens split 20 --parts 8 | parallel; queens merge --into q20 q20-parts")]
pub struct Arguments {
    /// The size of the board, or else the first checkpoint, which then gives it
    #[arg(value_name = "N", allow_negative_numbers = true, required_unless_present = "board")]
    first: Option<PathBuf>,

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
        let is_a_number =
            |word: &&str| word.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit());
        let n = self.first.as_ref().and_then(|word| word.to_str()).filter(is_a_number);
        let first_folder = self.first.iter().filter(|_| n.is_none());
        let folders: Vec<&PathBuf> = first_folder.chain(&self.folders).collect();
        let Named { count, name, .. } = match n.map(|n| parse::whole(n, 0..=parse::LAST_INDEX)) {
            Some(Err(rule)) => return refuse(format!("N is out of range: {rule}")),
            None if !folders.is_empty() => self
                .subject
                .count_of(&Checkpoint::open_unless_cancelled(&folders, &signals.cancel)?, quiet)?,
            n => self.subject.count(n.and_then(Result::ok), quiet)?,
        };
        let count = self.numbering.apply(count);
        let count = count.cancel_with(&signals.cancel).on_warning(|warning| warn(warning));
        let parts = count.split(&folders, self.parts)?;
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
