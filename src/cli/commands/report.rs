//! `queens report`

use std::path::PathBuf;

use super::merge::say_what_is_missing;
use crate::cli::exit::Exit;
use crate::cli::options::folders::Folders;
use crate::cli::output::progress::Meter;
use crate::cli::output::{print, print_json};
use crate::cli::signals::Signals;

/// Print the evidence for a checkpoint's total, as one page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens report q26
  queens report q26 --export public/q26
  queens report here/q26 there/q26 --format json")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// Show the hosts' names, and not "host 1", "host 2" and so on
    #[arg(long, conflicts_with = "export")]
    hosts: bool,

    /// Write the page and a copy of the checkpoint, with numbered hosts, into this new folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value = "markdown")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Json,
}

impl Arguments {
    pub fn run(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let checkpoint = self.folders.open(&signals.cancel)?;
        let meter = Meter::new(quiet);
        let show = |share: f64| meter.show(&[meter.overall("report", share)]);
        let report = match &self.export {
            Some(folder) => checkpoint.export_with_progress(folder, &signals.cancel, &show),
            None if self.hosts => checkpoint.report_of(&checkpoint.ledger, &signals.cancel, &show),
            None => checkpoint.report_of(
                &checkpoint.ledger.with_numbered_hosts(),
                &signals.cancel,
                &show,
            ),
        };
        meter.clear();
        let report = report?;
        match self.format {
            Format::Markdown => print(report.page())?,
            Format::Json => {
                let mut object = serde_json::to_value(&report)?;
                for (name, value) in [("count", report.count), ("term", report.term)] {
                    if let Some(value) = value {
                        object[name] = value.to_string().into();
                    }
                }
                print_json(&object)?;
            }
        }
        anyhow::ensure!(report.failures.is_empty(), "{}", report.failures.join("\n"));
        match report.count {
            Some(_) => Ok(Exit::Done),
            None => say_what_is_missing(&checkpoint, report.tasks_done, report.tasks_total, None),
        }
    }
}
