//! Reads a board from text: a grid, or one of CSPLib's three `.param` layouts.

use std::collections::HashMap;
use std::str::FromStr;

use super::board::Board;
use crate::error::{Error, Result};

/// The lines that say something, with their numbers.
type Lines<'a> = [(usize, &'a str)];

/// A grid has a line for each row: `.` is free, `Q` a queen, and `*`, `x` or `#` blocked. It may
/// start with a line that holds N. `docs/boards.md` has the other layouts.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Excel's "CSV (Macintosh)" ends lines with a carriage return alone.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines =
            (1..).zip(text.lines().map(|line| {
                line.trim_matches(|one: char| one.is_whitespace() || one == '\u{feff}')
            }));
        let lines: Vec<(usize, &str)> =
            lines.filter(|(_, line)| !line.chars().all(is_separator)).collect();
        if text.contains('=') || text.contains("letting") {
            from_parameters(&lines)
        } else {
            from_grid(&lines)
        }
    }
}

/// With what spreadsheets add.
fn is_separator(one: char) -> bool {
    one.is_whitespace() || matches!(one, ',' | ';' | '"')
}

fn at<T>(line: usize, result: Result<T>) -> Result<T> {
    result.map_err(|error| Error::Invalid(format!("line {line}: {error}")))
}

fn refuse<T>(line: usize, why: String) -> Result<T> {
    at(line, Err(Error::Invalid(why)))
}

fn from_grid(lines: &Lines) -> Result<Board> {
    let Some(&(first, top)) = lines.first() else {
        return Err(Error::Invalid(
            "there is no board in it: give a line for each row, such as `. Q . .`".into(),
        ));
    };
    let marks = |line: &str| line.chars().filter(|&one| !is_separator(one)).collect::<Vec<char>>();
    let stated: Option<u32> = top.trim_matches(is_separator).parse().ok();
    let (n, rows) = stated.map_or((marks(top).len() as u32, lines), |n| (n, &lines[1..]));
    let mut board = at(first, Board::new(n))?;
    for (row, &(number, line)) in (0..).zip(rows) {
        let marks = marks(line);
        if let Some(mark) = marks.iter().find(|mark| !".Qq*Xx#".contains(**mark)) {
            return refuse(
                number,
                format!(
                    "{mark:?} is no mark: use . for a free square, Q for a queen, and *, x or # for a blocked one"
                ),
            );
        } else if marks.len() != n as usize {
            return refuse(
                number,
                format!("the row has {} squares, but the board is {n} wide", marks.len()),
            );
        } else if row == n {
            return refuse(
                number,
                format!("a board that is {n} wide has only {n} rows: give one board"),
            );
        }
        for (column, mark) in (0..).zip(marks) {
            board = match mark {
                '.' => board,
                'Q' | 'q' => board.queen(row, column)?,
                _ => board.block(row, column)?,
            };
        }
    }
    match rows.len() == n as usize {
        true => Ok(board),
        false => refuse(
            lines[lines.len() - 1].0,
            format!("the board ends after {} rows, but it is {n} wide", rows.len()),
        ),
    }
}

/// A parameter's line, and its numbers with their lines.
type Parameter = (usize, Vec<(usize, u32)>);

fn parameters<'a>(lines: &Lines<'a>) -> Result<HashMap<&'a str, Parameter>> {
    let mut all: HashMap<&str, Parameter> = HashMap::new();
    let mut current = None;
    for &(number, line) in lines.iter().filter(|(_, line)| !line.starts_with("language")) {
        // Essence's comments start with $, and MiniZinc's with %.
        let code = line.split(['$', '%']).next().unwrap_or_default();
        for word in code
            .split(|one| is_separator(one) || "=[]".contains(one))
            .filter(|word| !["", "letting", "be"].contains(word))
        {
            let is_new = !all.contains_key(word);
            match (word, word.parse(), current.and_then(|name| all.get_mut(name))) {
                (_, Ok(value), Some((_, values))) => values.push((number, value)),
                ("n" | "blocks" | "init" | "diags" | "numdiags", ..) if is_new => {
                    all.insert(*current.insert(word), (number, Vec::new()));
                }
                _ => {
                    return refuse(
                        number,
                        format!(
                            "{word:?} is out of place: give n, blocks, init, numdiags and diags once each, with whole numbers"
                        ),
                    );
                }
            }
        }
    }
    Ok(all)
}

fn from_parameters(lines: &Lines) -> Result<Board> {
    let all = parameters(lines)?;
    let single = |name: &str| match all.get(name) {
        Some((_, values)) if values.len() == 1 => Ok(Some(values[0])),
        Some((line, _)) => refuse(*line, format!("{name} must be one number")),
        None => Ok(None),
    };
    let pairs = |name: &str| match all
        .get(name)
        .map_or((&[][..], &[][..]), |(_, values)| values.as_chunks::<2>())
    {
        (pairs, []) => Ok(pairs.iter().map(|&[(line, first), (_, second)]| (line, first, second))),
        (_, [(line, _), ..]) => refuse(*line, format!("{name} ends in half a pair")),
    };
    let (line, n) = single("n")?
        .ok_or_else(|| Error::Invalid("it has no `n = ...` to give the size".into()))?;
    let mut board = at(line, Board::new(n))?;
    for (line, row, column) in pairs("blocks")? {
        if !(1..=n).contains(&row) || !(1..=n).contains(&column) {
            return refuse(
                line,
                format!("[{row},{column}] is off a board of {n}: blocks count from 1"),
            );
        }
        board = board.block(row - 1, column - 1)?;
    }
    let diagonals = pairs("diags")?;
    let used = match single("numdiags")? {
        Some((line, used)) if used as usize > diagonals.len() => {
            return refuse(line, format!("diags has only {} pairs", diagonals.len()));
        }
        used => used.map_or(usize::MAX, |(_, used)| used as usize),
    };
    for (line, diagonal, kind) in diagonals.take(used) {
        if kind > 1 || diagonal >= (2 * n).saturating_sub(1) {
            return refuse(line, format!("[{diagonal}, {kind}] is no diagonal of a board of {n}"));
        }
        for row in 0..n {
            let column = if kind == 1 {
                diagonal.checked_sub(row)
            } else {
                (row + n - 1).checked_sub(diagonal)
            };
            board = column
                .filter(|&column| column < n)
                .into_iter()
                .try_fold(board, |board, column| board.block(row, column))?;
        }
    }
    pairs("init")?.try_fold(board, |board, (line, row, column)| at(line, board.queen(row, column)))
}
