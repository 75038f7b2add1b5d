//! `queens estimate`

use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use queens::{Estimate, Interval};
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::options::numbering::Numbering;
use crate::cli::options::parse;
use crate::cli::options::resources::Resources;
use crate::cli::options::subject::{Named, Subject};
use crate::cli::output::progress::{Gauge, Meter};
use crate::cli::output::table::Table;
use crate::cli::output::verdict::tell_theorem;
use crate::cli::output::{TextOrJson, duration, figure, plural, print, print_json, tell, warn};
use crate::cli::signals::Signals;

/// Project a count's time, memory and result from real samples
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens estimate 24
  queens estimate 22 --piece superqueen
  queens estimate --sequence A032522 41
  queens estimate 28 --seconds 120 --format json")]
pub struct Arguments {
    /// The size of the board, 0 to 30, or up to 64 for another piece or board
    #[arg(value_parser = |text: &str| parse::whole(text, 0..=parse::LAST_INDEX))]
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<u32>,

    /// How long to sample, in seconds or such as 2m
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse::seconds, allow_negative_numbers = true)]
    seconds: f64,

    #[command(flatten)]
    numbering: Numbering,

    #[command(flatten)]
    resources: Resources,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,

    #[command(flatten)]
    subject: Subject,
}

impl Arguments {
    pub fn run(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let Named { count, n, name } = self.subject.count(self.n, quiet)?;
        let mut count = self.numbering.apply(count).cancel_with(&signals.cancel);
        self.resources.apply(&mut count.options);
        let meter = Arc::new(Meter::new(quiet));
        let display = Arc::clone(&meter);
        let estimate = count
            .on_progress(move |progress| display.show(&[Gauge::new("sampling".into(), progress)]))
            .estimate(Duration::from_secs_f64(self.seconds));
        meter.clear();
        let estimate = estimate?;
        match self.format {
            TextOrJson::Text => print(Self::text(&name, &estimate))?,
            TextOrJson::Json => print_json(&Self::json(n, &estimate))?,
        }
        tell_theorem(estimate.theorem, quiet);
        if estimate.needs_longer && !quiet {
            let longer = (4.0 * self.seconds).clamp(10.0, 86400.0).ceil();
            tell(format_args!(
                "note: this estimate is rough and needs longer: try --seconds {longer}"
            ));
        }
        if estimate.busy {
            warn(
                "the machine seems busy or throttled, so these times may be too long: close other programs and run it again",
            );
        }
        Ok(Exit::Done)
    }

    fn text(name: &str, estimate: &Estimate) -> String {
        let mut table = Table::new(&["", "likely", "low", "high"]);
        let mut row =
            |name: &str, Interval { likely, low, high, .. }, show: &dyn Fn(f64) -> String| {
                table.push(vec![name.into(), show(likely), show(low), show(high)]);
            };
        row("time here", estimate.seconds, &duration);
        row("core-hours", estimate.core_seconds, &|seconds| figure(seconds / 3600.0));
        row("memory", estimate.memory, &|bytes| ByteSize(bytes as u64).to_string());
        row("count", estimate.count, &|count| format!("{count:.2e}"));
        format!(
            "{name}: {} engine, {}, {}, from {}\n{}\n{}, of {} of CPU time on average and {} for a long one; a checkpoint of {}",
            estimate.engine,
            estimate.simd,
            plural(estimate.threads, "thread"),
            plural(estimate.samples, "sample"),
            table.text(),
            plural(estimate.tasks, "task"),
            duration(estimate.task_seconds),
            duration(estimate.long_task_seconds),
            ByteSize(estimate.checkpoint_bytes)
        )
    }

    fn json(n: u32, estimate: &Estimate) -> serde_json::Value {
        let mut object = json!({
            "n": n,
            "engine": estimate.engine,
            "simd": estimate.simd,
            "threads": estimate.threads,
            "samples": estimate.samples,
            "needs_longer": estimate.needs_longer,
            "busy": estimate.busy,
            "tasks": estimate.tasks,
            "task_seconds": estimate.task_seconds,
            "long_task_seconds": estimate.long_task_seconds,
            "checkpoint_bytes": estimate.checkpoint_bytes,
        });
        if let Some(theorem) = estimate.theorem {
            object["theorem"] = theorem.into();
        }
        let mut put = |name: &str,
                       Interval { likely, low, high, .. },
                       value: fn(f64) -> serde_json::Value| {
            for (suffix, figure) in [("", likely), ("_low", low), ("_high", high)] {
                object[format!("{name}{suffix}")] = value(figure);
            }
        };
        put("seconds", estimate.seconds, |seconds| seconds.into());
        put("core_seconds", estimate.core_seconds, |seconds| seconds.into());
        put("memory_bytes", estimate.memory, |bytes| (bytes as u64).into());
        put("count", estimate.count, |count| format!("{count:.0}").into());
        object
    }
}
