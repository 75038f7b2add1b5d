//! Symmetric counts, long terms, and the zeros that theorems give.

use crate::common::{json_lines, reference, run, run_in};

fn half_turn(n: u32) -> u128 {
    reference::sequence("half_turn").into_iter().find(|term| term.0 == n).unwrap().1
}

#[test]
fn folding_reproduces_the_published_terms() {
    for (line, terms) in
        [("A032522 1..27", 27), ("A033148 0..41", 42), ("A260318 1..37", 37), ("A260319 1..25", 25)]
    {
        let found = json_lines(&run(&format!("sequence {line} -j 2 --format json")).ok());
        assert_eq!(found.len(), terms);
        assert!(found.iter().all(|term| term["published"] == "agrees"), "{line}");
    }
}

#[test]
fn a_term_is_sharded_merged_audited_and_reported() {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(run_in(&root, "sequence A260319 21 --checkpoint c --shard 0/2").ok(), "");
    run_in(&root, "merge c").fails(3, &["--array=1"]);
    assert_eq!(
        run_in(&root, "sequence A260319 21 --checkpoint c").ok(),
        format!("21 {}\n", (half_turn(21) - 704) / 4)
    );
    let merged = run_in(&root, "merge c");
    assert!(merged.err.contains("agrees with the published value"), "{merged:?}");
    assert_eq!(merged.ok(), format!("{}\n", half_turn(21)));
    assert!(run_in(&root, "audit c --all").ok().contains(" 0 wrong"));
    assert!(run_in(&root, "report c").ok().contains("a half turn changes nothing"));
    run_in(&root, "merge c --distinct").fails(2, &["all solutions"]);
    run_in(&root, "count 21 --checkpoint c").fails(1, &["folded-1 turn=half"]);
    run_in(&root, "sequence A033148 21 --checkpoint c").fails(1, &["turn=half", "turn=quarter"]);
}

#[test]
#[cfg(unix)]
fn the_lines_of_a_split_term_count_it() {
    let root = tempfile::tempdir().unwrap();
    let script = r#"queens() { "$program" "$@"; }; program=$0
        eval "$(queens split --sequence A032522 23 --parts 3 | tee lines)" && queens merge --into c q23-parts"#;
    assert_eq!(crate::common::in_a_shell(&root, script).ok(), format!("{}\n", half_turn(23)));
    let lines = std::fs::read_to_string(root.path().join("lines")).unwrap();
    assert_eq!(
        lines.matches("queens sequence A032522 23 --scheme 'folded-1 turn=half' --task ").count(),
        3
    );
}

#[test]
fn options_that_a_term_cannot_take_are_refused() {
    run("sequence A032522 4..6 --task 0").fails(2, &["one term"]);
    run("sequence A032522 4..45").fails(2, &["N = 44", "1 GiB"]);
    run("sequence A033148 64").fails(2, &["up to 63, since"]);
    run("sequence --task 3").fails(2, &["one term"]);
    run("sequence A319283 6 --checkpoint c").fails(2, &["one search"]);
    run("sequence A032522 44").fails(2, &["even board of up to 42"]);
    run("sequence A032522 12 --scheme tori-1").fails(2, &["folded-1"]);
    run("count 12 --scheme folded-1").fails(2, &["queens sequence"]);
    run("estimate --sequence A032522 12 --torus").fails(2, &["only an index"]);
}

#[test]
fn a_known_zero_comes_at_once_and_names_its_theorem() {
    for (line, out, theorem) in [
        ("count 22 --torus", "0\n", "Pólya"),
        ("count 63 --torus --piece superqueen --queen 0,0", "0\n", "Pólya"),
        ("count 30 --torus --piece semiqueen", "0\n", "Euler"),
        ("solve 24 --torus", "Solution does not exist\n", "Pólya"),
        ("list 24 --torus", "Solution does not exist\n", "Pólya"),
        ("sequence A033148 62..63", "62 0\n63 0\n", "modulo 4"),
    ] {
        let ran = run(line);
        assert!(ran.err.contains(theorem), "{ran:?}");
        assert_eq!(ran.ok(), out, "{line}");
    }
    let line = &json_lines(&run("count 22 --torus --format json").ok())[0];
    assert!(line["theorem"].as_str().unwrap().contains("prime to 6") && line["tasks_counted"] == 0);
}

#[test]
fn with_a_checkpoint_the_search_runs_and_agrees_with_the_theorems() {
    for piece in ["queen", "superqueen", "semiqueen"] {
        for n in 1..=12 {
            let line = format!("count {n} --torus --piece {piece}");
            let searched = run(&format!("{line} --checkpoint c"));
            assert!(!searched.err.contains("theorem"), "{searched:?}");
            assert_eq!(searched.ok(), run(&line).ok(), "{line}");
        }
    }
    let searched = run("sequence A033148 14 --checkpoint c");
    assert!(!searched.err.contains("modulo 4"), "{searched:?}");
    assert_eq!(searched.ok(), "14 0\n");
}

#[test]
fn any_board_or_term_has_an_estimate() {
    for (subject, count) in [
        ("13 --piece superqueen", 1876.0),
        ("13 --torus", 4524.0),
        ("12 --queen 0,0", 500.0),
        ("--sequence A032522 19", half_turn(19) as f64),
    ] {
        let estimate =
            &json_lines(&run(&format!("estimate {subject} --seconds 0.3 --format json")).ok())[0];
        let likely: f64 = estimate["count"].as_str().unwrap().parse().unwrap();
        // A slow machine takes few samples, and the interval then says so.
        assert!(
            (likely / count - 1.0).abs() < 0.5 || estimate["needs_longer"] == true,
            "{subject}: {estimate}"
        );
    }
    assert_eq!(json_lines(&run("estimate 24 --torus --format json").ok())[0]["count"], "0");
}

#[test]
fn distinct_superqueens_are_listed_as_they_are_counted() {
    for n in [10, 11, 12] {
        let listed =
            run(&format!("list {n} --piece superqueen --distinct --format positions")).ok();
        assert_eq!(
            format!("{}\n", listed.lines().count()),
            run(&format!("count {n} --piece superqueen --distinct")).ok()
        );
    }
    run("list 10 --piece superqueen --distinct --block 0,0").fails(2, &["empty flat board"]);
}

#[test]
fn a_range_keeps_each_term_in_a_folder_of_its_own_and_resumes() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "sequence A032522 12..13 --checkpoint c").ok();
    let ran = run_in(&root, "sequence A032522 12..14 --checkpoint c");
    assert_eq!(ran.err.matches("nothing was counted").count(), 2);
    assert_eq!(ran.ok(), String::from_iter((12..=14).map(|n| format!("{n} {}\n", half_turn(n)))));
    assert_eq!(run_in(&root, "merge c/A032522-14").ok(), format!("{}\n", half_turn(14)));
}

#[test]
fn a_term_past_our_copy_is_never_said_to_agree() {
    let root = tempfile::tempdir().unwrap();
    let ran = run_in(&root, "sequence A260319 27 --checkpoint h");
    let lines: Vec<&str> = ran.err.lines().collect();
    assert!(lines[0].starts_with("The count behind A260319(27) in "), "{lines:?}");
    assert!(lines[1].ends_with("no published value checks 1 term"), "{lines:?}");
}

#[test]
fn the_list_has_just_the_indexes_that_run() {
    assert!(run("sequence").ok().contains(" 1..43,45,47,49 "));
}

#[test]
#[cfg(target_os = "linux")]
fn an_estimate_warns_when_its_cpu_is_shared() {
    let script = "cpu=$(taskset -cp $$ | grep -o '[0-9]*$'); taskset -c $cpu $0 stress -j 1 --time-limit 60s >/dev/null 2>&1 &
        taskset -c $cpu $0 estimate 8 --seconds 2 --format json; kill $!";
    let ran = crate::common::in_a_shell(tempfile::tempdir().unwrap(), script);
    assert!(ran.err.contains("seems busy") && json_lines(&ran.out)[0]["busy"] == true, "{ran:?}");
}
