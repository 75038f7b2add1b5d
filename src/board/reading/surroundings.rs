//! What stands before or after a board, and the layouts that are known but not read.

use super::source::{Source, quoted};
use super::{marks, numbers, parameters};
use crate::error::Result;

/// Takes out a title and the lines that end MiniZinc's output. It returns a note on the title.
pub fn remove(text: &mut String) -> Option<String> {
    for ending in ["\n==========", "\n----------"] {
        // After such a row of dashes, it is one too.
        let is_a_row = |line: &str| line.len() == 10 && line.contains('-') && ending.contains('-');
        let before = text.trim_end().strip_suffix(ending);
        let before = before.filter(|before| !before.lines().next_back().is_some_and(is_a_row));
        text.truncate(before.map_or(text.len(), |before| before.len() + 1));
    }
    let start = text.len() - text.trim_start().len();
    let (title, rest) = text[start..].split_once('\n')?;
    if title.replace(' ', "").starts_with("N=")
        && rest.contains(['Q', '.'])
        && !rest.contains(['=', '['])
    {
        text.replace_range(start..=start + title.find('=')?, "");
        return None;
    }
    let is_prose = |word: &str| {
        let is_a_row = marks::is_a_row_of(word, 0) || marks::of_cell(word).is_some();
        word.len() > 3 && !is_a_row && !numbers::COLUMN_NAMES.contains(&word)
    };
    let mut words = title.split(|it: char| !it.is_alphabetic());
    // A line such as `queens: 1 3` may be the start of a list.
    let numbers = title.split_whitespace().rev().take_while(|it| numbers::is_a_position(it));
    let is_data = title.contains(['[', '{']) || numbers.count() > 1 || rest.trim().is_empty();
    if is_data || parameters::is_parameter_file(text) || !words.any(is_prose) {
        return None;
    }
    let note = format!("the first line, {}, is read as a title", quoted(title));
    text.replace_range(start..start + title.len(), "");
    Some(note)
}

pub fn refuse_other_layouts(source: Source) -> Result<()> {
    let [first, last] =
        [str::lines(source.text.trim()).next(), source.text.trim().lines().next_back()];
    let is_fen = |line: &&str| line.split(' ').next().is_some_and(|it| it.matches('/').count() > 2);
    if let Some(line) = first.filter(is_fen) {
        return source
            .refuse(line, "FEN is not read: give a line for each rank, with . for a free square");
    }
    let footer = last.filter(|line| line.contains("dtype: "));
    footer
        .map_or(Ok(()), |line| source.refuse(line, "this is a pandas Series: give its `.tolist()`"))
}
