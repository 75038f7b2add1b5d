//! Some of a job's placements, for levels that would not fit their room whole.

use std::ops::Range;

use super::geometry::{MAX_LINES, State};
use crate::engine::bits::members;

/// The placements that start from some states, and put their queens in some columns. It says nothing of rows, so
/// cores share the levels of a portion as they would share the whole ones.
#[derive(Clone)]
pub struct Portion<'a> {
    /// The place of the first of its lists among the job's.
    pub first_list: usize,
    /// Some whole lists, or a stretch of one.
    pub lists: Vec<&'a [State]>,
    /// The columns that a core's first queen may take, those for its second, and so on.
    pub columns: [u32; MAX_LINES],
    /// Otherwise its cells must be added to those of other portions.
    pub has_whole_cells: bool,
}

impl<'a> Portion<'a> {
    pub fn whole(lists: &'a [Vec<State>], columns: u32) -> Self {
        let lists = lists.iter().map(Vec::as_slice).collect();
        Self { first_list: 0, lists, columns: [columns; _], has_whole_cells: true }
    }

    /// Each placement is in one of them. It must have more than one placement on each set of columns.
    pub fn halves(&self) -> [Self; 2] {
        let in_halves = |len: usize| [0..len / 2, len / 2..len];
        let in_part = Self { has_whole_cells: false, ..self.clone() };
        match self.lists[..] {
            [[] | [_]] => {
                let queen = self.columns.iter().position(|columns| columns.count_ones() > 1);
                let queen = queen.expect("some queen has a choice");
                let choices = Vec::from_iter(members(self.columns[queen]));
                in_halves(choices.len()).map(|places| {
                    let mut half = in_part.clone();
                    half.columns[queen] = choices[places].iter().map(|column| 1 << column).sum();
                    half
                })
            }
            [list] => in_halves(list.len())
                .map(|places| Self { lists: vec![&list[places]], ..in_part.clone() }),
            _ => in_halves(self.lists.len()).map(|places: Range<usize>| Self {
                first_list: self.first_list + places.start,
                lists: self.lists[places].into(),
                ..*self
            }),
        }
    }
}
