//! How each contributor or host is getting on, and when they will be done together.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::{Duration, SystemTime};

use serde::{Serialize, Serializer};

use super::task_evidence::TaskState;
use super::weighing::Weighing;
use crate::checkpoint::{Entry, Process};

/// A contributor is quiet if the others have gone on without it for this long, and for this share of the
/// whole count's time.
const LEAST_SILENCE: Duration = Duration::from_secs(3600);
const SILENT_SHARE: f64 = 0.25;

/// Clocks that differ by less than this are not worth a warning.
const CLOCK_TOLERANCE: Duration = Duration::from_secs(600);

/// RFC 3339 has no later year than 9999.
const FURTHEST_END: Duration = Duration::from_secs(5000 * 365 * 86400);

/// The work of one contributor, or of one host where the records name no contributor.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ContributorStatus {
    /// The contributor's label, or else the host's name.
    pub name: String,
    /// The tasks that it was the first to record.
    pub tasks_done: u64,
    /// Their share of the whole cost, from 0 to 1.
    pub share_done: f64,
    /// That share for each day from its first start to when it was last heard from, less any time that it
    /// was suspended.
    pub share_a_day: Option<f64>,
    /// Those of its tasks that an audit confirms.
    pub tasks_audited: u64,
    /// The tasks in which a record of its own is disputed.
    pub tasks_disputed: u64,
    /// The tasks in which a repair has replaced its record.
    pub tasks_replaced: u64,
    /// When it last finished a task, by its own clock. JSON has it in RFC 3339.
    #[serde(serialize_with = "write_time")]
    pub last_heard: Option<SystemTime>,
    /// Whether the others have long gone on without it.
    pub is_quiet: bool,
    /// How far its last record lies in the future, if its clock is wrong. It then makes nobody quiet.
    pub clock_ahead_seconds: Option<f64>,
}

pub fn write_time<S: Serializer>(
    time: &Option<SystemTime>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    time.and_then(rfc_3339).serialize(serializer)
}

/// `None` past the year 9999.
pub fn rfc_3339(time: SystemTime) -> Option<String> {
    let mut text = String::new();
    write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok().map(|()| text)
}

/// From a first start to a last record.
#[derive(Clone, Copy)]
struct Span {
    start: SystemTime,
    end: SystemTime,
}

impl Span {
    fn joined(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn length(self) -> Duration {
        self.end.duration_since(self.start).unwrap_or_default()
    }
}

/// What the clocks of one contributor's processes say.
#[derive(Default)]
struct Clock {
    /// It is moved back so as to end by now.
    span: Option<Span>,
    ahead: Duration,
    wall_seconds: f64,
    awake_seconds: f64,
}

impl Clock {
    fn add(&mut self, process: &Process, now: SystemTime) {
        let Some(start) = process.header.start_time() else { return };
        let time = Duration::try_from_secs_f64(process.wall_seconds).unwrap_or_default();
        let end = start.checked_add(time).unwrap_or(now);
        let ahead = end.duration_since(now).unwrap_or_default();
        let span = Span { start: start.checked_sub(ahead).unwrap_or(start), end: end.min(now) };
        self.span = Some(self.span.map_or(span, |known| known.joined(span)));
        self.ahead = self.ahead.max(ahead);
        self.wall_seconds += process.wall_seconds;
        self.awake_seconds += process.awake_seconds();
    }

    fn is_wrong(&self) -> bool {
        self.ahead > CLOCK_TOLERANCE
    }
}

/// In the order of their names.
pub fn contributors(weighing: &Weighing, now: SystemTime) -> Vec<ContributorStatus> {
    let Weighing { ledger, plan, .. } = weighing;
    let mut clocks: BTreeMap<&str, Clock> = BTreeMap::new();
    for process in ledger.counters() {
        clocks.entry(process.header.owner()).or_default().add(process, now);
    }
    let names: Vec<&str> = clocks.keys().copied().collect();
    let row_of_process: Vec<usize> = (ledger.processes.iter())
        .map(|process| names.partition_point(|&name| name < process.header.owner()))
        .collect();
    let row_of = |record: &Entry| row_of_process[record.process as usize];

    let row =
        |name: &&str| ContributorStatus { name: (*name).into(), ..ContributorStatus::default() };
    let mut rows: Vec<ContributorStatus> = names.iter().map(row).collect();
    let total_cost = plan.total_cost();
    for task in weighing.tasks() {
        let is_disputed = task.contradiction().is_some();
        let first = &mut rows[row_of(&task.records[0])];
        first.tasks_done += 1;
        first.share_done += plan.cost(task.number()) / total_cost;
        first.tasks_audited += u64::from(task.state() == TaskState::Confirmed);
        for record in task.records.iter().filter(|_| is_disputed) {
            rows[row_of(record)].tasks_disputed += 1;
        }
    }
    for record in &weighing.records.void {
        rows[row_of(record)].tasks_replaced += 1;
    }

    let sound = clocks.values().filter(|clock| !clock.is_wrong());
    let whole = sound.filter_map(|clock| clock.span).reduce(Span::joined);
    for (row, clock) in rows.iter_mut().zip(clocks.values()) {
        let Some(span) = clock.span else { continue };
        let days = span.length().as_secs_f64() / 86400.0 * clock.awake_seconds / clock.wall_seconds;
        row.share_a_day = (days > 0.0).then(|| row.share_done / days);
        row.last_heard = Some(span.end);
        row.clock_ahead_seconds = clock.is_wrong().then_some(clock.ahead.as_secs_f64());
        row.is_quiet = whole.is_some_and(|whole| {
            let silence = Span { start: span.end, end: whole.end }.length();
            silence > LEAST_SILENCE.max(whole.length().mul_f64(SILENT_SHARE))
        });
    }
    rows
}

/// If those who are not quiet go on from `now` at their pace.
pub fn likely_end(
    contributors: &[ContributorStatus],
    share_left: f64,
    now: SystemTime,
) -> Option<SystemTime> {
    let active = contributors.iter().filter(|contributor| !contributor.is_quiet);
    let share_a_day: f64 = active.filter_map(|contributor| contributor.share_a_day).sum();
    let left = Duration::try_from_secs_f64(86400.0 * share_left / share_a_day).ok()?;
    (share_left > 0.0 && left < FURTHEST_END).then(|| now + left)
}
