//! A run saved with `--format json`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use queens::internal::Case;
use serde::Deserialize;

use super::super::exit::refuse;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
struct Saved {
    #[serde(flatten)]
    case: Case,
    median_seconds: f64,
}

pub struct Baseline(Vec<Saved>);

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Self::parse(path).with_context(|| {
            format!(
                "cannot use {} as a baseline, which `queens bench --format json` writes",
                path.display()
            )
        })
    }

    fn parse(path: &Path) -> anyhow::Result<Self> {
        let mut text = String::new();
        if File::open(path)?.take(MAX_BYTES).read_to_string(&mut text)? as u64 == MAX_BYTES {
            return refuse("it is past the limit of 16 MiB");
        }
        let text = text.replace('\u{feff}', "");
        let saved: Vec<Saved> =
            serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?;
        ensure!(!saved.is_empty(), "it has no cases");
        ensure!(
            saved.iter().all(|saved| saved.median_seconds > 0.0),
            "it has a time that is not above zero"
        );
        Ok(Self(saved))
    }

    /// Of joined runs, the last counts.
    pub fn seconds(&self, case: Case) -> Option<f64> {
        self.0.iter().rfind(|saved| saved.case == case).map(|saved| saved.median_seconds)
    }

    pub fn mismatches(&self, cases: &[Case]) -> Vec<String> {
        let ours = cases.iter().copied().filter(|&case| self.seconds(case).is_none());
        let theirs = self.0.iter().map(|saved| saved.case).filter(|case| !cases.contains(case));
        let sides: [(&str, Vec<Case>); 2] =
            [("this run", ours.collect()), ("the baseline", theirs.collect())];
        let describe = |(side, cases): (&str, Vec<Case>)| {
            let cases: Vec<String> = cases.iter().map(Case::to_string).collect();
            format!("the cases do not match; only {side} has: {}", cases.join("; "))
        };
        sides.into_iter().filter(|(_, cases)| !cases.is_empty()).map(describe).collect()
    }
}
