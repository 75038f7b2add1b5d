//! What numbers mean: the queens' columns, their squares, or a grid of 0 and 1.

use super::marks::{self, RowSpelling};
use super::reading::{Content, Reading};
use super::source::{MAX_POSITIONS, Source, Wanted, integer, quoted};
use crate::board::square::chess_square;
use crate::error::{Error, Result};
use crate::wording::plural;

pub const ROW_NAMES: [&str; 3] = ["row", "r", "Row"];
pub const COLUMN_NAMES: [&str; 5] = ["column", "col", "c", "Column", "Col"];

/// A book may put the piece first, as in `Qd4`.
fn chess_queen(word: &str) -> Option<(u32, u32)> {
    word.strip_prefix(['Q', '♛', '♕']).and_then(chess_square).or_else(|| chess_square(word))
}

pub fn is_a_position(word: &str) -> bool {
    integer(word).is_some() || chess_queen(word).is_some()
}

pub fn are_all_numbers(rows: &[Vec<&str>]) -> bool {
    rows.iter().flatten().all(|word| integer(word).is_some())
}

fn is_a_bit(word: &&str) -> bool {
    matches!(integer(word), Some(0 | 1))
}

/// Refuses a reading that is not of the size that the text states.
pub fn check_size(source: Source, reading: Reading, stated: Option<&str>) -> Result<Reading> {
    let n = match &reading.content {
        Content::Board(board) => board.n() as usize,
        Content::Queens { n, .. } => *n,
    };
    match stated {
        Some(stated) if integer(stated) != Some(n as i64) => source.refuse(
            stated,
            format!("N is given as {}, but the rest is for N = {n}", quoted(stated)),
        ),
        _ => Ok(reading),
    }
}

/// Rows of numbers. There is at least one, and none is empty.
pub fn read_rows(source: Source, rows: &[Vec<&str>], stated: Option<&str>) -> Result<Reading> {
    let width = rows[0].len();
    let as_a_grid = || marks::read(source, rows, RowSpelling::OneMarkEach, stated);
    let are_bits = rows.iter().flatten().all(is_a_bit);
    let reading = if rows.len() == 1 && !(are_bits && width > 2 && stated.is_some()) {
        read_list(source, &rows[0])?
    } else if are_bits && width > 2 {
        as_a_grid()?
    } else if let Some(row) = rows.iter().find(|row| row.len() != width) {
        let found = plural(row.len(), "number");
        return source.refuse(row[0], format!("the row has {found}, but the first has {width}"));
    } else if width == 1 {
        read_list(source, &rows.concat())?
    } else if width > 2 {
        let why = format!("there are {} lines of positions: give one solution", rows.len());
        return source.refuse(rows[1][0], why);
    } else if are_bits && rows.len() == 2 {
        let grid = as_a_grid()?;
        if read_pairs(source, rows).is_ok_and(|pairs| pairs.board().ok() != grid.board().ok()) {
            let why = "this is either a grid of 0 and 1, or two pairs of row and column: draw it with . and Q";
            return source.refuse(rows[0][0], why);
        }
        grid
    } else {
        read_pairs(source, rows)?
    };
    check_size(source, reading, stated)
}

/// A position for each row: columns, or chess squares. There is at least one word.
pub fn read_list(source: Source, words: &[&str]) -> Result<Reading> {
    check_number(source, words[0], words.len())?;
    if chess_queen(words[0]).is_some() {
        return read_chess_squares(source, words);
    } else if let [word] = words
        && let Some(digits) = as_digits(word)
    {
        return Ok(read_list(source, &digits)?.noting("each digit is read as a column"));
    }
    let n = words.len();
    let column = |word: &&str| match integer(word) {
        Some(-1) => Ok(None),
        Some(column @ 0..) => Ok(Some(column as usize)),
        _ => source
            .refuse(word, format!("{} is no column: they are whole numbers from 0", quoted(word))),
    };
    let columns: Vec<Option<usize>> = words.iter().map(column).collect::<Result<_>>()?;
    let ones = columns.iter().filter(|&&column| column == Some(1)).count();
    if ones > 2 && ones * ones == n && words.iter().all(is_a_bit) {
        let why = "this is either columns, or a grid of 0 and 1 on one line: give each row its own";
        return source.refuse(words[0], why);
    }
    let mut seen = foldhash::HashSet::default();
    let is_repeated = |column: &usize| !seen.insert(*column);
    if columns[0] == Some(n - 1) && !source.has_size && columns.iter().flatten().any(is_repeated) {
        let size = n - 1;
        let why = format!(
            "this is either the columns of {n} rows, or N = {size} and then its {size} columns: put N on \
             one line and the columns on the next, with -1 for an empty row"
        );
        return source.refuse(words[0], why);
    }
    let first = first_number(columns.iter().flatten().copied(), n);
    let mut squares = Vec::with_capacity(n);
    for (row, column) in columns.iter().enumerate() {
        match *column {
            Some(column) if column - first >= n => {
                return off_the_board(source, words, row, column);
            }
            Some(column) => squares.push((row, column - first)),
            None => {}
        }
    }
    let has_empty_rows = squares.len() < n;
    let mut reading = Reading::of_queens(n, squares);
    if source.wanted == Wanted::Board {
        reading = reading
            .noting(format!("the numbers are read as the columns of {n} rows, from the top"));
    }
    if first == 1 {
        reading = reading.noting(format!("the columns are read from 1, as they have {n} and no 0"));
    }
    Ok(if has_empty_rows { reading.noting("-1 is read as a row with no queen") } else { reading })
}

/// A book writes a solution of up to 9 queens as one number, such as 15863724.
fn as_digits(word: &str) -> Option<Vec<&str>> {
    let is_small = |digit: u8| digit.is_ascii_digit() && usize::from(digit - b'0') <= word.len();
    let is_a_grid_row = word.bytes().all(|digit| digit <= b'1');
    ((4..=9).contains(&word.len()) && word.bytes().all(is_small) && !is_a_grid_row)
        .then(|| (0..word.len()).map(|at| &word[at..=at]).collect())
}

fn check_number(source: Source, first: &str, queens: usize) -> Result<()> {
    match source.wanted {
        Wanted::Board => source.empty_board(first, queens).map(drop),
        Wanted::Answer if queens > MAX_POSITIONS => source.too_many(first),
        Wanted::Answer => Ok(()),
    }
}

/// Numbers count from 1 only if they cannot count from 0.
fn first_number(numbers: impl Iterator<Item = usize> + Clone, n: usize) -> usize {
    usize::from(numbers.clone().min() > Some(0) && numbers.max() == Some(n))
}

fn off_the_board<T>(source: Source, words: &[&str], row: usize, column: usize) -> Result<T> {
    let n = words.len();
    let why = crate::board::clashes::off_the_board(row, column, n);
    match source.wanted {
        Wanted::Answer => Err(Error::Check(why)),
        // A number alone is more likely the size of a board whose rows are missing.
        Wanted::Board if n == 1 => {
            source.empty_board(words[0], column).map(drop)?;
            source.refuse(words[0], format!("the board ends after 0 rows, but it is {column} wide"))
        }
        Wanted::Board => source.refuse(words[row], why),
    }
}

/// A row and a column for each queen. Each row of words has two.
pub fn read_pairs(source: Source, pairs: &[Vec<&str>]) -> Result<Reading> {
    check_number(source, pairs[0][0], pairs.len())?;
    let line = |word: &str| match integer(word) {
        Some(line @ 0..) => Ok(line as usize),
        _ => source.refuse(word, format!("{} is no row or column", quoted(word))),
    };
    let square = |pair: &Vec<&str>| Ok((line(pair[0])?, line(pair[1])?));
    let squares: Vec<(usize, usize)> = pairs.iter().map(square).collect::<Result<_>>()?;
    let first = first_number(squares.iter().flat_map(|&(row, column)| [row, column]), pairs.len());
    let squares = squares.into_iter().map(|(row, column)| (row - first, column - first));
    let reading = of_squares(source, squares.collect(), &|number| pairs[number][0])?;
    Ok(reading.noting(format!("the numbers are read as pairs of row and column, from {first}")))
}

fn read_chess_squares(source: Source, words: &[&str]) -> Result<Reading> {
    let square = |word: &&str| match chess_queen(word) {
        // A rank past the top wraps round to a row past the bottom.
        Some((column, rank)) => Ok((words.len().wrapping_sub(rank as usize), column as usize)),
        None => source.refuse(word, format!("{} is no square such as d4", quoted(word))),
    };
    let squares = words.iter().map(square).collect::<Result<_>>()?;
    let reading = of_squares(source, squares, &|number| words[number])?;
    Ok(reading.noting("the squares are read as in chess, with a1 at the bottom left"))
}

/// The board is as wide as there are squares. `place` finds one in the text by its number.
fn of_squares<'a>(
    source: Source,
    mut squares: Vec<(usize, usize)>,
    place: &dyn Fn(usize) -> &'a str,
) -> Result<Reading> {
    let n = squares.len();
    if let Some(number) = squares.iter().position(|&(row, column)| row.max(column) >= n) {
        let why = format!(
            "a square is off a board of {n}, which is what {} make. For a larger board, give a grid, \
             or `n = ...` and `init = [...]`",
            plural(n, "queen")
        );
        return source.refuse(place(number), why);
    }
    let mut seen = foldhash::HashSet::default();
    if let Some(number) = squares.iter().position(|&square| !seen.insert(square)) {
        return source.refuse(place(number), "a square is given twice");
    }
    squares.sort_unstable();
    Ok(Reading::of_queens(n, squares))
}
