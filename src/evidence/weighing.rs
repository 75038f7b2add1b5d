//! Weighs records against audits and repairs.
//!
//! A repair's record makes the lines that it names void. All other lines stand, and have equal
//! weight: a task is disputed as long as any two of them disagree.

use std::borrow::Cow;
use std::collections::HashSet;

use super::balance_book::BalanceBook;
use super::caveats::Caveats;
use super::task_evidence::{TaskEvidence, TaskState};
use super::verdict::Verdict;
use crate::checkpoint::{Checkpoint, Entry, Ledger, Voided, of_task};
use crate::engine::plan::Plan;
use crate::engine::scheme::Scheme;
use crate::error::{self, Error, Result};
use crate::wording::{plural, ranges};

/// A message names at most this many disputed tasks.
const TASKS_NAMED: usize = 50;

/// The state of every task of a count.
pub struct Weighing<'a> {
    pub ledger: &'a Ledger,
    pub scheme: Scheme,
    pub plan: &'a Plan,
    pub records: Lines<'a>,
    pub audits: Lines<'a>,
    pub book: BalanceBook,
    pub caveats: Caveats,
}

/// Lines of one kind, by task.
pub struct Lines<'a> {
    pub standing: Cow<'a, [Entry]>,
    pub void: Vec<Entry>,
}

/// `place` is the checkpoint as a command would name it, if there is one.
pub fn weigh<'a>(
    ledger: &'a Ledger,
    scheme: Scheme,
    plan: &'a Plan,
    place: Option<String>,
) -> Weighing<'a> {
    let records = Lines::new(ledger, &ledger.records, |voided| &voided.records);
    let audits = Lines::new(ledger, &ledger.audits, |voided| &voided.audits);
    let mut book = BalanceBook::new(plan, place);
    let mut caveats = Caveats {
        tasks_replaced: repaired_tasks(ledger, |voided| &voided.records),
        tasks_overruled: repaired_tasks(ledger, |voided| &voided.audits),
        ..Caveats::default()
    };
    for task in by_task(&records.standing, &audits.standing) {
        let line = task.balance_line().unwrap_or(&task.records[0]);
        let header = ledger.header(line);
        book.enter(task.number(), line.balance, &ledger.header(&task.records[0]).origin());
        if header.audit.is_some() {
            book.note_borrowed(task.number(), || ledger.source(line));
        }
        caveats.tasks_disputed += u64::from(task.state() == TaskState::Disputed);
        caveats.tasks_without_balance +=
            u64::from(plan.parity().is_some() && line.balance.is_none());
    }
    Weighing { ledger, scheme, plan, records, audits, book, caveats }
}

/// Picks the writers of records, or those of audits.
type Writers = fn(&Voided) -> &Vec<String>;

/// How many tasks have a repair that names such a writer, even if that writer's file is gone.
fn repaired_tasks(ledger: &Ledger, writers: Writers) -> u64 {
    let repairs = ledger.replacements.iter().filter(|(_, voided)| !writers(voided).is_empty());
    repairs.map(|(&(task, _), _)| task).collect::<HashSet<u64>>().len() as u64
}

fn by_task<'a>(
    records: &'a [Entry],
    audits: &'a [Entry],
) -> impl Iterator<Item = TaskEvidence<'a>> {
    records
        .chunk_by(|record, next| record.task == next.task)
        .map(|records| TaskEvidence { records, audits: of_task(audits, records[0].task) })
}

impl<'a> Lines<'a> {
    fn new(ledger: &Ledger, lines: &'a [Entry], writers: Writers) -> Self {
        let mut named: HashSet<(u64, &str)> = HashSet::new();
        for (&(task, _), voided) in &ledger.replacements {
            named.extend(writers(voided).iter().map(|writer| (task, writer.as_str())));
        }
        let is_void = |line: &&Entry| {
            !named.is_empty() && named.contains(&(line.task, &ledger.header(line).writer))
        };
        let void: Vec<Entry> = lines.iter().filter(is_void).copied().collect();
        let mut standing = Cow::Borrowed(lines);
        if !void.is_empty() {
            standing.to_mut().retain(|line| !is_void(&line));
        }
        Self { standing, void }
    }
}

impl Checkpoint {
    pub(crate) fn weigh(&self) -> Weighing<'_> {
        weigh(&self.ledger, self.subject.scheme, &self.subject.plan, Some(self.place()))
    }
}

impl Weighing<'_> {
    /// The tasks that have a record, in order.
    pub fn tasks(&self) -> impl Iterator<Item = TaskEvidence<'_>> {
        by_task(&self.records.standing, &self.audits.standing)
    }

    /// `None` if it has no record.
    pub fn task(&self, number: u64) -> Option<TaskEvidence<'_>> {
        by_task(of_task(&self.records.standing, number), &self.audits.standing).next()
    }

    pub fn tasks_in(&self, state: TaskState) -> impl Iterator<Item = TaskEvidence<'_>> {
        self.tasks().filter(move |task| task.state() == state)
    }

    /// An error if two records of a task disagree, since not even a partial sum then has a meaning.
    pub fn check_records(&self) -> Result<()> {
        let pair = self.tasks().find_map(TaskEvidence::contradicting_records);
        pair.map_or(Ok(()), |pair| Err(Error::Checkpoint(self.describe_dispute(pair))))
    }

    /// The verdict on the total. It is an error only as [`check_records`](Self::check_records) is,
    /// or if the sum overflows.
    pub fn verdict(&self) -> Result<Verdict> {
        self.check_records()?;
        let is_complete = self.tasks().count() as u64 == self.plan.tasks();
        let sum = self.tasks().try_fold(0, |sum, task| error::add(sum, task.counted().count))?;
        let pair = self.tasks().find_map(TaskEvidence::contradiction);
        let dispute = pair.map(|pair| self.describe_dispute(pair));
        Ok(Verdict::new(self.scheme, is_complete.then_some(sum), &self.book, dispute, self.caveats))
    }

    fn describe_dispute(&self, pair: [&Entry; 2]) -> String {
        let counts_differ = pair[0].count != pair[1].count;
        let [first, second] = pair.map(|line| {
            let value = match line.balance {
                Some(balance) if !counts_differ => format!("{balance:016x}"),
                _ => line.count.to_string(),
            };
            let origin = self.ledger.header(line).origin();
            format!("{value} in {} (from {})", self.ledger.source(line), origin.escape_debug())
        });
        let others = match self.caveats.tasks_disputed - 1 {
            0 => String::new(),
            others => format!(", and there is a dispute over {} more", plural(others, "task")),
        };
        let disputed = self.tasks_in(TaskState::Disputed).map(TaskEvidence::number);
        format!(
            "task {} has two {}: {first}, and {second}{others}. `queens audit` on the same folders, \
             with `--task {} --repair`, finds what is wrong and replaces it",
            pair[0].task,
            if counts_differ { "counts" } else { "balances" },
            ranges(disputed.take(TASKS_NAMED))
        )
    }
}
