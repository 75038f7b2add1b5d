//! `queens count`

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use queens::{Board, Count, Ending, Error, MAX_N, Outcome, Progress};

use crate::cli::exit::{Exit, refuse};
use crate::cli::options::numbering::Numbering;
use crate::cli::options::parse::{self, Boards};
use crate::cli::options::problem::Problem;
use crate::cli::options::resources::Resources;
use crate::cli::options::share::Share;
use crate::cli::options::with::With;
use crate::cli::output::count_line::{CountLine, Format, Printer};
use crate::cli::output::progress::{Gauge, Meter};
use crate::cli::output::verdict::{Checks, close, tell_theorem};
use crate::cli::output::{nobody_reads, print_json};
use crate::cli::signals::Signals;

/// The pace is known well enough after the first; a count past the second deserves a checkpoint.
const ADVISE_AFTER: Duration = Duration::from_secs(3);
const LONG_COUNT: Duration = Duration::from_secs(600);

/// About how much longer each board takes than the one before.
const GROWTH: f64 = 6.3;

/// Count the solutions of a board, or of a range of boards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens count 18
  queens count 4..12 --distinct --format csv
  queens count 16 --engine bitmask --simd none -j 1
  queens count 8 --queen 3,3 --queen 4,1
  queens count 14 --piece superqueen
  queens count 24 --checkpoint q24 --time-limit 3h50m
  queens count 26 --checkpoint q26 --shard 0/64")]
pub struct Arguments {
    /// The size of the board, 0 to 30, or an inclusive range such as 8..12
    #[arg(value_name = "N", value_parser = |text: &str| parse::sizes(text, parse::WIDEST))]
    #[arg(allow_negative_numbers = true, required_unless_present = "board")]
    boards: Option<Boards>,

    #[command(flatten)]
    numbering: Numbering,

    #[command(flatten)]
    resources: Resources,

    /// Count solutions that differ by a rotation or a mirror once
    #[arg(long)]
    distinct: bool,

    /// Count only solutions whose dark queens stand in exactly these rows (bit r is row r)
    #[arg(long, value_name = "HEX", value_parser = parse::rows)]
    dark_rows: Option<u32>,

    /// How to print the count
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    share: Share,

    /// Stop cleanly after this long, such as 90s or 3h50m
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    problem: Problem,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let start = Instant::now();
        let boards: Vec<Board> = match self.boards.as_ref().map(|boards| boards.sizes.clone()) {
            Some(sizes)
                if *sizes.end() > MAX_N
                    && !self.problem.is_given()
                    && self.numbering.scheme.is_none() =>
            {
                let (first, last) = sizes.into_inner();
                let asked =
                    if first < last { format!("{first}..{last}") } else { last.to_string() };
                return refuse(format!(
                    "N = {asked} is too large: N is 0 to {MAX_N}, unless the board or the piece is another"
                ));
            }
            Some(sizes) => {
                sizes.map(|n| self.problem.board(Some(n), quiet)).collect::<anyhow::Result<_>>()?
            }
            None => vec![self.problem.board(None, quiet)?],
        };
        let is_range = self.boards.as_ref().is_some_and(|boards| boards.is_range);
        let sizes = Boards { sizes: boards[0].n()..=boards[boards.len() - 1].n(), is_range };
        if is_range {
            if self.share.is_given() || self.dark_rows.is_some() {
                return refuse(
                    "--checkpoint, --task and --dark-rows are for one board: give one N, not a range",
                );
            }
            boards.iter().rev().try_for_each(|board| self.count(board).check())?;
        }
        let signals = Signals::catch()?;
        let meter = Arc::new(Meter::new(quiet));
        let advised =
            Arc::new(AtomicBool::new(self.share.checkpoint.is_some() || self.dark_rows.is_some()));
        let mut printer = Printer::new(self.format, is_range);
        for board in &boards {
            let n = board.n();
            let time_left = self.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
            let count =
                self.count(board).with(time_left, Count::time_limit).cancel_with(&signals.cancel);
            let notes = Arc::clone(&meter);
            let count = count.on_note(move |note| notes.note(note));
            let outcome = count.on_progress(Self::display(n, &sizes, &meter, &advised)).run();
            meter.clear();
            let outcome = outcome.or_else(|error| self.fail(n, error))?;
            printer.print(self.line(n, &outcome), &outcome.verdict, outcome.theorem)?;
            if outcome.ending != Ending::Finished {
                return Ok(self.share.tell_of_stop(
                    &format!("N = {n}"),
                    &format!("{n}"),
                    &outcome,
                    self.time_limit,
                    &signals,
                ));
            }
            let is_quiet = quiet || nobody_reads();
            tell_theorem(outcome.theorem, is_quiet);
            let summary = self.share.summary(&format!("N = {n}"), &outcome);
            close(&outcome.verdict, &summary, is_quiet || outcome.theorem.is_some())?;
            if nobody_reads() {
                break;
            }
        }
        Ok(Exit::Done)
    }

    fn count(&self, board: &Board) -> Count {
        let mut count = self.share.apply(self.numbering.apply(Count::of(board)));
        self.resources.apply(&mut count.options);
        count.distinct(self.distinct).with(self.dark_rows, Count::dark_rows)
    }

    fn display(
        n: u32,
        boards: &Boards,
        meter: &Arc<Meter>,
        advised: &Arc<AtomicBool>,
    ) -> impl Fn(&Progress) + use<> {
        let meter = Arc::clone(meter);
        let advised = Arc::clone(advised);
        let Boards { sizes, is_range } = boards.clone();
        let cost = |n: u32| GROWTH.powi(n as i32);
        let before: f64 = (*sizes.start()..n).map(cost).sum();
        let all: f64 = sizes.clone().map(cost).sum();
        move |progress: &Progress| {
            let mut gauges = vec![Gauge::new(format!("N = {n}"), progress)];
            if is_range {
                let label = format!("{}..{}", sizes.start(), sizes.end());
                gauges.push(meter.overall(&label, (before + progress.share * cost(n)) / all));
            }
            let is_long = progress.remaining().is_none_or(|left| left > LONG_COUNT);
            if progress.elapsed >= ADVISE_AFTER && is_long && !advised.swap(true, Relaxed) {
                meter.note(&format!(
                    "N = {n} will take more than ten minutes, and a stop loses it all: \
                     the parity and bitmask engines can resume with --checkpoint DIR"
                ));
            }
            meter.show(&gauges);
        }
    }

    /// A program that reads JSON gets a failed balance as it gets any other check.
    fn fail<T>(&self, n: u32, error: Error) -> anyhow::Result<T> {
        if let (Error::Balance(_), Format::Json) = (&error, self.format) {
            print_json(&serde_json::json!({ "n": n, "checks": Checks::FAILED_BALANCE }))?;
        }
        Err(error.into())
    }

    fn line(&self, n: u32, outcome: &Outcome) -> CountLine {
        let partial = self.share.is_partial() || outcome.ending != Ending::Finished;
        let line = CountLine {
            n,
            count: outcome.count().map(|count| count.to_string()),
            partial_count: partial.then(|| outcome.partial_count.to_string()),
            engine: outcome.engine.to_string(),
            simd: outcome.simd.to_string(),
            threads: outcome.threads,
            seconds: outcome.elapsed.as_secs_f64(),
            tasks_done: partial.then_some(outcome.tasks_done),
            tasks_total: partial.then_some(outcome.tasks_total),
            dark_rows: self.dark_rows.map(|rows| format!("{rows:#x}")),
            tasks_counted: Some(outcome.tasks_counted),
            ..CountLine::default()
        };
        line.with_symmetries(outcome.symmetries)
    }
}
