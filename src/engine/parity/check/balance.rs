//! The balance: a sum over a task's cells that cancels within its group.
//!
//! Transposing the board swaps rows with columns and keeps the number of solutions. Where the rows
//! and the columns have the same major key, the cut counts a cell and its transpose both, nearly
//! always in different tasks. Each is given a factor that changes sign under transposing, so the
//! balances of all the tasks with one layer and one key add up to zero, modulo 2^64.

use super::super::plan::{ByParity, Cut};

/// The factor of the cells with these dark columns, for dark rows with the minor key `rows_minor`.
pub fn factor(cut: Cut, rows_minor: u16, columns: ByParity<u32>) -> u64 {
    match cut {
        Cut::AtKey(keys, key) if keys.major(columns) == key => {
            let columns_minor = keys.minor(columns);
            hash([key, rows_minor, columns_minor]).wrapping_sub(hash([
                key,
                columns_minor,
                rows_minor,
            ]))
        }
        _ => 0,
    }
}

/// The minor key of a unit's dark rows.
pub fn minor_key(cut: Cut, rows: ByParity<u32>) -> u16 {
    match cut {
        Cut::AtKey(keys, _) => keys.minor(rows),
        Cut::Whole => 0,
    }
}

/// Checkpoints hang on this.
fn hash([major, first, second]: [u16; 3]) -> u64 {
    mix(u64::from(major) << 32 | u64::from(first) << 16 | u64::from(second))
}

/// One step of Steele, Lea and Flood's SplitMix64.
pub fn mix(seed: u64) -> u64 {
    let stir = |word: u64, (shift, factor): (u32, u64)| (word ^ word >> shift).wrapping_mul(factor);
    let steps = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
    steps.into_iter().fold(seed.wrapping_add(0x9e37_79b9_7f4a_7c15), stir)
}
