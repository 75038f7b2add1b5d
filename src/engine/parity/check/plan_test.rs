//! The plan's own test: its units, weights and cut must count every pair of sets exactly once.
//!
//! In place of Dark(R, C) times Light(not R, not C), it puts a stand-in g(R) g(C), where g is
//! pseudo-random and equal on a set's mirror images. That has all the symmetries which the plan
//! relies on. So each layer must add up to the square of the sum of g over its sets, which plain
//! enumeration gives. Everything is modulo 2^64.

use super::super::plan::sets::{half_widths, interleave, of_size};
use super::super::plan::{ByParity, Cut, Layer, ParityPlan, Task};
use super::balance::mix;
use crate::engine::bits::full;
use crate::engine::cancel::Cancel;
use crate::engine::parallel;
use crate::error::{Error, Result};

/// Checks a whole board's plan, and returns the number of its units.
pub fn check(plan: &ParityPlan, cancel: &Cancel) -> Result<u64> {
    check_with(plan, cancel, &|_| {})
}

/// `on_task` sees each task first. It may note progress, or spoil the task so that this fails.
pub fn check_with(
    plan: &ParityPlan,
    cancel: &Cancel,
    on_task: &(dyn Fn(&mut Task) + Sync),
) -> Result<u64> {
    let n = plan.n;
    let groups = plan.groups();
    let mut all_units = 0;
    let fail = |what: String| {
        Err(Error::Check(format!("the plan for N = {n} fails its own test: {what}")))
    };
    if groups
        .iter()
        .map(|group| group.2.clone())
        .try_fold(0, |next, tasks| (tasks.start == next).then_some(tasks.end))
        != Some(plan.tasks())
    {
        return fail("its groups are not its tasks".into());
    }
    for layer in (0..=n / 2).map(|dark_odd_rows| Layer { n, dark_odd_rows }) {
        let ours: Vec<_> = groups.iter().filter(|group| group.0 == layer).collect();
        let mirror_is_counted = n.is_multiple_of(2) && 2 * layer.dark_queens() < n;
        if ours.is_empty() && (mirror_is_counted || !may_fit(n, layer.crowded_queens())) {
            continue;
        }
        let Some(first) = ours.first() else {
            return fail(format!("it lacks the layer of {} dark queens", layer.dark_queens()));
        };
        let columns = ColumnSums::new(layer, plan.task(first.2.start).cut)?;
        let of_group = |group: usize| {
            let (_, _, tasks) = ours[group];
            let mut sum = 0_u64;
            let mut units = 0;
            let mut held = None;
            for mut task in plan.select(tasks.clone()) {
                cancel.check()?;
                on_task(&mut task);
                let rows = task
                    .units
                    .iter()
                    .map(|unit| stand_in(n, unit.dark_rows).wrapping_mul(unit.weight.into()));
                let key = task.cut.key();
                let (_, weighted) = *held.insert(
                    held.filter(|held: &(_, u64)| held.0 == key)
                        .unwrap_or_else(|| (key, columns.weighted(task.cut))),
                );
                sum = rows.fold(sum, |sum, rows| sum.wrapping_add(rows.wrapping_mul(weighted)));
                units += task.units.len() as u64;
            }
            Ok((sum, units))
        };
        let mut found = 0_u64;
        for (sum, units) in parallel::map(ours.len(), of_group)? {
            found = found.wrapping_add(sum);
            all_units += units;
        }
        let layers = 1 + u64::from(n.is_multiple_of(2) && 2 * layer.dark_queens() > n);
        if mirror_is_counted
            || found != columns.plain.wrapping_mul(columns.plain).wrapping_mul(layers)
        {
            return fail(format!(
                "the layer of {} dark queens does not count each pair of sets once",
                layer.dark_queens()
            ));
        }
    }
    Ok(all_units)
}

/// The spread bound for a layer, worked out apart from the plan's: the outermost lines against the
/// closest diagonals.
fn may_fit(n: u32, queens: u32) -> bool {
    let squared = |width: u32, line: u32| (i64::from(2 * line + 1) - i64::from(width)).pow(2);
    let mut lines: Vec<i64> = (0..n).map(|line| squared(n, line)).collect();
    lines.sort_unstable();
    let diagonals: i64 = (0..queens).map(|diagonal| 4 * squared(queens, diagonal)).sum();
    2 * lines.iter().rev().take(queens as usize).sum::<i64>() >= diagonals
}

/// Odd, so that no product loses a term modulo 2^64.
fn stand_in(n: u32, set: u32) -> u64 {
    let flipped = set.reverse_bits().checked_shr(32 - n).unwrap_or(0);
    let other_colour = if n.is_multiple_of(2) { full(n) } else { 0 };
    mix(set.min(flipped).min(set ^ other_colour).min(flipped ^ other_colour).into()) | 1
}

/// The stand-in over a layer's sets.
struct ColumnSums {
    n: u32,
    plain: u64,
    /// For each even half and each band of odd ones with one key: one of those, and the sum.
    by_band: Vec<(ByParity<u32>, u64)>,
}

impl ColumnSums {
    fn new(layer: Layer, cut: Cut) -> Result<Self> {
        let n = layer.n;
        let widths = half_widths(layer.n);
        let sizes = layer.queens().dark;
        let mut odds: Vec<u32> = of_size(widths.odd, sizes.odd).collect();
        odds.sort_by_key(|&odd| cut.odd_key(odd));
        let bands: Vec<&[u32]> = odds.chunk_by(|&a, &b| cut.odd_key(a) == cut.odd_key(b)).collect();
        let of_even = |even: u32| {
            let sum = move |band: &[u32]| {
                band.iter()
                    .fold(0_u64, |sum, &odd| sum.wrapping_add(stand_in(n, interleave(even, odd))))
            };
            bands.iter().map(move |band| (ByParity { even, odd: band[0] }, sum(band)))
        };
        let evens: Vec<u32> = of_size(widths.even, sizes.even).collect();
        let by_band =
            parallel::map(evens.len(), |at| Ok(Vec::from_iter(of_even(evens[at]))))?.concat();
        let plain = by_band.iter().fold(0_u64, |sum, band| sum.wrapping_add(band.1));
        Ok(Self { n, plain, by_band })
    }

    /// It leaves out what the cut does not admit, as a worker does.
    fn weighted(&self, cut: Cut) -> u64 {
        let admitted = |halves: ByParity<u32>| {
            super::super::plan::Parity::BOTH
                .into_iter()
                .all(|parity| cut.admits(self.n, parity, halves[parity]))
        };
        let weighted = self
            .by_band
            .iter()
            .filter(|band| admitted(band.0))
            .map(|&(halves, sum)| sum.wrapping_mul(cut.weight(self.n, halves).into()));
        weighted.fold(0, u64::wrapping_add)
    }
}
