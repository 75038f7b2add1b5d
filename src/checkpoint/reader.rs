//! Reads one file, as people leave it: torn, joined with `cat`, or saved on another system.

use std::io::{BufRead, Read};
use std::path::Path;

use super::header::{FORMAT, HEADER_START, Header};
use super::record::Record;
use super::seal::unseal;
use crate::error::{Error, Result};

const MAX_LINE_BYTES: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub enum Found {
    Header(Box<Header>),
    /// It belongs to the last header.
    Record(Record),
    Warning(&'static str),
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

/// Reports what the file holds, with line numbers.
pub fn read(
    path: &Path,
    mut file: &mut dyn BufRead,
    report: impl FnMut(u64, Found) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader { path, report, salt: None, warned: false, short_line: None };
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        // A crash can leave any number of NUL bytes where the last writes should be.
        let mut read = usize::MAX;
        while read > 0 && !line.ends_with(b"\n") && line.len() < MAX_LINE_BYTES {
            let start = line.len();
            let mut part = (&mut file).take(1 << 16);
            read = part.read_until(b'\n', &mut line).map_err(Error::file(path))?;
            if line[start..].contains(&0) {
                line.retain(|&byte| byte != 0);
            }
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
            self.damaged(short)?;
        }
        if let Some(record) = self.salt.as_ref().and_then(|salt| unseal(salt, text)) {
            return (self.report)(number, Found::Record(record));
        }
        if !text.ends_with(b"}") && (self.salt.is_some() || HEADER_START.starts_with(text)) {
            self.short_line = Some(number);
            return Ok(());
        }
        let is_sealed_task =
            text.starts_with(b"{\"task\":") && text.windows(6).any(|part| part == b"\"crc\":");
        if self.salt.is_none() && is_sealed_task && !std::mem::replace(&mut self.warned, true) {
            let warning = "task lines come before any header, as after `sort` or `tail`, and count as \
                not done: put the line that starts with {\"queens_checkpoint\" first";
            return (self.report)(number, Found::Warning(warning));
        }
        self.damaged(number)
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
            None if text.ends_with(b"}") => {
                self.warned = true;
                (self.report)(
                    number,
                    Found::Warning("damaged header; the tasks under it count as not done"),
                )
            }
            None => {
                self.short_line = Some(number);
                Ok(())
            }
        }
    }

    fn damaged(&mut self, number: u64) -> Result<()> {
        match self.salt {
            Some(_) => {
                (self.report)(number, Found::Warning("damaged line; its task counts as not done"))
            }
            None if std::mem::replace(&mut self.warned, true) => Ok(()),
            None => (self.report)(
                number,
                Found::Warning("not a queens checkpoint, or its header is damaged; skipped"),
            ),
        }
    }
}
