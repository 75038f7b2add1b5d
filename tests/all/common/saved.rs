//! A small checkpoint to tamper with.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use super::{Ran, files, json_lines, run_in};

/// A count in the folder `c`, whose first file the test may change.
pub struct Saved {
    pub root: TempDir,
    pub file: PathBuf,
    /// The header, and then the tasks in order.
    pub lines: Vec<String>,
}

impl Saved {
    /// A finished count of 12, which has 30 tasks.
    pub fn new() -> Self {
        Self::of("12")
    }

    /// A finished count with these arguments.
    pub fn of(arguments: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        run_in(&root, &format!("count {arguments} --checkpoint c -j 1")).clean();
        Self::read(root)
    }

    /// A copy of a released checkpoint.
    pub fn fixture(name: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("c");
        fs::create_dir(&folder).unwrap();
        for file in files(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)) {
            fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
        }
        Self::read(root)
    }

    fn read(root: TempDir) -> Self {
        let file = files(root.path().join("c")).remove(0);
        let lines =
            fs::read_to_string(&file).unwrap().lines().map(|line| format!("{line}\n")).collect();
        Self { root, file, lines }
    }

    pub fn folder(&self) -> PathBuf {
        self.root.path().join("c")
    }

    /// The exit code and the first line of a command with `--format json`.
    pub fn json(&self, line: &str) -> (Option<i32>, Value) {
        let ran = self.run(&format!("{line} --format json"));
        (ran.code, json_lines(&ran.out).remove(0))
    }

    pub fn count_of(&self, task: usize) -> u128 {
        json_lines(&self.lines[task + 1])[0]["count"].as_str().unwrap().parse().unwrap()
    }

    fn salt(&self) -> String {
        salt_of(&json_lines(&self.lines[0])[0])
    }

    /// Adds 8 to a task's count, under a sound checksum.
    pub fn spoil(&mut self, task: usize) {
        let count = (self.count_of(task) + 8).to_string();
        self.lines[task + 1] = resealed(&self.salt(), &self.lines[task + 1], "count", &count);
        self.write(self.lines.concat());
    }

    /// An audit on the host `writer`, which found what this record says.
    pub fn add_audit(&self, writer: &str, method: &str, record: &str) {
        let header = resealed("", &resealed("", &self.lines[0], "host", writer), "writer", writer);
        let header = sealed("", &format!("{},\"audit\":\"{method}\"", body(&header)));
        let line = sealed(&format!("audit {}", self.salt()), body(record));
        self.add(&format!("{writer}.audit"), header + &line);
    }

    /// Gives one string of the first file's header another value.
    pub fn change_header(&mut self, field: &str, value: &str) {
        self.lines[0] = resealed("", &self.lines[0], field, value);
        self.write(self.lines.concat());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Writes a file anywhere, and the folders on its way.
    pub fn put(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// One more process, whose record of a task has these further fields.
    pub fn repair_by(&self, writer: &str, record: &str, fields: &str) -> String {
        resealed("", &self.lines[0], "writer", writer)
            + &sealed(&self.salt(), &format!("{},{fields}", body(record)))
    }

    pub fn audits(&self) -> Vec<PathBuf> {
        let is_audit = |file: &PathBuf| file.extension().is_some_and(|it| it == "audit");
        files(self.folder()).into_iter().filter(is_audit).collect()
    }

    pub fn remove_audits(&self) {
        self.audits().iter().for_each(|file| fs::remove_file(file).unwrap());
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
    let after = body(rest.split_once('"').unwrap().1);
    sealed(salt, &format!("{before}\"{field}\":\"{value}\"{after}"))
}

/// A line up to its checksum.
fn body(line: &str) -> &str {
    line.rsplit_once(",\"crc\"").unwrap().0
}

/// What the checksums of a count's records start with.
pub fn salt_of(header: &Value) -> String {
    let [engine, scheme] = ["engine", "scheme"].map(|field| header[field].as_str().unwrap());
    format!("{} {engine} {scheme} ", header["n"])
}

pub fn sealed(salt: &str, body: &str) -> String {
    format!("{body},\"crc\":\"{:08x}\"}}\n", crc32fast::hash(format!("{salt}{body}").as_bytes()))
}

pub const SALT: &str = "12 parity stars-1 ";
