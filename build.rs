//! Records the compiler's version and the source's commit, for benchmarks and checkpoints.

use std::path::Path;
use std::process::Command;

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// A checkout's own commit, or the one that `cargo package` noted.
fn commit() -> Option<String> {
    let (commit, is_changed) = if Path::new(".git").exists() {
        let log = output("git", &["rev-parse", "--git-path", "logs/HEAD"])?;
        if Path::new(&log).exists() {
            println!("cargo::rerun-if-changed={log}");
        }
        let changes = output(
            "git",
            &["--no-optional-locks", "status", "--porcelain", "--", "src", "Cargo.*"],
        )?;
        (output("git", &["rev-parse", "HEAD"])?, !changes.is_empty())
    } else {
        let note = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
        (
            note.split("\"sha1\"").nth(1)?.split('"').nth(1)?.to_owned(),
            note.contains("\"dirty\": true"),
        )
    };
    Some(if is_changed { format!("{commit}-changed") } else { commit })
}

fn main() {
    let version = std::env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    println!("cargo::rustc-env=QUEENS_RUSTC={}", version.as_deref().unwrap_or("unknown"));
    if let Some(commit) = commit() {
        println!("cargo::rustc-env=QUEENS_COMMIT={commit}");
    }
    println!("cargo::rerun-if-changed=src");
}
