//! `queens list`

use std::ops::ControlFlow;
use std::time::Duration;

use queens::{Board, Count, Engine, Error, List, MAX_N};

use crate::cli::exit::{Exit, refuse};
use crate::cli::options::parse::{self, Auto};
use crate::cli::options::problem::Problem;
use crate::cli::options::with::With;
use crate::cli::output::solutions::{Format, Solutions};
use crate::cli::output::stream;
use crate::cli::output::verdict::tell_theorem;
use crate::cli::signals::Signals;

const SHEET_BOARDS: u64 = 1000;

/// Every larger board has more solutions than a sheet holds, even distinct ones.
const LARGEST_TO_FIT: u32 = 12;

/// Print every solution, in the order of the queens' columns
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens list 6
  queens list 8 --queen 3,3 --queen 4,1
  queens list 12 --format positions --limit 5
  queens list 8 --distinct --format svg > eight.svg   (up to 1000 boards)")]
pub struct Arguments {
    /// The size of the board, 0 to 30, or up to 64 for another piece or board
    #[arg(value_parser = board, allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<u32>,

    /// How to print the solutions
    #[arg(long, value_enum, default_value = "board")]
    format: Format,

    /// Stop after this many
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::whole(text, 1..=u64::MAX))]
    limit: Option<u64>,

    /// Print only the first of the solutions that differ by a rotation or a mirror
    #[arg(long)]
    distinct: bool,

    /// The method: auto is bitmask
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = parse::engine(&[Engine::Bitmask, Engine::Array, Engine::Stack]))]
    engine: Auto<Engine>,

    /// Stop after this long, such as 90s or 3h50m
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    problem: Problem,
}

fn board(text: &str) -> parse::Parsed<u32> {
    parse::whole(text, 0..=parse::WIDEST).map_err(|_| too_large(text))
}

fn too_large(n: &str) -> String {
    let larger = n.parse::<u64>().map_or(String::new(), |n| {
        format!(": `queens solve {n}` gives one solution of a larger board")
    });
    format!("N must be a whole number from 0 to {MAX_N}{larger}")
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let board = self.problem.board(self.n, quiet)?;
        if board.n() > MAX_N && !self.problem.is_given() {
            return refuse(too_large(&board.n().to_string()));
        } else if !board.is_ordinary()
            && self.engine.0.is_some_and(|engine| engine != Engine::Bitmask)
        {
            return refuse("the textbook engines are for queens on an empty flat board");
        }
        tell_theorem(board.theorem(), quiet);
        // Otherwise a signal ends the program at once, even while it waits for a full pipe.
        let signals = Signals::none().with_time_limit(self.time_limit)?;
        signals.finish(self.list(&board, &signals))
    }

    fn list(&self, board: &Board, signals: &Signals) -> anyhow::Result<Exit> {
        let limit = self.limit.unwrap_or(u64::MAX);
        if self.format == Format::Svg
            && limit > SHEET_BOARDS
            && !self.fits_a_sheet(board, signals)?
        {
            return refuse(format!(
                "an SVG sheet holds up to {SHEET_BOARDS} boards, and N = {} has more: add --limit {SHEET_BOARDS} or less",
                board.n()
            ));
        }
        let problem = Some(board).filter(|board| !board.is_ordinary());
        let mut solutions = Solutions::new(self.format, problem, stream());
        let mut written = Ok(());
        let mut is_stopped = false;
        let show = |columns: &[usize]| {
            written = solutions.push(columns);
            is_stopped = signals.cancel.is_cancelled();
            if written.is_ok() && solutions.written() < limit && !is_stopped {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let visited = match problem {
            Some(board) => self.visit(board, signals, show),
            None => List::new(board.n())
                .distinct(self.distinct)
                .with(self.engine.0, List::engine)
                .visit(show),
        };
        // A stop with nothing found must not read as "no solution".
        if visited.is_ok() || solutions.written() > 0 {
            written.and_then(|()| solutions.finish())?;
        }
        visited.and(if is_stopped { Err(Error::Stopped) } else { Ok(()) })?;
        Ok(Exit::Done)
    }

    fn visit(
        &self,
        board: &Board,
        signals: &Signals,
        visitor: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> queens::Result<()> {
        match self.distinct {
            true => board.visit_distinct(&signals.cancel, visitor),
            false => board.visit(&signals.cancel, visitor),
        }
    }

    fn fits_a_sheet(&self, board: &Board, signals: &Signals) -> queens::Result<bool> {
        if board.is_ordinary() {
            let count = Count::of(board).distinct(self.distinct).threads(1);
            return Ok(
                board.n() <= LARGEST_TO_FIT && count.run()?.count() <= Some(SHEET_BOARDS.into())
            );
        }
        let mut found = 0;
        self.visit(board, signals, |_| {
            found += 1;
            if found > SHEET_BOARDS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(found <= SHEET_BOARDS)
    }
}
