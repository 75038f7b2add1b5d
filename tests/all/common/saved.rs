//! A small checkpoint to tamper with.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Ran, files, run_in, total_line};

/// A finished count of 12 in the folder `c`, whose one file the test may change.
pub struct Saved {
    pub root: TempDir,
    pub file: PathBuf,
    pub lines: Vec<String>,
}

impl Saved {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(run_in(&root, "count 12 --checkpoint c -j 1").clean(), total_line(12));
        let file = files(root.path().join("c")).remove(0);
        let lines =
            fs::read_to_string(&file).unwrap().lines().map(|line| format!("{line}\n")).collect();
        Self { root, file, lines }
    }

    pub fn run(&self, line: &str) -> Ran {
        run_in(&self.root, line)
    }

    pub fn write(&self, text: impl AsRef<[u8]>) {
        fs::write(&self.file, text).unwrap();
    }

    pub fn add(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.file.with_file_name(name), text).unwrap();
    }

    pub fn name(&self) -> &str {
        self.file.file_name().unwrap().to_str().unwrap()
    }
}

/// A record with a sound checksum, made as `docs/checkpoints.md` says.
pub fn record(salt: &str, task: u64, count: u128) -> String {
    sealed(
        salt,
        &format!(r#"{{"task":{task},"count":"{count}","cpu_seconds":0.1,"wall_seconds":0.1"#),
    )
}

/// A line with another value for one of its strings, and a sound checksum.
pub fn resealed(salt: &str, line: &str, field: &str, value: &str) -> String {
    let (before, rest) = line.split_once(&format!("\"{field}\":\"")).unwrap();
    let after = rest.split_once('"').unwrap().1.rsplit_once(",\"crc\"").unwrap().0;
    sealed(salt, &format!("{before}\"{field}\":\"{value}\"{after}"))
}

fn sealed(salt: &str, body: &str) -> String {
    format!("{body},\"crc\":\"{:08x}\"}}\n", crc32fast::hash(format!("{salt}{body}").as_bytes()))
}

pub const SALT: &str = "12 parity tori-1 ";
