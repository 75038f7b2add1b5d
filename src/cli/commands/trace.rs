//! `queens trace`

use std::io::{self, Write};
use std::ops::ControlFlow;

use queens::Step;

use crate::cli::exit::Exit;
use crate::cli::options::parse;
use crate::cli::output::solutions::NO_SOLUTION;
use crate::cli::output::{plural, stream};

/// Show the backtracking search a step at a time
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens trace 4
  queens trace 6 --all | less")]
pub struct Arguments {
    /// The size of the board, 0 to 30
    #[arg(value_parser = parse::board, allow_negative_numbers = true)]
    n: u32,

    /// Go on after the first solution
    #[arg(long)]
    all: bool,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut out = stream();
        let mut written = Ok(());
        let mut solutions = 0_u64;
        queens::trace(self.n, |step, columns| {
            solutions += u64::from(step == Step::Solved);
            written = self.narrate(&mut out, step, columns, solutions);
            match written.is_ok() && (self.all || solutions == 0) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })?;
        written?;
        match solutions {
            0 => writeln!(out, "{NO_SOLUTION}")?,
            _ if self.all => {
                writeln!(out, "The search is over, with {}", plural(solutions, "solution"))?
            }
            _ => {}
        }
        out.flush()?;
        Ok(Exit::Done)
    }

    fn narrate(
        &self,
        out: &mut impl Write,
        step: Step,
        columns: &[usize],
        solutions: u64,
    ) -> io::Result<()> {
        let positions = || {
            let column = |row: usize| columns.get(row).map_or(-1, |&column| column as i32);
            format!("{:?}", (0..self.n as usize).map(column).collect::<Vec<i32>>())
        };
        let square =
            |row: usize, column: usize| format!("{}row {row}, column {column}", "  ".repeat(row));
        match step {
            Step::Attacked { row, column, by_row } => {
                let line = if columns[by_row] == column { "column" } else { "diagonal" };
                let queen = format!("the queen at row {by_row}, column {}", columns[by_row]);
                writeln!(out, "{}: attacked by {queen} (same {line})", square(row, column))
            }
            Step::Placed => {
                let row = columns.len() - 1;
                writeln!(out, "{}: safe, place a queen {}", square(row, columns[row]), positions())
            }
            Step::TookBack { column } => {
                writeln!(
                    out,
                    "{}: nothing more below, step back {}",
                    square(columns.len(), column),
                    positions()
                )
            }
            Step::Solved => writeln!(out, "solution {solutions}: {}", positions()),
        }
    }
}
