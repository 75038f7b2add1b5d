//! The numbering of a board's tasks: the ways to fill a few rows, in the order of their columns.
//! Checkpoints hang on it.

use crate::board::piece::Piece;
use crate::board::position::{Position, lines};

/// A symmetry of the board that the tasks have not used yet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    None,
    /// Left and right swap.
    Mirror,
    /// A torus slides sideways, so the first piece may stay in column 0.
    Shift,
    /// A torus is then mirrored about column 0.
    MirrorAboutZero,
    /// A semi-queen has no mirror, but a half turn swaps the first row with the last.
    HalfTurn,
}

#[derive(Clone)]
struct Opening {
    /// Rows and columns.
    pieces: Vec<(u8, u8)>,
    weight: u32,
    symmetry: Symmetry,
}

pub struct BoardPlan {
    pub start: Position,
    openings: Vec<Opening>,
}

impl BoardPlan {
    pub const SCHEME: &str = "board-1";

    pub fn new(start: Position) -> Self {
        let rules = start.rules;
        let is_empty = start == Position::empty(start.rules);
        let symmetry = match rules.piece {
            _ if rules.torus && is_empty => Symmetry::Shift,
            Piece::Semiqueen if is_empty && rules.n > 1 => Symmetry::HalfTurn,
            Piece::Queen | Piece::Superqueen if start.is_mirrored() => Symmetry::Mirror,
            _ => Symmetry::None,
        };
        let mut plan =
            Self { start, openings: vec![Opening { pieces: Vec::new(), weight: 1, symmetry }] };
        // Enough that a task of an empty board takes minutes at most, as far as it can be counted.
        let wanted = if rules.n <= 18 {
            64
        } else if is_empty {
            8192
        } else {
            512
        };
        for _ in 0..rules.n {
            if plan.openings.len() < wanted {
                plan.openings =
                    plan.openings.iter().flat_map(|opening| plan.extensions(opening)).collect();
            }
        }
        plan
    }

    fn extensions(&self, opening: &Opening) -> Vec<Opening> {
        let position = self.position_of(opening);
        let rules = self.start.rules;
        let n = rules.n;
        let first = opening.pieces.first().map(|piece| u32::from(piece.1));
        let row = match (opening.symmetry, first) {
            (Symmetry::HalfTurn, Some(_)) => n - 1,
            _ => position.tightest_row().expect("a row is open"),
        };
        // Of a column and its image, the lesser stands for both.
        let paired = |column: u32, image: u32, unused: Symmetry| match column.cmp(&image) {
            std::cmp::Ordering::Less => (2, Symmetry::None),
            std::cmp::Ordering::Equal => (1, unused),
            std::cmp::Ordering::Greater => (0, Symmetry::None),
        };
        let extended = |column: u32| {
            let (weight, symmetry) = match (opening.symmetry, first) {
                (Symmetry::Mirror, _) => paired(column, n - 1 - column, Symmetry::Mirror),
                (Symmetry::Shift, _) if column > 0 => (0, Symmetry::None),
                (Symmetry::Shift, _) if rules.piece == Piece::Semiqueen => (n, Symmetry::None),
                (Symmetry::Shift, _) => (n, Symmetry::MirrorAboutZero),
                (Symmetry::MirrorAboutZero, _) => {
                    paired(column, (n - column) % n, Symmetry::MirrorAboutZero)
                }
                (Symmetry::HalfTurn, Some(first)) => paired(column, n - 1 - first, Symmetry::None),
                (symmetry, _) => (1, symmetry),
            };
            let pieces = [&opening.pieces[..], &[(row as u8, column as u8)]].concat();
            (weight > 0).then_some(Opening { pieces, weight: opening.weight * weight, symmetry })
        };
        lines(position.free[row as usize]).filter_map(extended).collect()
    }

    fn position_of(&self, opening: &Opening) -> Position {
        opening
            .pieces
            .iter()
            .fold(self.start, |position, &(row, column)| position.with(row.into(), column.into()))
    }

    pub fn tasks(&self) -> u64 {
        self.openings.len() as u64
    }

    /// Where a task starts, and how many such positions it stands for.
    pub fn task(&self, task: u64) -> (Position, u32) {
        let opening = &self.openings[task as usize];
        (self.position_of(opening), opening.weight)
    }
}
