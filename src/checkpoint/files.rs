//! Makes the files of a checkpoint, and knows them by their names.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub const COUNT_EXTENSION: &str = "jsonl";
pub const AUDIT_EXTENSION: &str = "audit";
const PACKED_EXTENSIONS: [&str; 9] = ["gz", "zst", "xz", "bz2", "lz4", "zip", "tar", "tgz", "7z"];

/// A new file to append to, in a folder that is made if need be.
pub fn create(folder: &Path, name: &str) -> Result<(File, PathBuf)> {
    check_link(folder)?;
    let is_new = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let new_folders = folder.ancestors().take_while(is_new).count();
    fs::create_dir_all(folder).map_err(Error::file(folder))?;
    let path = folder.join(name);
    let file = File::options().append(true).create_new(true).open(&path);
    let file = file.map_err(Error::file(&path))?;
    // A new name outlives a power cut only once its folder is synced, which some systems refuse.
    let absolute = std::path::absolute(folder).map_err(Error::file(folder))?;
    for folder in absolute.ancestors().take(1 + new_folders) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok((file, path))
}

/// `time` is in RFC 3339.
pub fn time_in_a_name(time: &str) -> String {
    time[..19].replace(['-', ':'], "")
}

/// Whether the file system cannot sync at all. macOS says ENOTSUP or ENOTTY, for which Rust has no kind.
pub fn is_a_refusal_to_sync(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || (cfg!(target_os = "macos") && matches!(cause.raw_os_error(), Some(25 | 45)))
}

/// Refuses a link that leads nowhere.
pub fn check_link(path: &Path) -> Result<()> {
    let dangling = |path: &&Path| path.is_symlink() && !path.exists();
    match path.ancestors().find(dangling).map(|link| (link, fs::read_link(link))) {
        Some((link, Ok(_)))
            if fs::metadata(link).is_err_and(|it| it.kind() != ErrorKind::NotFound) =>
        {
            Err(Error::Checkpoint(format!(
                "{} is a link that loops or cannot be followed: remove it",
                link.display()
            )))
        }
        Some((link, Ok(target))) => Err(Error::Checkpoint(format!(
            "{} is a link to {}, which does not exist: make that, or remove the link",
            link.display(),
            target.display()
        ))),
        _ => Ok(()),
    }
}

/// macOS keeps a file's attributes beside it, under its name with `._` in front.
fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|ours| extensions.iter().any(|one| ours.eq_ignore_ascii_case(one)))
        && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Whether it has the name of a file to read.
pub fn is_ours(path: &Path) -> bool {
    has_extension(path, &[COUNT_EXTENSION, AUDIT_EXTENSION])
}

pub fn is_packed(path: &Path) -> bool {
    has_extension(path, &PACKED_EXTENSIONS)
}

/// The name that it had before it was compressed, if it was.
pub fn unpacked(path: &Path) -> PathBuf {
    if is_packed(path) { unpacked(&path.with_extension("")) } else { path.into() }
}

pub fn is_named_as_an_audit(path: &Path) -> bool {
    has_extension(&unpacked(path), &[AUDIT_EXTENSION])
}

/// The folder that a file is in.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
