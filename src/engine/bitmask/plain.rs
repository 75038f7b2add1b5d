//! The plain recursive search: the readable reference, and the branch-heavy benchmark.

use super::state::State;

/// The ways to fill the remaining rows.
pub fn count(state: State) -> u64 {
    if state.open == 0 { 1 } else { try_each(state.open, state.left, state.right, state.safe()) }
}

/// Tries each `safe` square of the next row. A dead end costs no call.
fn try_each(open: u32, left: u32, right: u32, mut safe: u32) -> u64 {
    let mut found = 0;
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        safe ^= queen;
        let next = State { open, left, right }.with(queen);
        found += match next.safe() {
            0 => u64::from(next.open == 0),
            safe => try_each(next.open, next.left, next.right, safe),
        };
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
