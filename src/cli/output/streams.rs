//! Writing to standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;

use super::table::as_plain_text;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

/// A line on standard error. A count must not die because nobody reads that.
pub fn tell(line: impl Display) {
    // Messages name other people's files and hosts, which must not drive the terminal.
    let text: String =
        line.to_string().split('\n').map(|line| as_plain_text(line) + "\n").collect();
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn warn(warning: impl Display) {
    tell(format_args!("warning: {warning}"));
}

static NOBODY_READS: AtomicBool = AtomicBool::new(false);

/// A line on standard output. A closed pipe is no error, so that it never hides a verdict.
pub fn print(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            NOBODY_READS.store(true, Relaxed)
        }
        written => written?,
    }
    Ok(())
}

/// Whether [`print`] has met a closed pipe.
pub fn nobody_reads() -> bool {
    NOBODY_READS.load(Relaxed)
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string(value)?)?)
}

/// Standard output for many lines. A terminal still gets each as it comes.
pub fn stream() -> impl Write {
    let capacity = if io::stdout().is_terminal() { 0 } else { 1 << 14 };
    BufWriter::with_capacity(capacity, io::stdout().lock())
}

/// Without the last newline.
pub fn csv(
    rows: impl IntoIterator<Item = impl Serialize>,
    heading: bool,
) -> anyhow::Result<String> {
    let mut writer = csv::WriterBuilder::new().has_headers(heading).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?.trim_end().into())
}
