//! Files that an option names, and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use queens::Error;

use crate::board::reading::{Reading, Wanted};
use crate::cli::exit::refuse;
use crate::cli::output::tell;

const MAX_BOARD_BYTES: u64 = 1 << 20;

/// Ten million columns fit in this.
const MAX_ANSWER_BYTES: u64 = 128 << 20;

pub fn read_file(path: &Path, wanted: Wanted) -> anyhow::Result<Reading> {
    let (most_bytes, what) = match wanted {
        Wanted::Board => (MAX_BOARD_BYTES, "board"),
        Wanted::Answer => (MAX_ANSWER_BYTES, "queens"),
    };
    match Reading::new(&read_text(path, most_bytes)?, wanted) {
        // That is a verdict on queens that were read.
        Err(error @ Error::Check(_)) => Err(error.into()),
        reading => reading.with_context(|| format!("cannot read the {what} in {}", name(path))),
    }
}

pub fn tell_notes(reading: &Reading, quiet: bool) {
    for note in reading.notes.iter().filter(|_| !quiet) {
        tell(format_args!("note: {note}"));
    }
}

/// A file, or standard input for `-`.
pub fn read_text(path: &Path, most_bytes: u64) -> anyhow::Result<String> {
    let cannot = || format!("cannot read {}", name(path));
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(cannot)?)
    };
    if source.take(most_bytes + 1).read_to_end(&mut bytes).with_context(cannot)? as u64 > most_bytes
    {
        return refuse(format!("{} is past the limit of {} MiB", name(path), most_bytes >> 20));
    }
    String::from_utf8(bytes)
        .or_else(|_| refuse(format!("{} is not UTF-8 text: save it as that", name(path))))
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}
