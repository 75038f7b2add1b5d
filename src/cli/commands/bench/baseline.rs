//! A saved run of `bench`, to set beside a new one.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, bail};

use super::saved::{Saved, SavedCase, Timed};
use crate::bench::{Case, Machine};

pub struct Baseline {
    cases: Vec<SavedCase>,
    /// Each CPU and version that it has.
    origins: BTreeSet<(String, String)>,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let mut baseline = Self { cases: Vec::new(), origins: BTreeSet::new() };
            for Saved { cpu, program, result, .. } in Saved::read_and_warn(path)? {
                let Timed::Case(case) = result else {
                    bail!("it has scores, which `--compare` takes")
                };
                baseline.cases.push(case);
                baseline.origins.insert((cpu, program));
            }
            Ok(baseline)
        };
        read().with_context(|| {
            format!(
                "cannot use {} as a baseline, which `queens bench --format json` writes",
                path.display()
            )
        })
    }

    pub fn origin(&self) -> String {
        self.origins
            .iter()
            .map(|(cpu, program)| format!("{cpu}, {program}"))
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// What makes its times unlike those of this machine and version.
    pub fn differences(&self, machine: &Machine) -> Vec<String> {
        let ours = format!("{}, {}", machine.cpu_in_full(), machine.program);
        let theirs = self.origin();
        // A run may have been saved without the family and the model.
        let is_ours = |cpu: &String| *cpu == machine.cpu || *cpu == machine.cpu_in_full();
        let cpu = self.origins.iter().any(|it| !is_ours(&it.0)).then_some("the CPUs differ");
        let version = self
            .origins
            .iter()
            .any(|origin| origin.1 != machine.program)
            .then_some("the workloads differ, as the versions do");
        cpu.into_iter()
            .chain(version)
            .map(|what| format!("{what}: the baseline is of {theirs}, and this run of {ours}"))
            .collect()
    }

    /// Of joined runs, the last counts.
    pub fn seconds(&self, case: Case) -> Option<f64> {
        self.cases.iter().rfind(|saved| saved.case == case).map(|saved| saved.median_seconds)
    }

    pub fn mismatches(&self, cases: &[Case]) -> Vec<String> {
        let ours = cases.iter().copied().filter(|&case| self.seconds(case).is_none());
        let theirs = self.cases.iter().map(|saved| saved.case).filter(|case| !cases.contains(case));
        let sides: [(&str, Vec<Case>); 2] =
            [("this run", ours.collect()), ("the baseline", theirs.collect())];
        let describe = |(side, cases): (&str, Vec<Case>)| {
            let cases: Vec<String> = cases.iter().map(Case::to_string).collect();
            format!("the cases do not match; only {side} has: {}", cases.join("; "))
        };
        sides.into_iter().filter(|(_, cases)| !cases.is_empty()).map(describe).collect()
    }
}
