//! `queens solve`

use super::boards::{Boards, Format};
use super::exit::{Exit, refuse};
use super::output::stream;
use super::parse;

const LARGEST: usize = 10_000_000;

/// A drawing grows with the square of N.
const LARGEST_DRAWN: usize = 1000;

/// Print one solution at once, by construction
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens solve 8
  queens solve 1000000 --format positions")]
pub struct Arguments {
    /// The size of the board: up to 10000000 as positions, and up to 1000 in the other formats
    #[arg(value_parser = |text: &str| parse::whole(text, 0..=LARGEST), allow_negative_numbers = true)]
    n: usize,

    /// How to print the solution
    #[arg(long, value_enum, default_value = "board")]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        if self.format != Format::Positions && self.n > LARGEST_DRAWN {
            return refuse(format!(
                "a board is drawn up to N = {LARGEST_DRAWN}: use --format positions for N = {}",
                self.n
            ));
        }
        let mut boards = Boards::new(self.format, stream());
        queens::solve(self.n).iter().try_for_each(|columns| boards.push(columns))?;
        boards.finish()?;
        Ok(Exit::Done)
    }
}
