//! The options that describe a board, which `count`, `list` and `solve` share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use queens::{Board, Piece};

use super::parse;
use crate::cli::exit::refuse;
use crate::cli::output::tell;

const MAX_BOARD_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Boards and pieces")]
pub struct Problem {
    /// A queen that is given, by row and column from 0; it may be repeated
    #[arg(long, value_name = "R,C", value_parser = parse::square, allow_hyphen_values = true)]
    queen: Vec<(u32, u32)>,

    /// A square that no queen may stand on, though attacks pass over it; it may be repeated
    #[arg(long, value_name = "R,C", value_parser = parse::square, allow_hyphen_values = true)]
    block: Vec<(u32, u32)>,

    /// A grid or a CSPLib .param file of up to 1 MiB, or - for standard input; it gives N
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// A superqueen also moves as a knight; a semi-queen attacks along only one diagonal
    #[arg(long, default_value = "queen", value_parser = parse::piece())]
    piece: Piece,

    /// The board wraps round
    #[arg(long)]
    torus: bool,
}

impl Problem {
    /// Whether it is anything but the N-queens problem itself.
    pub fn is_given(&self) -> bool {
        !self.queen.is_empty()
            || !self.block.is_empty()
            || self.board.is_some()
            || self.piece != Piece::Queen
            || self.torus
    }

    /// The board of `n`, or of the file. It notes given queens that attack each other.
    pub fn board(&self, n: Option<u32>, quiet: bool) -> anyhow::Result<Board> {
        let board = match (&self.board, n) {
            (Some(path), _) => read_board(path)?,
            (None, n) => Board::new(n.expect("N is required unless a file gives it"))?,
        };
        if let Some(n) = n.filter(|&n| n != board.n()) {
            return refuse(format!(
                "N is given as {n}, but the board in the file is {} wide: leave N out",
                board.n()
            ));
        }
        let board =
            self.queen.iter().try_fold(board, |board, &(row, column)| board.queen(row, column))?;
        let board =
            self.block.iter().try_fold(board, |board, &(row, column)| board.block(row, column))?;
        let board = board.piece(self.piece).torus(self.torus);
        for clash in board.clashes().iter().take(if quiet { 0 } else { 10 }) {
            tell(format_args!("note: {clash}, so there is no solution"));
        }
        Ok(board)
    }
}

pub fn read_board(path: &Path) -> anyhow::Result<Board> {
    read_text(path, MAX_BOARD_BYTES)?
        .parse()
        .with_context(|| format!("cannot read the board in {}", name(path)))
}

/// A file, or standard input for `-`.
pub fn read_text(path: &Path, most_bytes: u64) -> anyhow::Result<String> {
    let cannot = || format!("cannot read {}", name(path));
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(cannot)?)
    };
    if source.take(most_bytes + 1).read_to_end(&mut bytes).with_context(cannot)? as u64 > most_bytes
    {
        return refuse(format!("{} is past the limit of {} MiB", name(path), most_bytes >> 20));
    }
    String::from_utf8(bytes)
        .or_else(|_| refuse(format!("{} is not UTF-8 text: save it as that", name(path))))
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}
