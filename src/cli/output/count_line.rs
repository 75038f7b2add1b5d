//! A count on standard output, as `count` and `merge` print it.

use queens::{Caveats, Symmetries, Verdict};
use serde::Serialize;

use super::verdict::Checks;
use super::{csv, print, print_json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// Counts are strings, since they pass 2^53.
#[derive(Default, Serialize)]
pub struct CountLine {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_counted: Option<u64>,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(flatten)]
    line: CountLine,
    checks: Checks,
    #[serde(skip_serializing_if = "Option::is_none")]
    theorem: Option<&'a str>,
    #[serde(flatten)]
    caveats: Caveats,
}

/// Every row of CSV has this column, even if it is empty.
#[derive(Serialize)]
struct Theorem<'a> {
    theorem: Option<&'a str>,
}

impl CountLine {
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

pub struct Printer {
    format: Format,
    /// Whether text has N before each count, as an OEIS b-file does.
    numbered: bool,
    started: bool,
}

impl Printer {
    pub fn new(format: Format, numbered: bool) -> Self {
        Self { format, numbered, started: false }
    }

    /// Only JSON, which can name it, ever has a partial sum.
    pub fn print(
        &mut self,
        line: CountLine,
        verdict: &Verdict,
        theorem: Option<&str>,
    ) -> anyhow::Result<()> {
        let (checks, caveats) = (Checks::of(verdict), verdict.caveats);
        match (self.format, &line.count) {
            (Format::Json, _) => print_json(&JsonLine { line, checks, theorem, caveats })?,
            (_, None) => {}
            (Format::Text, Some(count)) if self.numbered => {
                print(format_args!("{} {count}", line.n))?
            }
            (Format::Text, Some(count)) => print(count)?,
            (Format::Csv, Some(_)) => {
                let is_first = !std::mem::replace(&mut self.started, true);
                print(csv([(line, checks, caveats, Theorem { theorem })], is_first)?)?
            }
        }
        Ok(())
    }
}
