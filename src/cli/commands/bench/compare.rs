//! `queens bench --compare`: saved runs side by side. It times nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Context;
use queens::{Engine, Simd};
use serde::Serialize;

use super::bars::Bar;
use super::export::Format;
use super::saved::{Saved, SavedCase, SavedScore, Timed};
use crate::cli::output::table::{Table, as_csv_text, as_plain_text};
use crate::cli::output::{csv, duration, figure, plural, rate, warn};

/// One run's best on one workload.
#[derive(Clone, Serialize)]
pub struct Standing {
    pub workload: String,
    pub run: String,
    pub cpu: String,
    pub program: String,
    pub simd: Simd,
    pub threads: usize,
    median_seconds: Option<f64>,
    nodes_per_second: Option<f64>,
    /// Its speed over that of the first run that has this workload.
    pub relative_speed: f64,
}

impl Standing {
    fn speed(&self) -> f64 {
        self.nodes_per_second.or(self.median_seconds.map(f64::recip)).unwrap_or(0.0)
    }

    pub fn bar(&self) -> Bar {
        let relative = figure(self.relative_speed);
        let threads = plural(self.threads, "thread");
        Bar {
            group: self.workload.clone(),
            name: format!("{} ({})", self.cpu, self.run),
            speed: self.relative_speed,
            result: format!("{}, {relative}x ({}, {threads})", self.result(), self.simd),
        }
    }

    fn result(&self) -> String {
        self.median_seconds.map_or_else(|| format!("{} nodes/s", rate(self.speed())), duration)
    }

    /// Instruction sets and numbers of threads compete within a workload, but one thread does not
    /// compete with many, nor the bitmask engine's recursion with its vectors.
    fn of(run: &str, Saved { cpu, program, result, .. }: Saved) -> Vec<Self> {
        let standing =
            |work: String,
             many: bool,
             simd: Simd,
             threads: usize,
             [median_seconds, nodes_per_second]: [Option<f64>; 2]| Self {
                workload: format!("{work}, {}", if many { "all threads" } else { "1 thread" }),
                run: run.into(),
                cpu: cpu.clone(),
                program: program.clone(),
                simd,
                threads,
                median_seconds,
                nodes_per_second,
                relative_speed: 1.0,
            };
        match result {
            Timed::Case(SavedCase { case, median_seconds }) => {
                let way = if case.engine == Engine::Bitmask && case.simd == Simd::None {
                    " by recursion"
                } else {
                    ""
                };
                let work = format!("N = {}, {}{way}", case.n, case.engine);
                vec![standing(
                    work,
                    case.threads > 1,
                    case.simd,
                    case.threads,
                    [Some(median_seconds), None],
                )]
            }
            Timed::Score(SavedScore { workload, single, multi, threads, simd }) => {
                let work = || format!("score {}", as_plain_text(&workload));
                let mut standings = vec![standing(work(), false, simd, 1, [None, Some(single)])];
                if threads > 1 {
                    standings.push(standing(work(), true, simd, threads, [None, Some(multi)]));
                }
                standings
            }
        }
    }
}

/// By workload, and then in the order of the files.
pub fn standings(paths: &[PathBuf]) -> anyhow::Result<Vec<Standing>> {
    let mut by_workload = BTreeMap::<String, Vec<Standing>>::new();
    let mut runs = BTreeSet::new();
    for path in paths {
        let cannot = || {
            format!(
                "cannot compare {}, which should be from `queens bench` or `queens score` with --format json",
                path.display()
            )
        };
        let run = as_plain_text(&path.display().to_string());
        let saved = Saved::read_and_warn(path).with_context(cannot)?;
        for standing in saved.into_iter().flat_map(|saved| Standing::of(&run, saved)) {
            // Files that were joined hold several machines.
            let name = |one: &Standing| (one.run.clone(), one.cpu.clone(), one.program.clone());
            runs.insert(name(&standing));
            let rivals = by_workload.entry(standing.workload.clone()).or_default();
            match rivals.iter_mut().find(|ours| name(ours) == name(&standing)) {
                Some(ours) if ours.speed() < standing.speed() => *ours = standing,
                Some(_) => {}
                None => rivals.push(standing),
            }
        }
    }
    for (workload, rivals) in &mut by_workload {
        let first = rivals[0].speed();
        rivals.iter_mut().for_each(|standing| standing.relative_speed = standing.speed() / first);
        if rivals.len() < runs.len() {
            let names: Vec<&str> = rivals.iter().map(|standing| standing.run.as_str()).collect();
            warn(format_args!(
                "the workloads differ: \"{workload}\" is only in {}",
                names.join(", ")
            ));
        }
        if rivals.iter().any(|one| one.median_seconds.is_some() && one.program != rivals[0].program)
        {
            warn(format_args!(
                "the workloads differ: \"{workload}\" is from several versions, whose engines do different work. `queens score` is frozen"
            ));
        }
    }
    Ok(by_workload.into_values().flatten().collect())
}

pub fn export(standings: &[Standing], format: Format) -> anyhow::Result<String> {
    let mut table =
        Table::new(&["workload", "run", "CPU", "version", "simd", "threads", "result", "relative"]);
    for one in standings {
        let names = [&one.workload, &one.run, &one.cpu, &one.program].map(String::clone);
        let figures = [
            one.simd.to_string(),
            one.threads.to_string(),
            one.result(),
            format!("{}x", figure(one.relative_speed)),
        ];
        table.push(names.into_iter().chain(figures).collect());
    }
    let as_text = |one: &Standing| Standing {
        run: as_csv_text(&one.run),
        cpu: as_csv_text(&one.cpu),
        program: as_csv_text(&one.program),
        ..one.clone()
    };
    Ok(match format {
        Format::Text => table.text(),
        Format::Markdown => table.markdown(),
        Format::Csv => csv(standings.iter().map(as_text), true)?,
        Format::Json => {
            standings.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join("\n")
        }
    })
}
