//! The grammar of lists, as JSON, Python, numpy, MATLAB, R and constraint solvers write them.

use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::source::Source;
use crate::error::Result;

/// No layout needs more, and the stack must not run out.
const MAX_DEPTH: usize = 12;

const PUNCTUATION: &str = "[](){},;|:=\"'$%";

/// Its slices are of the source.
pub enum Item<'a> {
    /// A number or a name, or a string without its quotes.
    Word(&'a str),
    List(Box<List<'a>>),
    /// `key: value`
    Entry(Box<[Item<'a>; 2]>),
}

pub struct List<'a> {
    pub start: &'a str,
    pub items: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    pub fn list(start: &'a str, items: Vec<Self>) -> Self {
        Self::List(Box::new(List { start, items }))
    }

    /// Where it begins.
    pub fn start(&self) -> &'a str {
        match self {
            Self::Word(word) => word,
            Self::List(list) => list.start,
            Self::Entry(entry) => entry[0].start(),
        }
    }
}

/// A failure says what is wrong where the input then stands.
pub type Parsed<T> = ModalResult<T, ContextError<&'static str>>;

pub fn fail<T>(why: &'static str) -> Parsed<T> {
    let mut error = ContextError::new();
    error.push(why);
    Err(ErrMode::Cut(error))
}

/// Runs a parser on a slice of the source.
pub fn parse<'a, T>(
    source: Source<'a>,
    mut input: &'a str,
    parser: impl FnOnce(&mut &'a str) -> Parsed<T>,
) -> Result<T> {
    parser(&mut input).or_else(|error| {
        let why = error.into_inner().ok().and_then(|error| error.context().next().copied());
        match (why, input.chars().next()) {
            (Some(why), _) => source.refuse(input, why),
            (None, Some(next)) => source.refuse(input, format!("{next:?} is out of place")),
            (None, None) => source.refuse(input, "the text is cut short"),
        }
    })
}

/// Spaces and comments. Essence's comments start with $, and MiniZinc's with %.
pub fn gap(input: &mut &str) -> Parsed<()> {
    let comment = (one_of(['$', '%']), take_till(0.., '\n')).void();
    repeat(0.., alt((take_while(1.., char::is_whitespace).void(), comment))).parse_next(input)
}

pub fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    take_till(1.., |one: char| one.is_whitespace() || PUNCTUATION.contains(one)).parse_next(input)
}

fn string<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let quote = one_of(['"', '\'']).parse_next(input)?;
    let inside = take_till(0.., [quote, '\n']).parse_next(input)?;
    match opt(quote).parse_next(input)? {
        Some(_) => Ok(inside),
        None => fail("a quote is never closed, so the text may be cut short"),
    }
}

/// One item, inside `depth` brackets.
pub fn item<'a>(input: &mut &'a str, depth: usize) -> Parsed<Item<'a>> {
    let value = value(input, depth)?;
    match opt(delimited(gap, ':', gap)).parse_next(input)? {
        Some(_) => Ok(Item::Entry(Box::new([value, self::value(input, depth)?]))),
        None => Ok(value),
    }
}

fn value<'a>(input: &mut &'a str, depth: usize) -> Parsed<Item<'a>> {
    if input.starts_with(['[', '(', '{']) {
        return bracketed(input, depth).map(Item::List);
    } else if input.starts_with(['"', '\'']) {
        return string(input).map(Item::Word);
    }
    let name = word(input)?;
    if !input.starts_with('(') || !name.starts_with(|first: char| first.is_ascii_lowercase()) {
        return Ok(Item::Word(name));
    }
    // A call such as `array([1, 3, 0, 2])`, `np.int64(3)` or `c(2, 4, 1, 3)` stands for its data.
    let mut arguments = bracketed(input, depth)?;
    if matches!(name, "array1d" | "array2d") {
        return shaped(arguments.items).map_or_else(|| fail("the ranges do not fit the array"), Ok);
    }
    let only = (arguments.items.len() == 1).then(|| arguments.items.pop()).flatten();
    Ok(only.unwrap_or(Item::List(arguments)))
}

/// MiniZinc's arrays have the range of each index, and then all their values.
fn shaped(mut arguments: Vec<Item>) -> Option<Item> {
    let Item::List(list) = arguments.pop()? else { return None };
    let length = |range: &Item| {
        let (first, last) = range.start().split_once("..")?;
        (last.parse::<usize>().ok()?.checked_add(1)?).checked_sub(first.parse().ok()?)
    };
    let [rows, columns] = &arguments[..] else { return Some(Item::List(list)) };
    let (rows, width) = length(rows).zip(length(columns).filter(|&width| width > 0))?;
    let fits = rows.checked_mul(width) == Some(list.items.len());
    fits.then(|| Item::list(list.start, cut(list.items, vec![width; rows])))
}

fn bracketed<'a>(input: &mut &'a str, depth: usize) -> Parsed<Box<List<'a>>> {
    if depth == MAX_DEPTH {
        return fail("the brackets go too deep");
    }
    let start = *input;
    let closing = alt(('['.value(']'), '('.value(')'), '{'.value('}'))).parse_next(input)?;
    let items = items(input, depth + 1)?;
    match opt(closing).parse_next(input)? {
        Some(_) => Ok(Box::new(List { start, items })),
        None if input.is_empty() => fail("a bracket is never closed, so the text may be cut short"),
        None => fail("the brackets do not match"),
    }
}

/// The items up to a closing bracket or the end.
pub fn items<'a>(input: &mut &'a str, depth: usize) -> Parsed<Vec<Item<'a>>> {
    let mut items = Vec::new();
    // Before each item but the first. A space stands for none.
    let mut separators = Vec::new();
    let mut separator = ' ';
    loop {
        gap(input)?;
        match input.chars().next() {
            None | Some(']' | ')' | '}') => return Ok(in_rows(items, &separators)),
            Some(',') if separator == ',' || items.is_empty() => {
                return fail("a value is missing before a comma");
            }
            Some(';') if separator == ';' => return fail("a value is missing before a semicolon"),
            Some(',' | ';' | '|') => separator = one_of([',', ';', '|']).parse_next(input)?,
            Some(_) => {
                let item = item(input, depth)?;
                let is_index =
                    separator == ';' && matches!(item, Item::Word(it) if it.contains(".."));
                if opt(delimited(gap, '=', gap)).parse_next(input)?.is_some() {
                    // An option such as numpy's `dtype=int8`.
                    match item {
                        Item::Word("dtype" | "device" | "shape") => drop(value(input, depth)?),
                        _ => return fail("a name is set here, which has no place in a list"),
                    }
                } else if !is_index {
                    separators.extend((!items.is_empty()).then_some(separator as u8));
                    items.push(item);
                }
                separator = ' ';
            }
        }
    }
}

/// Where there are two kinds of separator, the stronger makes rows, as in `0,1 1,3` or `0 1; 1 3`.
fn in_rows<'a>(items: Vec<Item<'a>>, separators: &[u8]) -> Vec<Item<'a>> {
    let Some(&other) = separators.iter().find(|&&separator| separator != separators[0]) else {
        return items;
    };
    let explicit = [b'|', b';'].into_iter().find(|mark| separators.contains(mark));
    let between_rows = explicit.unwrap_or(other);
    let lengths: Vec<usize> =
        separators.split(|&mark| mark == between_rows).map(|row| row.len() + 1).collect();
    // Commas and spaces that only come in no order are just careless.
    let is_regular = lengths.windows(2).all(|pair| pair[0] >= pair[1] && pair[0] == lengths[0]);
    let has_lists = items.iter().any(|item| !matches!(item, Item::Word(_)));
    if has_lists || (explicit.is_none() && !(is_regular && lengths[1] == lengths[0])) {
        return items;
    }
    cut(items, lengths)
}

fn cut(items: Vec<Item>, lengths: Vec<usize>) -> Vec<Item> {
    let mut items = items.into_iter();
    let row = |length: usize| {
        let row: Vec<Item> = items.by_ref().take(length).collect();
        Item::list(row[0].start(), row)
    };
    lengths.into_iter().map(row).collect()
}
