//! Numbers as messages spell them.

use std::fmt::Display;

/// A number and its noun, such as "1 task" or "2 tasks".
pub fn plural(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Increasing numbers as `sbatch --array` and `queens audit --task` take them.
pub fn ranges(numbers: impl Iterator<Item = u64>) -> String {
    let range = |stretch: &[u64]| match stretch {
        [first, .., last] if first < last => format!("{first}-{last}"),
        _ => stretch[0].to_string(),
    };
    let numbers: Vec<u64> = numbers.collect();
    numbers.chunk_by(|number, next| number + 1 >= *next).map(range).collect::<Vec<_>>().join(",")
}
