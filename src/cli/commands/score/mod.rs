//! `queens score`

mod chart;

use std::time::Duration;

use queens::Simd;
use serde_json::json;

use crate::bench::{Hardware, Machine};
use crate::cli::exit::Exit;
use crate::cli::options::parse::{self, Auto};
use crate::cli::output::{TextOrJson, duration, plural, print, print_json, rate, tell, warn};
use crate::cli::signals::Signals;
use crate::run::limits::check_threads;
use crate::score::{BUSY_CPU_SHARE, NOISY_SPREAD, Score, WORKLOAD};

/// Give this CPU two scores to quote: on one thread, and on all
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens score
  queens score --simd avx2 --format json > mine.json

To compare your own machines, save a score on each, and then:
  queens bench --compare mine.json yours.json --plot machines.svg")]
pub struct Arguments {
    /// How long to take in all, in seconds or such as 2m
    #[arg(long, value_name = "S", default_value = "20", value_parser = parse::seconds, allow_negative_numbers = true)]
    seconds: f64,

    /// Threads for the second score, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads)]
    threads: Option<usize>,

    /// The instruction set: auto is the widest that this CPU has
    #[arg(long, default_value = "auto", value_parser = parse::simd())]
    simd: Auto<Simd>,

    /// How to print the scores
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

/// What `--format json` prints.
#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    scores: serde_json::Value,
    #[serde(flatten)]
    hardware: &'a Hardware,
}

impl Arguments {
    pub fn run(&self, signals: &Signals, quiet: bool) -> anyhow::Result<Exit> {
        let machine = Machine::this_one();
        let simd = self.simd.0.unwrap_or_else(Simd::best);
        let threads = check_threads(self.threads)?;
        if cfg!(debug_assertions) {
            warn("this is a debug build, so its scores are too low: build with --release");
        }
        if !quiet && self.seconds >= 3.0 {
            tell(format_args!(
                "note: this takes {}; leave the machine alone",
                duration(self.seconds)
            ));
        }
        let scores = if threads == 1 { 1.0 } else { 2.0 };
        let measure = |threads| {
            Score::measure(
                simd,
                threads,
                Duration::from_secs_f64(self.seconds / scores),
                &signals.cancel,
            )
        };
        let single = measure(1)?;
        let multi = if threads == 1 { single } else { measure(threads)? };
        let cpu_share = single
            .cpu_share
            .min(multi.cpu_share * (threads as f64 / machine.cores as f64).max(1.0));
        let is_busy = cpu_share < BUSY_CPU_SHARE || single.spread.max(multi.spread) > NOISY_SPREAD;
        let line = |score: Score| {
            format!(
                "{} nodes/s (spread {:.1}%)",
                rate(score.nodes_per_second),
                100.0 * score.spread
            )
        };
        let second_row = match threads {
            1 => String::new(),
            _ => format!("\n{:>12}: {}", plural(threads, "thread"), line(multi)),
        };
        match self.format {
            TextOrJson::Text => print(format_args!(
                "{}\nworkload {WORKLOAD}, with {simd}\n\n    1 thread: {}{second_row}\n\n{}",
                machine.lines().join("\n"),
                line(single),
                chart::among_references(simd, single.nodes_per_second),
            ))?,
            TextOrJson::Json => print_json(&Line {
                hardware: &machine.hardware,
                scores: json!({
                    "workload": WORKLOAD,
                    "single": single.nodes_per_second,
                    "multi": multi.nodes_per_second,
                    "single_spread": single.spread,
                    "multi_spread": multi.spread,
                    "cpu_share": cpu_share.min(1.0),
                    "busy": is_busy,
                    "threads": threads,
                    "simd": simd,
                    "seconds": self.seconds,
                    "cpu": machine.cpu,
                    "cores": machine.cores,
                    "instruction_sets": machine.instruction_sets,
                    "program": machine.program,
                    "compiler": machine.compiler,
                    "debug_build": cfg!(debug_assertions),
                }),
            })?,
        }
        if is_busy {
            warn(format_args!(
                "the machine seems busy or throttled: the threads had a CPU {:.0}% of the time, and their speed moved by {:.0}%. \
                 Close other programs and run it again",
                100.0 * cpu_share.min(1.0),
                100.0 * single.spread.max(multi.spread)
            ));
        }
        Ok(Exit::Done)
    }
}
