//! The line of one finished task.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::tables::Method;
use crate::engine::worker::{Counted, Worker};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub task: u64,
    /// Counts pass 2^53, so JSON has them as strings.
    #[serde(serialize_with = "write_decimal", deserialize_with = "read_decimal")]
    pub count: u128,
    pub cpu_seconds: f64,
    /// Since the writer started.
    pub wall_seconds: f64,
    /// The part of that in which the writer was suspended.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub paused_seconds: f64,
    /// The writers whose records of this task are void.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
    /// The writers whose audits of this task are void.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrules: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "write_hex", deserialize_with = "read_hex")]
    pub balance: Option<u64>,
    /// Whether the count passed spot checks against plain backtracking.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spot_checked: bool,
    /// What filled the dark tables and the light ones, so that an audit can take the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub methods: Option<[Method; 2]>,
}

/// How long a task took, and how long its writer had then run.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub cpu: Duration,
    pub wall: Duration,
    pub paused: Duration,
}

/// The writers whose lines for a task a repair would make void.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Voided {
    pub records: Vec<String>,
    pub audits: Vec<String>,
}

impl Record {
    pub fn new(task: u64, counted: Counted, times: Times) -> Self {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        Self {
            task,
            count: counted.count,
            cpu_seconds: seconds(times.cpu),
            wall_seconds: seconds(times.wall),
            paused_seconds: seconds(times.paused),
            balance: counted.balance,
            ..Self::default()
        }
    }

    /// As `new`, for a count by this `worker`. A task that counts 0 may have had no cell to check.
    pub fn of_a_count(task: u64, counted: Counted, times: Times, worker: &dyn Worker) -> Self {
        let spot_checked = worker.makes_spot_checks() && counted.count > 0;
        Self { spot_checked, methods: worker.methods(task), ..Self::new(task, counted, times) }
    }
}

fn is_zero(seconds: &f64) -> bool {
    *seconds == 0.0
}

fn write_decimal<S: Serializer>(count: &u128, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(count)
}

fn read_decimal<'a, D: Deserializer<'a>>(deserializer: D) -> Result<u128, D::Error> {
    <&str>::deserialize(deserializer)?.parse().map_err(D::Error::custom)
}

fn write_hex<S: Serializer>(balance: &Option<u64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{:016x}", balance.unwrap_or(0)))
}

fn read_hex<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    u64::from_str_radix(<&str>::deserialize(deserializer)?, 16).map(Some).map_err(D::Error::custom)
}
