//! `queens audit`

use std::sync::Arc;

use queens::{Audit, AuditReport};
use serde_json::json;

use super::exit::Exit;
use super::output::{TextOrJson, plural, print, print_json, tell};
use super::parse;
use super::progress::{Gauge, Meter};
use super::resources::With;
use super::signals::Signals;
use super::status::Folders;

/// Do recorded tasks again by an independent, much slower method
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens audit q23
  queens audit q23 --sample 20 --seed 7
  queens audit q16 --all")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// How many tasks to choose at random; any with two counts are added
    #[arg(long, value_name = "K", default_value = "8")]
    #[arg(value_parser = |text: &str| parse::whole(text, 1..=1_000_000_000_usize))]
    sample: usize,

    /// Do every recorded task
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    all: bool,

    /// Makes the choice of tasks repeatable [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Threads, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads)]
    threads: Option<usize>,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let checkpoint = self.folders.open()?;
        let (signals, meter) = (Signals::catch()?, Arc::new(Meter::new(quiet)));
        let seed = (!self.all).then(|| self.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        let display = Arc::clone(&meter);
        let report = seed
            .map_or_else(Audit::all, |seed| Audit::sample(self.sample, seed))
            .with(self.threads, Audit::threads)
            .cancel_with(&signals.cancel)
            .on_progress(move |progress| display.show(&[Gauge::new("audit".into(), progress)]))
            .run(&checkpoint);
        meter.clear();
        let report = report?;
        match self.format {
            TextOrJson::Text => print(text(&report, seed))?,
            TextOrJson::Json => print_json(&json(&report, seed))?,
        }
        if !report.differences.is_empty() {
            let tasks: Vec<String> = report
                .differences
                .iter()
                .map(|wrong| format!("task {} ({})", wrong.task, wrong.source))
                .collect();
            anyhow::bail!(
                "wrong counts are recorded for {}: delete those lines, and count again",
                tasks.join(", ")
            );
        }
        if !report.finished {
            tell("The audit was stopped before its end.");
            return Ok(signals.exit());
        }
        Ok(Exit::Done)
    }
}

fn text(report: &AuditReport, seed: Option<u64>) -> String {
    let mut text = String::new();
    for wrong in &report.differences {
        text += &format!(
            "task {} differs: {} has {}, but it is {}\n",
            wrong.task, wrong.source, wrong.recorded, wrong.recounted
        );
    }
    text += &format!(
        "{} audited, {} wrong",
        plural(report.tasks.len(), "task"),
        report.differences.len()
    );
    if let Some(seed) = seed {
        let tasks: Vec<String> = report.tasks.iter().map(u64::to_string).collect();
        text += &format!(" (seed {seed}: {})", tasks.join(" "));
    }
    text
}

fn json(report: &AuditReport, seed: Option<u64>) -> serde_json::Value {
    let differences = report.differences.iter().map(|wrong| {
        json!({
            "task": wrong.task,
            "source": wrong.source,
            "recorded": wrong.recorded.to_string(),
            "recounted": wrong.recounted.to_string(),
        })
    });
    json!({
        "seed": seed.map(|seed| seed.to_string()),
        "tasks": report.tasks,
        "differences": differences.collect::<Vec<_>>(),
        "finished": report.finished,
    })
}
