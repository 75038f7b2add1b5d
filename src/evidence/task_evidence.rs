//! What the lines of one task say of it.

use crate::checkpoint::Entry;
use crate::engine::worker::Counted;

/// The state of a task that has a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskState {
    /// Its records agree, and it has no audit of our own.
    Recorded,
    /// Its records and its audits all agree.
    Confirmed,
    /// Two of its lines disagree. No majority settles that, only a repair.
    Disputed,
}

/// The lines of a task that no repair has made void, oldest first.
#[derive(Clone, Copy)]
pub struct TaskEvidence<'a> {
    /// There is at least one.
    pub records: &'a [Entry],
    pub audits: &'a [Entry],
}

impl<'a> TaskEvidence<'a> {
    pub fn number(self) -> u64 {
        self.records[0].task
    }

    pub fn state(self) -> TaskState {
        match self.contradiction() {
            Some(_) => TaskState::Disputed,
            None if self.own_audits().next().is_none() => TaskState::Recorded,
            None => TaskState::Confirmed,
        }
    }

    /// Those that were not taken from somebody else, and so can confirm it.
    pub fn own_audits(self) -> impl Iterator<Item = &'a Entry> {
        self.audits.iter().filter(|audit| !audit.is_taken)
    }

    /// The records, and then the audits.
    pub fn lines(self) -> impl Iterator<Item = &'a Entry> + Clone {
        self.records.iter().chain(self.audits)
    }

    /// Two lines that disagree: two records, if there are such.
    pub fn contradiction(self) -> Option<[&'a Entry; 2]> {
        self.contradicting_records().or_else(|| first_contradiction(self.lines()))
    }

    pub fn contradicting_records(self) -> Option<[&'a Entry; 2]> {
        first_contradiction(self.records.iter())
    }

    /// The line that has the task's balance: a record, or else an audit that nothing contradicts.
    pub fn balance_line(self) -> Option<&'a Entry> {
        let has_balance = |line: &&Entry| line.balance.is_some();
        let from_an_audit =
            || self.own_audits().find(has_balance).filter(|_| self.contradiction().is_none());
        self.records.iter().find(has_balance).or_else(from_an_audit)
    }

    /// Its result, unless it is disputed.
    pub fn counted(self) -> Counted {
        let balance = self.balance_line().and_then(|line| line.balance);
        Counted { count: self.records[0].count, balance }
    }
}

/// All lines agree if each agrees with the first, and with the first that has a balance.
fn first_contradiction<'a>(
    mut lines: impl Iterator<Item = &'a Entry> + Clone,
) -> Option<[&'a Entry; 2]> {
    let first = lines.clone().next()?;
    let first_with_balance = lines.clone().find(|line| line.balance.is_some()).unwrap_or(first);
    lines.find_map(|line| {
        let mut earlier = [first, first_with_balance].into_iter();
        earlier.find(|earlier| !earlier.agrees_with(line.counted())).map(|earlier| [earlier, line])
    })
}
