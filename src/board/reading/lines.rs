//! Text that has a line for each row: a drawing, a spreadsheet, or lines of numbers.
//!
//! A line can be cut up in two ways. Its *words* leave out whatever is empty, so that spacing does not
//! matter. Its *cells* lie between commas, semicolons, tabs or bars, and keep the empty ones.

use super::marks::{self, Mark, RowSpelling};
use super::numbers::{self, COLUMN_NAMES, ROW_NAMES};
use super::reading::Reading;
use super::source::{Source, Wanted, integer};
use crate::board::position::MAX_WIDTH;
use crate::error::Result;

const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// A board, with a line or a column of labels on each side, and as much again for padding.
const MAX_CELLS: usize = 2 * (MAX_WIDTH as usize + 2);

/// Whether it is a drawing such as `[ ][Q][ ][ ]`.
pub fn has_cells_in_brackets(text: &str) -> bool {
    let is_drawn = |line: &str| {
        let cells: Vec<&str> = line.trim().split_inclusive(']').map(str::trim_start).collect();
        let is_a_cell =
            |cell: &&str| cell.starts_with('[') && cell.ends_with(']') && cell.chars().count() == 3;
        cells.is_empty() || (cells.len() > 1 && cells.iter().all(is_a_cell))
    };
    text.len() < 1 << 20 && text.trim().contains('\n') && text.lines().all(is_drawn)
}

pub fn read(source: Source) -> Result<Reading> {
    // That is how `solve 0` prints the empty board.
    if source.text == "\n" && source.wanted == Wanted::Answer {
        return Ok(Reading::of_queens(0, Vec::new()));
    }
    let has_bars = source.text.contains(BARS);
    let is_a_row = |line: &&str| !line.trim_matches(' ').is_empty() && !is_a_rule(line, has_bars);
    let lines: Vec<&str> = source.text.lines().filter(is_a_row).collect();
    let has_only_a_top = source.text.trim_start().starts_with(is_a_corner)
        && source.text.lines().filter(|line| line.contains(is_a_corner)).count() == 1;
    if let Some(line) = lines
        .iter()
        .find(|line| has_an_open_frame(line))
        .or(lines.last().filter(|_| has_only_a_top))
    {
        return source.refuse(line, "the frame is not closed, so the text may be cut short");
    }
    let words =
        Table::new(lines.iter().map(|line| words(line)).filter(|it| !it.is_empty()).collect());
    let Some(cells) = cells(source.text, &lines).map(Table::new).filter(Table::has_an_empty_cell)
    else {
        refuse_spaces_for_squares(source, &words)?;
        return words.read(source, RowSpelling::Characters);
    };
    let by_cells = cells.read(source, RowSpelling::OneMarkEach);
    if cells.marks_no_free_square() {
        return by_cells;
    }
    // The empty cells may be padding round a board that marks its free squares.
    match (words.read(source, RowSpelling::Characters), by_cells) {
        (Ok(words), Ok(other)) if words.content != other.content && cells.has_a_hole() => source
            .refuse(lines[0], "empty cells are either free squares or padding here: fill them in"),
        (Err(_), Ok(by_cells)) if !cells.lacks_only_its_last_cell() => Ok(by_cells),
        (by_words, _) => by_words,
    }
}

/// Any part of a frame but its bars and dashes.
fn is_a_corner(one: char) -> bool {
    one == '+' || (('─'..='╿').contains(&one) && !BARS.contains(&one))
}

/// Whether a line only frames the rows, as `+---+---+` does.
fn is_a_rule(line: &str, has_bars: bool) -> bool {
    let is_drawn = |one: char| "-=_: ".contains(one) || BARS.contains(&one) || is_a_corner(one);
    let is_no_row = !line.contains(BARS) || line.contains("--") && line.matches(BARS).count() > 2;
    line.chars().all(is_drawn)
        && (line.contains(is_a_corner) || line.contains('=') || (has_bars && is_no_row))
}

fn has_an_open_frame(line: &str) -> bool {
    let ends_well = |inside: &str| {
        inside.ends_with(BARS) || (inside.contains(BARS) && inside.ends_with(char::is_numeric))
    };
    line.trim().strip_prefix(BARS).is_some_and(|inside| !ends_well(inside))
}

fn words(line: &str) -> Vec<&str> {
    let is_a_separator =
        |one: char| one.is_whitespace() || ",;\"'[]".contains(one) || BARS.contains(&one);
    line.split(is_a_separator).filter(|word| !word.is_empty()).collect()
}

/// `None` if nothing parts the cells, or if they are too many for a board.
fn cells<'a>(text: &str, lines: &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
    let separator =
        ['['].into_iter().chain(BARS).chain([',', ';', '\t']).find(|&it| text.contains(it))?;
    if lines.len() > MAX_CELLS {
        return None;
    }
    let row = |line: &&'a str| {
        if !line.contains(separator) {
            return Some(words(line)).filter(|words| !words.is_empty()).or(Some(vec![&line[..0]]));
        }
        let cell = |cell: &'a str| {
            cell.trim_matches(|one: char| one.is_whitespace() || "\"']".contains(one))
        };
        let mut cells: Vec<&str> = line.split(separator).map(cell).take(MAX_CELLS + 1).collect();
        // What lies outside a frame is no cell, unless it is a label.
        let is_framed = separator == '[' || BARS.contains(&separator);
        if BARS.contains(&separator) && cells.last().is_some_and(|last| last.is_empty()) {
            cells.pop();
        }
        if is_framed && cells.len() > 1 && cells[0].is_empty() {
            cells.remove(0);
        }
        (cells.len() <= MAX_CELLS).then_some(cells)
    };
    lines.iter().map(row).collect()
}

/// Spaces alone cannot say how wide a board is, since editors add them and trim them.
fn refuse_spaces_for_squares(source: Source, words: &Table) -> Result<()> {
    let is_spaced_out = |line: &&str| line.starts_with(' ') || line.trim_end().contains("  ");
    match source.text.lines().find(is_spaced_out) {
        Some(line)
            if words.marks_no_free_square()
                && !words.rows.is_empty()
                && !source.text.contains(BARS) =>
        {
            source.refuse(line, "spaces cannot stand for free squares: use . for each")
        }
        _ => Ok(()),
    }
}

/// Rows without their labels. None is empty.
struct Table<'a> {
    rows: Vec<Vec<&'a str>>,
    /// The size of the board, if a first line gives it.
    stated: Option<&'a str>,
    /// A line of labels for the columns: its first word, and how many it has.
    labels: Option<(&'a str, usize)>,
}

impl<'a> Table<'a> {
    fn new(rows: Vec<Vec<&'a str>>) -> Self {
        let mut table = Self { rows, stated: None, labels: None };
        if table.rows.len() > 1 {
            table.take_heading();
            table.take_row_labels();
        }
        table
    }

    fn take_heading(&mut self) {
        let first = filled(&self.rows[0]);
        let rest = &self.rows[1..];
        let is_only_padded =
            rest.len() != first.len() && rest.iter().flatten().all(|cell| cell.is_empty());
        match first[..] {
            [row, column] if ROW_NAMES.contains(&row) && COLUMN_NAMES.contains(&column) => {}
            [size] if self.is_the_size(size) => self.stated = Some(size),
            _ if are_column_labels(&first) && !is_only_padded => {
                self.labels = Some((first[0], first.len()))
            }
            _ => {
                self.take_footing();
                return;
            }
        }
        self.rows.remove(0);
        self.take_footing();
    }

    fn take_footing(&mut self) {
        let last = filled(&self.rows[self.rows.len() - 1]);
        if self.rows.len() > 2 && are_column_labels(&last) {
            self.labels = Some((last[0], last.len()));
            self.rows.pop();
        }
    }

    /// Whether a number that is alone on the first line is N, and no column or row of the grid.
    fn is_the_size(&self, word: &str) -> bool {
        let rest = &self.rows[1..];
        let may_be_a_row = word.len() == 1 || rest.iter().flatten().all(|cell| is_binary(cell));
        let is_a_row = is_binary(word) && may_be_a_row && integer(word) != Some(rest.len() as i64);
        word.parse::<u32>().is_ok() && !is_a_row && !are_single_numbers(&self.rows)
    }

    /// Labels count up from 0 or 1, or down to it, and may stand at both ends of the rows.
    fn take_row_labels(&mut self) {
        let rows = self.rows.len();
        let labels: Vec<i64> =
            self.rows.iter().take(MAX_CELLS).map_while(|row| integer(row[0])).collect();
        let counts =
            |step: i64| labels.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
        let are_in_order = labels.len() == rows
            && matches!(labels.iter().min(), Some(0 | 1))
            && (counts(1) || counts(-1));
        // Two rows of 0 and 1 would pass for labels, and so would the rows in a list of pairs.
        let is_a_pair = |row: &Vec<&str>| row.len() == 2 && !marks::is_a_row_of(row[1], rows);
        if !are_in_order
            || (rows < 3 && self.labels.is_none())
            || self.rows.iter().any(|row| row.len() < 2 || is_a_pair(row))
        {
            return;
        }
        let are_at_both_ends =
            self.rows.iter().all(|row| row.len() > 2 && row.last() == row.first());
        for row in &mut self.rows {
            row.remove(0);
            row.truncate(row.len() - usize::from(are_at_both_ends && rows > 2));
        }
    }

    fn has_an_empty_cell(&self) -> bool {
        self.rows.iter().flatten().any(|cell| cell.is_empty())
    }

    /// That is how a text looks when it is cut short by a character.
    fn lacks_only_its_last_cell(&self) -> bool {
        self.rows.iter().flatten().rev().skip(1).all(|cell| !cell.is_empty())
    }

    /// Whether an empty cell lies between two that are not.
    fn has_a_hole(&self) -> bool {
        let stretches =
            |row: &Vec<&str>| row.split(|cell| cell.is_empty()).filter(|it| !it.is_empty()).count();
        self.rows.iter().any(|row| stretches(row) > 1)
    }

    /// Whether it has only queens, blocked squares and empty cells.
    fn marks_no_free_square(&self) -> bool {
        let is_taken =
            |cell: &&str| matches!(marks::of_cell(cell), Some(Mark::Queen | Mark::Blocked));
        self.rows.iter().flatten().all(|cell| cell.is_empty() || is_taken(cell))
    }

    fn read(&self, source: Source, cells: RowSpelling) -> Result<Reading> {
        let Self { rows, stated, labels } = self;
        let source = Source { has_size: stated.is_some(), ..source };
        if rows.is_empty() {
            return source.nothing_given();
        }
        let is_a_list = |words: &[&str]| words.iter().all(|word| numbers::is_a_position(word));
        let reading = if numbers::are_all_numbers(rows) && !are_rows_of_digits(rows) {
            numbers::read_rows(source, rows, *stated)?
        } else if (rows.len() == 1 || rows.iter().all(|row| row.len() == 1))
            && is_a_list(&rows[0])
            && !are_rows_of_digits(rows)
            && !marks::is_a_row_of(rows[0][0], rows.len())
        {
            numbers::check_size(source, numbers::read_list(source, &rows.concat())?, *stated)?
        } else {
            marks::read(source, rows, cells, *stated)?
        };
        match *labels {
            Some((first, labels)) if labels != rows.len() => source.refuse(
                first,
                format!("there are labels for {labels} columns, but {} rows: give one solution or board", rows.len()),
            ),
            _ => Ok(reading),
        }
    }
}

fn filled<'a>(row: &[&'a str]) -> Vec<&'a str> {
    row.iter().copied().filter(|cell| !cell.is_empty()).take(MAX_CELLS).collect()
}

/// `a b c`, `0 1 2` or `1 2 3`.
fn are_column_labels(words: &[&str]) -> bool {
    let are_letters =
        (b'a'..).zip(words).all(|(letter, word)| word.to_ascii_lowercase().as_bytes() == [letter]);
    let count_from =
        |first: i64| (first..).zip(words).all(|(number, word)| integer(word) == Some(number));
    (words.len() > 1 && are_letters) || (words.len() > 2 && (count_from(0) || count_from(1)))
}

fn is_binary(word: &str) -> bool {
    word.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

/// Whether it is a grid such as `0100`, whose rows only look like numbers.
fn are_rows_of_digits(rows: &[Vec<&str>]) -> bool {
    rows.iter().all(|row| row.len() == 1 && is_binary(row[0]))
        && rows.iter().any(|row| row[0].len() > 1)
}

/// Whether each line has one column.
fn are_single_numbers(rows: &[Vec<&str>]) -> bool {
    let is_single = |row: &Vec<&str>| matches!(filled(row)[..], [word] if integer(word).is_some());
    rows.iter().all(is_single) && !are_rows_of_digits(&rows[1..])
}
