//! The plain method: the oracle for tests, the self-check and audits. It shares nothing with the
//! join, and uses neither walks nor the spread bound.

use std::collections::HashMap;

use rayon::prelude::*;

use super::columns::Cut;
use super::sets::{EVEN_LINES, reverse};
use super::units::Unit;
use crate::engine::bits::full;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;

pub fn weighted_sum(n: u32, units: &[Unit], cut: Cut, watch: &Watch) -> Result<u128> {
    let weighted = |unit: &Unit| {
        let value = watch.work(Stage::Search, || unit_value(n, unit.dark_rows, cut, watch))?;
        watch.advance(1.0 / units.len() as f64);
        Ok(u128::from(unit.weight) * value)
    };
    units.par_iter().map(weighted).sum()
}

/// Counts each colour's placements by their columns, and multiplies the counts of complements.
fn unit_value(n: u32, dark_rows: u32, cut: Cut, watch: &Watch) -> Result<u128> {
    let count_by_columns = |rows: u32, colour: u32| {
        let mut search = Search { n, colour, watch, found: HashMap::default() };
        search.place(rows, 0, 0, 0).map(|()| search.found)
    };
    let dark = count_by_columns(dark_rows, 0)?;
    let light = count_by_columns(dark_rows ^ full(n), 1)?;
    let product = |(&columns, &ways): (&u32, &u64)| {
        let light_ways = light.get(&(columns ^ full(n))).copied().unwrap_or(0);
        column_weight(n, columns, cut) * u128::from(ways) * u128::from(light_ways)
    };
    Ok(dark.iter().map(product).sum())
}

fn column_weight(n: u32, columns: u32, cut: Cut) -> u128 {
    let Cut::AtKey(keys, key) = cut else {
        return 1;
    };
    let at_most = |ours: u32, bound: u32| u128::from(ours < bound) + u128::from(ours <= bound);
    let even = columns & EVEN_LINES;
    let mirror = if n % 2 == 1 { at_most(even, reverse(even, n)) } else { 1 };
    mirror * at_most(keys.of_set(n, columns).into(), key.into())
}

struct Search<'a> {
    n: u32,
    colour: u32,
    watch: &'a Watch<'a>,
    found: HashMap<u32, u64, foldhash::fast::FixedState>,
}

impl Search<'_> {
    fn place(&mut self, rows: u32, columns: u32, falling: u64, rising: u64) -> Result<()> {
        if rows == 0 {
            *self.found.entry(columns).or_default() += 1;
            return Ok(());
        }
        self.watch.check()?;
        let row = rows.trailing_zeros();
        let squares = (EVEN_LINES << ((row + self.colour) % 2)) & full(self.n);
        let mut safe = squares & !(columns | (falling >> (self.n - row) | rising >> row) as u32);
        while safe != 0 {
            let queen = safe & safe.wrapping_neg();
            safe ^= queen;
            let (falls, rises) = (u64::from(queen) << (self.n - row), u64::from(queen) << row);
            self.place(rows & (rows - 1), columns | queen, falling | falls, rising | rises)?;
        }
        Ok(())
    }
}
