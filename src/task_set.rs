//! Some of a plan's tasks.

use std::fmt;
use std::ops::RangeInclusive;

/// Ranges that are in order, and neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TaskSet(Vec<RangeInclusive<u64>>);

impl TaskSet {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<u64>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| *range.start());
        let mut set = Self::default();
        ranges.into_iter().for_each(|range| set.push(range));
        set
    }

    /// `tasks` are in order.
    pub fn of_sorted(tasks: impl IntoIterator<Item = u64>) -> Self {
        let mut set = Self::default();
        tasks.into_iter().for_each(|task| set.push(task..=task));
        set
    }

    fn push(&mut self, range: RangeInclusive<u64>) {
        match self.0.last_mut() {
            Some(last) if *range.start() <= last.end().saturating_add(1) => {
                *last = *last.start()..=*last.end().max(range.end());
            }
            _ => self.0.push(range),
        }
    }

    pub fn ranges(&self) -> &[RangeInclusive<u64>] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + Send + '_ {
        self.0.iter().cloned().flatten()
    }

    pub fn contains(&self, task: u64) -> bool {
        let place = self.0.partition_point(|range| *range.end() < task);
        self.0.get(place).is_some_and(|range| range.contains(&task))
    }

    pub fn last(&self) -> Option<u64> {
        self.0.last().map(|range| *range.end())
    }
}

/// As `--task` and `sbatch --array` take it.
impl fmt::Display for TaskSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, range) in self.0.iter().enumerate() {
            write!(formatter, "{}{}", if place == 0 { "" } else { "," }, range.start())?;
            if range.start() < range.end() {
                write!(formatter, "-{}", range.end())?;
            }
        }
        Ok(())
    }
}
