//! The quarter turn for audits and spot checks. It backtracks for every placement, on the diagonals of the real board.

use super::folded_plan::FoldedPlan;
use super::symmetric::{Orbits, Turn};
use crate::engine::bits::{full, interleave, members, of_size};
use crate::engine::cancel::Cancel;
use crate::error::Result;

const EVEN_LINES: u32 = 0x5555_5555;

pub struct QuarterAudit<'a> {
    plan: &'a FoldedPlan,
    /// Those of the orbit that pairs up a line with an earlier one.
    diagonals: Vec<[u64; 32]>,
}

impl<'a> QuarterAudit<'a> {
    pub fn new(plan: &'a FoldedPlan) -> Self {
        let board = Orbits::new(plan.n, Turn::Quarter);
        let of_pair = |row: u32, column: u32| match column < row {
            true => board.diagonals_of(row, column).expect("the board is empty"),
            false => 0,
        };
        let of_row = |row: u32| std::array::from_fn(|column| of_pair(row, column as u32));
        Self { plan, diagonals: (0..plan.lines()).map(of_row).collect() }
    }

    /// The solutions in which just the `mixed` even lines have odd partners.
    pub fn count(&self, mixed: u32, cancel: &Cancel) -> Result<u128> {
        let ways = |partners: u32| cancel.check().map(|()| self.ways(mixed, partners));
        let all: Result<u128> = of_size(self.plan.widths()[1], mixed.count_ones()).map(ways).sum();
        Ok(all? << (self.plan.lines() / 2))
    }

    /// The ways to pair up the lines so that just the `mixed` even ones have these odd `partners`.
    pub fn ways(&self, mixed: u32, partners: u32) -> u128 {
        let lines = interleave(mixed, partners);
        let [mut mixed_pairs, mut others] = [Vec::new(), Vec::new()];
        self.pair_up(lines ^ full(self.plan.lines()), false, 0, &mut others);
        if !others.is_empty() {
            self.pair_up(lines, true, 0, &mut mixed_pairs);
        }
        let all_mixed = mixed_pairs.iter().fold(0, |all, taken| all | taken);
        let fitting = |&ours: &u64| match ours & all_mixed {
            0 => mixed_pairs.len(),
            _ => mixed_pairs.iter().filter(|&&theirs| ours & theirs == 0).count(),
        };
        others.iter().map(fitting).sum::<usize>() as u128
    }

    /// Lists the diagonals of each way to pair up `lines`, so that all the pairs are mixed or none is.
    fn pair_up(&self, lines: u32, are_mixed: bool, taken: u64, list: &mut Vec<u64>) {
        let Some(line) = lines.checked_ilog2() else {
            return list.push(taken);
        };
        let diagonals = &self.diagonals[line as usize];
        let partners = (lines ^ 1 << line) & EVEN_LINES << ((line + u32::from(are_mixed)) % 2);
        let fits = |other: u32| u32::from(diagonals[other as usize] & taken == 0) << other;
        for other in members(members(partners).map(fits).sum()) {
            let taken = taken | diagonals[other as usize];
            self.pair_up(lines ^ 1 << line ^ 1 << other, are_mixed, taken, list);
        }
    }
}
