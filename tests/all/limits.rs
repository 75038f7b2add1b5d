//! Signals, closed pipes and the limits of a login node.

#![cfg(unix)]

use std::sync::mpsc;
use std::time::Duration;

use queens::{Count, Ending};

use crate::common::saved::{SALT, Saved, resealed};
use crate::common::{Ran, command, in_a_shell, json_lines, run, run_in, total_line};

const ONCE_IT_COUNTS: &str = "until grep -qs '\"task\"' c/*; do sleep 0.05; done";

#[test]
fn every_signal_that_ends_a_job_stops_cleanly() {
    crate::common::let_children_hear_signals();
    for signal in ["HUP", "USR1", "USR2", "ALRM", "XCPU"] {
        let script = format!(
            "\"$0\" count 22 --checkpoint c & {ONCE_IT_COUNTS}; kill -s {signal} $!; wait $!; kill -l $? >&2"
        );
        let ran = in_a_shell(tempfile::tempdir().unwrap(), &script);
        assert!(
            ran.err.contains(&format!("stopped by SIG{signal}"))
                && ran.err.ends_with(&format!("\n{signal}\n")),
            "{ran:?}"
        );
    }
    in_a_shell(tempfile::tempdir().unwrap(), "ulimit -t 3; exec \"$0\" -q count 26 -j 1")
        .fails(152, &["stopped by SIGXCPU"]);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let script = format!(
        "trap '' HUP; \"$0\" count 19 -j 1 --checkpoint c & {ONCE_IT_COUNTS}; kill -s HUP $!; wait $!"
    );
    assert_eq!(in_a_shell(tempfile::tempdir().unwrap(), &script).clean(), total_line(19));
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let mut saved = Saved::new();
    saved.lines[4] = resealed(SALT, &saved.lines[4], "count", "4");
    saved.write(saved.lines.concat());
    for (line, code) in [
        ("merge c", 1),
        ("count 12 --checkpoint c", 1),
        ("report c", 1),
        ("audit c --all", 1),
        ("count 26 --time-limit 50ms --format json", 3),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            command(saved.root.path(), line).stdout(writer).output().unwrap().status.code(),
            Some(code),
            "{line}"
        );
    }
}

#[test]
fn a_log_gets_the_closing_line() {
    let saved = Saved::new();
    for (line, words) in [
        ("count 12", "threads; agrees with the published value; the balance holds\n"),
        ("merge c", "agrees with the published value"),
        ("count 12 --checkpoint d --shard 0/2", "shard 0/2 is done"),
        ("count 12 --checkpoint d", "of 30 tasks were already recorded"),
        ("count 12 --checkpoint c --simd none", "nothing was counted"),
    ] {
        assert!(
            saved
                .run(&format!("{line} {}", if line == "count 12" { "-j 2" } else { "" }))
                .err
                .contains(words),
            "{line}"
        );
        assert_eq!(saved.run(&format!("{line} --quiet")).err, "");
    }
}

#[test]
fn a_limit_shorter_than_a_task_is_called_so() {
    run("count 30 --checkpoint c --time-limit 1s")
        .fails(3, &["0 of 1057658", "shorter than a task", "takes"]);
    run("count 8 --time-limit 90M").fails(2, &["months", "90m"]);
}

#[test]
fn a_callback_that_blocks_holds_up_nothing() {
    let (release, blocked) = mpsc::channel::<()>();
    let blocked = std::sync::Mutex::new(blocked);
    let count = Count::new(28)
        .time_limit(Duration::from_millis(300))
        .on_progress(move |_| blocked.lock().unwrap().recv().unwrap_or(()));
    assert_eq!(count.run().unwrap().ending, Ending::TimeLimit);
    drop(release);
}

#[test]
#[should_panic(expected = "the caller's bug")]
fn a_callback_that_panics_stops_the_count() {
    drop(Count::new(28).on_progress(|_| panic!("the caller's bug")).run());
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_is_fitted_or_named() {
    let limited =
        |kib: u32, line: &str| in_a_shell(".", &format!("ulimit -v {kib}; exec \"$0\" {line}"));
    limited(200_000, "count 12 -j 128").fails(2, &["ulimit -v", "not 128"]);
    limited(200_000, "estimate 20 -j 128").fails(2, &["ulimit -v"]);
    assert_eq!(limited(200_000, "count 18").clean(), total_line(18));
    for kib in (30_000..150_000).step_by(20_000) {
        let ran = limited(kib, "count 24 -j 1 --time-limit 500ms");
        assert!(
            ran.code == Some(3) || (ran.code == Some(2) && ran.err.contains("ulimit -v")),
            "{kib}: {ran:?}"
        );
    }
}

#[test]
fn rayon_num_threads_is_the_default() {
    let threads = |line: &str| {
        let ran =
            Ran::from(command(".".as_ref(), line).env("RAYON_NUM_THREADS", "3").output().unwrap());
        json_lines(&ran.ok())[0]["threads"].as_u64()
    };
    assert_eq!([threads("8 --format json"), threads("8 -j 5 --format json")], [Some(3), Some(5)]);
}

#[test]
fn the_budget_that_a_refusal_names_does() {
    let root = tempfile::tempdir().unwrap();
    for line in ["count 26 --dark-rows 0x1555555 -j 1", "count 19 -j 2 --time-limit 50ms"] {
        let refusal = run_in(&root, &format!("{line} --memory 1MiB")).err;
        let enough = refusal.rsplit(": ").next().unwrap().split(' ').next().unwrap();
        assert!(
            matches!(run_in(&root, &format!("{line} --memory {enough}")).code, Some(0 | 3)),
            "{refusal}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_split_of_millions_of_tasks_holds_nothing_for_each() {
    let script = "ulimit -v 100000; exec $0 split 25 --engine bitmask --split-depth 6 --parts 10";
    assert_eq!(in_a_shell(".", script).ok().lines().count(), 10);
}

#[test]
#[cfg(target_os = "linux")]
fn endless_nul_bytes_end_in_a_refusal_or_at_a_signal() {
    run("merge /dev/zero").fails(2, &["/dev/zero", "512 MiB"]);
    let root = tempfile::tempdir().unwrap();
    std::fs::File::create(root.path().join("a.jsonl")).unwrap().set_len(1 << 40).unwrap();
    let script = "$0 merge . & until ls -l /proc/$!/fd | grep -q jsonl; do sleep 0.01; done; kill $!; wait $!";
    in_a_shell(&root, script).fails(143, &["SIGTERM"]);
}
