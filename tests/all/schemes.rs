//! Which scheme a parity count takes.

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
fn a_new_count_takes_stars_unless_a_released_script_could_rely_on_tori() {
    for (options, scheme, has_a_note) in [
        ("12", "tori-1", false),
        ("18 --task 0", "tori-1", false),
        ("19 --task 15", "stars-1", false),
        ("19 --shard 0/300", "tori-1", true),
        ("19 --shard 0/300 --scheme tori-1", "tori-1", false),
        ("12 --shard 0/3 --scheme stars-1", "stars-1", false),
    ] {
        let (found, said) = scheme_of(options);
        assert_eq!(
            (found.as_str(), said.contains("stars-1")),
            (scheme, has_a_note),
            "{options}: {said}"
        );
    }
    let plan = run("plan 19");
    assert!(plan.err.contains("--scheme stars-1") && plan.ok().contains("tori-1"));
    assert!(run("split 19 --parts 2").ok().contains("--scheme stars-1"));
}

#[test]
fn a_folder_keeps_its_scheme_and_two_schemes_do_not_merge() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "count 12 --checkpoint stars --shard 0/2 --scheme stars-1").ok();
    run_in(&root, "count 12 --checkpoint tori --shard 1/2").ok();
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
