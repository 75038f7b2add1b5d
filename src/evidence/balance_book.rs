//! Adds up the balances of each group of tasks, which must come to zero.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::engine::plan::Plan;
use crate::named::named_enum;
use crate::wording::ranges;

/// A message names at most this many groups, and as many lines of each.
const NAMED: usize = 8;

named_enum! {
    /// What the balance says of a count. The parity engine works out some cells twice, in different
    /// tasks, and gives each task a number such that those of a group add up to zero.
    Balance, "balance" {
        /// Every group is finished, and adds up to zero.
        Holds = "holds",
        /// A finished group does not, so one of its tasks is wrong.
        Fails = "fails",
        /// None fails, but some are not finished.
        Incomplete = "incomplete",
        /// None fails, but the engine or some of the records have no balance.
        Unavailable = "unavailable",
    }
}

#[derive(Clone)]
struct GroupSum {
    tasks: Range<u64>,
    missing: u64,
    /// `None` once a task has no balance.
    sum: Option<u64>,
    hosts: BTreeSet<String>,
    /// The first lines of audits that gave a balance to a record without one.
    borrowed: Vec<String>,
}

impl GroupSum {
    fn balance(&self) -> Balance {
        match (self.missing, self.sum) {
            (1.., _) => Balance::Incomplete,
            (0, None) => Balance::Unavailable,
            (0, Some(0)) => Balance::Holds,
            (0, Some(_)) => Balance::Fails,
        }
    }
}

#[derive(Clone)]
pub struct BalanceBook {
    groups: Vec<GroupSum>,
    /// The checkpoint, as a command would name it.
    place: Option<String>,
}

impl BalanceBook {
    /// A book with no task in it yet.
    pub fn new(plan: &Plan, place: Option<String>) -> Self {
        let group = |tasks: Range<u64>| GroupSum {
            missing: tasks.end - tasks.start,
            tasks,
            sum: Some(0),
            hosts: BTreeSet::new(),
            borrowed: Vec::new(),
        };
        let groups = plan.parity().into_iter().flat_map(|plan| &plan.groups);
        Self { groups: groups.map(|it| group(it.tasks.clone())).collect(), place }
    }

    fn group_number(&self, task: u64) -> usize {
        self.groups.partition_point(|group| group.tasks.end <= task)
    }

    /// Each task is entered once.
    pub fn enter(&mut self, task: u64, balance: Option<u64>, host: &str) {
        let number = self.group_number(task);
        if let Some(group) = self.groups.get_mut(number) {
            group.missing -= 1;
            group.sum = group.sum.zip(balance).map(|(sum, balance)| sum.wrapping_add(balance));
            if !group.hosts.contains(host) {
                group.hosts.insert(host.into());
            }
        }
    }

    /// Notes that a task's balance is from the line of an audit.
    pub fn note_borrowed(&mut self, task: u64, source: impl FnOnce() -> String) {
        let number = self.group_number(task);
        if let Some(group) = self.groups.get_mut(number).filter(|it| it.borrowed.len() <= NAMED) {
            group.borrowed.push(source());
        }
    }

    /// Whether this task's group is finished, and fails.
    pub fn fails_at(&self, task: u64) -> bool {
        let group = self.groups.get(self.group_number(task));
        group.is_some_and(|group| group.balance() == Balance::Fails)
    }

    pub fn balance(&self) -> Balance {
        let mut worst_first =
            [Balance::Fails, Balance::Incomplete, Balance::Unavailable, Balance::Holds].into_iter();
        worst_first.find(|&balance| self.groups_with(balance) > 0).unwrap_or(Balance::Unavailable)
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    pub fn groups_with(&self, balance: Balance) -> usize {
        self.groups.iter().filter(|group| group.balance() == balance).count()
    }

    /// A message that names the first groups that fail, if any does.
    pub fn failure(&self) -> Option<String> {
        let failing = self.groups.iter().filter(|group| group.balance() == Balance::Fails);
        let failing: Vec<&GroupSum> = failing.take(NAMED).collect();
        if failing.is_empty() {
            return None;
        }
        let tasks = ranges(failing.iter().flat_map(|group| group.tasks.clone()));
        let hosts: BTreeSet<String> = failing
            .iter()
            .flat_map(|group| &group.hosts)
            .map(|host| host.escape_debug().to_string())
            .collect();
        let hosts = Vec::from_iter(hosts).join(", ");
        let lines: Vec<&str> =
            failing.iter().flat_map(|group| &group.borrowed).map(String::as_str).collect();
        let borrowed = match lines.len() {
            0 => String::new(),
            1..=NAMED => format!(", or a balance that an audit gave is: {}", lines.join(", ")),
            _ => format!(
                ", or a balance that an audit gave is: {} and more",
                lines[..NAMED].join(", ")
            ),
        };
        let remedy = match &self.place {
            Some(place) => format!(
                "`queens audit {place} --task {tasks}` finds it, and with `--repair` replaces it"
            ),
            None => "Run `queens verify`, and count again with a checkpoint, which can be audited"
                .into(),
        };
        Some(format!(
            "the balance fails in {} group(s), so a task is wrong among {tasks}, counted on \
             {hosts}{borrowed}. {remedy}",
            self.groups_with(Balance::Fails)
        ))
    }
}
