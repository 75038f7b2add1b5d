//! The values of `tests/data`.

#![allow(dead_code, reason = "the unit tests and the others each use a part")]

/// The values of one column of `sequences.tsv`, with their N.
pub fn sequence(name: &str) -> Vec<(u32, u128)> {
    let mut rows = include_str!("../../data/sequences.tsv").lines().map(|line| line.split('\t'));
    let column = rows.next().unwrap().position(|heading| heading == name).unwrap();
    rows.zip(0..).filter_map(|(mut row, n)| Some((n, row.nth(column)?.parse().ok()?))).collect()
}

pub fn total(n: u32) -> u128 {
    sequence("total")[n as usize].1
}

#[derive(Clone, Copy, Debug)]
pub struct DarkRows {
    pub n: u32,
    pub rows: u32,
    pub count: u128,
}

pub fn dark_rows() -> impl Iterator<Item = DarkRows> {
    include_str!("../../data/dark-rows.tsv").lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        DarkRows {
            n: cells[0].parse().unwrap(),
            rows: u32::from_str_radix(cells[1], 16).unwrap(),
            count: cells[2].parse().unwrap(),
        }
    })
}
