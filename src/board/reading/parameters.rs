//! The `.param` files of CSPLib, and the answers that constraint solvers write in the same way.

use winnow::combinator::{alt, opt, repeat};
use winnow::prelude::*;
use winnow::token::{take_till, take_while};

use super::lists;
use super::numbers::check_size;
use super::reading::Reading;
use super::source::{Source, integer, quoted};
use super::syntax::{self, Item, Parsed, gap};
use crate::board::board::Board;
use crate::error::{Error, Result};

const NAMES: [&str; 5] = ["n", "blocks", "init", "numdiags", "diags"];

/// `name = value`, where the value may also be several numbers with no brackets.
struct Parameter<'a> {
    name: &'a str,
    values: Vec<Item<'a>>,
}

/// A number, and its word in the text.
#[derive(Clone, Copy)]
struct Number<'a> {
    value: u32,
    word: &'a str,
}

/// Whether its first statement sets a name.
pub fn is_parameter_file(text: &str) -> bool {
    let mut input = text;
    let name = (between_statements, syntax::word, gap).parse_next(&mut input).map(|it| it.1);
    name.is_ok_and(|name| {
        name == "letting" || (input.starts_with('=') && name.starts_with(char::is_alphabetic))
    })
}

/// Besides gaps: what a spreadsheet adds, and Essence's first line.
fn between_statements(input: &mut &str) -> Parsed<()> {
    let language = ("language", take_till(0.., '\n')).void();
    let noise = alt((take_while(1.., [',', ';', '"']).void(), language));
    (gap, repeat(0.., (noise, gap)).map(|()| ())).void().parse_next(input)
}

fn statements<'a>(input: &mut &'a str) -> Parsed<Vec<Parameter<'a>>> {
    let mut parameters = Vec::new();
    between_statements(input)?;
    while !input.is_empty() {
        opt(("letting", gap)).parse_next(input)?;
        let name = syntax::word(input)?;
        (gap, opt(alt(("=", "be"))), between_statements).parse_next(input)?;
        let mut values = vec![syntax::item(input, 0)?];
        between_statements(input)?;
        while input.starts_with(|first: char| first.is_ascii_digit()) {
            values.push(syntax::item(input, 0)?);
            between_statements(input)?;
        }
        parameters.push(Parameter { name, values });
    }
    Ok(parameters)
}

struct File<'a> {
    source: Source<'a>,
    parameters: Vec<Parameter<'a>>,
}

pub fn read(source: Source) -> Result<Reading> {
    let file = File { source, parameters: syntax::parse(source, source.text, statements)? };
    let is_an_answer = |parameter: &&Parameter| lists::is_an_answer_name(parameter.name);
    let answer = file.parameters.iter().find(is_an_answer);
    let mut unused = match answer {
        Some(answer) => vec!["n", answer.name],
        None => NAMES.into(),
    };
    for Parameter { name, .. } in &file.parameters {
        let Some(place) = unused.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
            let remedy =
                "give n, blocks, init, numdiags and diags once each, or else one list of queens";
            return source.refuse(name, format!("{} is out of place: {remedy}", quoted(name)));
        };
        unused.remove(place);
    }
    match answer.map(|answer| &answer.values[..]) {
        Some([list]) => {
            let size = file.single("n")?.map(|n| n.word);
            let source = Source { has_size: size.is_some(), ..source };
            check_size(source, lists::read_item(source, list)?, size)
        }
        Some(values) => source.refuse(values[1].start(), "a list of queens needs brackets"),
        None => file.board().map(Reading::of_a_board),
    }
}

impl<'a> File<'a> {
    fn find(&self, name: &str) -> Option<&Parameter<'a>> {
        self.parameters.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    fn number(&self, item: &Item<'a>) -> Result<Number<'a>> {
        let word = lists::word(self.source, item)?;
        match integer(word).and_then(|value| value.try_into().ok()) {
            Some(value) => Ok(Number { value, word }),
            None => self.source.refuse(word, format!("{} is no whole number from 0", quoted(word))),
        }
    }

    fn single(&self, name: &str) -> Result<Option<Number<'a>>> {
        match self.find(name) {
            Some(Parameter { values, .. }) if values.len() == 1 => {
                self.number(&values[0]).map(Some)
            }
            Some(parameter) => {
                self.source.refuse(parameter.name, format!("{name} must be one number"))
            }
            None => Ok(None),
        }
    }

    /// A list of pairs, or a flat list of numbers that are taken in twos.
    fn pairs(&self, name: &str) -> Result<Vec<[Number<'a>; 2]>> {
        let items = match self.find(name).map(|parameter| &parameter.values[..]) {
            Some([Item::List(list)]) => &list.items[..],
            values => values.unwrap_or_default(),
        };
        let pair = |items: &[Item<'a>], place: &str| match items {
            [first, second] => Ok([self.number(first)?, self.number(second)?]),
            [_] => self.source.refuse(place, format!("{name} has half a pair")),
            _ => self.source.refuse(place, format!("{name} is ragged: it must have pairs")),
        };
        if items.iter().all(|item| matches!(item, Item::Word(_))) {
            return items.chunks(2).map(|items| pair(items, items[0].start())).collect();
        }
        let inner = |item: &Item<'a>| match item {
            Item::List(list) => pair(&list.items, list.start),
            _ => pair(&[], item.start()),
        };
        items.iter().map(inner).collect()
    }

    fn board(&self) -> Result<Board> {
        let source = self.source;
        let Some(size) = self.single("n")? else {
            return Err(Error::Invalid("it has no `n = ...` to give the size".into()));
        };
        let n = size.value;
        let mut board = source.empty_board(size.word, n as usize)?;
        for [row, column] in self.pairs("blocks")? {
            if !(1..=n).contains(&row.value) || !(1..=n).contains(&column.value) {
                let square = format!("[{},{}]", row.value, column.value);
                let why = format!("{square} is off a board of {n}: blocks count from 1");
                return source.refuse(row.word, why);
            }
            board = board.block(row.value - 1, column.value - 1)?;
        }
        let [falling, rising] = self.excluded_diagonals(n)?;
        for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            if (falling >> (row + n - 1 - column) | rising >> (row + column)) & 1 == 1 {
                board = board.block(row, column)?;
            }
        }
        for [row, column] in self.pairs("init")? {
            board = source.at(row.word, board.queen(row.value, column.value))?;
        }
        Ok(board)
    }

    /// A bit for each diagonal of kind 0, and of kind 1.
    fn excluded_diagonals(&self, n: u32) -> Result<[u128; 2]> {
        let mut diagonals = self.pairs("diags")?;
        if let Some(used) = self.single("numdiags")? {
            if used.value as usize > diagonals.len() {
                let why = format!("diags has only {} pairs", diagonals.len());
                return self.source.refuse(used.word, why);
            }
            diagonals.truncate(used.value as usize);
        }
        let mut excluded = [0; 2];
        for [diagonal, kind] in diagonals {
            if kind.value > 1 || diagonal.value >= (2 * n).saturating_sub(1) {
                let pair = format!("[{}, {}]", diagonal.value, kind.value);
                return self
                    .source
                    .refuse(diagonal.word, format!("{pair} is no diagonal of a board of {n}"));
            }
            excluded[kind.value as usize] |= 1 << diagonal.value;
        }
        Ok(excluded)
    }
}
