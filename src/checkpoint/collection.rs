//! Takes other people's counts into a checkpoint. Their files are bad input until shown otherwise.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::copier::Copier;
use super::entry::Entry;
use super::header::Header;
use super::ledger::Ledger;
use super::listing::Listing;
use super::loading::{Loading, MAX_FILE_BYTES, too_large};
use super::stray::UnreadAudit;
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
    /// The lines of audits, none of which can confirm a record. They are kept only to dispute any that they
    /// contradict.
    pub audits_left_out: u64,
    /// The lines and files that were passed over, each with its place.
    pub warnings: Vec<String>,
}

impl Checkpoint {
    /// Takes the counts in `sources`, which are files or folders of any depth, into the folder `target`.
    /// It makes that if need be, and labels them with `contributor`. Their audits can dispute a record but never
    /// confirm one, and a replacement comes in as a plain record. After an error in a source, nothing has been written.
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
        let Loading { ledger: ours, subject: known, .. } =
            Loading::read_own_folder(target, cancel)?;
        let listing = Listing::of_sources(sources, target, cancel)?;
        for file in &listing.to_read {
            let metadata = file.metadata().map_err(Error::file(file))?;
            if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES as u64 {
                return Err(too_large(file));
            }
        }
        let Loading { ledger: mut theirs, subject, .. } =
            Loading::default().with_listing(listing, cancel)?;
        if !theirs.unread_audits.is_empty() {
            return Err(Error::Checkpoint(format!(
                "{}. It may contradict the records, so nothing is taken: mend it, or remove it \
                 and run `queens audit --all` once they are in",
                UnreadAudit::describe(&Vec::from_iter(&theirs.unread_audits))
            )));
        }
        let Some(subject) = subject else {
            return Ok(Collection { warnings: theirs.warnings, ..Collection::default() });
        };
        if let Some(known) = &known {
            known.require(subject.scheme, &subject.first_file.display().to_string())?;
        }
        check_values(&theirs)?;

        let [mut records, mut audits] =
            [&mut theirs.records, &mut theirs.audits].map(std::mem::take);
        [&mut records, &mut audits]
            .into_iter()
            .for_each(|lines| lines.dedup_by(|a, b| a.is_a_copy_of(b)));
        let [all, all_audits] = [records.len(), audits.len()];
        for (lines, known) in [(&mut records, &ours.records), (&mut audits, &ours.audits)] {
            lines.retain(|line| {
                !ours.has(known, &theirs.header(line).writer, line.task, line.counted())
            });
        }
        cancel.check()?;
        let labelled = |header: &Header| Header {
            contributor: contributor.map(String::from),
            ..header.clone()
        };
        let taken = |audit: &Entry| Header {
            taken_from: Some(theirs.file(audit).display().to_string()),
            ..labelled(theirs.header(audit))
        };
        // The audits go first, so that a kill never leaves a record without one that contradicts it.
        Copier::for_audits(target).copy(&theirs, &audits, &taken, &|_| false)?;
        let mut copier = Copier::for_records(target);
        copier.copy(&theirs, &records, &|record| labelled(theirs.header(record)), &|_| false)?;
        if let (None, [], Some(first)) = (&known, &records[..], theirs.counters().next()) {
            copier.copy_header(&labelled(&first.header))?;
        }
        let replacements = records.iter().filter(|record| theirs.voided_by(record).is_some());
        Ok(Collection {
            records_taken: records.len() as u64,
            replacements_taken: replacements.count() as u64,
            records_known: (all - records.len()) as u64,
            audits_left_out: all_audits as u64,
            warnings: theirs.warnings,
        })
    }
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
                && is_a_time(process.paused_seconds)
                && header.start_time().is_some()
                && !names.into_iter().chain(&header.commit).any(|name| is_too_long(name))
        })
        .collect();
    let is_sound = |record: &&Entry| {
        record.count < MAX_COUNT
            && is_a_time(record.cpu_seconds)
            && is_sound_process[record.process as usize]
    };
    match ledger.records.iter().chain(&ledger.audits).find(|record| !is_sound(record)) {
        Some(record) => Err(Error::Invalid(format!(
            "{}: this line or its header has an impossible count, time or name: move the file away",
            ledger.source(record)
        ))),
        None => Ok(()),
    }
}
