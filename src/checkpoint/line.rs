//! The two kinds of line, and their checksum.

use serde::{Deserialize, Serialize};

pub const FORMAT: u64 = 1;

/// How a header starts, in every format. Its version follows.
pub const HEADER_START: &[u8] = b"{\"queens_checkpoint\":";

/// `,"crc":"12345678"}`
const SEAL_BYTES: usize = 18;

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
    pub host: String,
    pub cpu: String,
    pub simd: String,
    pub threads: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Record {
    pub task: u64,
    #[serde(with = "decimal")]
    pub count: u128,
    pub cpu_seconds: f64,
    /// Since the writer started.
    pub wall_seconds: f64,
}

impl Header {
    /// What a record's checksum covers besides its own text, so that it counts in no other run.
    pub fn salt(&self) -> String {
        format!("{} {} {} ", self.n, self.engine, self.scheme)
    }
}

fn seal_of(salt: &str, body: &[u8]) -> String {
    let mut crc = crc32fast::Hasher::new();
    crc.update(salt.as_bytes());
    crc.update(body);
    format!(",\"crc\":\"{:08x}\"}}", crc.finalize())
}

/// The value as a line of JSON, with its checksum as the last field.
pub fn seal(salt: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("plain fields always serialise");
    let body = json.strip_suffix('}').expect("a struct is an object");
    format!("{body}{}\n", seal_of(salt, body.as_bytes()))
}

/// The value of a line that is whole and has the right checksum.
pub fn unseal<'a, T: Deserialize<'a>>(salt: &str, line: &'a [u8]) -> Option<T> {
    let (body, seal) = line.split_at(line.len().checked_sub(SEAL_BYTES)?);
    (seal == seal_of(salt, body).as_bytes()).then(|| serde_json::from_slice(line).ok())?
}

/// The format version of a header, read without trusting the rest of the line.
pub fn format_of(line: &[u8]) -> Option<u64> {
    let rest = line.strip_prefix(HEADER_START)?;
    let digits = rest.split(|byte| b",}".contains(byte)).next()?;
    str::from_utf8(digits).ok()?.trim().parse().ok()
}

/// Counts pass 2^53, so JSON has them as strings.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(count: &u128, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(count)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<u128, D::Error> {
        <&str>::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
