//! Where the evidence for a total is weaker than usual.

use std::fmt;

use serde::Serialize;

/// The tasks whose evidence is weaker than usual. As text it names those kinds that occur.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Caveats {
    /// The tasks that have two results. There is no total until a repair settles them.
    pub tasks_disputed: u64,
    /// The tasks in which a repair has replaced a wrong record.
    pub tasks_replaced: u64,
    /// The tasks in which a repair has overruled a wrong audit.
    pub tasks_overruled: u64,
    /// The parity engine's recorded tasks that have no balance, from a record or an audit.
    pub tasks_without_balance: u64,
}

impl Caveats {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Caveats {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (self.tasks_disputed, "in dispute"),
            (self.tasks_replaced, "with a replaced record"),
            (self.tasks_overruled, "with an overruled audit"),
            (self.tasks_without_balance, "with no balance"),
        ];
        let phrases: Vec<String> = kinds
            .into_iter()
            .filter(|&(tasks, _)| tasks > 0)
            .map(|(tasks, kind)| format!("{} {kind}", crate::wording::plural(tasks, "task")))
            .collect();
        formatter.write_str(&phrases.join(", "))
    }
}
