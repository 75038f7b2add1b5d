//! A count on standard output, as `count` and `merge` print it.

use std::io::{self, IsTerminal};

use queens::{Agreement, Symmetries};
use serde::Serialize;

use super::output::{print, print_json, tell};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// Counts are strings, since they pass 2^53.
#[derive(Default, Serialize)]
pub struct Report {
    pub n: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial_count: Option<String>,
    pub engine: String,
    pub simd: String,
    pub threads: usize,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_done: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_total: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dark_rows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quarter_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<String>,
}

impl Report {
    pub fn with_symmetries(self, symmetries: Option<Symmetries>) -> Self {
        let text = |part: fn(Symmetries) -> u128| symmetries.map(|all| part(all).to_string());
        Self {
            total: text(|all| all.total),
            half_turn: text(|all| all.half_turn),
            quarter_turn: text(|all| all.quarter_turn),
            distinct: text(|all| all.distinct),
            ..self
        }
    }
}

pub struct Reporter {
    format: Format,
    /// Whether text has N before each count, as an OEIS b-file does.
    numbered: bool,
    started: bool,
}

impl Reporter {
    pub fn new(format: Format, numbered: bool) -> Self {
        Self { format, numbered, started: false }
    }

    /// Only JSON, which can name it, ever has a partial sum.
    pub fn print(&mut self, report: &Report) -> anyhow::Result<()> {
        match (self.format, &report.count) {
            (Format::Json, _) => print_json(report)?,
            (_, None) => {}
            (Format::Text, Some(count)) if self.numbered => {
                print(format_args!("{} {count}", report.n))?
            }
            (Format::Text, Some(count)) => print(count)?,
            (Format::Csv, Some(_)) => {
                print(csv([report], !std::mem::replace(&mut self.started, true))?)?
            }
        }
        Ok(())
    }
}

/// Without the last newline.
pub fn csv(
    rows: impl IntoIterator<Item = impl Serialize>,
    heading: bool,
) -> anyhow::Result<String> {
    let mut writer = csv::WriterBuilder::new().has_headers(heading).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?.trim_end().into())
}

/// Checks a printed total against the published values, and ends with a line on a terminal.
pub fn close(summary: &str, total: Option<(u32, u128)>, quiet: bool) -> anyhow::Result<()> {
    let agreement = total.map(|(n, total)| queens::check_published(n, total)).transpose();
    let verdict = match &agreement {
        Ok(None) => "",
        Ok(Some(Agreement::Total)) => "; agrees with the published value",
        Ok(Some(_)) => "; no value is published, and it passes the check modulo 8",
        Err(_) => "; DISAGREES with the published values",
    };
    if !quiet && io::stderr().is_terminal() {
        tell(format_args!("{summary}{verdict}"));
    }
    agreement?;
    Ok(())
}
