//! `queens audit`

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use queens::{Audit, AuditReport, Difference};

use crate::cli::exit::{Exit, refuse};
use crate::cli::options::folders::Folders;
use crate::cli::options::parse;
use crate::cli::options::resources::Resources;
use crate::cli::options::with::With;
use crate::cli::output::progress::{Gauge, Meter};
use crate::cli::output::table::as_plain_text;
use crate::cli::output::{TextOrJson, plural, print, print_json, tell, warn};
use crate::cli::signals::Signals;

/// Do recorded tasks again by another method, and record the result
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens audit q23
  queens audit q22 --all
  queens audit q26 --share 2% --time-limit 3h50m
  queens audit q26 --share 2% --seed 8316094275 --shard 0/8
  queens audit q26 --task 17,40-52 --repair")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// How many tasks to choose, spread over contributors, hosts and layers; any with two results are added
    #[arg(long, value_name = "K", default_value = "8", group = "choice")]
    #[arg(value_parser = |text: &str| parse::whole(text, 1..=1_000_000_000_usize))]
    sample: usize,

    /// The same as a share of the recorded tasks, such as 2%
    #[arg(long, value_name = "P%", value_parser = parse::share, group = "choice")]
    share: Option<f64>,

    /// Do these tasks, such as 17,40-52, even if they are confirmed
    #[arg(long, value_name = "T,...", value_delimiter = ',', value_parser = parse::tasks)]
    #[arg(group = "choice", conflicts_with = "seed")]
    task: Vec<RangeInclusive<u64>>,

    /// Do every recorded task
    #[arg(long, group = "choice", conflicts_with = "seed")]
    all: bool,

    /// Fixes the choice of tasks [default: random, or that of an unfinished audit]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Do only share I of M of the chosen tasks, with I from 0; a sample needs --seed
    #[arg(long, value_name = "I/M", value_parser = parse::shard)]
    shard: Option<(u32, u32)>,

    /// Stop cleanly after this long, such as 90s or 3h50m
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    time_limit: Option<Duration>,

    /// Count each wrong task once more, and if that agrees with the audit, replace what is wrong
    #[arg(long)]
    repair: bool,

    /// Do the chosen tasks even if an earlier audit has confirmed them
    #[arg(long)]
    again: bool,

    /// Use plain backtracking, which shares no kernel with the count and is far slower
    #[arg(long, conflicts_with = "simd")]
    plain: bool,

    #[command(flatten)]
    resources: Resources,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let start = Instant::now();
        if self.shard.is_some() && self.seed.is_none() && !self.all && self.task.is_empty() {
            return refuse(
                "the shards of an audit must share one sample, so --shard needs --seed: give them all the \
                 same number, drawn after the records were in",
            );
        }
        let meter = Arc::new(Meter::new(quiet));
        let checkpoint = self.folders.open(&signals.cancel)?;
        let display = Arc::clone(&meter);
        let mut audit = match (self.seed, self.share) {
            _ if self.all => Audit::all(),
            _ if !self.task.is_empty() => Audit::tasks(self.task.iter().cloned().flatten()),
            (Some(seed), Some(share)) => Audit::share(share, seed),
            (Some(seed), None) => Audit::sample(self.sample, seed),
            (None, Some(share)) => Audit::random_share(share),
            (None, None) => Audit::random_sample(self.sample),
        };
        self.resources.apply(&mut audit.options);
        let report = audit
            .with(self.shard, |audit, (index, shards)| audit.shard(index, shards))
            .with(
                self.time_limit.map(|limit| limit.saturating_sub(start.elapsed())),
                Audit::time_limit,
            )
            .plain(self.plain)
            .again(self.again)
            .repair(self.repair)
            .cancel_with(&signals.cancel)
            .on_warning(|warning| warn(warning))
            .on_progress(move |progress| display.show(&[Gauge::new("audit".into(), progress)]))
            .run(&checkpoint);
        meter.clear();
        let report = report?;
        let printed = match self.format {
            TextOrJson::Text => print(self.text(&report)).map_err(Into::into),
            TextOrJson::Json => print_json(&report.json()),
        };
        // What is wrong comes first, since standard output may be on the disk that is full.
        let unprinted = printed.as_ref().err().map(|error| format!("{error:#}"));
        let failures: Vec<String> =
            [report.standing(), report.failure.clone(), unprinted].into_iter().flatten().collect();
        anyhow::ensure!(failures.is_empty(), "{}", failures.join("\n"));
        if report.finished {
            return Ok(Exit::Done);
        }
        let (why, exit) = match signals.cancel.is_cancelled() {
            true => (format!("was stopped by {}", signals.name()), signals.exit()),
            false => ("met its time limit".into(), Exit::Unfinished),
        };
        let without = if self.again { " but without --again" } else { "" };
        tell(format_args!(
            "The audit {why} with {} of {} tasks done. Run it again{without} to go on from what it recorded.",
            report.tasks.len(),
            report.tasks_total
        ));
        Ok(exit)
    }

    fn text(&self, report: &AuditReport) -> String {
        let mut text: String = report.differences.iter().map(difference_line).collect();
        let audited = plural(report.tasks.len(), "task");
        text += &format!("{audited} audited, {} wrong", report.differences.len());
        match (report.seed, self.share) {
            (Some(seed), Some(share)) => {
                text += &format!(" (seed {seed}, a sample of {}%)", (100.0 * share) as f32)
            }
            (Some(seed), None) => {
                let tasks: Vec<String> = report.tasks.iter().map(u64::to_string).collect();
                text += &format!(" (seed {seed}: {})", tasks.join(" "));
            }
            (None, _) => {}
        }
        if report.confirmed_before > 0 {
            text += &format!("; {} of them by an earlier audit", report.confirmed_before);
        }
        text
    }
}

fn difference_line(wrong: &Difference) -> String {
    let Difference { task, source, recorded, recounted, .. } = wrong;
    let what = match recorded == recounted {
        true => "the right count, but a wrong balance".into(),
        false => format!("{recorded}, but it is {recounted}"),
    };
    let (done, repair) =
        if wrong.is_audit { ("audited", "; overruled") } else { ("counted", "; replaced") };
    let repair = if wrong.replaced { repair } else { "" };
    let host = wrong.host.escape_debug();
    let owner = wrong.contributor.as_ref().map(|name| format!(" of {}", name.escape_debug()));
    let owner = owner.unwrap_or_default();
    let source = as_plain_text(source);
    format!("task {task} differs: {source} has {what} ({done} on {host}{owner}{repair})\n")
}
