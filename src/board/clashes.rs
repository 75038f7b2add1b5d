//! Why some queens are no solution.

use super::board::Board;
use super::clash::{Clash, Line};
use super::piece::Piece;

/// Checks queens' columns, from the first row down, in linear time. It gives each queen that
/// attacks the nearest one above it on a line, so a solution has none. A column past the last is an
/// error.
///
/// ```
/// assert!(queens::clashes(&[1, 3, 0, 2])?.is_empty());
/// assert_eq!(queens::clashes(&[0, 2, 1])?[0].to_string(), "the queens at 1,2 and 2,1 share a diagonal");
/// # Ok::<(), queens::Error>(())
/// ```
pub fn clashes(columns: &[usize]) -> crate::Result<Vec<Clash>> {
    let n = columns.len();
    let squares: Vec<Square> = columns.iter().copied().enumerate().collect();
    if let Some(&(row, column)) = squares.iter().find(|&&(_, column)| column >= n) {
        return Err(crate::Error::Check(off_the_board(row, column, n)));
    }
    Ok(Clashes::find(n, &squares, Piece::Queen, false, usize::MAX).listed)
}

pub fn off_the_board(row: usize, column: usize, n: usize) -> String {
    format!(
        "the queen at {row},{column} is off the board: {n} rows have the columns 0 to {}",
        n - 1
    )
}

/// A row and a column.
type Square = (usize, usize);

/// On a smaller torus, a knight's moves land on each other and on the diagonals.
const LEAST_ROOMY_TORUS: usize = 5;

/// The pieces that attack each other.
#[derive(Clone, Debug, Default)]
pub struct Clashes {
    /// Some of the pairs.
    pub listed: Vec<Clash>,
    /// How many pairs there are in all.
    pub pairs: u64,
}

/// The pieces met so far on one row, column or diagonal.
#[derive(Clone, Copy, Default)]
struct Met {
    pieces: u32,
    /// The place of the last among the squares.
    last: u32,
}

impl Clashes {
    /// In linear time, for different squares of a board of `n`, in order. It lists up to `most` pairs,
    /// and on a line only those that are neighbours.
    pub fn find(n: usize, squares: &[Square], piece: Piece, torus: bool, most: usize) -> Self {
        if torus && n < LEAST_ROOMY_TORUS {
            let place = |board: Board, it: &Square| board.queen(it.0 as u32, it.1 as u32);
            let board = Board::new(n as u32).and_then(|it| squares.iter().try_fold(it, place));
            return Self::of(&board.expect("the squares are on it").piece(piece).torus(true), most);
        }
        let mut clashes = Self::default();
        let mut list = |first: Square, second: Square, line: Line| {
            if clashes.listed.len() < most {
                clashes.listed.push(Clash { first, second, line });
            }
        };
        let wrap = |line: usize| if torus { line % n } else { line };
        let needs_lookups = torus || piece.jumps().is_some();
        let mut taken = foldhash::HashSet::default();
        let mut met = [n, n, 2 * n, 2 * n].map(|lines| vec![Met::default(); lines]);
        let mut pairs = 0;
        for (place, &square @ (row, column)) in squares.iter().enumerate() {
            let lines = [
                (row, Line::Row),
                (column, Line::Column),
                (wrap(row + column), Line::Diagonal),
                (wrap(n + row - column), Line::Diagonal),
            ];
            let mut previous = None;
            let directions = 3 + usize::from(piece.has_falling_diagonal());
            for (met, (number, line)) in met.iter_mut().zip(lines).take(directions) {
                let Met { pieces, last } = met[number];
                met[number] = Met { pieces: pieces + 1, last: place as u32 };
                pairs += u64::from(pieces);
                if pieces > 0 && previous.replace(last) != Some(last) {
                    list(squares[last as usize], square, line);
                }
            }
            // On an even torus, opposite squares share both diagonals, and are still one pair.
            if torus && n.is_multiple_of(2) && piece.has_falling_diagonal() {
                pairs -= u64::from(taken.contains(&(wrap(row + n / 2), wrap(column + n / 2))));
            }
            for other in jumps_from(square, n, piece, torus).filter(|it| taken.contains(it)) {
                pairs += 1;
                list(other, square, Line::KnightsMove);
            }
            if needs_lookups {
                taken.insert(square);
            }
        }
        Self { pairs, ..clashes }
    }

    /// Of a board's given pieces. It lists up to `most` pairs.
    pub fn of(board: &Board, most: usize) -> Self {
        let mut listed = board.clashes();
        let pairs = listed.len() as u64;
        listed.truncate(most);
        Self { listed, pairs }
    }
}

fn jumps_from(square: Square, n: usize, piece: Piece, torus: bool) -> impl Iterator<Item = Square> {
    let moved = move |line: usize, by: isize| match torus {
        true => Some((line + n).wrapping_add_signed(by) % n),
        false => line.checked_add_signed(by),
    };
    (1..).zip(piece.jumps().into_iter().flatten()).flat_map(move |(rows, columns)| {
        let columns = columns as isize;
        [(-rows, -columns), (-rows, columns), (rows, -columns), (rows, columns)]
            .into_iter()
            .filter_map(move |(down, right)| moved(square.0, down).zip(moved(square.1, right)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_linear_count_is_that_of_trying_every_pair() {
        let mut random = fastrand::Rng::with_seed(25);
        for case in 0..3000 {
            let n = random.u32(1..=12);
            let piece = Piece::ALL[case % 3];
            let torus = case % 2 == 0;
            let mut board = Board::new(n).unwrap().piece(piece).torus(torus);
            for _ in 0..random.u32(..2 * n) {
                board = board.queen(random.u32(..n), random.u32(..n)).unwrap();
            }
            let squares: Vec<Square> =
                board.given().into_iter().map(|it| (it.0 as usize, it.1 as usize)).collect();
            let found = Clashes::find(n as usize, &squares, piece, torus, usize::MAX);
            let all = board.clashes();
            assert_eq!(found.pairs, all.len() as u64, "{board:?}");
            assert_eq!(found.listed.is_empty(), all.is_empty());
            for (place, clash) in found.listed.iter().enumerate() {
                assert!(all.contains(clash) && !found.listed[..place].contains(clash), "{clash}");
            }
        }
    }
}
