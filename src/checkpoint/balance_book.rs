//! Adds up the balances of each group of tasks, which must come to zero.

use std::collections::BTreeSet;
use std::ops::Range;

use super::ledger::Ledger;
use crate::engine::plan::Plan;
use crate::error::{Error, Result};
use crate::named::named_enum;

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

struct Group {
    tasks: Range<u64>,
    missing: u64,
    /// `None` once a task has no balance.
    sum: Option<u64>,
    hosts: BTreeSet<String>,
}

impl Group {
    fn balance(&self) -> Balance {
        match (self.missing, self.sum) {
            (1.., _) => Balance::Incomplete,
            (0, None) => Balance::Unavailable,
            (0, Some(0)) => Balance::Holds,
            (0, Some(_)) => Balance::Fails,
        }
    }
}

pub struct BalanceBook {
    groups: Vec<Group>,
    /// The checkpoint, as a command would name it.
    place: Option<String>,
}

impl BalanceBook {
    pub fn new(plan: &Plan, ledger: &Ledger, place: Option<String>) -> Result<Self> {
        let group = |(_, _, tasks): (_, _, Range<u64>)| Group {
            missing: tasks.end - tasks.start,
            tasks,
            sum: Some(0),
            hosts: BTreeSet::new(),
        };
        let groups = plan.parity().into_iter().flat_map(|plan| plan.groups()).map(group).collect();
        let mut book = Self { groups, place };
        for entry in ledger.settled()? {
            book.enter(entry.task, entry.balance, &ledger.header(entry).host);
        }
        Ok(book)
    }

    /// Returns false if this finishes a group that fails.
    pub fn enter(&mut self, task: u64, balance: Option<u64>, host: &str) -> bool {
        let at = self.groups.partition_point(|group| group.tasks.end <= task);
        self.groups.get_mut(at).is_none_or(|group| {
            group.missing -= 1;
            group.sum = group.sum.zip(balance).map(|(sum, balance)| sum.wrapping_add(balance));
            if !group.hosts.contains(host) {
                group.hosts.insert(host.into());
            }
            group.balance() != Balance::Fails
        })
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

    /// An error that names the first groups that fail, if any does.
    pub fn check(&self) -> Result<()> {
        let failing =
            || self.groups.iter().filter(|group| group.balance() == Balance::Fails).take(8);
        if failing().next().is_none() {
            return Ok(());
        }
        let tasks: Vec<String> = failing()
            .map(|group| format!("{}-{}", group.tasks.start, group.tasks.end - 1))
            .collect();
        let hosts: BTreeSet<String> = failing()
            .flat_map(|group| &group.hosts)
            .map(|host| host.escape_debug().to_string())
            .collect();
        let (tasks, hosts) = (tasks.join(","), Vec::from_iter(hosts).join(", "));
        let remedy = match &self.place {
            Some(place) => format!(
                "`queens audit {place} --task {tasks}` finds it, and with `--repair` replaces it"
            ),
            None => "Run `queens verify`, and count again with a checkpoint, which can be audited"
                .into(),
        };
        Err(Error::Balance(format!(
            "the balance fails in {} group(s), so a task is wrong among {tasks}, counted on {hosts}. {remedy}",
            self.groups_with(Balance::Fails)
        )))
    }
}
