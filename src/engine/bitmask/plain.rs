//! The plain recursive search: the readable reference, and the branch-heavy benchmark.

use super::state::State;

/// The ways to fill the remaining rows.
pub fn count(open: u32, left: u32, right: u32) -> u64 {
    let mut found = u64::from(open == 0);
    let mut safe = open & !(left | right);
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        safe ^= queen;
        found += count(open ^ queen, (left | queen) << 1, (right | queen) >> 1);
    }
    found
}

/// Nodes of the whole search tree, with its root. A search of its own keeps the count out of the
/// hot loop.
pub fn tree_nodes(n: u32) -> u64 {
    fn under(state: State) -> u64 {
        1 + state.children().map(under).sum::<u64>()
    }
    under(State::empty(n))
}
