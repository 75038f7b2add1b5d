//! `queens solve`

use std::time::Duration;

use crate::board::reading::MAX_POSITIONS;
use crate::cli::exit::{Exit, refuse};
use crate::cli::options::parse;
use crate::cli::options::problem::Problem;
use crate::cli::output::solutions::{Format, Solutions};
use crate::cli::output::verdict::tell_theorem;
use crate::cli::output::{stream, tell};
use crate::cli::signals::Signals;

/// A drawing grows with the square of N.
pub const LARGEST_DRAWN: usize = 1000;

/// Print one solution, by construction or by search
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens solve 8
  queens solve 20 --random --seed 7
  queens solve --board puzzle.txt
  queens solve 1000000 --format positions")]
pub struct Arguments {
    /// The size of the board: up to 10000000 as positions, and up to 1000 in the other formats
    #[arg(value_parser = |text: &str| parse::whole(text, 0..=MAX_POSITIONS), allow_negative_numbers = true)]
    #[arg(required_unless_present = "board")]
    n: Option<usize>,

    /// How to print the solution
    #[arg(long, value_enum, default_value = "board")]
    format: Format,

    /// A solution that varies with the seed, for N up to 64; not all are equally likely
    #[arg(long)]
    random: bool,

    /// Makes --random repeatable [default: random]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,

    /// Give up a search after this long, such as 90s or 3h50m
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    problem: Problem,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        match self.n {
            Some(n) if !self.random && !self.problem.is_given() => self.construct(n),
            n => {
                let board = self.problem.board(n.map(|n| n as u32), quiet)?;
                let seed = self
                    .seed
                    .unwrap_or_else(|| if self.random { fastrand::u32(..).into() } else { 0 });
                if self.random && !quiet {
                    tell(format_args!(
                        "note: the seed is {seed}. Not all solutions are equally likely"
                    ));
                }
                tell_theorem(board.theorem(), quiet);
                let signals = Signals::catch()?.with_time_limit(self.time_limit)?;
                let solved = board.solve(seed, &signals.cancel).map_err(anyhow::Error::from);
                signals.finish(solved.and_then(|columns| self.print(columns, Some(&board))))
            }
        }
    }

    fn construct(&self, n: usize) -> anyhow::Result<Exit> {
        if self.format != Format::Positions && n > LARGEST_DRAWN {
            return refuse(format!(
                "a board is drawn up to N = {LARGEST_DRAWN}: use --format positions for N = {n}"
            ));
        }
        let columns = queens::solve(n);
        let clashes = queens::clashes(columns.as_deref().unwrap_or_default())?;
        anyhow::ensure!(clashes.is_empty(), "the construction failed its check: {}", clashes[0]);
        self.print(columns, None)
    }

    fn print(
        &self,
        columns: Option<Vec<usize>>,
        problem: Option<&queens::Board>,
    ) -> anyhow::Result<Exit> {
        let mut solutions = Solutions::new(self.format, problem, stream());
        columns.iter().try_for_each(|columns| solutions.push(columns))?;
        solutions.finish()?;
        Ok(Exit::Done)
    }
}
