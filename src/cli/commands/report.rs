//! `queens report`

use queens::{Caveats, Report};

use super::merge::say_what_is_missing;
use crate::cli::exit::Exit;
use crate::cli::options::folders::Folders;
use crate::cli::output::progress::Meter;
use crate::cli::output::table::{Table, as_markdown_text};
use crate::cli::output::{duration, plural, print, print_json};
use crate::cli::signals::Signals;

/// Print the evidence for a checkpoint's total, as one page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens report q26 > q26.md
  queens report here/q26 there/q26 --format json")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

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
        let report = checkpoint.report_with_progress(&signals.cancel, &show);
        meter.clear();
        let report = report?;
        match self.format {
            Format::Markdown => print(page(&report, checkpoint.is_ordinary()))?,
            Format::Json => {
                let mut object = serde_json::to_value(&report)?;
                if let Some(count) = report.count {
                    object["count"] = count.to_string().into();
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

fn page(report: &Report, is_ordinary: bool) -> String {
    let Report { n, engine, scheme, digest, tasks_done, tasks_total, .. } = report;
    let turn = scheme.strip_prefix("folded-1 turn=");
    let name = if is_ordinary { format!("Q({n})") } else { "The count".into() };
    let what = match turn {
        None if !is_ordinary => "pieces, as the scheme below describes them,",
        _ => "queens",
    };
    let symmetry =
        turn.map_or(String::new(), |turn| format!(", and a {turn} turn changes nothing"));
    let title = match report.count {
        Some(count) => format!("{name} = {count}"),
        None if report.failures.is_empty() => format!("{name} is not finished"),
        None => format!("{name} FAILS a check"),
    };
    let failures: String = report
        .failures
        .iter()
        .map(|failure| format!("- {}\n", as_markdown_text(failure)))
        .collect();
    let cpu_seconds = report.hosts.iter().fold(0.0, |sum, host| sum + host.cpu_seconds);
    format!(
        "# {title}\n\n{failures}{}\
         {name} is the number of ways to place {n} {what} on a board of {n} by {n} so that none attacks\n\
         another{symmetry}. The {engine} engine of `queens` cuts it into {tasks_total} tasks, by the scheme `{scheme}`.\n\
         Of those, {tasks_done} are recorded. All records together took {} of CPU time.\n\n\
         The digest is SHA-256 of a line `TASK COUNT` for each recorded task, in order. Any correct count\n\
         of the same tasks by this scheme has the same one, whatever its files, shards and hosts:\n\n    {digest}\n\n\
         ## Checks\n\n{}\n\n## Who did the work\n\n{}",
        if failures.is_empty() { "" } else { "\n" },
        duration(cpu_seconds),
        checks(report).markdown(),
        hosts(report).markdown()
    )
}

fn checks(report: &Report) -> Table {
    let mut table = Table::new(&["check", "result", "what it does not cover"]);
    let checks = &report.checks;
    let of_all = |tasks: u64| format!("{tasks} of {} tasks", report.tasks_total);
    let mut row =
        |check: &str, result: String, gap: &str| table.push(vec![check.into(), result, gap.into()]);
    row("the published value", checks.published.into(), "a total that this program has no copy of");
    row(
        "the size",
        report.sampled_count.map_or(checks.size.into(), |size| {
            format!("{}: sampling gives {size:.3e}", checks.size)
        }),
        "an error of under 5%, or of several times that on a small board",
    );
    if report.checks.plan != "unavailable" {
        let without_balance = match report.caveats.tasks_without_balance {
            0 => String::new(),
            tasks => format!("; there is no balance for {}", plural(tasks, "task")),
        };
        row(
            "the plan's own test",
            checks.plan.into(),
            "the cells' values, and the proof of the bound that drops lopsided units",
        );
        row(
            "spot checks against plain backtracking",
            format!("recorded as passed in {}", of_all(report.tasks_spot_checked)),
            "the other tasks, and all but a few cells of each of these",
        );
        row(
            "the balance",
            format!(
                "{}: {} of {} groups add up to zero{without_balance}",
                checks.balance, report.groups_balanced, report.groups_total
            ),
            "cells that are worked out only once, an error alike in a cell and its transpose, and a count changed after its task ended",
        );
    }
    row(
        "audits",
        format!(
            "confirm {}: {} on another host, and {} by plain backtracking",
            of_all(report.tasks_audited),
            report.tasks_audited_elsewhere,
            report.tasks_audited_plainly
        ),
        "the other tasks, and the plan. Unless plain, an audit shares more of its code with the count",
    );
    row(
        "counted twice",
        format!(
            "{}: {} on two hosts",
            of_all(report.tasks_counted_twice),
            report.tasks_counted_twice_elsewhere
        ),
        "a fault of the program",
    );
    let Caveats { tasks_disputed, tasks_replaced, tasks_overruled, .. } = report.caveats;
    row(
        "disputes",
        format!(
            "{tasks_disputed} open; repairs replaced a record in {}, and overruled an audit in {tasks_overruled}",
            plural(tasks_replaced, "task")
        ),
        "lines that were deleted, and folders that were not named",
    );
    table
}

fn hosts(report: &Report) -> Table {
    let mut table = Table::new(&[
        "contributor",
        "host",
        "CPU",
        "simd",
        "build",
        "tasks",
        "CPU time",
        "audited",
        "audit time",
        "replaced",
        "overruled",
    ]);
    for host in &report.hosts {
        let names = [&host.host, &host.cpu, &host.simd, &host.build].map(String::clone);
        let figures = [
            host.tasks.to_string(),
            duration(host.cpu_seconds),
            host.tasks_audited.to_string(),
            duration(host.audit_cpu_seconds),
            host.tasks_replaced.to_string(),
            host.tasks_overruled.to_string(),
        ];
        let contributor = host.contributor.clone().unwrap_or_default();
        table.push([contributor].into_iter().chain(names).chain(figures).collect());
    }
    table
}
