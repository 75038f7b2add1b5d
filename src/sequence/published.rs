//! The published terms, for checking only: no engine may import this.

use crate::evidence::published::TOTAL;

/// A term of A000170, or of a sequence in `published.tsv`.
pub fn published_term(name: &str, index: u32) -> Option<u128> {
    if name == "A000170" {
        return TOTAL.at(index);
    }
    let start = format!("{name}\t{index}\t");
    include_str!("published.tsv").lines().find_map(|line| line.strip_prefix(&start)?.parse().ok())
}
