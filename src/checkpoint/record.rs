//! The line of one finished task.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::entry::Entry;
use crate::engine::worker::Counted;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub task: u64,
    /// Counts pass 2^53, so JSON has them as strings.
    #[serde(serialize_with = "write_decimal", deserialize_with = "read_decimal")]
    pub count: u128,
    pub cpu_seconds: f64,
    /// Since the writer started.
    pub wall_seconds: f64,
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
}

/// The writers whose lines for a task a repair has made void.
#[derive(Clone, Debug, Default)]
pub struct Voided {
    pub records: Vec<String>,
    pub audits: Vec<String>,
}

impl Record {
    pub fn new(task: u64, counted: Counted, cpu: Duration, wall: Duration) -> Self {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        Self {
            task,
            count: counted.count,
            cpu_seconds: seconds(cpu),
            wall_seconds: seconds(wall),
            replaces: Vec::new(),
            overrules: Vec::new(),
            balance: counted.balance,
            spot_checked: false,
        }
    }

    /// The line of an entry again. An entry keeps no wall time of its own.
    pub fn of_entry(entry: &Entry, wall_seconds: f64, voided: Voided) -> Self {
        let Entry { task, count, cpu_seconds, balance, spot_checked, .. } = *entry;
        let Voided { records: replaces, audits: overrules } = voided;
        Self { task, count, cpu_seconds, wall_seconds, replaces, overrules, balance, spot_checked }
    }

    /// As `new`, for a count. The parity engine, which alone gives a balance, makes spot checks in
    /// every task that has cells to multiply. One that counts 0 may have had none.
    pub fn of_a_count(task: u64, counted: Counted, cpu: Duration, wall: Duration) -> Self {
        let spot_checked = counted.balance.is_some() && counted.count > 0;
        Self { spot_checked, ..Self::new(task, counted, cpu, wall) }
    }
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
