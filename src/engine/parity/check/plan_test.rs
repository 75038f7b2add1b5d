//! The plan's own test: its units, weights and cut must count every pair of sets exactly once.
//!
//! In place of Dark(R, C) times Light(not R, not C), it puts a stand-in g(R) g(C), where g is
//! pseudo-random and equal on a set's mirror images. That has all the symmetries which the plan
//! relies on. So each layer must add up to the square of the sum of g over its sets, which plain
//! enumeration gives. Everything is modulo 2^64.

use crate::engine::parity::plan::sets::half_widths;
use crate::engine::parity::plan::{ByParity, Cut, Layer, Parity, ParityPlan, Rectangle, Task};
use foldhash::HashMap;

use super::stand_in::{StandIn, Terms};
use crate::engine::bits::of_size;
use crate::engine::cancel::Cancel;
use crate::engine::parallel;
use crate::error::{Error, Result};

/// Checks a whole board's plan. `on_task` sees each task first. It may note progress, or spoil the task so that
/// this fails.
pub fn check(
    plan: &ParityPlan,
    cancel: &Cancel,
    on_task: &(dyn Fn(&mut Task) + Sync),
) -> Result<()> {
    let n = plan.n;
    let groups = &plan.groups;
    let fail = |what: String| {
        Err(Error::Check(format!("the plan for N = {n} fails its own test: {what}")))
    };
    let mut ranges = groups.iter().map(|group| &group.tasks);
    if ranges.try_fold(0, |next, tasks| (tasks.start == next).then_some(tasks.end))
        != Some(plan.tasks())
    {
        return fail("its groups are not its tasks".into());
    }
    let stand_in = StandIn::new(n);
    for layer in (0..=n / 2).map(|dark_odd_rows| Layer { n, dark_odd_rows }) {
        let ours: Vec<_> = groups.iter().filter(|group| group.layer == layer).collect();
        let mirror_is_counted = n.is_multiple_of(2) && 2 * layer.dark_queens() < n;
        if ours.is_empty() && (mirror_is_counted || !may_fit(n, layer.crowded_queens())) {
            continue;
        } else if ours.is_empty() {
            return fail(format!("it lacks the layer of {} dark queens", layer.dark_queens()));
        }
        let of_group = |group: usize| {
            let mut sums = Sums { stand_in: &stand_in, columns: HashMap::default() };
            let mut sum = 0_u64;
            for mut task in plan.select(ours[group].tasks.clone()) {
                cancel.check()?;
                on_task(&mut task);
                sum = sum.wrapping_add(sums.of_task(&task));
            }
            Ok(sum)
        };
        let found = parallel::map(ours.len(), of_group)?.into_iter().fold(0, u64::wrapping_add);
        let halves = ByParity::from_fn(|parity| {
            stand_in.sum(parity, of_size(half_widths(n)[parity], layer.queens().dark[parity]))
        });
        let all_sets = halves.even.with(halves.odd);
        let layers = 1 + u64::from(n.is_multiple_of(2) && 2 * layer.dark_queens() > n);
        if mirror_is_counted || found != all_sets.wrapping_mul(all_sets).wrapping_mul(layers) {
            return fail(format!(
                "the layer of {} dark queens does not count each pair of sets once",
                layer.dark_queens()
            ));
        }
    }
    Ok(())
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

/// Adds up the stand-in over tasks. It leaves out what the cut does not admit, as a worker does.
struct Sums<'a> {
    stand_in: &'a StandIn,
    /// The weighted sum over the columns with some even halves. Many tasks have the very same slice of those, so
    /// it is known by its address and its length.
    columns: HashMap<(usize, usize), u64>,
}

impl Sums<'_> {
    fn of_task(&mut self, task: &Task) -> u64 {
        let stand_in = self.stand_in;
        task.cut.by_top_key().fold(0, |sum: u64, evens| {
            let rows = self.rows(task, evens[0]);
            let known = self.columns.entry((evens.as_ptr().addr(), evens.len()));
            let columns = *known.or_insert_with(|| Self::columns(stand_in, task, evens));
            sum.wrapping_add(rows.wrapping_mul(columns))
        })
    }

    /// The weighted sum over the columns with these even halves, which have one highest key.
    fn columns(stand_in: &StandIn, task: &Task, evens: &[u32]) -> u64 {
        let cut = task.cut;
        let key = |odd: u32| cut.keys.of_half(Parity::Odd, odd);
        let mut sum = 0_u64;
        for odds in cut.odd_halves(task.layer, evens[0]).chunk_by(|&a, &b| key(a) == key(b)) {
            let terms = stand_in.sum(Parity::Odd, odds.iter().copied());
            for &even in evens {
                let weight = cut.column_weight(ByParity { even, odd: odds[0] });
                let value = stand_in.of(Parity::Even, even).with(terms);
                sum = sum.wrapping_add(value.wrapping_mul(weight.into()));
            }
        }
        sum
    }

    /// The weighted sum over a task's rows, beside this even half of the columns.
    fn rows(&self, task: &Task, column_half: u32) -> u64 {
        let cut = task.cut;
        let mut sum = 0_u64;
        for Rectangle { evens, odds } in &task.rectangles {
            let evens = self.by_order(cut, Parity::Even, column_half, evens.iter().copied());
            let odds =
                self.by_order(cut, Parity::Odd, column_half, odds.iter().map(|&odd| (odd, 1)));
            for (even, even_terms) in evens.into_iter().flatten() {
                for (odd, odd_terms) in odds.into_iter().flatten() {
                    let (major, _) = cut.keys.major_and_minor(ByParity { even, odd });
                    let weight = cut.row_weight(major, column_half);
                    sum = sum.wrapping_add(even_terms.with(odd_terms).wrapping_mul(weight.into()));
                }
            }
        }
        sum
    }

    /// One half and the weighted sum of all, for the halves whose key is under the highest, at it, and over it.
    fn by_order(
        &self,
        cut: Cut,
        parity: Parity,
        column_half: u32,
        halves: impl Iterator<Item = (u32, u32)>,
    ) -> [Option<(u32, Terms)>; 3] {
        let mut sums = [None; 3];
        let top_key = cut.top_key(column_half);
        for (half, weight) in halves {
            let order = cut.keys.of_half(parity, half).cmp(&top_key);
            let (_, sum) =
                sums[(order as isize + 1) as usize].get_or_insert((half, Terms::default()));
            sum.add(self.stand_in.of(parity, half), weight);
        }
        sums
    }
}
