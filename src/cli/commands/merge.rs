//! `queens merge`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use queens::{Balance, Checkpoint, Status};

use crate::cli::exit::Exit;
use crate::cli::options::folders::Folders;
use crate::cli::options::parse;
use crate::cli::output::count_line::{CountLine, Format, Printer};
use crate::cli::output::verdict::close;
use crate::cli::output::{duration, plural, ranges, tell, warn};
use crate::cli::signals::Signals;
use crate::engine::shard::MAX_SHARDS;

/// Add up a checkpoint, or say which shards must run again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens merge q26
  queens merge here/q26 there/q26 --distinct
  queens merge q26 --shards 200
  queens merge --into q26 --from Ada inbox/ada")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// First take the counts in the named files and folders, at any depth, into this folder
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    /// Label what is taken with this contributor
    #[arg(long, value_name = "NAME", requires = "into")]
    from: Option<String>,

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
    fn collect(&self, target: &Path, signals: &Signals, quiet: bool) -> anyhow::Result<()> {
        let taken = Checkpoint::collect(
            target,
            &self.folders.folders,
            self.from.as_deref(),
            &signals.cancel,
        )?;
        taken.warnings.iter().for_each(warn);
        if taken.replacements_taken > 0 {
            warn(format_args!(
                "{} came in as plain records, so only an audit of your own settles those tasks",
                plural(taken.replacements_taken, "replacement")
            ));
        }
        if !quiet {
            tell(format_args!(
                "note: took {} into {}; left out {} that it had. {} of audits can dispute them, but confirm none",
                plural(taken.records_taken, "record"),
                target.display(),
                taken.records_known,
                plural(taken.audits_left_out, "line")
            ));
        }
        Ok(())
    }

    pub fn run(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let checkpoint = match &self.into {
            Some(target) => {
                self.collect(target, signals, quiet)?;
                Folders { folders: vec![target.clone()] }.open(&signals.cancel)?
            }
            None => self.folders.open(&signals.cancel)?,
        };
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
        let line = line(&status, count).with_symmetries(symmetries);
        Printer::new(self.format, false).print(line, &verdict, None)?;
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
    let mut advice = format!(
        "{} of {all} tasks are missing, so there is no total yet. `queens split {} --parts K` shares them out",
        all - done,
        checkpoint.place()
    );
    match shards.or(checkpoint.was_last_sharded().then(|| checkpoint.shards())) {
        Some(shards) => {
            let missing = ranges(checkpoint.missing_shards(shards)?.into_iter().map(u64::from));
            advice += &format!(
                ". Or, of {}, run these again:\n--array={missing}",
                plural(shards, "shard")
            );
        }
        None => advice += ", and a count with that checkpoint does them all.",
    }
    tell(advice);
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
