//! The quarter turn for audits and spot checks. It pairs up the lines by a recursion that remembers its
//! answers, on the diagonals of the real board.

use std::rc::Rc;

use foldhash::HashMap;

use super::folded_plan::FoldedPlan;
use super::symmetric::{Orbits, Turn};
use crate::engine::bits::{full, interleave, members, of_size};
use crate::engine::cancel::Cancel;
use crate::engine::parity::plan::sets::EVEN_LINES;
use crate::error::Result;

/// For some lines, the diagonals of each way to pair them up.
pub type Pairings = HashMap<u32, Rc<[u64]>>;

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
        let known = &mut Pairings::default();
        let ways = |partners: u32| cancel.check().map(|()| self.ways(mixed, partners, known));
        let all: Result<u128> = of_size(self.plan.widths()[1], mixed.count_ones()).map(ways).sum();
        Ok(all? << (self.plan.lines() / 2))
    }

    /// The ways to pair up the lines so that just the `mixed` even ones have these odd `partners`.
    pub fn ways(&self, mixed: u32, partners: u32, known: &mut Pairings) -> u128 {
        let lines = interleave(mixed, partners);
        let others = lines ^ full(self.plan.lines());
        let [mixed_pairs, even_pairs, odd_pairs] =
            [lines, others & EVEN_LINES, others & !EVEN_LINES].map(|it| self.pairings(it, known));
        let all_mixed = mixed_pairs.iter().fold(0, |all, taken| all | taken);
        let fitting = |ours: u64| match ours & all_mixed {
            0 => mixed_pairs.len(),
            _ => mixed_pairs.iter().filter(|&&theirs| ours & theirs == 0).count(),
        };
        let with_odd_pairs = |&even: &u64| -> usize {
            odd_pairs.iter().filter(|&&odd| even & odd == 0).map(|&odd| fitting(even | odd)).sum()
        };
        even_pairs.iter().map(with_odd_pairs).sum::<usize>() as u128
    }

    /// If the `lines` are both even and odd, every pair is mixed.
    fn pairings(&self, lines: u32, known: &mut Pairings) -> Rc<[u64]> {
        if lines == 0 {
            return Rc::new([0]);
        } else if let Some(pairings) = known.get(&lines) {
            return pairings.clone();
        }
        let [even, odd] = [lines & EVEN_LINES, lines & !EVEN_LINES];
        let line = if even == 0 { odd } else { even }.trailing_zeros();
        let mut pairings = Vec::new();
        for other in members(if odd == 0 { even } else { odd } & !(1 << line)) {
            let ours = self.diagonals[line.max(other) as usize][line.min(other) as usize];
            let rest = self.pairings(lines ^ 1 << line ^ 1 << other, known);
            pairings.extend(rest.iter().filter(|&&taken| taken & ours == 0).map(|it| it | ours));
        }
        known.entry(lines).or_insert(pairings.into()).clone()
    }
}
