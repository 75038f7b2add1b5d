//! Weighs records against audits and repairs.
//!
//! A [repair](super::repairs) makes some lines void. All other lines stand, and have equal
//! weight: a task is disputed as long as any two of them disagree.

use super::balance_book::BalanceBook;
use super::caveats::Caveats;
use super::repairs::{self, Lines};
use super::task_evidence::{TaskEvidence, TaskState};
use super::verdict::Verdict;
use crate::checkpoint::{Checkpoint, Entry, Ledger, UnreadAudit, of_task};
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

/// `place` is the checkpoint as a command would name it, if there is one.
pub fn weigh<'a>(
    ledger: &'a Ledger,
    scheme: Scheme,
    plan: &'a Plan,
    place: Option<String>,
) -> Weighing<'a> {
    let [records, audits] = repairs::apply(ledger);
    let mut book = BalanceBook::new(plan, place);
    let mut caveats = Caveats {
        tasks_replaced: records.repaired_tasks,
        tasks_overruled: audits.repaired_tasks,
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

fn by_task<'a>(
    records: &'a [Entry],
    audits: &'a [Entry],
) -> impl Iterator<Item = TaskEvidence<'a>> {
    records
        .chunk_by(|record, next| record.task == next.task)
        .map(|records| TaskEvidence { records, audits: of_task(audits, records[0].task) })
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
        let objections = [dispute, self.describe_unread_audits()];
        Ok(Verdict::new(
            self.scheme,
            is_complete.then_some(sum),
            &self.book,
            objections,
            self.caveats,
        ))
    }

    /// Whether a task has been audited since this file was found, so that it no longer matters what that says.
    pub fn is_audited_despite(&self, task: TaskEvidence, file: &UnreadAudit) -> bool {
        task.own_audits().any(|audit| self.ledger.header(audit).despite.contains(&file.fingerprint))
    }

    /// A message about those that could still contradict a record, if any could.
    pub fn describe_unread_audits(&self) -> Option<String> {
        let matters =
            |file: &&UnreadAudit| self.tasks().any(|task| !self.is_audited_despite(task, file));
        let files: Vec<&UnreadAudit> = self.ledger.unread_audits.iter().filter(matters).collect();
        (!files.is_empty()).then(|| {
            format!(
                "{}. It may contradict a record, so there is no total. Mend it and put it in the folder \
                 itself, unpacked, or remove it, or run `queens audit --all` on the same folders",
                UnreadAudit::describe(&files)
            )
        })
    }

    fn describe_dispute(&self, pair: [&Entry; 2]) -> String {
        let counts_differ = pair[0].count != pair[1].count;
        let [first, second] = pair.map(|line| {
            let value = match line.balance {
                Some(balance) if !counts_differ => format!("{balance:016x}"),
                _ => line.count.to_string(),
            };
            let header = self.ledger.header(line);
            let original = header.taken_from.iter().filter(|file| !file.is_empty());
            let original: String = original.map(|file| format!(", a copy of {file}")).collect();
            format!(
                "{value} in {}{original} (from {})",
                self.ledger.source(line),
                header.origin().escape_debug()
            )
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
