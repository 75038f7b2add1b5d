//! The line of a record or an audit, as a ledger keeps it.

use crate::engine::tables::Method;
use crate::engine::worker::Counted;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub count: u128,
    pub balance: Option<u64>,
    pub task: u64,
    pub cpu_seconds: f64,
    pub spot_checked: bool,
    /// What filled the dark tables and the light ones, if the record says.
    pub methods: Option<[Method; 2]>,
    /// Whether it is of somebody else's audit, which may dispute a record but never confirms one.
    pub is_taken: bool,
    /// If a repair wrote it: the place in the ledger of what it would make void.
    pub(super) repair: Option<u32>,
    pub(super) line: u64,
    /// Its writer's place in the ledger.
    pub process: u32,
    pub(super) file: u32,
}

impl Entry {
    pub fn counted(&self) -> Counted {
        Counted { count: self.count, balance: self.balance }
    }

    /// Whether both are one line, perhaps in two folders.
    pub fn is_a_copy_of(&self, other: &Self) -> bool {
        (self.task, self.process, self.counted(), self.repair)
            == (other.task, other.process, other.counted(), other.repair)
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
