//! The options that say which count `estimate` and `split` are about: a board's, or a term's.

use queens::{Checkpoint, Count, Sequence};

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

impl Named {
    fn of_term(sequence: &Sequence, n: u32) -> queens::Result<Self> {
        Ok(Self { count: sequence.count(n)?, n, name: format!("{}({n})", sequence.name()) })
    }
}

impl Subject {
    /// The count that a checkpoint is of. Any options must describe the same.
    pub fn count_of(&self, checkpoint: &Checkpoint, quiet: bool) -> anyhow::Result<Named> {
        let (n, scheme) = (checkpoint.n(), checkpoint.subject.scheme);
        let term = match self.sequence {
            Some(sequence) => Some((sequence, sequence.index_of(scheme).unwrap_or(n))),
            None => checkpoint.term().filter(|_| !checkpoint.is_ordinary()),
        };
        Ok(match term {
            _ if self.problem.is_given() => self.count(Some(n), quiet)?,
            Some((sequence, n)) => Named::of_term(sequence, n)?,
            None => {
                Named { count: Count::new(n).scheme(scheme.name()), n, name: format!("N = {n}") }
            }
        })
    }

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
            (Some(sequence), Some(n)) if !self.problem.is_given() => {
                Ok(Named::of_term(sequence, n)?)
            }
            _ => refuse("--sequence has its own board and piece, so it takes only an index"),
        }
    }
}
