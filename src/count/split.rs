//! Cuts what is left of a count into parts, for machines that share no folder.

use std::ops::RangeInclusive;
use std::path::Path;

use super::count::Count;
use super::workload::Workload;
use crate::checkpoint::Ledger;
use crate::engine::plan::Plan;
use crate::engine::scheme::Scheme;
use crate::error::{Error, Result};
use crate::evidence::weigh;
use crate::task_set::TaskSet;

/// The longest list of tasks in a command. With the rest, that fits Windows's 32,767 characters, and
/// Linux's 128 KiB for one argument even after `ssh` and GNU parallel have quoted it.
const MAX_LIST_BYTES: usize = 30_000;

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
        let mut ledger = Ledger::read(folders, &self.options.cancel)?;
        ledger.warnings.iter().for_each(|warning| self.options.on_warning.call(warning));
        // Its lines have checkpoints, so they search even where a theorem would do.
        let (scheme, plan) = self.clone().checkpoint("").subject(&mut ledger)?;
        if !scheme.engine().is_fast() {
            return Err(scheme.engine().lacks("checkpoints", "parity or bitmask"));
        }
        let weighing = weigh(&ledger, scheme, &plan, None);
        if weighing.caveats.tasks_disputed > 0 {
            let warning = "some tasks are disputed, and no part has them: `queens merge` names the audit that settles them";
            self.options.on_warning.call(warning);
        }
        let missing = Missing::new(Workload::new(&weighing, self)?.pending().collect(), &plan);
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

struct Missing {
    tasks: Vec<u64>,
    /// For each task, its cost and that of all before it.
    costs_so_far: Vec<f64>,
}

impl Missing {
    fn new(tasks: Vec<u64>, plan: &Plan) -> Self {
        let add = |sum: &mut f64, &task: &u64| {
            *sum += plan.cost(task);
            Some(*sum)
        };
        Self { costs_so_far: tasks.iter().scan(0.0, add).collect(), tasks }
    }

    /// Neighbours stay together, which keeps the lists short and lets them share work. `None` if a
    /// list is too long.
    fn cut(&self, parts: usize) -> Option<Vec<TaskSet>> {
        let Self { tasks, costs_so_far } = self;
        let mut lists = Vec::new();
        let mut start = 0;
        for parts_left in (1..=parts.min(tasks.len())).rev() {
            let before = if start == 0 { 0.0 } else { costs_so_far[start - 1] };
            let goal = before + (costs_so_far[tasks.len() - 1] - before) / parts_left as f64;
            // A part takes the tasks whose middle lies within its goal.
            let within = costs_so_far.partition_point(|&cost| cost <= goal);
            let takes_one_more = within > 0
                && costs_so_far
                    .get(within)
                    .is_some_and(|next| next + costs_so_far[within - 1] < 2.0 * goal);
            let latest = tasks.len() - (parts_left - 1);
            let end = match parts_left {
                1 => latest,
                _ => (within + usize::from(takes_one_more)).clamp(start + 1, latest),
            };
            let list = TaskSet::of_sorted(tasks[start..end].iter().copied());
            if list.to_string().len() > MAX_LIST_BYTES {
                return None;
            }
            lists.push(list);
            start = end;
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
