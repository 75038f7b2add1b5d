//! Which scheme a parity count takes.

use crate::common::saved::Saved;
use crate::common::{files, json_lines, run, run_in};

/// The scheme in the header of a new checkpoint, and what the command said.
fn scheme_of(options: &str) -> (String, String) {
    let root = tempfile::tempdir().unwrap();
    let ran = run_in(&root, &format!("count {options} --checkpoint c"));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let text = std::fs::read_to_string(&files(root.path().join("c"))[0]).unwrap();
    (json_lines(&text)[0]["scheme"].as_str().unwrap().into(), ran.err)
}

#[test]
fn every_new_count_takes_stars() {
    for options in ["0", "12", "18 --task 0", "19 --task 15", "19 --shard 0/300"] {
        let (scheme, said) = scheme_of(options);
        assert!(scheme == "stars-1" && !said.contains("note"), "{options}: {scheme}, {said}");
    }
    assert_eq!(scheme_of("19 --shard 0/300 --scheme tori-1").0, "tori-1");
    for line in ["plan 12", "plan 19", "split 12 --parts 2", "split 19 --parts 2"] {
        assert!(run(line).clean().contains("stars-1"), "{line}");
    }
}

#[test]
fn a_task_is_the_same_with_and_without_a_checkpoint() {
    let sum = |line: &str| json_lines(&run(line).ok())[0]["partial_count"].clone();
    let chosen = "count 13 --task 5 --format json";
    assert_eq!(sum(chosen), sum(&format!("{chosen} --scheme stars-1 --checkpoint c")));
}

#[test]
fn resuming_the_slower_scheme_says_so_once() {
    let saved = Saved::fixture("format-1-parity-odd");
    assert!(saved.run("status c").ok().contains("scheme tori-1"));
    assert_eq!(saved.json("status c").1["scheme"], "tori-1");
    assert_eq!(saved.run("count 15 --checkpoint c").err.matches("note: ").count(), 1);
    assert_eq!(saved.run("count 15 --checkpoint c").clean(), "2279184\n");
}

#[test]
fn a_folder_keeps_its_scheme_and_two_schemes_do_not_merge() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "count 12 --checkpoint stars --shard 0/2").ok();
    run_in(&root, "count 12 --checkpoint tori --shard 1/2 --scheme tori-1").ok();
    run_in(&root, "merge stars tori").fails(1, &["stars-1", "tori-1", "--scheme"]);
    run_in(&root, "count 12 --checkpoint tori --scheme stars-1").fails(1, &["--scheme tori-1"]);
    let finished = run_in(&root, "count 12 --checkpoint stars");
    assert!(finished.err.contains("the balance holds"), "{finished:?}");
    assert_eq!(finished.ok(), "14200\n");
    assert_eq!(
        json_lines(&run_in(&root, "report stars --format json").ok())[0]["checks"]["plan"],
        "holds"
    );
}

#[test]
fn a_refused_budget_names_the_one_that_gives_full_speed() {
    run("count 28 -j 1 --memory 1MiB")
        .fails(2, &["MiB would do, but may be many times slower", "full speed"]);
}
