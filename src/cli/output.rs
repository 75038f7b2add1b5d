//! Writing to the two streams, and figures as people read them.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use queens::internal::{plural, ranges};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

/// A line on standard error. A count must not die because nobody reads that.
pub fn tell(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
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

/// Three significant digits, or every digit before the point.
pub fn figure(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).clamp(0.0, 12.0) } else { 0.0 };
    format!("{value:.0$}", decimals as usize)
}

pub fn duration(seconds: f64) -> String {
    const DAY: f64 = 86400.0;
    let (unit, name) = match seconds {
        0.0 => (1.0, "s"),
        ..1.0 => (0.001, "ms"),
        ..120.0 => (1.0, "s"),
        ..7200.0 => (60.0, "min"),
        _ if seconds < 3.0 * DAY => (3600.0, "h"),
        _ if seconds < 730.0 * DAY => (DAY, "days"),
        _ => (365.25 * DAY, "years"),
    };
    format!("{} {name}", figure(seconds / unit))
}

/// It shows the first digits of a tiny share, and never rounds up to 100%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 1.0 => format!("{}%", figure(percent)),
        percent => format!("{:.1}%", (percent * 10.0).floor() / 10.0),
    }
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

/// With a prefix such as M or G.
pub fn rate(per_second: f64) -> String {
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, prefix) =
        prefixes.into_iter().find(|(unit, _)| per_second >= *unit).unwrap_or((1.0, ""));
    format!("{}{prefix}", figure(per_second / unit))
}
