//! Looks into a file that is not read, or not read whole, for what it could say of a count.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::files;
use super::header::{HEADER_START, Header};
use super::reader::{self, Found};
use super::record::Record;
use super::seal::{has_a_seal, unseal};
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

/// A file with none of our lines in its first bytes is somebody else's.
const SNIFFED_BYTES: u64 = 4096;

/// A file is known again by its length and so many of its first bytes.
const FINGERPRINTED_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Stray {
    /// Whether it has the header of any count.
    pub has_records: bool,
    /// Whether it has the header of another count, or of an audit of one.
    pub is_of_another_count: bool,
    /// The sound lines of audits of our count, each with its writer.
    pub audits: Vec<(String, Record)>,
    /// Whether it has more that may be of such an audit.
    pub is_damaged_audit: bool,
}

impl Stray {
    /// `ours` is any header of our count.
    pub fn examine(path: &Path, ours: Option<&Header>, cancel: &Cancel) -> Result<Self> {
        let is_named = files::is_named_as_an_audit(path);
        let mut stray = Self::default();
        let start = first_bytes(path, SNIFFED_BYTES);
        let has_our_lines = start
            .as_ref()
            .is_some_and(|start| has_a_seal(start) || start.starts_with(HEADER_START));
        if !is_named && !has_our_lines {
            return Ok(stray);
        }
        let salt = ours.map(|header| header.salt_of(true)).unwrap_or_default();
        let mut header: Option<Header> = None;
        let note = |_, found: Found| {
            match found {
                Found::Header(found) => {
                    stray.has_records |= found.audit.is_none();
                    stray.is_of_another_count |= found.salt_of(true) != salt;
                    header = Some(*found);
                }
                Found::Record(record) => {
                    let audit = header.as_ref().filter(|header| header.salt() == salt);
                    stray.audits.extend(audit.map(|header| (header.writer.clone(), record)));
                }
                Found::Damage { text, .. } => {
                    let is_a_header = text.starts_with(HEADER_START);
                    header.take_if(|_| is_a_header);
                    stray.is_damaged_audit |=
                        header.as_ref().map_or(is_named, |it| it.salt() == salt)
                            || (is_a_header && text.windows(8).any(|part| part == b"\"audit\":"))
                            || unseal::<Record>(&salt, text).is_some();
                }
            }
            Ok(())
        };
        let file = start.and_then(|_| File::open(path).ok());
        let mut bytes = 0;
        let on_bytes = &mut |more: usize| {
            bytes += more;
            if bytes > reader::UNSTOPPED_BYTES { cancel.check() } else { Ok(()) }
        };
        match file.map(|file| reader::read(path, &mut BufReader::new(file), on_bytes, note)) {
            Some(Err(Error::Stopped)) => return Err(Error::Stopped),
            Some(Ok(())) => {}
            _ => stray.is_damaged_audit |= is_named,
        }
        Ok(stray)
    }
}

/// `None` unless it is a plain file that can be read. Opening a pipe could take for ever.
fn first_bytes(path: &Path, most: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    path.is_file().then(|| File::open(path).ok())??.take(most).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// A file that looks like an audit of the count, and is not read whole.
#[derive(Clone)]
pub struct UnreadAudit {
    pub path: PathBuf,
    /// An audit that begins while the file is there records this.
    pub fingerprint: String,
}

impl UnreadAudit {
    pub fn new(path: &Path) -> Self {
        let bytes = first_bytes(path, FINGERPRINTED_BYTES)
            .unwrap_or_else(|| path.file_name().unwrap_or_default().as_encoded_bytes().into());
        let length = path.metadata().map_or(0, |file| file.len());
        Self { path: path.into(), fingerprint: format!("{length}-{:08x}", crc32fast::hash(&bytes)) }
    }

    /// The start of a message about some of these, of which there is at least one.
    pub fn describe(files: &[&Self]) -> String {
        let others = match files.len() - 1 {
            0 => String::new(),
            others => format!(", and so do {others} more"),
        };
        format!(
            "{} looks like an audit of this count but is not read whole{others}",
            files[0].path.display()
        )
    }
}
