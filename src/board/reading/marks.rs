//! A grid, from its rows of marks.

use super::reading::Reading;
use super::source::{Source, Wanted, integer, quoted};
use crate::error::Result;
use crate::wording::plural;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Free,
    Queen,
    Blocked,
}

/// How a row's words make its squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowSpelling {
    /// Each word is a square, and an empty one is free.
    OneMarkEach,
    /// Each character of each word is a square.
    Characters,
    /// Each row is one string. Its spaces are free squares, unless that would make it too long.
    Strings,
}

fn of_character(character: char) -> Option<Mark> {
    match character {
        '.' | '_' | '-' | '0' | '·' | '□' | '■' | '⬜' | '⬛' => Some(Mark::Free),
        'Q' | 'q' | '1' | '♛' | '♕' | '👑' => Some(Mark::Queen),
        '*' | 'x' | 'X' | '#' => Some(Mark::Blocked),
        _ => None,
    }
}

/// The mark of a word that is one square.
pub fn of_cell(cell: &str) -> Option<Mark> {
    let cell = cell.trim();
    let mut characters = cell.chars().filter(|&character| !is_invisible(character));
    match (characters.next(), characters.next()) {
        (None, _) => Some(Mark::Free),
        (Some(only), None) => of_character(only),
        _ if integer(cell) == Some(1) && cell.contains(['.', 'e', 'E']) => Some(Mark::Queen),
        _ if integer(cell) == Some(0) && cell.contains(['.', 'e', 'E']) => Some(Mark::Free),
        _ => of_truth(cell),
    }
}

fn of_truth(word: &str) -> Option<Mark> {
    match word {
        "True" | "true" | "TRUE" => Some(Mark::Queen),
        "False" | "false" | "FALSE" | "None" | "null" => Some(Mark::Free),
        _ => None,
    }
}

/// It only asks for the symbol before it to be drawn as text or as a picture.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{fe0e}' | '\u{fe0f}')
}

/// Whether a string may be a row of a board of `n`. Digits alone are one only if there are `n`.
pub fn is_a_row_of(string: &str, n: usize) -> bool {
    let are_marks =
        string.chars().all(|one| one == ' ' || is_invisible(one) || of_character(one).is_some());
    are_marks && (integer(string).is_none() || string.len() == n)
}

/// The marks of one row, of a grid that has so many `rows`.
pub fn of_row(source: Source, row: &[&str], cells: RowSpelling, rows: usize) -> Result<Vec<Mark>> {
    let refuse = |word: &str, shown: String| {
        let remedy = "use . for a free square, Q for a queen, and *, x or # for a blocked one";
        source.refuse(word, format!("{shown} is no mark: {remedy}"))
    };
    let mut marks = Vec::new();
    for &word in row {
        if cells == RowSpelling::OneMarkEach || of_truth(word).is_some() {
            marks.push(of_cell(word).map_or_else(|| refuse(word, quoted(word)), Ok)?);
            continue;
        }
        let characters = || word.chars().filter(|&character| !is_invisible(character));
        let spaces_are_free = cells == RowSpelling::Strings && characters().count() == rows;
        for character in characters().filter(|&one| one != ' ' || spaces_are_free) {
            let mark = of_character(character).or((character == ' ').then_some(Mark::Free));
            marks.push(mark.map_or_else(|| refuse(word, format!("{character:?}")), Ok)?);
        }
    }
    Ok(marks)
}

/// There is at least one row, and each has a word. `stated` is the board's size, if the text gives it.
pub fn read(
    source: Source,
    rows: &[Vec<&str>],
    cells: RowSpelling,
    stated: Option<&str>,
) -> Result<Reading> {
    let mut board = match stated {
        Some(size) => source.empty_board(size, integer(size).unwrap_or(0) as usize)?,
        None => {
            source.empty_board(rows[0][0], of_row(source, &rows[0], cells, rows.len())?.len())?
        }
    };
    let n = board.n();
    // A spreadsheet may go on below its board. With empty rows above too, the board could start in any.
    let is_empty = |row: &Vec<&str>| row.iter().all(|cell| cell.is_empty());
    let (rows, below) = rows.split_at(rows.len().min(n.max(1) as usize));
    if let Some(row) = below.iter().find(|row| !is_empty(row) || is_empty(&rows[0])) {
        let why =
            format!("a board that is {n} wide has only {n} rows: give one board, and no more");
        return source.refuse(row[0], why);
    }
    for (row, words) in (0..).zip(rows) {
        let marks = of_row(source, words, cells, rows.len())?;
        if marks.len() != n as usize {
            let squares = plural(marks.len(), "square");
            return source
                .refuse(words[0], format!("the row has {squares}, but the board is {n} wide"));
        }
        for (column, mark) in (0..).zip(marks) {
            board = match mark {
                Mark::Free => board,
                Mark::Queen => board.queen(row, column)?,
                Mark::Blocked => board.block(row, column)?,
            };
        }
    }
    if rows.len() < n as usize {
        let why = format!("the board ends after {}, but it is {n} wide", plural(rows.len(), "row"));
        return source.refuse(rows[rows.len() - 1][0], why);
    }

    let is_framed =
        |at| [0, n - 1].iter().all(|&it| board.is_blocked(at, it) && board.is_blocked(it, at));
    let may_have_queens_as_blocks = n >= 4
        && board.given().is_empty()
        && board.blocked().into_iter().map(|(row, _)| row).eq(0..n);
    if n > 2 && (0..n).all(is_framed) {
        let why = format!(
            "this is either a board of {} in a border, or one of {n} whose edges are blocked: leave the border out",
            n - 2
        );
        return source.refuse(rows[0][0], why);
    } else if may_have_queens_as_blocks && source.wanted == Wanted::Answer {
        let why = "its marks are either queens or blocked squares: write each queen as Q";
        return source.refuse(rows[0][0], why);
    }
    let mut notes = Vec::new();
    if rows.iter().flatten().any(|word| word.contains(['0', '1'])) {
        notes.push(format!("the numbers are read as a grid of {n} by {n}, with 1 for a queen"));
    }
    if rows.iter().flatten().any(|word| word.trim().is_empty()) {
        notes.push(format!("empty cells are read as free squares, on a board of {n} by {n}"));
    }
    if may_have_queens_as_blocks {
        notes.push("each row has one blocked square: if those are queens, write them as Q".into());
    }
    Ok(Reading { notes, ..Reading::of_a_board(board) })
}
