//! The quarter turn. An orbit takes two lines, as rows and as columns, and both its values in both
//! directions. So a solution pairs up the lines with no value twice, and each pair has two mirror images.
//!
//! A pair is *mixed* if it has an even line and an odd one. Here some pairs are reduced to their values,
//! as bits.

use super::folded_plan::FoldedPlan;
use super::quarter_audit::QuarterAudit;
use crate::engine::bits::{choose, full, members, of_size};
use crate::engine::cancel::Cancel;
use crate::engine::colours::check_cell;
use crate::error::Result;

/// Lists of values, by a half set of the lines.
pub struct Lists {
    values: Vec<u64>,
    places: Vec<std::ops::Range<u32>>,
}

impl Lists {
    /// Only the empty set has a list, with one member.
    fn of_no_pairs(width: u32) -> Self {
        let mut places = vec![0..0; 1 << width];
        places[0] = 0..1;
        Self { values: vec![0], places }
    }

    fn of(&self, half: u32) -> &[u64] {
        let places = &self.places[half as usize];
        &self.values[places.start as usize..places.end as usize]
    }

    /// The ways to pair up each set of odd lines among themselves.
    pub fn of_odd_lines(plan: &FoldedPlan) -> Self {
        let width = plan.widths()[1];
        let mut lists = Self::of_no_pairs(width);
        for half in 1..=full(width) {
            let start = lists.values.len() as u32;
            pair_up(plan.n, 1, half, 0, &mut lists.values);
            lists.places[half as usize] = start..lists.values.len() as u32;
        }
        lists
    }
}

fn values(n: u32, first: u32, second: u32) -> u64 {
    1 << (n - 1 - first - second) | 1 << first.abs_diff(second)
}

/// Lists the ways to pair up a half set of lines of one `parity`, beside the `used` values.
fn pair_up(n: u32, parity: u32, half: u32, used: u64, list: &mut Vec<u64>) {
    let Some(line) = half.checked_ilog2() else {
        return list.push(used);
    };
    for other in members(half ^ 1 << line) {
        let values = values(n, 2 * line + parity, 2 * other + parity);
        if values & used == 0 {
            pair_up(n, parity, half ^ 1 << line ^ 1 << other, used | values, list);
        }
    }
}

/// Appends each member of `list` that has none of `values`, with those values.
fn extend(to: &mut Vec<u64>, list: &[u64], values: u64) {
    let mut end = to.len();
    to.resize(end + list.len(), 0);
    // With no branch, since nothing could predict it.
    for &used in list {
        to[end] = used | values;
        end += usize::from(used & values == 0);
    }
    to.truncate(end);
}

/// The solutions in which just the `mixed` even lines have odd partners. The ways with one set of partners are checked
/// against `plain`.
pub fn count(
    plan: &FoldedPlan,
    mixed: u32,
    odd_pairs: &Lists,
    plain: &QuarterAudit,
    cancel: &Cancel,
) -> Result<u128> {
    let [even, odd] = plan.widths();
    let mut even_pairs = Vec::new();
    pair_up(plan.n, 0, mixed ^ full(even), 0, &mut even_pairs);
    if even_pairs.is_empty() {
        return Ok(0);
    }

    // The inner lines have the commonest values, so they go first and keep the lists short.
    let mut lines: Vec<u32> = members(mixed).collect();
    lines.reverse();
    let mut mixed_pairs = Lists::of_no_pairs(odd);
    let mut longer = Lists::of_no_pairs(odd);
    for (size, line) in (1..).zip(lines) {
        longer.values.clear();
        for partners in of_size(odd, size) {
            cancel.check()?;
            let start = longer.values.len() as u32;
            for partner in members(partners) {
                let values = values(plan.n, 2 * line, 2 * partner + 1);
                extend(&mut longer.values, mixed_pairs.of(partners ^ 1 << partner), values);
            }
            longer.places[partners as usize] = start..longer.values.len() as u32;
        }
        std::mem::swap(&mut mixed_pairs, &mut longer);
    }

    let mut ways = 0;
    let mut unmixed_pairs = Vec::new();
    let spot = fastrand::u64(..choose(odd, mixed.count_ones()));
    for (number, partners) in (0..).zip(of_size(odd, mixed.count_ones())) {
        cancel.check()?;
        let mixed_pairs = mixed_pairs.of(partners);
        unmixed_pairs.clear();
        let odd_pairs =
            if mixed_pairs.is_empty() { &[] } else { odd_pairs.of(partners ^ full(odd)) };
        for &values in odd_pairs {
            extend(&mut unmixed_pairs, &even_pairs, values);
        }
        // On an odd board the mixed pairs have the odd values, and the others the even ones.
        let fitting = |&values: &u64| match plan.n % 2 {
            1 => mixed_pairs.len(),
            _ => mixed_pairs.iter().filter(|&&used| used & values == 0).count(),
        };
        let found = unmixed_pairs.iter().map(fitting).sum::<usize>() as u128;
        if number == spot {
            check_cell(found, plain.ways(mixed, partners, &mut Default::default()))?;
        }
        ways += found;
    }
    Ok(ways << (plan.lines() / 2))
}
