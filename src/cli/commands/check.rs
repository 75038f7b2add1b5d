//! `queens check`

use std::path::PathBuf;

use queens::internal::sheet;
use queens::{Board, Clash};

use super::solve::{LARGEST, LARGEST_DRAWN};
use crate::cli::exit::{Exit, refuse};
use crate::cli::options::problem::{read_board, read_text};
use crate::cli::output::{print, tell};

/// Ten million positions fit in this.
const MAX_POSITION_BYTES: u64 = 128 << 20;
const FAULTS_SHOWN: usize = 20;

/// Say whether some queens are a solution, and if not, why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens check 0 4 7 5 2 6 1 3
  queens solve 1000000 --format positions | queens check -
  queens check --board mine.txt --format svg > mine.svg")]
pub struct Arguments {
    /// The queens' columns from the first row down, counting from 0, or - for standard input
    #[arg(
        value_name = "COLUMN",
        required_unless_present = "board",
        conflicts_with = "board",
        allow_negative_numbers = true
    )]
    columns: Vec<String>,

    /// A grid with the queens on it, or - for standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// How to print the verdict: svg draws the board with its clashes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Svg,
}

struct Findings {
    n: usize,
    queens: Vec<(usize, usize)>,
    clashes: Vec<Clash>,
    empty_rows: Vec<String>,
    /// Its blocked squares alone.
    blocked: Option<Board>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let Findings { n, queens, clashes, empty_rows, blocked } = match &self.board {
            Some(path) => of_a_board(&read_board(path)?)?,
            None => {
                let columns = self.positions()?;
                let n = columns.len();
                let clashes = queens::clashes(&columns)?;
                Findings {
                    n,
                    queens: columns.into_iter().enumerate().collect(),
                    clashes,
                    empty_rows: Vec::new(),
                    blocked: None,
                }
            }
        };
        let mut faults: Vec<String> =
            clashes.iter().take(FAULTS_SHOWN).map(|clash| format!("  {clash}")).collect();
        faults.extend(
            (clashes.len() > FAULTS_SHOWN)
                .then(|| format!("  and {} more pairs clash", clashes.len() - FAULTS_SHOWN)),
        );
        faults.extend(
            (!empty_rows.is_empty())
                .then(|| format!("  these rows are empty: {}", empty_rows.join(", "))),
        );
        let (verdict, exit) = match faults.is_empty() {
            true => (format!("This is a solution for N = {n}."), Exit::Done),
            false => (
                format!(
                    "This is not a solution for N = {n}. By row and column, from 0:\n{}",
                    faults.join("\n")
                ),
                Exit::Failed,
            ),
        };
        match self.format {
            Format::Text => print(verdict)?,
            Format::Svg if n > LARGEST_DRAWN => {
                return refuse(format!("a board is drawn up to N = {LARGEST_DRAWN}, not {n}"));
            }
            Format::Svg => {
                print(sheet(n, &[queens], blocked.as_ref(), &clashes).trim_end())?;
                tell(verdict);
            }
        }
        Ok(exit)
    }

    fn positions(&self) -> anyhow::Result<Vec<usize>> {
        let text = if self.columns == ["-"] {
            read_text("-".as_ref(), MAX_POSITION_BYTES)?
        } else {
            self.columns.join(" ")
        };
        let is_separator = |one: char| one.is_whitespace() || ",;[]()\u{feff}".contains(one);
        let column = |word: &str| {
            word.parse().or_else(|_| {
                refuse(format!(
                    "{:?} is no column: they are whole numbers from 0",
                    word.chars().take(20).collect::<String>()
                ))
            })
        };
        let columns: Vec<usize> = text
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .take(LARGEST + 1)
            .map(column)
            .collect::<anyhow::Result<_>>()?;
        let lines = text.split(['\n', '\r']).filter(|line| !line.chars().all(is_separator)).count();
        match columns.len() {
            // That is how `solve 0` prints the empty board.
            0 if text != "\n" => refuse("no positions were given"),
            n if n > LARGEST => {
                refuse(format!("there are more positions than the limit of {LARGEST}"))
            }
            n if lines > 1 && lines != n => refuse(format!(
                "there are {lines} lines of positions: give one solution, on one line"
            )),
            _ => Ok(columns),
        }
    }
}

fn of_a_board(board: &Board) -> queens::Result<Findings> {
    let n = board.n();
    let given = board.given();
    let mut squares = board.blocked().into_iter();
    Ok(Findings {
        n: n as usize,
        queens: given.iter().map(|&(row, column)| (row as usize, column as usize)).collect(),
        clashes: board.clashes(),
        empty_rows: (0..n)
            .filter(|&row| given.iter().all(|queen| queen.0 != row))
            .map(|row| row.to_string())
            .collect(),
        blocked: Some(
            squares
                .try_fold(Board::new(n)?, |blocked, (row, column)| blocked.block(row, column))?,
        ),
    })
}
