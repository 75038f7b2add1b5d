//! The first line of a file, which says what was counted, where and by what.

use std::borrow::Cow;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::shard::Shard;
use crate::machine;

pub const FORMAT: u64 = 1;

/// How a header starts, in every format. Its version follows.
pub const HEADER_START: &[u8] = b"{\"queens_checkpoint\":";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub queens_checkpoint: u64,
    pub n: u32,
    pub engine: String,
    pub scheme: String,
    pub tasks: u64,
    pub shard: u32,
    pub shards: u32,
    /// Tells a copy of this file from another process's.
    pub writer: String,
    /// RFC 3339, in UTC.
    pub started: String,
    pub program: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub host: String,
    pub cpu: String,
    pub simd: String,
    pub threads: usize,
    /// If the lines under it are an audit's, its method.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<String>,
    /// If the process was given its tasks by number, and not as a shard: how many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_tasks: Option<u64>,
    /// Whom the lines came from, if they were taken into this folder under a label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contributor: Option<String>,
    /// If the count was asked for as a term of a sequence: its A-number and its index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub term: Option<(String, u32)>,
    /// If the lines are of somebody else's audit: the file that they were taken from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken_from: Option<String>,
    /// How an audit came by its tasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<Choice>,
    /// The fingerprints of the files that looked like audits and were not read, when this audit began.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub despite: Vec<String>,
}

/// How an audit came by its tasks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Choice {
    /// `all`, `chosen`, or such as `sample 8` or `share 2%`.
    pub way: String,
    /// That of a sample, in decimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// Whether the program drew the seed, and was not given it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub random: bool,
    /// How many tasks had a record then.
    pub among: u64,
}

pub fn new_writer_name() -> String {
    format!("{:016x}", fastrand::u64(..) ^ u64::from(std::process::id()))
}

pub fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

impl Header {
    /// The header of this process.
    pub fn new(scheme: Scheme, tasks: u64, shard: Shard, resources: Resources) -> Self {
        Self {
            queens_checkpoint: FORMAT,
            n: scheme.n(),
            engine: scheme.engine().to_string(),
            scheme: scheme.name(),
            tasks,
            shard: shard.index,
            shards: shard.of,
            writer: new_writer_name(),
            started: now(),
            program: machine::PROGRAM.into(),
            commit: machine::COMMIT.map(String::from),
            host: machine::host_name(),
            cpu: machine::cpu_model(),
            simd: resources.simd.to_string(),
            threads: resources.threads,
            audit: None,
            chosen_tasks: None,
            contributor: None,
            term: None,
            taken_from: None,
            choice: None,
            despite: Vec::new(),
        }
    }

    /// Whether the lines under it are those of an audit by plain backtracking.
    pub fn is_plain(&self) -> bool {
        self.audit.as_deref() == Some("plain")
    }

    /// The contributor, or else the host.
    pub fn owner(&self) -> &str {
        self.contributor.as_ref().unwrap_or(&self.host)
    }

    /// The host, with its contributor, for a message.
    pub fn origin(&self) -> Cow<'_, str> {
        match &self.contributor {
            Some(contributor) => format!("{} of {contributor}", self.host).into(),
            None => self.host.as_str().into(),
        }
    }

    pub fn start_time(&self) -> Option<SystemTime> {
        humantime::parse_rfc3339(&self.started).ok()
    }

    /// What a record's checksum covers besides its own text, so that it counts under no header of
    /// another count, and an audit's line never passes for a count's.
    pub fn salt(&self) -> String {
        self.salt_of(self.audit.is_some())
    }

    /// The same for an audit of this count, or else for the count.
    pub fn salt_of(&self, is_audit: bool) -> String {
        let kind = if is_audit { "audit " } else { "" };
        format!("{kind}{} {} {} ", self.n, self.engine, self.scheme)
    }

    /// The format version of a header, read without trusting the rest of the line.
    pub fn format_of(line: &[u8]) -> Option<u64> {
        let rest = line.strip_prefix(HEADER_START)?;
        let digits = rest.split(|byte| b",}".contains(byte)).next()?;
        str::from_utf8(digits).ok()?.trim().parse().ok()
    }
}
