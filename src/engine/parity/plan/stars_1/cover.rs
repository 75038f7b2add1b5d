//! Covers the families of half sets with few stars. It is frozen with the scheme `stars-1`.

use std::cmp::Reverse;

use crate::engine::bits::{full, of_size, pairs};
use crate::engine::parity::plan::sets::{least_oriented, mix, oriented};

/// The cover is the best of so many greedy ones, each with other luck.
const TRIES: u64 = 200;

/// Some families, as bits. There are at most 232 of one size.
type FamilySet = [u64; 4];

/// One member of each family of a `size`, star by star. The largest stars are first.
pub fn stars(width: u32, size: u32) -> Vec<Vec<u32>> {
    let families_of =
        |size: u32| of_size(width, size).filter(move |&half| half == least_oriented(half, width));
    let families: Vec<u32> = families_of(size).collect();
    if size < 2 || families.len() == 1 {
        return vec![families];
    }
    let family = |half: u32| families.partition_point(|&least| least < least_oriented(half, width));
    let members = |core: u32| pairs(core ^ full(width)).map(move |[a, b]| core | 1 << a | 1 << b);
    let cores: Vec<u32> = families_of(size - 2).collect();
    let reach = |&core: &u32| {
        let mut reached = FamilySet::default();
        members(core).map(family).for_each(|family| reached[family / 64] |= 1 << (family % 64));
        reached
    };
    let reaches: Vec<FamilySet> = cores.iter().map(reach).collect();
    let tries = TRIES.min(families.len() as u64);
    let best = (0..tries).map(|seed| greedy_cover(&reaches, seed)).min_by_key(Vec::len);

    let mut is_left = vec![true; families.len()];
    let mut stars: Vec<(u32, Vec<u32>)> = Vec::new();
    for core in best.into_iter().flatten().map(|place| cores[place]) {
        let is_new = |&half: &u32| std::mem::take(&mut is_left[family(half)]);
        stars.push((core, members(core).filter(is_new).collect()));
    }
    stars.sort_by_key(|(_, members)| Reverse(members.len()));
    align(&mut stars, width);
    stars.into_iter().map(|(_, members)| members).collect()
}

/// The places of some cores that reach every family. Each reaches nearly the most that are left.
fn greedy_cover(reaches: &[FamilySet], seed: u64) -> Vec<usize> {
    let mut covered = FamilySet::default();
    let mut cover = Vec::new();
    loop {
        let merit = |place: usize| {
            let new =
                reaches[place].iter().zip(covered).map(|(reach, old)| (reach & !old).count_ones());
            let new = u64::from(new.sum::<u32>());
            let luck = mix(seed << 32 | (cover.len() << 16 | place) as u64) % 40;
            (new > 0).then_some((16 * new + luck, place))
        };
        let Some((_, best)) = (0..reaches.len()).filter_map(merit).max() else {
            return cover;
        };
        covered.iter_mut().zip(reaches[best]).for_each(|(covered, reach)| *covered |= reach);
        cover.push(best);
    }
}

/// Orients each star so that its core has the most rows in common with the one before, since neighbours
/// in a block share the levels of those rows.
fn align(stars: &mut [(u32, Vec<u32>)], width: u32) {
    let mut before = 0;
    for (core, members) in stars {
        let shared = |&orientation: &u32| {
            Reverse((oriented(*core, width, orientation) & before).count_ones())
        };
        let orientation = (0..2 * width).min_by_key(shared).unwrap_or(0);
        members.iter_mut().for_each(|half| *half = oriented(*half, width, orientation));
        before = oriented(*core, width, orientation);
    }
}
