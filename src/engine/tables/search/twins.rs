//! Which tables are searched together.
//!
//! Two tables that differ in one searched row are *twins*. If that row gets its queen last, they
//! share all the search before it. Neighbours in a walk are twins by their outermost rows, which
//! are the best to leave to the end anyway.

use foldhash::HashMap;

use crate::engine::bits::members;

/// What a state costs in its last row, and with a twin, against any other state.
const LAST_ROW: f64 = 2.0;
const TWINS: f64 = 1.25;

/// The searched rows of one table, or of two twins.
pub struct SearchedRows {
    /// The last first. Twins have a last row each, and all the others in common.
    pub backwards: Vec<u32>,
    /// The place of each table.
    pub tables: Vec<usize>,
}

/// `tables` has each table's searched rows, and `free` each row's share of free squares.
pub fn pair_up(tables: &[u32], free: &[f64; 32], width: u32) -> Vec<SearchedRows> {
    let mut tightest_first: Vec<u32> = (0..32).collect();
    tightest_first.sort_by(|&a, &b| free[a as usize].total_cmp(&free[b as usize]));
    let model = Model { tightest_first, free, width };

    let mut with_these_rows: HashMap<u32, Vec<usize>> = HashMap::default();
    let mut pairs = Vec::new();
    let alone: Vec<f64> = tables.iter().map(|&rows| model.cost_alone(rows)).collect();
    for (ours, &rows) in tables.iter().enumerate() {
        for shared in members(rows).map(|row| rows ^ 1 << row).filter(|&shared| shared != 0) {
            let others = with_these_rows.entry(shared).or_default();
            for &theirs in others.iter() {
                let saving =
                    alone[ours] + alone[theirs] - model.cost_as_twins(rows, tables[theirs]);
                pairs.extend((saving > 0.0).then_some((saving, [ours, theirs])));
            }
            others.push(ours);
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let backwards = |rows: u32| model.in_order(rows).rev();
    let mut searches = Vec::new();
    let mut is_left = vec![true; tables.len()];
    for (_, pair) in pairs {
        if pair.iter().all(|&table| is_left[table]) {
            pair.iter().for_each(|&table| is_left[table] = false);
            let [ours, theirs] = pair.map(|table| tables[table]);
            let rows =
                [ours & !theirs, theirs & !ours, ours & theirs].into_iter().flat_map(backwards);
            searches.push(SearchedRows { backwards: rows.collect(), tables: pair.into() });
        }
    }
    for table in (0..tables.len()).filter(|&table| is_left[table]) {
        searches.push(SearchedRows {
            backwards: backwards(tables[table]).collect(),
            tables: vec![table],
        });
    }
    searches
}

/// About how many states a search makes of one listed placement.
struct Model<'a> {
    /// Giving queens first to the rows with the fewest free squares keeps the early frontiers small.
    tightest_first: Vec<u32>,
    free: &'a [f64; 32],
    width: u32,
}

impl Model<'_> {
    fn in_order(&self, rows: u32) -> impl DoubleEndedIterator<Item = u32> {
        self.tightest_first.iter().copied().filter(move |row| rows >> row & 1 == 1)
    }

    fn cost_alone(&self, rows: u32) -> f64 {
        let (all, last) = self.states(rows);
        all + (LAST_ROW - 1.0) * last
    }

    fn cost_as_twins(&self, ours: u32, theirs: u32) -> f64 {
        let (shared, last) = self.states(ours & theirs);
        let endings: f64 =
            members(ours ^ theirs).map(|row| self.squares(row, ours.count_ones() - 1)).sum();
        TWINS * shared + LAST_ROW * last * endings
    }

    /// In all the frontiers of `rows`, and after the last.
    fn states(&self, rows: u32) -> (f64, f64) {
        (0..).zip(self.in_order(rows)).fold((0.0, 1.0), |(all, last), (placed, row)| {
            let states = last * self.squares(row, placed);
            (all + states, states)
        })
    }

    /// The squares that a row has after so many searched queens.
    fn squares(&self, row: u32, placed: u32) -> f64 {
        let spared = 1.0 - 4.0 / (3.0 * f64::from(self.width.max(2)));
        self.free[row as usize] * f64::from(self.width - placed) * spared.powi(placed as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_pair_up_by_their_freest_rows_and_the_rest_stay_alone() {
        let free = std::array::from_fn(|row| 0.15 + 0.03 * row.abs_diff(6) as f64);
        let middle = 0b1_1111_0000;
        let searches = pair_up(&[middle | 1, 0b1_0110_1010_0100, middle | 1 << 12], &free, 12);
        assert_eq!(
            Vec::from_iter(searches.iter().map(|rows| &rows.tables[..])),
            [&[2, 0][..], &[1]]
        );
        assert_eq!(searches[0].backwards, [12, 0, 8, 4, 7, 5, 6]);
    }
}
