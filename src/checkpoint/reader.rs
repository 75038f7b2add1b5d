//! Reads one file, as people leave it: torn, joined with `cat`, or saved on another system.

use std::io::{BufRead, Read};
use std::path::Path;

use super::header::{FORMAT, HEADER_START, Header};
use super::record::Record;
use super::seal::{SEAL_BYTES, SEAL_START, has_a_seal, unseal};
use crate::error::{Error, Result};

const MAX_LINE_BYTES: usize = 1 << 20;

/// So much is read whatever happens, so that a stop can say how much of a short checkpoint is done.
pub const UNSTOPPED_BYTES: usize = 2 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub enum Found<'a> {
    Header(Box<Header>),
    /// It belongs to the last header.
    Record(Record),
    /// Text that is neither, and is no torn end. It has no warning if it needs none of its own.
    Damage {
        text: &'a [u8],
        warning: Option<&'static str>,
    },
}

struct Reader<'a, F> {
    path: &'a Path,
    report: F,
    /// Of the header in force.
    salt: Option<String>,
    /// Whether the lack of a header has been reported.
    warned: bool,
    /// A line that stops short is only a fault if its writer went on after it.
    short_line: Option<u64>,
}

/// Reports what the file holds, with line numbers. `on_bytes` hears how many more have been read, and may
/// end the reading.
pub fn read(
    path: &Path,
    mut file: &mut dyn BufRead,
    on_bytes: &mut dyn FnMut(usize) -> Result<()>,
    report: impl FnMut(u64, Found) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader { path, report, salt: None, warned: false, short_line: None };
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        // A crash can leave any number of NUL bytes where the last writes should be.
        let mut first_nul = None;
        let mut read = usize::MAX;
        while read > 0 && !line.ends_with(b"\n") && line.len() < MAX_LINE_BYTES {
            let start = line.len();
            let mut part = (&mut file).take(1 << 16);
            read = part.read_until(b'\n', &mut line).map_err(Error::file(path))?;
            on_bytes(read)?;
            if line[start..].contains(&0) {
                first_nul = first_nul.or(line.iter().position(|&byte| byte == 0));
                line.retain(|&byte| byte != 0);
            }
        }
        // If their writer went on after them, they may stand where whole lines were.
        if first_nul
            .is_some_and(|at| !line[at..].is_empty() && !line[at..].starts_with(HEADER_START))
        {
            (reader.report)(number, Found::Damage { text: &[], warning: None })?;
        }
        match line.len() {
            0 => break,
            MAX_LINE_BYTES.. => {
                return Err(Error::Invalid(format!(
                    "{}:{number}: the line is past the limit of 1 MiB: delete it, or move the file out of the folder",
                    path.display()
                )));
            }
            _ => reader.line(number, &line)?,
        }
    }
    Ok(())
}

impl<F: FnMut(u64, Found) -> Result<()>> Reader<'_, F> {
    /// `cat` glues a header to the end of a file that lacks its last newline.
    fn line(&mut self, number: u64, mut line: &[u8]) -> Result<()> {
        while let Some(header) =
            (1..line.len()).find(|&at| line[at] == b'{' && line[at..].starts_with(HEADER_START))
        {
            self.piece(number, &line[..header])?;
            line = &line[header..];
        }
        self.piece(number, line)
    }

    fn piece(&mut self, number: u64, text: &[u8]) -> Result<()> {
        let text = text.strip_suffix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii();
        if text.is_empty() {
            return Ok(());
        }
        if text.starts_with(HEADER_START) {
            return self.header(number, text);
        }
        if let Some(short) = self.short_line.take() {
            self.damaged(short, &[])?;
        }
        if let Some(record) = self.salt.as_ref().and_then(|salt| unseal(salt, text)) {
            return (self.report)(number, Found::Record(record));
        }
        let could_be_torn = self.salt.is_some() || HEADER_START.starts_with(text);
        if could_be_torn && !has_its_end(text) {
            self.short_line = Some(number);
            return Ok(());
        }
        self.damaged(number, text)
    }

    fn header(&mut self, number: u64, text: &[u8]) -> Result<()> {
        if let Some(format) = Header::format_of(text).filter(|&format| format > FORMAT) {
            return Err(Error::Checkpoint(format!(
                "{}:{number}: checkpoint format {format} is newer than this program's format {FORMAT}: use a newer queens",
                self.path.display()
            )));
        }
        let header: Option<Header> = unseal("", text);
        self.salt = header.as_ref().map(Header::salt);
        self.warned = false;
        self.short_line = None;
        match header {
            Some(header) => (self.report)(number, Found::Header(Box::new(header))),
            None if has_its_end(text) => self.damaged(number, text),
            None => {
                self.short_line = Some(number);
                Ok(())
            }
        }
    }

    fn damaged(&mut self, number: u64, text: &[u8]) -> Result<()> {
        let warning = match &self.salt {
            Some(salt) if salt.starts_with("audit") => Some("damaged line of an audit"),
            Some(_) => Some("damaged line; its task counts as not done"),
            None if std::mem::replace(&mut self.warned, true) => None,
            None if text.starts_with(HEADER_START) => {
                Some("damaged header; the lines under it are skipped")
            }
            None if text.starts_with(b"{\"task\":") && has_a_seal(text) => Some(
                "task lines come before any header, as after `sort` or `tail`, and are skipped: put the \
                 line that starts with {\"queens_checkpoint\" first",
            ),
            None => Some("not a queens checkpoint, or its header is damaged; skipped"),
        };
        (self.report)(number, Found::Damage { text, warning })
    }
}

/// A tear leaves the start of a line, and nothing else.
fn has_its_end(text: &[u8]) -> bool {
    let seal = text.windows(SEAL_START.len()).position(|part| part == SEAL_START);
    let is_a_start = text.starts_with(b"{") && text.iter().all(|&byte| byte >= b' ');
    !is_a_start || seal.is_some_and(|at| text.len() - at >= SEAL_BYTES) || is_closed(text)
}

/// Whether it ends with the brace that closes its first.
fn is_closed(text: &[u8]) -> bool {
    let braces = |brace: u8| text.iter().filter(|&&byte| byte == brace).count();
    text.ends_with(b"}") && braces(b'}') >= braces(b'{')
}
