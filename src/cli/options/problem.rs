//! The options that describe a board, which `count`, `list` and `solve` share.

use std::path::PathBuf;

use queens::{Board, Piece};

use super::attacks::Attacks;
use super::input::{read_file, tell_notes};
use crate::board::reading::Wanted;
use crate::board::square::Square;
use crate::cli::exit::refuse;
use crate::cli::output::tell;

#[derive(clap::Args)]
#[command(next_help_heading = "Boards and pieces")]
pub struct Problem {
    /// A queen that is given, by row and column from 0 or as in chess, such as d4; it may be repeated
    #[arg(long, value_name = "R,C", allow_hyphen_values = true)]
    queen: Vec<Square>,

    /// A square that no queen may stand on, though attacks pass over it; it may be repeated
    #[arg(long, value_name = "R,C", allow_hyphen_values = true)]
    block: Vec<Square>,

    /// A grid, a list or a CSPLib .param file of up to 1 MiB, or - for standard input; it gives N
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    #[command(flatten)]
    attacks: Attacks,
}

impl Problem {
    /// Whether it is anything but the N-queens problem itself.
    pub fn is_given(&self) -> bool {
        !self.queen.is_empty()
            || !self.block.is_empty()
            || self.board.is_some()
            || self.attacks.piece != Piece::Queen
            || self.attacks.torus
    }

    /// The board of `n`, or of the file. It notes given queens that attack each other.
    pub fn board(&self, n: Option<u32>, quiet: bool) -> anyhow::Result<Board> {
        let mut board = match (&self.board, n) {
            (Some(path), _) => {
                let reading = read_file(path, Wanted::Board)?;
                tell_notes(&reading, quiet);
                reading.board()?
            }
            (None, n) => Board::new(n.expect("N is required unless a file gives it"))?,
        };
        if let Some(n) = n.filter(|&n| n != board.n()) {
            return refuse(format!(
                "N is given as {n}, but the board in the file is {} wide: leave N out",
                board.n()
            ));
        }
        for square in &self.queen {
            let (row, column) = square.on(board.n())?;
            board = board.queen(row, column)?;
        }
        for square in &self.block {
            let (row, column) = square.on(board.n())?;
            board = board.block(row, column)?;
        }
        let board = self.attacks.apply(board);
        for clash in board.clashes().iter().take(if quiet { 0 } else { 10 }) {
            tell(format_args!("note: {clash}, so there is no solution"));
        }
        if let Some(line) = board.blocked_line().filter(|_| !quiet) {
            tell(format_args!("note: every square of {line} is blocked, so there is no solution"));
        }
        Ok(board)
    }
}
