//! The page that is published with a total, and its copy of the checkpoint.

use std::fs;

use crate::common::saved::{Saved, resealed};
use crate::common::{files, run_in};

/// Ada and Bob count N = 12 on hosts of their own into `d`, and we audit it.
fn campaign() -> Saved {
    let mut saved = Saved::new();
    saved.spoil(3);
    for (name, tasks) in [("ada", 1..11), ("bob", 11..31)] {
        let header = resealed("", &saved.lines[0], "host", &format!("secret-{name}"));
        let header = resealed("", &header, "writer", name);
        saved.put(&format!("secret-{name}/a.jsonl"), header + &saved.lines[tasks].concat());
    }
    saved.add_audit("friend", "plain", &saved.lines[9]);
    fs::rename(saved.path("c/friend.audit"), saved.path("c/secret.audit")).unwrap();
    saved.run("merge --into d --from Ada secret-ada").fails(3, &[]);
    saved.run("merge --into d --from Bob secret-bob");
    fs::remove_file(&saved.file).unwrap();
    saved.run("merge --into d c");
    saved
}

#[test]
fn an_export_names_no_host_and_has_the_same_evidence() {
    let saved = campaign();
    for (step, audit) in
        ["--sample 4 --seed 7", "--task 3", "--task 3 --repair"].into_iter().enumerate()
    {
        saved.run(&format!("audit d {audit}"));
        let ours = saved.json("report d");
        let exported = saved.json(&format!("report d --export e{step}"));
        for (code, mut report) in [exported, saved.json(&format!("report e{step}"))] {
            // Failures name their files.
            assert_eq!(
                report["failures"].as_array().map(Vec::len),
                ours.1["failures"].as_array().map(Vec::len)
            );
            report["failures"] = ours.1["failures"].clone();
            assert_eq!((code, report), ours);
        }
        let published = files(saved.path(&format!("e{step}")))
            .into_iter()
            .map(|it| fs::read_to_string(it).unwrap());
        for text in published.chain([saved.run("report d").out, ours.1.to_string()]) {
            assert!(!text.contains("secret") && text.contains("host "), "{text}");
        }
    }
    assert_eq!(
        fs::read_to_string(saved.path("e2/report.md")).unwrap(),
        saved.run("report e2").clean()
    );
    assert!(["report d --hosts", "status d"].iter().all(|it| saved.run(it).ok().contains("Ada")));
    assert!(saved.run("report d --hosts").ok().contains("secret-ada of Ada"));
    saved.run("report d --export e2").fails(2, &["not empty"]);
    saved.run("report d --export f --hosts").fails(2, &["--hosts"]);
}

#[test]
fn a_page_has_what_a_sceptic_needs_in_a_hundred_columns() {
    let saved = campaign();
    saved.run("audit d --task 3 --repair").ok();
    saved.run("audit d --share 20% --seed 18446744073709551615").ok();
    let page = saved.run("report d").ok();
    assert!(
        page.starts_with("# A000170(12) = Q(12) = 14200\n\n**Verdict: no check fails"),
        "{page}"
    );
    for words in [
        "(UTC)",
        "pnqueens",
        "    queens report d\n",
        "chosen by the auditor",
        "drawn, share 20%",
        "18446744073709551615, given",
    ] {
        assert!(page.contains(words), "{words} in {page}");
    }
    let board = Saved::of("10 --block 0,0 --queen 1,3 --torus");
    for page in
        [page, board.run("report c").ok(), Saved::fixture("format-1-overruled").run("report c").out]
    {
        assert!(page.lines().all(|line| line.chars().count() <= 100), "{page}");
    }
}

#[test]
fn audited_means_the_same_in_the_status_and_in_the_report() {
    let saved = campaign();
    saved.run("audit d --task 0,3,20-22 --repair").ok();
    let audited = |command: &str, list: &str, name: &str| {
        let rows = saved.json(command).1[list].as_array().unwrap().clone();
        ["Ada", "Bob"]
            .map(|one| rows.iter().find(|row| row[name] == one).unwrap()["tasks_audited"].clone())
    };
    assert_eq!(audited("status d", "contributors", "name"), [1, 3]);
    assert_eq!(audited("report d", "hosts", "contributor"), [1, 3]);
}

#[test]
fn the_title_has_the_sequence_and_its_term() {
    for (count, title) in [
        ("sequence A260319 21", "# A260319(21) = 93740\n"),
        ("sequence A032522 21", "# A032522(21) = 375664\n"),
        ("sequence A059963 59", "# A059963(59) = 295\n"),
        ("count 11 --piece superqueen", "# A051223(11) = 44\n"),
        ("count 11 --queen 0,3", "# The count of a board of 11 = 295\n"),
    ] {
        let root = tempfile::tempdir().unwrap();
        run_in(&root, &format!("{count} --checkpoint c")).ok();
        let page = run_in(&root, "report c --export e").ok();
        assert!(page.starts_with(title), "{page}");
        assert_eq!(page.contains("agrees with the published value"), title.starts_with("# A"));
    }
}
