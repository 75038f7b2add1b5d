//! Cuts what is left of a count into parts, for machines that share no folder.

use std::ops::RangeInclusive;
use std::path::Path;

use super::count::Count;
use super::workload::Workload;
use crate::checkpoint::Loading;
use crate::engine::plan::Plan;
use crate::engine::scheme::Scheme;
use crate::error::{Error, Result};
use crate::evidence::weigh;
use crate::task_set::TaskSet;

/// The longest list of tasks in a command. With the rest, that fits Windows's 32,767 characters, and
/// Linux's 128 KiB for one argument even after `ssh` and GNU parallel have quoted it.
const MAX_LIST_BYTES: usize = 30_000;

/// About what a part holds, with its command.
const PART_BYTES: u64 = 400;

/// Some tasks for one machine, as [`Count::split`] gives them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The tasks, as [`Count::tasks`] takes them.
    pub tasks: Vec<RangeInclusive<u64>>,
    /// Their share of the whole count's cost, from 0 to 1.
    pub share: f64,
    /// The relative path of a checkpoint folder for this part alone.
    pub folder: String,
    /// A line for a POSIX shell that counts the tasks into that folder.
    pub command: String,
}

impl Count {
    /// Cuts the tasks that the `folders` lack into so many `parts` of about equal cost, or into fewer if
    /// fewer tasks are left. It is an error if a part's command would be too long for a shell.
    ///
    /// ```
    /// let parts = queens::Count::new(12).split(&[] as &[&str], 3)?;
    /// assert!(parts[0].command.starts_with("queens count 12 --scheme stars-1 --task 0-"));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn split(&self, folders: &[impl AsRef<Path>], parts: usize) -> Result<Vec<Part>> {
        if parts == 0 || self.distinct || self.dark_rows.is_some() || self.checkpoint.is_some() {
            let rule =
                "a split needs at least one part, and takes no distinct, dark rows or checkpoint";
            return Err(Error::Invalid(rule.into()));
        }
        let Loading { ledger, subject, .. } = Loading::read(folders, &self.options.cancel)?;
        ledger.warnings.iter().for_each(|warning| self.options.on_warning.call(warning));
        // Its lines have checkpoints, so they search even where a theorem would do.
        let (scheme, plan) = self.clone().checkpoint("").subject(subject)?;
        if !scheme.engine().is_fast() {
            return Err(scheme.engine().lacks("checkpoints", "parity or bitmask"));
        }
        let weighing = weigh(&ledger, scheme, &plan, None);
        if weighing.caveats.tasks_disputed > 0 {
            let warning = "some tasks are disputed, and no part has them: `queens merge` names the audit that settles them";
            self.options.on_warning.call(warning);
        }
        let missing =
            Missing::new(TaskSet::of_sorted(Workload::new(&weighing, self)?.pending()), &plan);
        self.options.resources()?.require(parts.min(missing.len) as u64 * PART_BYTES)?;
        let Some(lists) = missing.cut(parts) else {
            return Err(Error::Invalid(format!(
                "the missing tasks are too scattered for {parts} lines that a shell would take: {} parts would do",
                missing.enough_parts(parts)
            )));
        };
        let part = |(number, tasks): (usize, &TaskSet)| self.part(number, tasks, scheme, &plan);
        Ok(lists.iter().enumerate().map(part).collect())
    }

    fn part(&self, number: usize, tasks: &TaskSet, scheme: Scheme, plan: &Plan) -> Part {
        let n = scheme.n();
        let name = scheme.name();
        // The same part always has the same folder, so running its line again resumes it.
        let fingerprint = crc32fast::hash(format!("{name} {tasks}").as_bytes());
        let folder = format!("q{n}-parts/{number}-{fingerprint:08x}");
        // A scheme's name has only letters, digits, spaces and `-=,`.
        let quote = if name.contains(' ') { "'" } else { "" };
        let command = match self.term {
            Some((sequence, index)) => format!("sequence {sequence} {index}"),
            None => format!("count {n}"),
        };
        Part {
            tasks: tasks.ranges().into(),
            share: tasks.iter().map(|task| plan.cost(task)).sum::<f64>() / plan.total_cost(),
            command: format!(
                "queens {command} --scheme {quote}{name}{quote} --task {tasks} --checkpoint {folder}"
            ),
            folder,
        }
    }
}

/// There may be a hundred million, so it holds nothing for each.
struct Missing<'a> {
    tasks: TaskSet,
    plan: &'a Plan,
    len: usize,
    cost: f64,
}

impl<'a> Missing<'a> {
    fn new(tasks: TaskSet, plan: &'a Plan) -> Self {
        let cost = tasks.iter().map(|task| plan.cost(task)).sum();
        Self { len: tasks.iter().count(), cost, tasks, plan }
    }

    /// Neighbours stay together, which keeps the lists short and lets them share work. `None` if a
    /// list is too long.
    fn cut(&self, parts: usize) -> Option<Vec<TaskSet>> {
        let mut tasks = self.tasks.iter().peekable();
        let (mut tasks_left, mut cost_left) = (self.len, self.cost);
        let mut lists = Vec::new();
        for parts_left in (1..=parts.min(self.len)).rev() {
            let for_later_parts = cost_left - cost_left / parts_left as f64;
            let at_the_start = tasks_left;
            // A part takes the tasks whose middle lies within its share, but at least one.
            let next = || {
                let cost = self.plan.cost(*tasks.peek()?);
                let is_within =
                    cost_left - cost / 2.0 > for_later_parts && tasks_left >= parts_left;
                (is_within || tasks_left == at_the_start || parts_left == 1).then_some(())?;
                (tasks_left, cost_left) = (tasks_left - 1, cost_left - cost);
                tasks.next()
            };
            let list = TaskSet::of_sorted(std::iter::from_fn(next));
            if list.to_string().len() > MAX_LIST_BYTES {
                return None;
            }
            lists.push(list);
        }
        Some(lists)
    }

    /// A number of parts that will do, within a tenth of the least. One task to a part always does.
    fn enough_parts(&self, mut too_few: usize) -> usize {
        let mut enough = 2 * too_few;
        while self.cut(enough).is_none() {
            too_few = enough;
            enough *= 2;
        }
        while enough - too_few > 1.max(enough / 10) {
            let middle = too_few.midpoint(enough);
            *if self.cut(middle).is_some() { &mut enough } else { &mut too_few } = middle;
        }
        enough
    }
}
