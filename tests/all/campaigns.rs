//! Machines that share no folder: `split`, `merge --into`, and `status` by contributor.

use std::fs;
use std::path::Path;

use queens::Count;
use serde_json::Value;

use crate::common::saved::{SALT, Saved, record, resealed};
use crate::common::{files, run, total_line};

const NO_FOLDERS: &[&str] = &[];

/// The names and contents of a folder's files.
fn contents(folder: impl AsRef<Path>) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    files(folder).into_iter().map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

/// One field of each contributor in the status of `d`.
fn contributors(saved: &Saved, field: &str) -> Value {
    let status = saved.json("status d").1;
    status["contributors"].as_array().unwrap().iter().map(|one| one[field].clone()).collect()
}

#[test]
#[cfg(unix)]
fn the_lines_of_a_split_count_exactly_what_is_missing() {
    use crate::common::{in_a_shell, json_lines, run_in};

    for board in ["13", "10 --engine bitmask --split-depth 2", "9 --block 1,1 --queen 0,3"] {
        let root = tempfile::tempdir().unwrap();
        let whole = run(&format!("count {board}")).clean();
        assert_eq!(run_in(&root, &format!("count {board} --task 1,3-4 --checkpoint c")).ok(), "");
        let script = r#"program=$0; queens() { "$program" "$@"; }; set -e
            queens split BOARD c --parts 3 >lines; . ./lines; wc -l <lines"#;
        let lines = in_a_shell(&root, &script.replace("BOARD", board)).ok();
        assert_eq!(lines.trim(), "3");

        let parts = format!("q{}-parts", board.split(' ').next().unwrap());
        let merged = run_in(&root, &format!("merge --into c {parts}"));
        let status = &json_lines(&run_in(&root, "status c --format json").ok())[0];
        let missing = status["tasks_total"].as_u64().unwrap() - 3;
        assert!(merged.err.contains(&format!("took {missing} records")), "{merged:?}");
        assert_eq!(merged.ok(), whole);
        assert_eq!(run_in(&root, &format!("split {board} c --parts 3")).ok(), "");
    }
}

#[test]
fn parts_cost_about_the_same_and_are_never_empty() {
    let parts = Count::new(25).split(NO_FOLDERS, 10).unwrap();
    assert!(parts.iter().all(|part| (part.share - 0.1).abs() < 0.005), "{parts:?}");
    let parts = Count::new(12).split(NO_FOLDERS, 500).unwrap();
    let tasks: Vec<_> = parts.into_iter().flat_map(|part| part.tasks).collect();
    assert_eq!(tasks, Vec::from_iter((0..30).map(|task| task..=task)));
}

#[test]
fn scattered_tasks_get_a_number_of_parts_that_fits_a_shell() {
    let scattered =
        Count::new(18).split_depth(5).tasks((0..20_000).map(|task| 2 * task..=2 * task));
    let refusal = scattered.split(NO_FOLDERS, 1).unwrap_err().to_string();
    let enough = refusal.rsplit(' ').nth(3).unwrap().parse().unwrap();
    let parts = scattered.split(NO_FOLDERS, enough).unwrap();
    assert!(parts.iter().all(|part| part.command.len() < 32_000));
}

#[test]
fn a_scheme_or_task_that_does_not_fit_is_refused() {
    run("count 12 --scheme tori-9").fails(2, &["no scheme \"tori-9\"", "newer queens"]);
    run("count 12 --scheme tori-1 --engine bitmask").fails(2, &["tori-1"]);
    run("count 12 --task 30 --checkpoint c").fails(2, &["no task 30"]);
    run("count 12 --task 1 --shard 0/2 --checkpoint c").fails(2, &["shard"]);
}

#[test]
fn a_source_is_taken_once_and_never_changed() {
    let saved = Saved::new();
    saved.run("audit c --all").ok();
    let source = contents(saved.folder());
    let first = saved.run("merge --into d --from Ada c");
    assert!(first.err.contains("took 30 records") && first.err.contains("30 lines of audits"));
    assert_eq!(first.ok(), total_line(12));
    let target = contents(saved.root.path().join("d"));
    for again in ["--from Bob c", ".", "c c", "d"] {
        assert_eq!(saved.run(&format!("merge --into d {again}")).ok(), total_line(12));
    }
    assert_eq!((contents(saved.folder()), contents(saved.root.path().join("d"))), (source, target));
    assert_eq!(contributors(&saved, "name")[0], "Ada");
    assert_eq!(contributors(&saved, "tasks_audited")[0], 0);
}

#[test]
fn a_merge_that_is_cut_off_anywhere_is_finished_by_the_next() {
    let saved = Saved::new();
    saved.run("merge --into d c").ok();
    let (file, whole) = contents(saved.root.path().join("d")).remove(0);
    for length in (0..whole.len()).step_by(whole.len() / 9) {
        files(file.parent().unwrap()).iter().for_each(|file| fs::remove_file(file).unwrap());
        fs::write(&file, &whole[..length]).unwrap();
        assert_eq!(saved.run("merge --into d c").ok(), total_line(12));
    }
}

#[test]
fn a_bad_source_is_named_and_nothing_comes_in() {
    let saved = Saved::new();
    let other = Saved::of("11").lines.concat();
    let after_a_header = |line: String| saved.lines[0].clone() + &line;
    let off_the_plan = after_a_header(record(SALT, 30, 8));
    let impossible = after_a_header(record(SALT, 3, u128::MAX));
    let refused = |name: &str| {
        let ran = saved.run("merge --into d c");
        assert!(ran.code != Some(0) && ran.out.is_empty() && ran.err.contains(name), "{ran:?}");
        assert!(!saved.root.path().join("d").exists());
        fs::remove_file(saved.folder().join(name)).unwrap();
    };
    for text in [other, off_the_plan, impossible] {
        saved.add("theirs.jsonl", text);
        refused("theirs.jsonl");
    }
    fs::File::create(saved.folder().join("huge.jsonl")).unwrap().set_len(1 << 30).unwrap();
    refused("huge.jsonl");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(saved.folder(), saved.folder().join("loop")).unwrap();
        refused("loop");
    }
}

#[test]
fn damaged_and_torn_lines_stay_out() {
    let mut saved = Saved::new();
    saved.lines[3] = saved.lines[3].replace("\"count\":\"", "\"count\":\"1");
    saved.write(saved.lines.concat() + "{\"task\":3,\"cou");
    saved.run("merge --into d c").fails(3, &[saved.name(), "took 29 records", "1 of 30"]);
    assert_eq!(saved.run("count 12 --checkpoint d").clean(), total_line(12));
}

#[test]
fn contributors_who_disagree_are_settled_by_our_own_audit_alone() {
    let honest = Saved::new();
    let mut cheat = Saved::new();
    cheat.spoil(3);
    cheat.add_audit("friend", "mirrored", &cheat.lines[4]);
    honest.run("merge --into d --from Ada c").ok();
    let ran = honest.run(&format!("merge --into d --from Eve {}", cheat.folder().display()));
    ran.fails(1, &["task 3", "Ada", "Eve"]);
    honest.run("status d").fails(1, &["task 3", "Ada", "Eve"]);

    let repair = honest.run("audit d --task 3 --repair").ok();
    assert!(repair.contains("Eve") && !repair.contains("Ada"), "{repair}");
    assert_eq!(
        contributors(&honest, "tasks_replaced"),
        serde_json::json!([0, 1, 0]),
        "the last is our host"
    );
    let again = honest.run(&format!("merge --into d --from Eve {}", cheat.folder().display()));
    assert_eq!(again.ok(), total_line(12));
}

#[test]
fn a_contributors_replacement_voids_nothing() {
    let mut saved = Saved::new();
    saved.spoil(3);
    saved.run("audit c --task 3 --repair").ok();
    saved.run("merge c").ok();
    saved.run("merge --into d c").fails(1, &["1 replacement came in", "task 3 has two counts"]);
}

#[test]
fn an_audit_can_ignore_confirmations_and_reaches_every_contributor() {
    let saved = Saved::new();
    saved.run("count 12 --task 0-28 --checkpoint many").ok();
    saved.run("count 12 --task 29 --checkpoint one").ok();
    saved.run("merge --into d --from Ada many");
    saved.run("merge --into d --from Bob one").ok();
    saved.run("audit d --sample 2 --seed 1").ok();
    assert_eq!(contributors(&saved, "tasks_audited"), serde_json::json!([1, 1]));
    let audited = |line: &str| saved.json(line).1["tasks_counted"].clone();
    assert_eq!(
        ["audit d --all", "audit d --all", "audit d --all --again"].map(audited),
        [28, 0, 30]
    );
}

#[test]
fn labels_and_hosts_stay_text() {
    let mut saved = Saved::new();
    saved.lines[0] = resealed("", &saved.lines[0], "host", "\\u001b[2Jhost\\n|<b>");
    saved.write(saved.lines.concat());
    saved.run("merge --into d --from \u{1b}[31m<i>|[a](b) c").ok();
    for command in ["status c --by-shard", "status d", "report d"] {
        let text = saved.run(command).ok();
        assert!(!text.contains('\u{1b}') && !text.contains("host\n"), "{text}");
    }
    let report = saved.run("report d --hosts").ok();
    assert!(["<i>", "<b>", "[a](b)"].iter().all(|markup| !report.contains(markup)), "{report}");
}

#[test]
fn status_names_the_quiet_the_shards_that_never_began_and_the_end() {
    let mut saved = Saved::of("14 --shard 0/4");
    saved.change_header("started", "2020-01-01T00:00:00Z");
    saved.run("count 14 --shard 2/4 --checkpoint recent").ok();
    saved.run("merge --into d --from Ada c").fails(3, &["queens split"]);
    saved.run("merge --into d --from Bob recent").fails(3, &[]);
    let text = saved.run("status d").ok();
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[1].contains("Ada") && lines[1].ends_with("quiet"), "{text}");
    assert!(lines[2].contains("Bob") && lines[2].ends_with("ago"), "{text}");
    assert!(text.contains("never began: 1,3\nLikely end: 2"), "{text}");
}

#[test]
fn a_clock_that_is_ahead_gets_a_warning_and_makes_nobody_quiet() {
    let mut ada = Saved::of("14 --shard 0/4");
    ada.change_header("started", "2020-01-01T00:00:00Z");
    let mut eve = Saved::of("14 --shard 1/4");
    eve.change_header("started", "2999-01-01T00:00:00Z");
    ada.run("merge --into d --from Ada c");
    ada.run(&format!("merge --into d --from Eve {}", eve.folder().display()));
    let status = ada.run("status d");
    assert!(
        status.err.contains("the clock of Eve is at least") && !status.err.contains("Ada"),
        "{status:?}"
    );
    assert_eq!(contributors(&ada, "is_quiet"), serde_json::json!([false, false]));
}

#[test]
#[cfg(unix)]
fn a_suspension_does_not_slow_the_pace() {
    let root = tempfile::tempdir().unwrap();
    let script = "$0 count 22 -j 1 --shard 0/2 --checkpoint c -q &
        until grep -qs '\"task\"' c/*; do sleep 0.05; done; kill -STOP $!; sleep 3; kill -CONT $!
        until grep -qs paused c/* || ((SECONDS > 100)); do sleep 0.05; done; kill $!; wait";
    crate::common::in_a_shell(&root, script);
    let text = fs::read_to_string(&files(root.path().join("c"))[0]).unwrap();
    let last = crate::common::json_lines(&text).pop().unwrap();
    let [wall, paused] =
        ["wall_seconds", "paused_seconds"].map(|name| last[name].as_f64().unwrap());
    let worker = queens::Checkpoint::open(&[root.path().join("c")])
        .unwrap()
        .status()
        .unwrap()
        .workers
        .remove(0);
    let at_that_pace = (wall - paused) * (1.0 - worker.share_done) / worker.share_done;
    assert!(paused >= 2.9 && (worker.seconds_left.unwrap() / at_that_pace - 1.0).abs() < 1e-6);
}

#[test]
fn a_split_takes_its_count_from_the_folder_and_merge_then_advises_a_split() {
    for count in
        ["count 13", "count 10 --engine bitmask", "count 9 --block 1,1", "sequence A260319 21"]
    {
        let root = tempfile::tempdir().unwrap();
        let run = |line: &str| crate::common::run_in(&root, line);
        run(&format!("{count} --task 1,3-4 --checkpoint c")).ok();
        let named = count.replace("count ", "").replace("sequence", "--sequence");
        assert_eq!(run("split c --parts 3").ok(), run(&format!("split {named} c --parts 3")).ok());
        let merge = run("merge c");
        merge.fails(3, &["`queens split c --parts"]);
        assert!(!merge.err.contains("--array"));
    }
    run("split nowhere --parts 2").fails(1, &["nowhere"]);
    run("split -3 --parts 2").fails(2, &["whole number"]);
}
