//! `queens check`

use std::path::{Path, PathBuf};

use queens::{Board, Clash, Error, Line};
use serde_json::json;

use super::solve::LARGEST_DRAWN;
use crate::board::clashes::Clashes;
use crate::board::drawing::sheet;
use crate::board::reading::{Content, Reading, Wanted};
use crate::cli::exit::{Exit, refuse};
use crate::cli::options::attacks::Attacks;
use crate::cli::options::input::{read_file, tell_notes};
use crate::cli::output::{print, print_json, tell};

/// So many clashes or empty rows are named in text, and so many in JSON.
const SHOWN_IN_TEXT: usize = 20;
const SHOWN_IN_JSON: usize = 10_000;

/// Say whether some queens are a solution, and if not, why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens check 0 4 7 5 2 6 1 3
  queens check a2 b4 c1 d3
  queens check 0 2 4 1 3 --torus --format json
  queens solve 1000000 --format positions | queens check -
  queens check --board mine.txt --format svg > mine.svg")]
pub struct Arguments {
    /// The queens' columns from the first row down, or their squares, or - for standard input
    #[arg(value_name = "COLUMN", allow_negative_numbers = true)]
    #[arg(required_unless_present = "board", conflicts_with = "board")]
    columns: Vec<String>,

    /// A file with a grid or a list of the queens, or - for standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    #[command(flatten)]
    attacks: Attacks,

    /// How to print the verdict: svg draws the board with its clashes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
}

struct Findings {
    n: usize,
    queens: Vec<(usize, usize)>,
    clashes: Clashes,
    empty_rows: Vec<usize>,
    /// A board with the blocked squares alone.
    blocked: Option<Board>,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let reading = self.read().or_else(|error| self.fail(error))?;
        tell_notes(&reading, quiet);
        let findings = self.examine(reading.content)?;
        match self.format {
            Format::Text => print(findings.text())?,
            Format::Json => print_json(&self.json(&findings, &reading.notes))?,
            Format::Svg => {
                let Findings { n, queens, clashes, blocked, .. } = &findings;
                if *n > LARGEST_DRAWN {
                    return refuse(format!("a board is drawn up to N = {LARGEST_DRAWN}, not {n}"));
                }
                let queens = std::slice::from_ref(queens);
                print(sheet(*n, queens, blocked.as_ref(), &clashes.listed).trim_end())?;
                tell(findings.text());
            }
        }
        Ok(if findings.is_a_solution() { Exit::Done } else { Exit::Failed })
    }

    fn read(&self) -> anyhow::Result<Reading> {
        match &self.board {
            Some(path) => read_file(path, Wanted::Answer),
            None if self.columns == ["-"] => read_file(Path::new("-"), Wanted::Answer),
            None => Ok(Reading::new(&self.columns.join(" "), Wanted::Answer)?),
        }
    }

    /// A queen off the board is a verdict too, so JSON has it.
    fn fail<T>(&self, error: anyhow::Error) -> anyhow::Result<T> {
        if let (Some(Error::Check(why)), Format::Json) = (error.downcast_ref(), self.format) {
            print_json(&json!({ "solution": false, "error": why }))?;
        }
        Err(error)
    }

    fn examine(&self, content: Content) -> queens::Result<Findings> {
        let most = match self.format {
            Format::Text => SHOWN_IN_TEXT,
            Format::Json => SHOWN_IN_JSON,
            Format::Svg => usize::MAX,
        };
        Ok(match content {
            Content::Queens { n, squares } => {
                let clashes =
                    Clashes::find(n, &squares, self.attacks.piece, self.attacks.torus, most);
                Findings::new(n, squares, clashes, None)
            }
            Content::Board(board) => {
                let board = self.attacks.apply(*board);
                let queens = board.given().into_iter().map(|it| (it.0 as usize, it.1 as usize));
                let mut blocked = Board::new(board.n())?;
                for (row, column) in board.blocked() {
                    blocked = blocked.block(row, column)?;
                }
                let clashes = Clashes::of(&board, most);
                Findings::new(board.n() as usize, queens.collect(), clashes, Some(blocked))
            }
        })
    }

    fn json(&self, findings: &Findings, notes: &[String]) -> serde_json::Value {
        let clash = |clash: &Clash| {
            let line = match clash.line {
                Line::Row => "row",
                Line::Column => "column",
                Line::Diagonal => "diagonal",
                Line::KnightsMove => "knight",
            };
            json!({ "first": clash.first, "second": clash.second, "line": line })
        };
        json!({
            "n": findings.n,
            "piece": self.attacks.piece,
            "torus": self.attacks.torus,
            "solution": findings.is_a_solution(),
            "pairs": findings.clashes.pairs,
            "clashes": findings.clashes.listed.iter().map(clash).collect::<Vec<_>>(),
            "empty_rows": findings.empty_rows.iter().take(SHOWN_IN_JSON).collect::<Vec<_>>(),
            "notes": notes,
        })
    }
}

impl Findings {
    fn new(
        n: usize,
        queens: Vec<(usize, usize)>,
        clashes: Clashes,
        blocked: Option<Board>,
    ) -> Self {
        let mut is_empty = vec![true; n];
        for &(row, _) in &queens {
            is_empty[row] = false;
        }
        let empty_rows = (0..n).filter(|&row| is_empty[row]).collect();
        Self { n, queens, clashes, empty_rows, blocked }
    }

    fn is_a_solution(&self) -> bool {
        self.clashes.pairs == 0 && self.empty_rows.is_empty()
    }

    fn text(&self) -> String {
        let Self { n, clashes, empty_rows, .. } = self;
        if self.is_a_solution() {
            return format!("This is a solution for N = {n}.");
        }
        let mut text = format!("This is not a solution for N = {n}. By row and column, from 0:");
        let shown = &clashes.listed[..clashes.listed.len().min(SHOWN_IN_TEXT)];
        for clash in shown {
            text += &format!("\n  {clash}");
        }
        match clashes.pairs - shown.len() as u64 {
            0 => {}
            1 => text += &format!("\n  and 1 more pair clashes: {} in all", clashes.pairs),
            more => text += &format!("\n  and {more} more pairs clash: {} in all", clashes.pairs),
        }
        if !empty_rows.is_empty() {
            // A grid has at most 64, and they are all named.
            let rows: Vec<String> = empty_rows.iter().take(64).map(usize::to_string).collect();
            let more = if empty_rows.len() > rows.len() { ", and more" } else { "" };
            text += &format!("\n  these rows are empty: {}{more}", rows.join(", "));
        }
        text
    }
}
