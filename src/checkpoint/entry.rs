//! The line of a record or an audit, as a ledger keeps it.

use crate::engine::worker::Counted;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub count: u128,
    pub balance: Option<u64>,
    pub task: u64,
    pub cpu_seconds: f64,
    pub spot_checked: bool,
    pub(super) line: u64,
    /// Its writer's place in the ledger.
    pub process: u32,
    pub(super) file: u32,
}

impl Entry {
    pub fn counted(&self) -> Counted {
        Counted { count: self.count, balance: self.balance }
    }

    /// A balance that one side lacks is no difference.
    pub fn agrees_with(&self, other: Counted) -> bool {
        self.count == other.count
            && self.balance.zip(other.balance).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

/// The entries of one task, from some that are in order.
pub fn of_task(entries: &[Entry], task: u64) -> &[Entry] {
    let rest = &entries[entries.partition_point(|entry| entry.task < task)..];
    &rest[..rest.iter().take_while(|entry| entry.task == task).count()]
}
