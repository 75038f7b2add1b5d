//! The four forms of a benchmark's results.

use super::row::Row;
use crate::bench::{Hardware, Machine};
use crate::cli::output::table::{Table, as_csv_text, as_markdown_text, as_plain_text};
use crate::cli::output::{csv, duration, figure, plural, rate};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
}

/// A line of JSON.
#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    row: &'a Row,
    times: &'a [f64],
    #[serde(flatten)]
    hardware: &'a Hardware,
}

impl Format {
    pub fn export(self, rows: &[Row], machine: &Machine) -> anyhow::Result<String> {
        let runs = plural(rows[0].runs, "timed run");
        let cases = format!("instruction sets: {}; {runs} of each case", rows[0].instruction_sets);
        let heading = [&machine.lines()[..], &[cases]].concat();
        let line = |row| {
            serde_json::to_string(&Line { row, times: &row.times, hardware: &machine.hardware })
        };
        let baseline = |mark: &str, escape: fn(&str) -> String| {
            rows[0]
                .baseline
                .iter()
                .map(|origin| format!("{mark}baseline: {}\n", escape(origin)))
                .collect::<String>()
        };
        Ok(match self {
            Format::Text => format!(
                "{}\n{}\n{}",
                heading.join("\n"),
                baseline("", as_plain_text),
                table(rows).text()
            ),
            Format::Markdown => format!(
                "- {}\n{}\n{}",
                heading.join("\n- "),
                baseline("- ", as_markdown_text),
                table(rows).markdown()
            ),
            Format::Json => rows.iter().map(line).collect::<Result<Vec<_>, _>>()?.join("\n"),
            Format::Csv => csv(
                rows.iter().map(|row| Row {
                    baseline: row.baseline.as_deref().map(as_csv_text),
                    ..row.clone()
                }),
                true,
            )?,
        })
    }
}

fn table(rows: &[Row]) -> Table {
    let mut table = Table::new(&[
        "engine",
        "simd",
        "N",
        "threads",
        "median",
        "min",
        "max",
        "spread",
        "solutions/s",
        "nodes/s",
        "speed-up",
        "efficiency",
        "relative",
        "growth",
        "baseline",
        "vs baseline",
    ]);
    let times =
        |ratio: Option<f64>| ratio.map_or(String::new(), |ratio| format!("{}x", figure(ratio)));
    let share = |share: f64| format!("{:.0}%", 100.0 * share);
    for row in rows {
        table.push(vec![
            row.engine.to_string(),
            row.simd.to_string(),
            row.n.to_string(),
            row.threads.to_string(),
            duration(row.median_seconds),
            duration(row.min_seconds),
            duration(row.max_seconds),
            share(row.spread),
            rate(row.solutions_per_second),
            row.nodes_per_second.map(rate).unwrap_or_default(),
            times(row.speedup),
            row.efficiency.map(share).unwrap_or_default(),
            times(row.relative_speed),
            times(row.growth),
            row.baseline_seconds.map(duration).unwrap_or_default(),
            times(row.baseline_ratio),
        ]);
    }
    table
}
