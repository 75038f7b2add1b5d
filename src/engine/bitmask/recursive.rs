//! The recursive search: the readable reference, and the branch-heavy benchmark.

use super::state::State;
use crate::engine::cancel::Cancel;
use crate::engine::parallel;
use crate::error::Result;

/// The ways to fill the remaining rows.
pub fn count(state: State) -> u64 {
    search(state.open, state.left, state.right)
}

/// Takes the masks one by one, so that they stay in registers.
fn search(open: u32, left: u32, right: u32) -> u64 {
    let mut state = State { open, left, right };
    let mut found = 0;
    loop {
        let mut safe = state.safe();
        if safe == 0 {
            return found + u64::from(state.open == 0);
        }
        while safe & (safe - 1) != 0 {
            let next = state.with(safe & safe.wrapping_neg());
            safe &= safe - 1;
            found += search(next.open, next.left, next.right);
        }
        // The last safe square needs no call.
        state = state.with(safe);
    }
}

/// Nodes of the whole search tree, with its root. A search of its own keeps the count out of the
/// hot loop.
pub fn tree_nodes(n: u32, cancel: &Cancel) -> Result<u128> {
    fn under(state: State) -> u64 {
        1 + state.children().map(under).sum::<u64>()
    }
    fn shared(state: State, cancel: &Cancel) -> Result<u128> {
        cancel.check()?;
        if state.rows_left() <= 12 {
            return Ok(under(state).into());
        }
        let children: Vec<State> = state.children().collect();
        Ok(1 + parallel::sum(children.len(), &|child| shared(children[child], cancel))?)
    }
    shared(State::empty(n), cancel)
}
