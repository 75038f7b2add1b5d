//! Runs that are killed, signalled or out of disk.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Ran, command, files, run_in, total_line};
use queens::{Checkpoint, Count, Progress, Simd};

fn tasks_done(folder: &Path) -> u64 {
    Checkpoint::open(&[folder]).map_or(0, |checkpoint| checkpoint.status().unwrap().tasks_done)
}

#[test]
fn fifty_kills_leave_the_exact_total() {
    let mut random = fastrand::Rng::with_seed(50);
    let simds = Simd::available();
    for (line, n) in [("count 18", 18), ("count 16 --split-depth 3", 16)] {
        let root = tempfile::tempdir().unwrap();
        let mut killed = 0;
        let mut partial = false;
        while killed < 50 {
            let options =
                format!("-j {} --simd {}", random.usize(1..=4), random.choice(&simds).unwrap());
            let mut run = command(root.path(), &format!("{line} --checkpoint . {options}"));
            let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            sleep(Duration::from_micros(
                random.u64(..if partial { 40_000 } else { 40_000 * (1 + killed) }),
            ));
            child.kill().unwrap();
            let ran = Ran::from(child.wait_with_output().unwrap());
            if ran.code.is_none() {
                killed += 1;
                partial |= tasks_done(root.path()) > 0;
            } else {
                // A fast machine finishes early, and starts again.
                assert_eq!(ran.clean(), total_line(n));
                files(&root).iter().for_each(|file| fs::remove_file(file).unwrap());
            }
        }
        assert!(partial, "no kill came after a finished task");
        assert_eq!(run_in(&root, &format!("{line} --checkpoint .")).clean(), total_line(n));
        assert_eq!(run_in(&root, "merge .").clean(), total_line(n));
    }
}

#[test]
fn signals_stop_cleanly_and_say_how_to_go_on() {
    crate::common::let_children_hear_signals();
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let root = tempfile::tempdir().unwrap();
        let mut run = command(root.path(), "count 22 --checkpoint .");
        let child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while tasks_done(root.path()) == 0 {
            sleep(Duration::from_millis(50));
        }
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let ran = Ran::from(child.wait_with_output().unwrap());
        ran.fails(
            code,
            &["the same command again", &format!("with {} of", tasks_done(root.path()))],
        );
    }
}

#[test]
fn a_full_disk_is_an_error_and_keeps_what_was_written() {
    let root = tempfile::tempdir().unwrap();
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" count 14 --checkpoint .";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_queens")])
        .current_dir(&root)
        .output();
    Ran::from(output.unwrap()).fails(1, &["cannot use", ".jsonl"]);
    assert!(tasks_done(root.path()) > 5);
    assert_eq!(run_in(&root, "count 14 --checkpoint .").clean(), total_line(14));
}

#[test]
fn progress_and_time_go_on_from_where_they_were() {
    let root = tempfile::tempdir().unwrap();
    Count::new(14).checkpoint(root.path()).shard(0, 2).run().unwrap();
    let first: Arc<Mutex<Option<Progress>>> = Arc::default();
    let seen = Arc::clone(&first);
    let count = Count::new(14).checkpoint(root.path()).on_progress(move |progress| {
        seen.lock().unwrap().get_or_insert(*progress);
    });
    let outcome = count.run().unwrap();
    let first = first.lock().unwrap().unwrap();
    assert!((first.resumed_share - 0.5).abs() < 0.01 && first.share >= first.resumed_share);
    assert!(!first.earlier.is_zero() && outcome.elapsed > first.earlier);
}
