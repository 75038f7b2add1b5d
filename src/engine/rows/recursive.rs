//! The recursive search: the readable reference, and the branch-heavy benchmark.

use super::masks::Masks;
use crate::engine::cancel::Cancel;
use crate::engine::parallel;
use crate::error::Result;

/// The ways to fill the remaining rows.
pub fn count(masks: Masks) -> u64 {
    search(masks.open, masks.left, masks.right)
}

/// Takes the masks one by one, so that they stay in registers.
fn search(open: u32, left: u32, right: u32) -> u64 {
    let mut masks = Masks { open, left, right };
    let mut found = 0;
    loop {
        let mut safe = masks.safe();
        if safe == 0 {
            return found + u64::from(masks.open == 0);
        }
        while safe & (safe - 1) != 0 {
            let next = masks.with(safe & safe.wrapping_neg());
            safe &= safe - 1;
            found += search(next.open, next.left, next.right);
        }
        // The last safe square needs no call.
        masks = masks.with(safe);
    }
}

/// Nodes of the whole search tree, with its root. A search of its own keeps the count out of the
/// hot loop.
pub fn tree_nodes(n: u32, cancel: &Cancel) -> Result<u128> {
    fn under(masks: Masks) -> u64 {
        1 + masks.children().map(under).sum::<u64>()
    }
    fn shared(masks: Masks, cancel: &Cancel) -> Result<u128> {
        cancel.check()?;
        if masks.rows_left() <= 12 {
            return Ok(under(masks).into());
        }
        let children: Vec<Masks> = masks.children().collect();
        Ok(1 + parallel::sum(children.len(), &|child| shared(children[child], cancel))?)
    }
    shared(Masks::empty(n), cancel)
}
