//! Finds every file in and below the folders that a user names.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files;
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

const MAX_DEPTH: usize = 64;

/// Where a file is that is not read as a matter of course.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    /// In a folder that is read, under another kind of name.
    Inside,
    Below,
    /// In the folder of a file that was named by itself.
    Beside,
}

#[derive(Default)]
pub struct Listing {
    pub to_read: Vec<PathBuf>,
    pub others: Vec<(PathBuf, Whereabouts)>,
    pub warnings: Vec<String>,
    /// Whether the folders below are read too.
    is_deep: bool,
    /// The real paths of the folders that have been listed or are not to be.
    seen: HashSet<PathBuf>,
}

impl Listing {
    /// Of a checkpoint's own folders or files.
    pub fn new(given: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Self> {
        Self::default().of(given, cancel)
    }

    /// Of other people's, which are read at any depth. It leaves out `target`, where they are to go.
    pub fn of_sources(given: &[impl AsRef<Path>], target: &Path, cancel: &Cancel) -> Result<Self> {
        let seen = fs::canonicalize(target).into_iter().collect();
        Self { is_deep: true, seen, ..Self::default() }.of(given, cancel)
    }

    fn of(mut self, given: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Self> {
        // All that is named comes first, so that nothing is both named and below.
        let mut below = Vec::new();
        for path in given.iter().map(AsRef::as_ref) {
            files::check_link(path)?;
            if fs::metadata(path).map_err(Error::file(path))?.is_dir() {
                self.list(path, &[], &mut below)?;
            } else if files::is_packed(path) {
                let advice = format!("{} is compressed: unpack it first", path.display());
                return Err(Error::Checkpoint(advice));
            } else {
                self.to_read.push(path.into());
            }
        }
        while let Some((folder, outer)) = below.pop() {
            // A few folders are listed whole, so that a stop can say how much of a checkpoint is done.
            if self.seen.len() > MAX_DEPTH {
                cancel.check()?;
            }
            match self.list(&folder, &outer, &mut below) {
                Err(error) if !self.is_deep => self.warnings.push(format!("{error}; skipped")),
                listed => listed?,
            }
        }
        self.list_beside(given.iter().map(AsRef::as_ref));
        Ok(self)
    }

    /// `outer` has the real paths of the folders that lead to this one. Those inside it go to `below`.
    fn list(
        &mut self,
        folder: &Path,
        outer: &[PathBuf],
        below: &mut Vec<(PathBuf, Vec<PathBuf>)>,
    ) -> Result<()> {
        let real = fs::canonicalize(folder).map_err(Error::file(folder))?;
        if outer.iter().any(|outer| outer.starts_with(&real)) || outer.len() == MAX_DEPTH {
            return Err(Error::Invalid(format!(
                "{} leads back to a folder that it is in, or is too deep: remove it",
                folder.display()
            )));
        } else if !self.seen.insert(real.clone()) {
            return Ok(());
        }
        let is_read = outer.is_empty() || self.is_deep;
        for path in entries(folder)? {
            if path.is_dir() {
                below.push((path, [outer, std::slice::from_ref(&real)].concat()));
            } else if is_read && files::is_ours(&path) && path.is_file() {
                self.to_read.push(path);
            } else {
                self.others
                    .push((path, if is_read { Whereabouts::Inside } else { Whereabouts::Below }));
            }
        }
        Ok(())
    }

    /// Naming only the records, as `*.jsonl` does, must not hide the audits that lie beside them.
    fn list_beside<'a>(&mut self, given: impl Iterator<Item = &'a Path>) {
        let named: Vec<&Path> = given.filter(|path| path.is_file()).collect();
        let real: HashSet<PathBuf> = named.iter().flat_map(fs::canonicalize).collect();
        let is_unnamed = |path: &Path| !fs::canonicalize(path).is_ok_and(|it| real.contains(&it));
        self.others.retain(|(path, _)| real.is_empty() || is_unnamed(path));
        for folder in named.into_iter().map(files::folder_of) {
            if fs::canonicalize(folder).is_ok_and(|real| self.seen.insert(real)) {
                let audits = entries(folder).into_iter().flatten();
                let audits =
                    audits.filter(|path| files::is_named_as_an_audit(path) && is_unnamed(path));
                self.others.extend(audits.map(|path| (path, Whereabouts::Beside)));
            }
        }
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::file(folder))?;
    paths.sort();
    Ok(paths)
}
