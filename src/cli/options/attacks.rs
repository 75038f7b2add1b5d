//! The options that say how pieces attack.

use queens::{Board, Piece};

use super::parse;

#[derive(clap::Args)]
pub struct Attacks {
    /// A superqueen also moves as a knight; a semi-queen attacks along only one diagonal
    #[arg(long, default_value = "queen", value_parser = parse::piece())]
    pub piece: Piece,

    /// The board wraps round
    #[arg(long)]
    pub torus: bool,
}

impl Attacks {
    pub fn apply(&self, board: Board) -> Board {
        board.piece(self.piece).torus(self.torus)
    }
}
