//! Makes and finds the files of a checkpoint, and names those that look like its own but are not read.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::header::HEADER_START;
use crate::error::{Error, Result};

pub const COUNT_EXTENSION: &str = "jsonl";
pub const AUDIT_EXTENSION: &str = "audit";
const PACKED_EXTENSIONS: [&str; 9] = ["gz", "zst", "xz", "bz2", "lz4", "zip", "tar", "tgz", "7z"];

/// The search for strays goes this many folders down, and looks at this many names in each.
const STRAY_DEPTH: u32 = 2;
const STRAY_NAMES: usize = 200;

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

/// The files to read for a folder or a file that the user named.
pub fn to_read(given: &Path, warn: &mut dyn FnMut(String)) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    let files = list(given, warn, &mut |folder| folders.push(folder))?;
    for folder in folders.iter().filter(|folder| holds_records(folder, STRAY_DEPTH)) {
        let name = folder.display();
        warn(format!(
            "{name} holds records too, which are not read: name it as well, or move them up"
        ));
    }
    Ok(files)
}

/// The same, but any folder inside goes to `on_folder`.
pub fn list(
    given: &Path,
    warn: &mut dyn FnMut(String),
    on_folder: &mut dyn FnMut(PathBuf),
) -> Result<Vec<PathBuf>> {
    check_link(given)?;
    if !fs::metadata(given).map_err(Error::file(given))?.is_dir() {
        if has_extension(given, &PACKED_EXTENSIONS) {
            return Err(Error::Checkpoint(format!(
                "{} is compressed: unpack it first",
                given.display()
            )));
        }
        return Ok(vec![given.to_owned()]);
    }
    let entries =
        fs::read_dir(given).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::file(given))?;
    let mut wanted = Vec::new();
    paths.sort();
    for path in paths {
        let is_ours = has_extension(&path, &[COUNT_EXTENSION, AUDIT_EXTENSION]);
        let name = path.display();
        if path.is_dir() {
            on_folder(path);
        } else if is_ours && path.is_file() {
            wanted.push(path);
        } else if is_ours || (path.is_symlink() && !path.exists() && path.extension().is_none()) {
            warn(
                check_link(&path)
                    .err()
                    .map_or(format!("{name} is not a plain file; skipped"), |error| {
                        error.to_string()
                    }),
            );
        } else if is_packed_records(&path) {
            warn(format!("{name} is compressed, so its tasks count as not done: unpack it"));
        } else if starts_with_a_header(&path) {
            warn(format!(
                "{name} holds records, which are not read: give it a name that ends in .jsonl"
            ));
        }
    }
    Ok(wanted)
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

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|ours| extensions.iter().any(|one| ours.eq_ignore_ascii_case(one)))
}

fn is_packed_records(path: &Path) -> bool {
    has_extension(path, &PACKED_EXTENSIONS)
        && has_extension(&path.with_extension(""), &[COUNT_EXTENSION, AUDIT_EXTENSION])
}

fn starts_with_a_header(path: &Path) -> bool {
    let mut start = [0; HEADER_START.len()];
    // A shard's log is never one, and a cluster leaves thousands.
    !has_extension(path, &["log"])
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == HEADER_START
}

fn holds_records(folder: &Path, depth: u32) -> bool {
    let mut paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .take(STRAY_NAMES)
        .map(|entry| entry.path());
    paths.any(|path| match path.is_dir() {
        true => depth > 1 && holds_records(&path, depth - 1),
        false => {
            is_packed_records(&path)
                || (has_extension(&path, &[COUNT_EXTENSION]) && starts_with_a_header(&path))
        }
    })
}
