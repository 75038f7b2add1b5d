//! What a list means: columns, squares, the rows of a grid, or its cells.

use super::marks::{self, RowSpelling};
use super::numbers;
use super::reading::Reading;
use super::source::{Source, integer, quoted};
use super::syntax::{self, Item, List};
use crate::error::Result;

/// What programs and solvers call their answer.
const ANSWER_NAMES: [&str; 9] =
    ["q", "queens", "board", "grid", "solution", "solutions", "columns", "cols", "positions"];

pub fn is_an_answer_name(name: &str) -> bool {
    ANSWER_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether it has brackets, other than those round each cell of a drawing, or is one line of numbers.
pub fn is_a_list(text: &str) -> bool {
    let line = text.trim();
    match text.contains(['[', ']', '(', ')', '{', '}']) {
        true => !super::lines::has_cells_in_brackets(text),
        false => !line.contains('\n') && line.contains(|one: char| one.is_ascii_digit()),
    }
}

pub fn read(source: Source) -> Result<Reading> {
    // A spreadsheet pads a line with empty cells.
    let text = source.text.trim_matches(|one: char| one.is_whitespace() || ",;".contains(one));
    let items = syntax::parse(source, text, |input| {
        let items = syntax::items(input, 0)?;
        if input.is_empty() {
            Ok(items)
        } else {
            syntax::fail("a bracket closes that never opened")
        }
    })?;
    match &items[..] {
        [Item::Word(word)] if source.text.contains([',', ';', '\t']) => {
            source.refuse(word, "there is only one row of cells, so the text may be cut short")
        }
        [Item::List(list)] if list.items.is_empty() => source.nothing_given(),
        _ => read_item(source, &Item::list(text, items)),
    }
}

pub fn read_item<'a>(source: Source<'a>, item: &Item<'a>) -> Result<Reading> {
    let list = match item {
        Item::List(list) => list,
        Item::Word(word) => return read_words(source, &[word]),
        Item::Entry(entry) => return read_item(source, &entry[1]),
    };
    match &list.items[..] {
        [] => Ok(Reading::of_queens(0, Vec::new())),
        [Item::List(outer)] if is_one_pair(outer) => source.refuse(
            outer.start,
            "this is either one square or the columns of two queens: drop the outer brackets",
        ),
        [only @ Item::List(_)] => read_item(source, only),
        items if items.iter().all(|item| matches!(item, Item::Word(_))) => {
            read_words(source, &words(source, list)?)
        }
        items if items.iter().all(|item| matches!(item, Item::Entry(_))) => {
            read_object(source, list)
        }
        items => {
            let rows: Vec<Vec<&str>> =
                items.iter().map(|item| row(source, item)).collect::<Result<_>>()?;
            match numbers::are_all_numbers(&rows) {
                true => numbers::read_rows(source, &rows, None),
                false => marks::read(source, &rows, RowSpelling::OneMarkEach, None),
            }
        }
    }
}

/// `[[0, 0]]` and `[[1, 1]]`, the only lists of one pair that are also a whole answer.
fn is_one_pair(outer: &List) -> bool {
    let [Item::List(inner)] = &outer.items[..] else {
        return false;
    };
    matches!(inner.items[..], [Item::Word(first @ ("0" | "1")), Item::Word(second)] if first == second)
}

fn read_words<'a>(source: Source<'a>, words: &[&'a str]) -> Result<Reading> {
    let is_a_row = |word: &&str| marks::is_a_row_of(word, words.len());
    if words.len() > 1 && words.iter().all(is_a_row)
        || !numbers::is_a_position(words[0]) && is_a_row(&words[0])
    {
        let rows: Vec<Vec<&str>> = words.iter().map(|&word| vec![word]).collect();
        return marks::read(source, &rows, RowSpelling::Strings, None);
    }
    numbers::read_list(source, words)
}

/// `{0: 1, 1: 3}` has rows and columns, and `{"n": 4, "queens": [1, 3, 0, 2]}` names its answer.
fn read_object<'a>(source: Source<'a>, object: &List<'a>) -> Result<Reading> {
    let entries: Vec<&[Item; 2]> = object.items.iter().filter_map(entry).collect();
    if entries.iter().all(|[key, _]| integer(key.start()).is_some() && matches!(key, Item::Word(_)))
    {
        let pair = |entry: &&[Item<'a>; 2]| entry.iter().map(|it| word(source, it)).collect();
        return numbers::read_pairs(source, &entries.iter().map(pair).collect::<Result<Vec<_>>>()?);
    }
    let mut answer = None;
    let mut size = None;
    for [key, value] in entries {
        match word(source, key)? {
            "n" | "N" if size.is_none() => size = Some(word(source, value)?),
            name if is_an_answer_name(name) && answer.is_none() => answer = Some(value),
            name => {
                let why = "is out of place: give one list, named queens or board, and perhaps n";
                return source.refuse(name, format!("{} {why}", quoted(name)));
            }
        }
    }
    let Some(answer) = answer else {
        return source.refuse(object.start, "it names no list of queens");
    };
    numbers::check_size(
        source,
        read_item(Source { has_size: size.is_some(), ..source }, answer)?,
        size,
    )
}

fn entry<'i, 'a>(item: &'i Item<'a>) -> Option<&'i [Item<'a>; 2]> {
    if let Item::Entry(entry) = item { Some(entry) } else { None }
}

/// An inner list, or `{"row": 0, "column": 1}` as a pair.
fn row<'a>(source: Source<'a>, item: &Item<'a>) -> Result<Vec<&'a str>> {
    let Item::List(list) = item else {
        return source
            .refuse(item.start(), "the list is ragged: it mixes lists with single values");
    };
    let field = |names: &[&str]| {
        let mut entries = list.items.iter().filter_map(entry);
        entries.find(|[key, _]| names.contains(&key.start())).map(|[_, value]| word(source, value))
    };
    match (field(&numbers::ROW_NAMES), field(&numbers::COLUMN_NAMES)) {
        (Some(row), Some(column)) if list.items.len() == 2 => Ok(vec![row?, column?]),
        _ if list.items.is_empty() => {
            source.refuse(list.start, "the list is ragged: a row is empty")
        }
        _ => words(source, list),
    }
}

pub fn words<'a>(source: Source<'a>, list: &List<'a>) -> Result<Vec<&'a str>> {
    list.items.iter().map(|item| word(source, item)).collect()
}

pub fn word<'a>(source: Source<'a>, item: &Item<'a>) -> Result<&'a str> {
    match item {
        Item::Word(word) => Ok(word),
        _ => source.refuse(item.start(), "a single value belongs here: give one board or answer"),
    }
}
