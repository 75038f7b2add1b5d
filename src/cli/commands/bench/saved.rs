//! Runs saved by `bench` or `score` with `--format json`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{bail, ensure};
use queens::Simd;
use serde::Deserialize;
use serde_json::Value;

use crate::bench::{Case, Machine};
use crate::cli::options::input::read_text;
use crate::cli::output::table::as_plain_text;
use crate::cli::output::warn;
use crate::score::NOISY_SPREAD;

const MAX_BYTES: u64 = 16 << 20;

/// One line of a saved run.
#[derive(Clone)]
pub struct Saved {
    pub cpu: String,
    pub program: String,
    pub result: Timed,
    /// What its run warned of, as phrases about the file.
    doubts: Vec<&'static str>,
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
    /// The file has JSON Lines, or a JSON array. What its run warned of is said again.
    pub fn read_and_warn(path: &Path) -> anyhow::Result<Vec<Self>> {
        let text = read_text(path, MAX_BYTES)?.replace('\u{feff}', "");
        let values: Vec<Value> =
            serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?;
        let objects = values
            .into_iter()
            .flat_map(|value| if let Value::Array(values) = value { values } else { vec![value] });
        let saved: Vec<Self> = objects.map(Self::of).collect::<anyhow::Result<_>>()?;
        ensure!(!saved.is_empty(), "it has no cases");
        let name = as_plain_text(&path.display().to_string());
        for doubt in saved.iter().flat_map(|saved| &saved.doubts).collect::<BTreeSet<_>>() {
            warn(format_args!("{name} {doubt}, so its figures may be too slow"));
        }
        Ok(saved)
    }

    fn of(object: Value) -> anyhow::Result<Self> {
        let text = |name: &str| as_plain_text(object[name].as_str().unwrap_or("unknown"));
        let [family, model] = ["cpu_family", "cpu_model"].map(|key| object[key].as_u64());
        let cpu = Machine::name_of_cpu(&text("cpu"), family, model);
        let program = text("program");
        let doubts = doubts(&object);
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
            _ => Ok(Self { cpu, program, result, doubts }),
        }
    }
}

fn doubts(object: &Value) -> Vec<&'static str> {
    let is_wide = |spread: &str| object[spread].as_f64() > Some(NOISY_SPREAD);
    let was_busy = object["busy"] == true || is_wide("single_spread") || is_wide("multi_spread");
    let doubts = [
        (was_busy, "was measured while its machine was busy or throttled"),
        (is_wide("spread"), "has noisy times"),
        (object["debug_build"] == true, "is from a debug build"),
    ];
    doubts.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt)).collect()
}
