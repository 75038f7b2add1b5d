//! Which lines the repairs have made void.
//!
//! A repair's record names the writers of some wrong lines. It holds only if an audit of our own agrees with it,
//! and no repair names that audit. It then makes void the lines that it names, if they are in its own folder
//! and disagree with it. Any other repair is just one more record.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::checkpoint::{Entry, Ledger, Voided, of_task};

/// The lines of counts, or those of audits, by task. A copied line is in each list once.
pub struct Lines<'a> {
    pub standing: Cow<'a, [Entry]>,
    pub void: Vec<Entry>,
    /// How many tasks have a repair that holds and names such a line, even if its file is gone.
    pub repaired_tasks: u64,
}

/// Picks the writers of records, or those of audits.
type Writers = fn(&Voided) -> &Vec<String>;

/// Parts the records, and the audits.
pub fn apply(ledger: &Ledger) -> [Lines<'_>; 2] {
    let is_named = |line: &Entry, repairs: &[Entry], writers: Writers| {
        of_task(repairs, line.task).iter().any(|repair| {
            ledger
                .voided_by(repair)
                .is_some_and(|it| writers(it).contains(&ledger.header(line).writer))
                && ledger.folder(repair) == ledger.folder(line)
                && !line.agrees_with(repair.counted())
        })
    };
    let all: Vec<Entry> = ledger
        .records
        .iter()
        .filter(|record| ledger.voided_by(record).is_some())
        .copied()
        .collect();
    let holds = |repair: &&Entry| {
        of_task(&ledger.audits, repair.task).iter().any(|audit| {
            !audit.is_taken
                && audit.agrees_with(repair.counted())
                && !is_named(audit, &all, |voided| &voided.audits)
        })
    };
    let holding: Vec<Entry> = all.iter().filter(holds).copied().collect();
    let kinds: [(_, Writers); 2] =
        [(&ledger.records, |voided| &voided.records), (&ledger.audits, |voided| &voided.audits)];
    kinds.map(|(lines, writers)| {
        let is_void = |line: &Entry| is_named(line, &holding, writers);
        let mut void: Vec<Entry> = lines.iter().copied().filter(is_void).collect();
        let mut standing = Cow::Borrowed(&lines[..]);
        if !void.is_empty() || lines.windows(2).any(|pair| pair[0].is_a_copy_of(&pair[1])) {
            standing.to_mut().retain(|line| !is_void(line));
            [standing.to_mut(), &mut void]
                .into_iter()
                .for_each(|it| it.dedup_by(|a, b| a.is_a_copy_of(b)));
        }
        let names_some =
            |repair: &&Entry| ledger.voided_by(repair).is_some_and(|it| !writers(it).is_empty());
        let repaired: HashSet<u64> = holding.iter().filter(names_some).map(|it| it.task).collect();
        Lines { standing, void, repaired_tasks: repaired.len() as u64 }
    })
}
