//! `queens merge`

use std::collections::BTreeSet;

use queens::internal::MAX_SHARDS;
use queens::{Checkpoint, Status};

use super::exit::Exit;
use super::output::{duration, plural, tell};
use super::parse;
use super::report::{self, Format, Report, Reporter};
use super::signals::Signals;
use super::status::Folders;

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
        let checkpoint = self.folders.open()?;
        let signals = Signals::catch()?;
        signals.finish(self.merge(&checkpoint, &signals, quiet))
    }

    fn merge(
        &self,
        checkpoint: &Checkpoint,
        signals: &Signals,
        quiet: bool,
    ) -> anyhow::Result<Exit> {
        let status = checkpoint.status()?;
        let Some(total) = checkpoint.total()? else {
            let shards = self.shards.unwrap_or(checkpoint.shards());
            tell(format_args!(
                "{} of {} tasks are missing, so there is no total yet. Of {}, run these again:\n--array={}",
                status.tasks_total - status.tasks_done,
                status.tasks_total,
                plural(shards, "shard"),
                array_list(&checkpoint.missing_shards(shards)?)
            ));
            return Ok(Exit::Unfinished);
        };
        let symmetries = if self.distinct { checkpoint.symmetries(&signals.cancel)? } else { None };
        let count = symmetries.map_or(total, |symmetries| symmetries.distinct);
        Reporter::new(self.format, false)
            .print(&report(&status, count).with_symmetries(symmetries))?;
        let summary = format!(
            "N = {} from {} and {} of CPU time: {} engine",
            status.n,
            plural(status.tasks_total, "task"),
            duration(status.cpu_seconds),
            status.engine
        );
        report::close(&summary, Some((status.n, total)), quiet)?;
        Ok(Exit::Done)
    }
}

/// The instruction sets of all runs, the most threads of any, and the sum of their times.
fn report(status: &Status, count: u128) -> Report {
    let simds: BTreeSet<&str> =
        status.workers.iter().flat_map(|worker| &worker.simd).map(String::as_str).collect();
    let known =
        queens::Simd::ALL.iter().map(|simd| simd.name()).filter(|name| simds.contains(name));
    Report {
        n: status.n,
        count: Some(count.to_string()),
        engine: status.engine.to_string(),
        simd: known.collect::<Vec<_>>().join("+"),
        threads: status.workers.iter().map(|worker| worker.threads).max().unwrap_or(0),
        seconds: status.workers.iter().map(|worker| worker.wall_seconds).sum(),
        ..Report::default()
    }
}

/// As `sbatch --array` takes it.
fn array_list(shards: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    shards.chunk_by(|shard, next| shard + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}
