//! `queens merge`

use std::collections::BTreeSet;

use queens::internal::MAX_SHARDS;
use queens::{Balance, Checkpoint, Status};

use crate::cli::exit::Exit;
use crate::cli::options::folders::Folders;
use crate::cli::options::parse;
use crate::cli::output::count_line::{CountLine, Format, Printer};
use crate::cli::output::verdict::close;
use crate::cli::output::{duration, plural, ranges, tell};
use crate::cli::signals::Signals;

/// Add up a checkpoint, or say which shards must run again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens merge q26
  queens merge here/q26 there/q26 --distinct
  queens merge q26 --shards 200")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// Count solutions that differ by a rotation or a mirror once
    #[arg(long)]
    distinct: bool,

    /// If tasks are missing, say which of this many shards have them [default: as last recorded]
    #[arg(long, value_name = "M", value_parser = |text: &str| parse::whole(text, 1..=MAX_SHARDS))]
    shards: Option<u32>,

    /// How to print the count
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let signals = Signals::catch()?;
        signals.finish(self.merge(&signals, quiet))
    }

    fn merge(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let checkpoint = self.folders.open(&signals.cancel)?;
        let status = checkpoint.status()?;
        let verdict = checkpoint.verdict()?;
        // A failed balance has a place in the JSON line, so it is told after that.
        if verdict.balance != Balance::Fails {
            verdict.check_tasks()?;
            if status.tasks_done < status.tasks_total {
                let Status { tasks_done, tasks_total, .. } = status;
                return say_what_is_missing(&checkpoint, tasks_done, tasks_total, self.shards);
            }
        }
        let total = verdict.total();
        let symmetries = if self.distinct && total.is_some() {
            checkpoint.symmetries(&signals.cancel)?
        } else {
            None
        };
        let count = symmetries.map(|symmetries| symmetries.distinct).or(total);
        let line = line(&status, count).with_verdict(&verdict);
        Printer::new(self.format, false).print(line.with_symmetries(symmetries))?;
        let summary = format!(
            "N = {} from {} and {} of CPU time: {} engine",
            status.n,
            plural(status.tasks_done, "task"),
            duration(status.cpu_seconds),
            status.engine
        );
        close(&verdict, &summary, quiet)?;
        Ok(Exit::Done)
    }
}

pub fn say_what_is_missing(
    checkpoint: &Checkpoint,
    done: u64,
    all: u64,
    shards: Option<u32>,
) -> anyhow::Result<Exit> {
    let shards = shards.unwrap_or(checkpoint.shards());
    tell(format_args!(
        "{} of {all} tasks are missing, so there is no total yet. Of {}, run these again:\n--array={}",
        all - done,
        plural(shards, "shard"),
        ranges(checkpoint.missing_shards(shards)?.into_iter().map(u64::from))
    ));
    Ok(Exit::Unfinished)
}

/// The instruction sets of all processes, the most threads of any, and the sum of their times.
fn line(status: &Status, count: Option<u128>) -> CountLine {
    let simds: BTreeSet<&str> =
        status.workers.iter().flat_map(|worker| &worker.simd).map(String::as_str).collect();
    let known =
        queens::Simd::ALL.iter().map(|simd| simd.name()).filter(|name| simds.contains(name));
    CountLine {
        n: status.n,
        count: count.map(|count| count.to_string()),
        engine: status.engine.to_string(),
        simd: known.collect::<Vec<_>>().join("+"),
        threads: status.workers.iter().map(|worker| worker.threads).max().unwrap_or(0),
        seconds: status.workers.iter().fold(0.0, |sum, worker| sum + worker.wall_seconds),
        ..CountLine::default()
    }
}
