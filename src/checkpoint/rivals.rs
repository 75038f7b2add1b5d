//! Notices another process that is counting the same tasks into the same folder.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::COUNT_EXTENSION;
use super::header::Header;

/// It goes by the names and sizes of files, since locks are not safe on every shared file system.
pub struct Rivals {
    folder: PathBuf,
    /// What is in the name of a file that has some of our tasks.
    marks: Vec<String>,
    our_writer: String,
    sizes: HashMap<PathBuf, u64>,
}

impl Rivals {
    /// `known` are the files that were there when the checkpoint was read.
    pub fn new(folder: &Path, ours: &Header, known: &[PathBuf]) -> Self {
        let mark = if ours.shards == 1 {
            "-shard".into()
        } else {
            format!("-shard{}of{}-", ours.shard, ours.shards)
        };
        // A name does not say which chosen tasks a file has.
        let marks =
            if ours.chosen_tasks.is_some() { Vec::new() } else { vec![mark, "-shard0of1-".into()] };
        let mut rivals = Self {
            folder: folder.into(),
            marks,
            our_writer: ours.writer.clone(),
            sizes: HashMap::new(),
        };
        rivals.sizes = rivals.look();
        rivals.sizes.retain(|path, _| known.contains(path));
        rivals
    }

    /// A file with our tasks that has appeared or grown since we began.
    pub fn find(&self) -> Option<PathBuf> {
        self.look()
            .into_iter()
            .find(|(path, size)| self.sizes.get(path) < Some(size))
            .map(|(path, _)| path)
    }

    fn look(&self) -> HashMap<PathBuf, u64> {
        let overlaps = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.ends_with(COUNT_EXTENSION)
                && !name.contains(&self.our_writer)
                && self.marks.iter().any(|mark| name.contains(mark))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten().filter(overlaps);
        entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.len()))).collect()
    }
}
