//! Runs the real binary, as a user does.

pub mod reference;
pub mod saved;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// `line` is split at spaces, and runs in `folder`.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.current_dir(folder).args(line.split_whitespace());
    command
}

pub fn run_in(folder: impl AsRef<Path>, line: &str) -> Ran {
    Ran::from(command(folder.as_ref(), line).output().unwrap())
}

pub fn run(line: &str) -> Ran {
    run_in(tempfile::tempdir().unwrap(), line)
}

/// `$0` is the program.
#[cfg(unix)]
pub fn in_a_shell(folder: impl AsRef<Path>, script: &str) -> Ran {
    Ran::from(
        Command::new("bash")
            .args(["-c", script, env!("CARGO_BIN_EXE_queens")])
            .current_dir(folder.as_ref())
            .output()
            .unwrap(),
    )
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Ran {
    /// Standard output, of a run that ended well.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.out
    }

    /// The same, of a run that also said nothing but its closing lines.
    #[track_caller]
    pub fn clean(self) -> String {
        assert!(self.err.lines().all(|line| line.starts_with("N = ")), "{self:?}");
        self.ok()
    }

    /// Checks that it printed no result, and that its message has each of `words`.
    #[track_caller]
    pub fn fails(&self, code: i32, words: &[&str]) {
        assert_eq!((self.code, self.out.as_str()), (Some(code), ""), "{self:?}");
        assert!(words.iter().all(|word| self.err.contains(word)), "{words:?} in {self:?}");
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn total_line(n: u32) -> String {
    format!("{}\n", reference::total(n))
}

pub fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Under `nohup` or `&`, children would inherit these as ignored. A handled one reverts to its default.
#[cfg(unix)]
pub fn let_children_hear_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};

    for signal in [SIGHUP, SIGINT] {
        signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()))
            .unwrap();
    }
}
