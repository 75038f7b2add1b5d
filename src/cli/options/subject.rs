//! The options that say which count `estimate` and `split` are about: a board's, or a term's.

use queens::{Count, Sequence};

use super::problem::Problem;
use crate::cli::exit::refuse;

#[derive(clap::Args)]
pub struct Subject {
    /// Take N as an index of this sequence, such as A032522
    #[arg(long, value_name = "A-NUMBER", value_parser = Sequence::named)]
    sequence: Option<&'static Sequence>,

    #[command(flatten)]
    problem: Problem,
}

/// A count, with its N or its index, and what to call it.
pub struct Named {
    pub count: Count,
    pub n: u32,
    pub name: String,
}

impl Subject {
    pub fn count(&self, n: Option<u32>, quiet: bool) -> anyhow::Result<Named> {
        match (self.sequence, n) {
            (None, _) => {
                let board = self.problem.board(n, quiet)?;
                Ok(Named {
                    count: Count::of(&board),
                    n: board.n(),
                    name: format!("N = {}", board.n()),
                })
            }
            (Some(sequence), Some(n)) if !self.problem.is_given() => Ok(Named {
                count: sequence.count(n)?,
                n,
                name: format!("{}({n})", sequence.name()),
            }),
            _ => refuse("--sequence has its own board and piece, so it takes only an index"),
        }
    }
}
