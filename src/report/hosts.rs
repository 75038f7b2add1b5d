//! Who did the work that a checkpoint records.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::checkpoint::{Entry, Header};
use crate::evidence::{TaskState, Weighing};

/// The work of one build on one host and instruction set.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct HostReport {
    /// Whom its records came from, if they were taken in under a label.
    pub contributor: Option<String>,
    /// Such as "host 1", or the host's name if that was asked for.
    pub host: String,
    /// Its CPU.
    pub cpu: String,
    /// The instruction set.
    pub simd: String,
    /// The program, with its commit if that is known.
    pub build: String,
    /// The tasks in which a record of its own stands.
    pub tasks: u64,
    /// The CPU time of all its records, even of those that are repeated or replaced.
    pub cpu_seconds: f64,
    /// The tasks that it was the first to record, and that an audit confirms.
    pub tasks_audited: u64,
    /// The tasks in which an audit of its own stands.
    pub audits_made: u64,
    /// The CPU time of all its audits.
    pub audit_cpu_seconds: f64,
    /// The tasks in which a repair has replaced its record.
    pub tasks_replaced: u64,
    /// The tasks in which a repair has overruled its audit.
    pub tasks_overruled: u64,
}

/// The contributor, and the host, CPU, instruction set and build.
type Name = (Option<String>, [String; 4]);

fn name(header: &Header) -> Name {
    let build = match &header.commit {
        Some(commit) => format!("{} ({commit})", header.program),
        None => header.program.clone(),
    };
    (
        header.contributor.clone(),
        [header.host.clone(), header.cpu.clone(), header.simd.clone(), build],
    )
}

/// In the order that they began.
pub fn hosts(weighing: &Weighing) -> Vec<HostReport> {
    let Weighing { ledger, records, audits, .. } = weighing;
    let mut rows = Vec::new();
    let mut row_of_name = HashMap::new();
    let mut row_of_process = vec![0; ledger.processes.len()];
    for process in ledger.oldest_first() {
        let name = name(&ledger.processes[process].header);
        row_of_process[process] = *row_of_name.entry(name).or_insert_with_key(|name| {
            let (contributor, [host, cpu, simd, build]) = name.clone();
            rows.push(HostReport { contributor, host, cpu, simd, build, ..HostReport::default() });
            rows.len() - 1
        });
    }
    let row_of = |line: &Entry| row_of_process[line.process as usize];

    for record in records.standing.iter().chain(&records.void) {
        rows[row_of(record)].cpu_seconds += record.cpu_seconds;
    }
    for task in weighing.tasks_in(TaskState::Confirmed) {
        rows[row_of(&task.records[0])].tasks_audited += 1;
    }
    let own_audits =
        Vec::from_iter(audits.standing.iter().copied().filter(|audit| !audit.is_taken));
    for audit in own_audits.iter().chain(&audits.void) {
        rows[row_of(audit)].audit_cpu_seconds += audit.cpu_seconds;
    }
    // A task counts once in a row, however often that host did it.
    let mut count_tasks = |lines: &[Entry], column: fn(&mut HostReport) -> &mut u64| {
        for lines in lines.chunk_by(|line, next| line.task == next.task) {
            for row in lines.iter().map(row_of).collect::<HashSet<usize>>() {
                *column(&mut rows[row]) += 1;
            }
        }
    };
    count_tasks(&records.standing, |row| &mut row.tasks);
    count_tasks(&records.void, |row| &mut row.tasks_replaced);
    count_tasks(&own_audits, |row| &mut row.audits_made);
    count_tasks(&audits.void, |row| &mut row.tasks_overruled);
    rows.retain(|row| row.tasks + row.tasks_replaced + row.audits_made + row.tasks_overruled > 0);
    rows
}
