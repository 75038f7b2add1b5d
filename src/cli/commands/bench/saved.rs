//! Runs saved by `bench` or `score` with `--format json`.

use std::path::Path;

use anyhow::{bail, ensure};
use queens::Simd;
use queens::internal::Case;
use serde::Deserialize;
use serde_json::Value;

use crate::cli::options::input::read_text;
use crate::cli::output::table::as_plain_text;

const MAX_BYTES: u64 = 16 << 20;

/// One line of a saved run.
#[derive(Clone)]
pub struct Saved {
    pub cpu: String,
    pub program: String,
    pub result: Timed,
}

#[derive(Clone)]
pub enum Timed {
    Case(SavedCase),
    Score(SavedScore),
}

#[derive(Clone, Copy, Deserialize)]
pub struct SavedCase {
    #[serde(flatten)]
    pub case: Case,
    pub median_seconds: f64,
}

#[derive(Clone, Deserialize)]
pub struct SavedScore {
    pub workload: String,
    pub single: f64,
    pub multi: f64,
    pub threads: usize,
    pub simd: Simd,
}

impl Saved {
    /// The file has JSON Lines, or a JSON array.
    pub fn read(path: &Path) -> anyhow::Result<Vec<Self>> {
        let text = read_text(path, MAX_BYTES)?.replace('\u{feff}', "");
        let values: Vec<Value> =
            serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?;
        let objects = values
            .into_iter()
            .flat_map(|value| if let Value::Array(values) = value { values } else { vec![value] });
        let saved: Vec<Self> = objects.map(Self::of).collect::<anyhow::Result<_>>()?;
        ensure!(!saved.is_empty(), "it has no cases");
        Ok(saved)
    }

    fn of(object: Value) -> anyhow::Result<Self> {
        let text = |name: &str| as_plain_text(object[name].as_str().unwrap_or("unknown"));
        let cpu = text("cpu");
        let program = text("program");
        let result = match object.get("workload") {
            Some(_) => Timed::Score(serde_json::from_value(object)?),
            None => Timed::Case(serde_json::from_value(object)?),
        };
        match &result {
            Timed::Case(case) if case.median_seconds <= 0.0 => {
                bail!("it has a time that is not above zero")
            }
            Timed::Score(score) if score.single.min(score.multi) <= 0.0 => {
                bail!("it has a score that is not above zero")
            }
            _ => Ok(Self { cpu, program, result }),
        }
    }
}
