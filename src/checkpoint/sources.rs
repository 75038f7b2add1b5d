//! Finds other people's files, at any depth.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files;
use crate::error::{Error, Result};

/// Twice a whole count of N = 30.
const MAX_FILE_BYTES: u64 = 512 << 20;
const MAX_DEPTH: usize = 64;

pub struct Sources {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The real paths of the folders that have been searched or are not to be.
    seen: HashSet<PathBuf>,
    /// The real paths of the folders that the search is inside.
    inside: Vec<PathBuf>,
}

impl Sources {
    /// It leaves out the folder `target`, where the files are to go.
    pub fn find(sources: &[impl AsRef<Path>], target: &Path) -> Result<Self> {
        let seen = fs::canonicalize(target).into_iter().collect();
        let mut found = Self { files: Vec::new(), warnings: Vec::new(), seen, inside: Vec::new() };
        for source in sources {
            found.search(source.as_ref())?;
        }
        for file in &found.files {
            let metadata = fs::metadata(file).map_err(Error::file(file))?;
            if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
                return Err(Error::Invalid(format!(
                    "{} is no plain file of up to {} MiB, so it is no checkpoint: move it away",
                    file.display(),
                    MAX_FILE_BYTES >> 20
                )));
            }
        }
        Ok(found)
    }

    fn search(&mut self, path: &Path) -> Result<()> {
        let mut folders = Vec::new();
        let real =
            path.is_dir().then(|| fs::canonicalize(path)).transpose().map_err(Error::file(path))?;
        if let Some(real) = &real {
            if self.inside.iter().any(|outer| outer.starts_with(real))
                || self.inside.len() == MAX_DEPTH
            {
                return Err(Error::Invalid(format!(
                    "{} leads back to a folder that it is in, or is too deep: remove it",
                    path.display()
                )));
            } else if !self.seen.insert(real.clone()) {
                return Ok(());
            }
        }
        let mut warn = |warning: String| self.warnings.push(warning);
        self.files.extend(files::list(path, &mut warn, &mut |folder| folders.push(folder))?);
        self.inside.extend(real);
        let searched = folders.iter().try_for_each(|folder| self.search(folder));
        self.inside.truncate(self.inside.len() - usize::from(path.is_dir()));
        searched
    }
}
