//! What an audit finds.

use serde_json::json;

use crate::wording::ranges;

/// What an audit found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditReport {
    /// The chosen tasks that have been done again, in order.
    pub tasks: Vec<u64>,
    /// The seed of a sample.
    pub seed: Option<u64>,
    /// How many of them an earlier audit had confirmed, so that this one passed over them.
    pub confirmed_before: usize,
    /// How many tasks were chosen.
    pub tasks_total: usize,
    /// The lines that they contradict.
    pub differences: Vec<Difference>,
    /// False if the audit was cancelled first, met its time limit or failed.
    pub finished: bool,
    /// The error that ended the audit, if it had found a difference by then. An audit that has found
    /// none returns its error instead.
    pub failure: Option<String>,
}

/// A line that an audit contradicts, in its count or else in its balance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The task's number.
    pub task: u64,
    /// The count in the line.
    pub recorded: u128,
    /// The count by the independent method.
    pub recounted: u128,
    /// The line's file and number.
    pub source: String,
    /// The host that wrote the line.
    pub host: String,
    /// Whom the line came from, if it was taken in under a label.
    pub contributor: Option<String>,
    /// Whether the line is an earlier audit's, and not a count's.
    pub is_audit: bool,
    /// Whether [`Audit::repair`](crate::Audit::repair) has made it void.
    pub replaced: bool,
}

impl AuditReport {
    /// Names the wrong lines that this audit has not made void, if there are any.
    #[doc(hidden)]
    pub fn standing(&self) -> Option<String> {
        let standing = || self.differences.iter().filter(|wrong| !wrong.replaced);
        let places: Vec<String> =
            standing().map(|wrong| format!("task {} ({})", wrong.task, wrong.source)).collect();
        (!places.is_empty()).then(|| {
        format!(
            "wrong results are recorded for {}: `queens audit` on the same folders, with `--task {} --repair`, replaces them",
            places.join(", "),
            ranges(standing().map(|wrong| wrong.task))
        )
    })
    }

    /// As `queens audit --format json` prints it.
    #[doc(hidden)]
    pub fn json(&self) -> serde_json::Value {
        let differences = self.differences.iter().map(|wrong| {
            json!({
                "task": wrong.task,
                "source": wrong.source,
                "host": wrong.host,
                "recorded": wrong.recorded.to_string(),
                "recounted": wrong.recounted.to_string(),
                "contributor": wrong.contributor,
                "audit": wrong.is_audit,
                "replaced": wrong.replaced,
            })
        });
        json!({
            "seed": self.seed.map(|seed| seed.to_string()),
            "tasks": self.tasks,
            "tasks_total": self.tasks_total,
            "tasks_counted": self.tasks.len() - self.confirmed_before,
            "differences": differences.collect::<Vec<_>>(),
            "finished": self.finished,
            "failure": self.failure,
        })
    }
}
