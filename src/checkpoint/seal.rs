//! The checksum that ends every line.

use serde::{Deserialize, Serialize};

/// `,"crc":"12345678"}`
pub const SEAL_BYTES: usize = 18;
pub const SEAL_START: &[u8] = b",\"crc\":\"";

/// Whether some text has anything like one, sound or not.
pub fn has_a_seal(text: &[u8]) -> bool {
    text.windows(SEAL_START.len()).any(|part| part == SEAL_START)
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
