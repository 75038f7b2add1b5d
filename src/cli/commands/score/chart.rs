//! A score among those of other CPUs, as a bar chart in text.

use queens::Simd;
use serde::Deserialize;

use crate::cli::output::rate;
use crate::cli::output::table::Table;

const LONGEST_BAR: f64 = 36.0;

/// Each file is as `queens score --format json` wrote it, and may have several runs.
const REFERENCES: [(&str, &str); 3] = [
    ("Zen 3", include_str!("../../../../results/scores/zen3.json")),
    ("Zen 4", include_str!("../../../../results/scores/zen4.json")),
    ("Zen 5", include_str!("../../../../results/scores/zen5.json")),
];

#[derive(Deserialize)]
struct Run {
    single: f64,
    simd: Simd,
}

/// The run with the median score.
fn typical(runs: &str) -> Run {
    let run = |line| serde_json::from_str(line).expect("a test reads every reference");
    let mut runs: Vec<Run> = runs.lines().map(run).collect();
    runs.sort_by(|a, b| a.single.total_cmp(&b.single));
    runs.swap_remove(runs.len() / 2)
}

/// For the score of one thread.
pub fn among_references(simd: Simd, single: f64) -> String {
    let references = REFERENCES.map(|(cpu, runs)| (format!("a virtual {cpu} core"), typical(runs)));
    let mut bars = Vec::from(references);
    bars.push(("THIS MACHINE".into(), Run { single, simd }));
    bars.sort_by(|a, b| b.1.single.total_cmp(&a.1.single));
    let mut table = Table::new(&["one thread", "simd", "score", ""]);
    for (name, Run { single, simd }) in &bars {
        let bar = "█".repeat((LONGEST_BAR * single / bars[0].1.single).ceil() as usize);
        table.push(vec![name.clone(), simd.to_string(), rate(*single), bar]);
    }
    format!(
        "{}\nThe virtual cores shared busy hosts, so the same CPU may score more by itself.",
        table.text()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::WORKLOAD;

    #[test]
    fn the_references_are_optimised_runs_of_this_workload() {
        for line in REFERENCES.iter().flat_map(|(_, runs)| runs.lines()) {
            let run: serde_json::Value = serde_json::from_str(line).unwrap();
            assert!(run["workload"] == WORKLOAD && run["debug_build"] == false, "{line}");
        }
        let chart = among_references(Simd::None, 2.0 * typical(REFERENCES[2].1).single);
        let bars = Vec::from_iter(chart.lines().map(|line| line.matches('█').count()));
        assert!(
            chart.lines().nth(1).unwrap().starts_with("THIS") && bars[1..3] == [36, 18],
            "{chart}"
        );
    }
}
