//! `queens bench`

mod bars;
mod baseline;
mod compare;
mod export;
mod plot;
mod row;
mod saved;

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::Context;
use queens::{Cancel, Engine, Simd};

use crate::bench::{Case, Machine, Measurement, Sweep};
use crate::cli::exit::Exit;
use crate::cli::options::parse::{self, Auto, Boards};
use crate::cli::output::progress::Meter;
use crate::cli::output::{duration, percent, print, tell, warn};
use crate::cli::signals::Signals;
use baseline::Baseline;
use export::Format;

/// Time the engines, with every count checked
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens bench
  queens bench 20 --engine parity --threads 1,2,4,8 --plot threads.svg
  queens bench 8..13 --engine array,stack,bitmask,parity -j 1 --format markdown
  queens bench --format json > before.json; queens bench --baseline before.json
  queens bench --compare mine.json yours.json --plot machines.svg")]
pub struct Arguments {
    /// A board or a range [default: one that takes about a second on the threads]
    #[arg(value_name = "N", value_parser = parse::boards, allow_negative_numbers = true)]
    boards: Option<Boards>,

    /// Engines to compare [default: bitmask plain and in vectors, and parity]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse::engine(Engine::ALL))]
    engine: Vec<Auto<Engine>>,

    /// Instruction sets to compare [default: the widest]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse::simd())]
    simd: Vec<Auto<Simd>>,

    /// Thread counts to compare [default: one, and all]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = parse::threads)]
    threads: Vec<usize>,

    /// Timed runs of each case
    #[arg(long, value_name = "R", default_value = "5", value_parser = |text: &str| parse::whole(text, 1..=100_000_u32))]
    runs: u32,

    /// Untimed runs before them
    #[arg(long, value_name = "W", default_value = "1", value_parser = |text: &str| parse::whole(text, 0..=100_000_u32))]
    warmup: u32,

    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Draw what varies: time against N, or else speed-up against threads, or else a bar for each case
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// Set a run saved with --format json beside this one
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,

    /// Time nothing, but set saved runs of bench or score side by side
    #[arg(long, value_name = "FILE.json", num_args = 1..)]
    #[arg(conflicts_with_all = ["boards", "engine", "simd", "threads", "runs", "warmup", "baseline"])]
    compare: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        if !self.compare.is_empty() {
            return self.compare();
        }
        let (cases, skipped) = self.sweep().cases()?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        if let Some(path) = &self.plot {
            plot::check_name(path)?;
            File::options()
                .append(true)
                .create(true)
                .open(path)
                .with_context(|| cannot_write(path))?;
        }
        for case in skipped.into_iter().filter(|_| !quiet) {
            tell(format_args!(
                "note: skipped {case}: a run would take about {}",
                duration(case.likely_seconds())
            ));
        }
        baseline
            .iter()
            .flat_map(|baseline| {
                [baseline.differences(&Machine::this_one()), baseline.mismatches(&cases)].concat()
            })
            .for_each(warn);

        let signals = Signals::catch()?;
        let meter = Meter::new(quiet);
        let mut measured = Vec::new();
        let ended = self.measure(&cases, &mut measured, &signals.cancel, &meter);
        meter.clear();
        // The cases that were finished are worth having, however it ended.
        let reported = if measured.is_empty() {
            Ok(Exit::Done)
        } else {
            self.report(&measured, baseline.as_ref())
        };
        signals.finish(ended.and(reported))
    }

    fn compare(&self) -> anyhow::Result<Exit> {
        if let Some(path) = &self.plot {
            plot::check_name(path)?;
        }
        let standings = compare::standings(&self.compare)?;
        print(compare::export(&standings, self.format)?)?;
        if let Some(path) = &self.plot {
            let bars: Vec<_> = standings.iter().map(compare::Standing::bar).collect();
            fs::write(path, bars::draw("Speed by workload", &bars)?)
                .with_context(|| cannot_write(path))?;
        }
        Ok(Exit::Done)
    }

    fn sweep(&self) -> Sweep {
        Sweep {
            boards: self.boards.clone().map(|boards| boards.sizes),
            engines: self.engine.iter().map(|engine| engine.0.unwrap_or(Engine::Parity)).collect(),
            simds: self.simd.iter().map(|simd| simd.0.unwrap_or_else(Simd::best)).collect(),
            threads: self.threads.clone(),
        }
    }

    /// The bar is drawn between runs, so that it costs them nothing.
    fn measure(
        &self,
        cases: &[Case],
        measured: &mut Vec<Measurement>,
        cancel: &Cancel,
        meter: &Meter,
    ) -> anyhow::Result<()> {
        let all = f64::from(self.runs + self.warmup)
            * cases.iter().map(|case| case.likely_seconds()).sum::<f64>();
        let mut done = 0.0;
        let measure = |case: &Case| {
            case.measure(self.warmup, self.runs, cancel, || {
                done += case.likely_seconds() / all;
                meter.show(&[meter.overall("bench", f64::min(done, 1.0))]);
            })
        };
        Ok(cases.iter().map(measure).try_for_each(|one| one.map(|one| measured.push(one)))?)
    }

    fn report(
        &self,
        measured: &[Measurement],
        baseline: Option<&Baseline>,
    ) -> anyhow::Result<Exit> {
        let machine = Machine::this_one();
        let rows = row::rows(measured, baseline, &machine);
        let plotted = self.plot.iter().try_for_each(|path| {
            fs::write(path, plot::draw(&rows, &machine)?).with_context(|| cannot_write(path))
        });
        let printed = print(self.format.export(&rows, &machine)?);
        for noisy in measured.iter().filter(|measurement| measurement.is_noisy()) {
            warn(format_args!(
                "{} is noisy, with a spread of {}: close other programs, or use more --runs and trust the minimum",
                noisy.case,
                percent(noisy.spread())
            ));
        }
        for one in measured.iter().filter(|measurement| measurement.was_held_up) {
            warn(format_args!(
                "{} was suspended or kept from the CPU, so its time is too long",
                one.case
            ));
        }
        let short: Vec<String> = measured
            .iter()
            .filter(|one| one.is_too_short())
            .map(|one| one.case.to_string())
            .collect();
        if !short.is_empty() {
            warn(format_args!("too short to time well, so use a larger N: {}", short.join("; ")));
        }
        plotted?;
        printed?;
        Ok(Exit::Done)
    }
}

fn cannot_write(path: &std::path::Path) -> String {
    format!("cannot write the plot to {}", path.display())
}
