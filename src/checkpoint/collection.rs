//! Takes other people's counts into a checkpoint. Their files are bad input until shown otherwise.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::copier::Copier;
use super::entry::{Entry, of_task};
use super::ledger::Ledger;
use super::sources::Sources;
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

/// No task of any board that can be counted comes near this, and no sum of such overflows.
const MAX_COUNT: u128 = 1 << 96;

/// A century. No task has taken longer.
const MAX_SECONDS: f64 = 3.2e9;

const MAX_NAME_CHARACTERS: usize = 200;

/// What [`Checkpoint::collect`] did.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Collection {
    /// The records that came in.
    pub records_taken: u64,
    /// Those of them that were replacements, and came in as plain records.
    pub replacements_taken: u64,
    /// The records that were left out, because the folder had them from the same writer.
    pub records_known: u64,
    /// The lines of audits, which are all left out.
    pub audits_left_out: u64,
    /// The lines and files that were passed over, each with its place.
    pub warnings: Vec<String>,
}

impl Checkpoint {
    /// Takes the counts in `sources`, which are files or folders of any depth, into the folder `target`.
    /// It makes that if need be, and labels them with `contributor`. Audits are left out, and a
    /// replacement comes in as a plain record. After an error in a source, nothing has been written.
    ///
    /// ```
    /// use queens::{Cancel, Checkpoint, Count};
    ///
    /// let [theirs, ours] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    /// Count::new(12).checkpoint(theirs.path()).run()?;
    /// let taken = Checkpoint::collect(&ours, &[&theirs], Some("Ada"), &Cancel::new())?;
    /// assert_eq!((taken.records_taken, Checkpoint::open(&[&ours])?.total()?), (30, Some(14200)));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn collect(
        target: impl AsRef<Path>,
        sources: &[impl AsRef<Path>],
        contributor: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Collection> {
        let target = target.as_ref();
        if contributor.is_some_and(|name| name.trim().is_empty() || is_too_long(name)) {
            let rule = format!("a contributor's name has 1 to {MAX_NAME_CHARACTERS} characters");
            return Err(Error::Invalid(rule));
        }
        let ours = Ledger::read_own_folder(target, cancel)?;
        let Sources { files, warnings, .. } = Sources::find(sources, target)?;
        let mut theirs = Ledger::read_with_warnings(&files, warnings, cancel)?;
        let Some(subject) = &theirs.subject else {
            let warnings = theirs.warnings;
            return Ok(Collection { warnings, ..Collection::default() });
        };
        if let Some(known) = &ours.subject {
            known.require(subject.scheme, &subject.first_file.display().to_string())?;
        }
        check_values(&theirs)?;

        let mut records = std::mem::take(&mut theirs.records);
        let all = records.len();
        records.retain(|record| !has(&ours, record, &theirs.header(record).writer));
        cancel.check()?;
        let mut copier = Copier::new(target);
        copier.copy(&theirs, &records, contributor)?;
        if let (None, [], Some(first)) = (&ours.subject, &records[..], theirs.counters().next()) {
            copier.copy_header(&first.header, contributor)?;
        }
        let replacements = records.iter().filter(|record| theirs.voided_by(record).is_some());
        Ok(Collection {
            records_taken: records.len() as u64,
            replacements_taken: replacements.count() as u64,
            records_known: (all - records.len()) as u64,
            audits_left_out: theirs.audits.len() as u64,
            warnings: theirs.warnings,
        })
    }
}

fn has(ledger: &Ledger, record: &Entry, writer: &str) -> bool {
    let is_the_same =
        |ours: &Entry| ours.counted() == record.counted() && ledger.header(ours).writer == writer;
    of_task(&ledger.records, record.task).iter().any(is_the_same)
}

fn is_too_long(name: &str) -> bool {
    name.chars().nth(MAX_NAME_CHARACTERS).is_some()
}

/// Refuses what has a sound checksum, but no count would write.
fn check_values(ledger: &Ledger) -> Result<()> {
    let is_a_time = |seconds: f64| (0.0..MAX_SECONDS).contains(&seconds);
    let is_sound_process: Vec<bool> = ledger
        .processes
        .iter()
        .map(|process| {
            let header = &process.header;
            let names = [&header.host, &header.cpu, &header.simd, &header.program, &header.writer];
            is_a_time(process.wall_seconds)
                && header.start_time().is_some()
                && !names.into_iter().chain(&header.commit).any(|name| is_too_long(name))
        })
        .collect();
    let is_sound = |record: &&Entry| {
        record.count < MAX_COUNT
            && is_a_time(record.cpu_seconds)
            && is_sound_process[record.process as usize]
    };
    match ledger.records.iter().find(|record| !is_sound(record)) {
        Some(record) => Err(Error::Invalid(format!(
            "{}: this line or its header has an impossible count, time or name: move the file away",
            ledger.source(record)
        ))),
        None => Ok(()),
    }
}
