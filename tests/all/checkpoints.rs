//! Never a wrong total, whatever has happened to the files.

use std::fs;

use crate::common::reference::total;
use crate::common::saved::{SALT, Saved, record};
use crate::common::{files, json_lines, run_in, total_line};
use queens::{Checkpoint, Count};

#[test]
fn a_finished_run_prints_its_total_and_writes_nothing() {
    let saved = Saved::new();
    assert_eq!(saved.run("count 12 --checkpoint c").clean(), total_line(12));
    assert_eq!(saved.run("merge c").clean(), total_line(12));
    assert_eq!(saved.run("merge c --distinct").clean(), "1787\n");
    assert_eq!(files(saved.root.path().join("c")).len(), 1);
}

#[test]
fn the_smallest_boards_merge_too() {
    for (n, engine) in (0..=4).flat_map(|n| [(n, "parity"), (n, "bitmask")]) {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(
            run_in(&root, &format!("count {n} --engine {engine} --checkpoint c")).clean(),
            total_line(n)
        );
        assert_eq!(run_in(&root, "merge c").clean(), total_line(n));
        assert!(run_in(&root, "status c").clean().contains("100.0% done"));
        assert!(run_in(&root, "audit c --all").clean().contains(" 0 wrong"));
    }
}

#[test]
fn a_torn_last_line_and_an_empty_file_are_ignored() {
    let saved = Saved::new();
    let text = saved.lines.concat();
    saved.add("empty.jsonl", "");
    saved.add("torn-header.jsonl", &text[..30]);
    saved.write(text.trim_end());
    assert_eq!(saved.run("merge c").clean(), total_line(12));
    saved.write(&text[..text.len() - 9]);
    saved.run("merge c").fails(3, &["1 of 30 tasks"]);
    assert_eq!(saved.run("count 12 --checkpoint c").clean(), total_line(12));
}

#[test]
fn a_damaged_line_is_named_and_done_again() {
    for damage in [
        |line: &str| line.replace("\"count\":\"", "\"count\":\"1"),
        |line: &str| format!("{}\n", &line[..20]),
    ] {
        let mut saved = Saved::new();
        saved.lines[3] = damage(&saved.lines[3]);
        saved.write(saved.lines.concat());
        let place = format!("{}:4", saved.name());
        saved.run("merge c").fails(3, &["warning", &place]);
        let resumed = saved.run("count 12 --checkpoint c");
        assert!(resumed.err.contains(&place));
        assert_eq!(resumed.ok(), total_line(12));
    }
}

#[test]
fn copies_and_overlapping_shards_count_once() {
    let saved = Saved::new();
    let before = saved.run("status c --format json").clean();
    saved.add("copy.jsonl", saved.lines.concat());
    assert_eq!(saved.run("status c c --format json").clean(), before);
    assert_eq!(saved.run("count 12 --checkpoint d --shard 1/3").clean(), "");
    assert_eq!(saved.run("merge c d").clean(), total_line(12));
}

#[test]
fn two_counts_for_a_task_are_an_error_that_an_audit_settles() {
    let saved = Saved::new();
    saved.add("other.jsonl", saved.lines[0].clone() + &record(SALT, 5, 999));
    for line in ["merge c", "status c", "count 12 --checkpoint c"] {
        saved.run(line).fails(1, &["task 5", saved.name(), "other.jsonl:2", "queens audit"]);
    }
    let audit = saved.run("audit c --sample 1");
    assert!(
        audit.code == Some(1)
            && audit.out.contains("other.jsonl:2 has 999")
            && !audit.out.contains(saved.name())
    );
}

#[test]
fn an_audit_finds_a_wrong_count_with_a_sound_checksum() {
    for (engine, salt) in
        [("parity", SALT), ("bitmask", "12 bitmask rows-1 split-depth=2 mirror=true ")]
    {
        let root = tempfile::tempdir().unwrap();
        run_in(&root, &format!("count 12 --engine {engine} --checkpoint c")).clean();
        let file = &files(root.path().join("c"))[0];
        assert!(run_in(&root, "audit c --all").clean().contains(" 0 wrong"));
        let sample = || run_in(&root, "audit c --sample 3 --seed 5").clean();
        assert!(sample().starts_with("3 tasks") && sample() == sample());

        let text = fs::read_to_string(file).unwrap();
        let line =
            text.split_inclusive('\n').find(|line| line.starts_with("{\"task\":7,")).unwrap();
        fs::write(file, text.replace(line, &record(salt, 7, 8000))).unwrap();
        files(root.path().join("c"))
            .iter()
            .filter(|other| *other != file)
            .for_each(|audit| fs::remove_file(audit).unwrap());
        for line in ["merge c", "count 12 --checkpoint c"] {
            let wrong = run_in(&root, line);
            assert!(
                wrong.code == Some(1)
                    && !wrong.out.is_empty()
                    && wrong.err.contains("published as 14200")
            );
        }
        let audit = run_in(&root, "audit c --all");
        assert!(
            audit.code == Some(1)
                && audit.out.starts_with("task 7 differs")
                && audit.out.contains(" 1 wrong")
        );
    }
}

#[test]
fn another_count_is_refused_and_nothing_is_written() {
    let saved = Saved::new();
    saved.run("count 13 --checkpoint c").fails(1, &["N = 12", "N = 13"]);
    saved
        .run("count 12 --checkpoint c --engine bitmask")
        .fails(1, &["engine parity", "engine bitmask"]);
    saved.run("count 12 --checkpoint d --split-depth 3").clean();
    saved
        .run("count 12 --checkpoint d --split-depth 2")
        .fails(1, &["split-depth=3", "split-depth=2"]);
    saved.run("count 12 --checkpoint d --no-mirror").fails(1, &["mirror=true", "mirror=false"]);
    saved.run("merge c d").fails(1, &["engine parity", "engine bitmask"]);
    assert_eq!(
        json_lines(&saved.run("count 12 --checkpoint d --format json").clean())[0]["engine"],
        "bitmask"
    );

    saved.write(saved.lines.concat().replace("\"queens_checkpoint\":1", "\"queens_checkpoint\":2"));
    saved.run("count 12 --checkpoint c").fails(1, &["format 2", "newer"]);
    assert_eq!(["c", "d"].map(|folder| files(saved.root.path().join(folder)).len()), [1, 1]);
}

#[test]
fn a_record_counts_under_no_other_header() {
    let saved = Saved::new();
    saved.run("count 11 --checkpoint d").clean();
    let other = fs::read_to_string(&files(saved.root.path().join("d"))[0]).unwrap();
    saved.write(saved.lines[0].clone() + other.split_once('\n').unwrap().1);
    saved.run("merge c").fails(3, &["damaged line", "30 of 30 tasks"]);
}

#[test]
fn files_as_people_save_them_read_as_clean() {
    let saved = Saved::new();
    let header = &saved.lines[0];
    let all = saved.lines.concat();
    let first = saved.lines[..6].concat();
    let second = header.clone() + &saved.lines[6..].concat();
    saved.add("notes.txt", "not JSON");
    fs::create_dir(saved.file.with_file_name("folder.jsonl")).unwrap();
    for text in [
        all.replace('\n', "\r\n"),
        format!("\n{}", all.replace('\n', "\n\n  \n")),
        format!("\u{feff}{first}\u{feff}{second}"),
        format!("{}{second}", first.trim_end()),
        format!("{first}{}{second}", &saved.lines[6][..25]),
        format!("{first}{}{second}", &header[..9]),
        format!("{first}{}{second}", &header[..40]),
    ] {
        saved.write(text);
        assert_eq!(saved.run("merge c").clean(), total_line(12));
    }
}

#[test]
fn a_foreign_file_gets_one_warning() {
    let saved = Saved::new();
    saved.add("events.jsonl", "{\"task\":1,\"count\":\"5\"}\n{\"task\":2}\n");
    saved.add("binary.jsonl", [0xff, 0, 0xfe]);
    let merged = saved.run("merge c --quiet");
    assert!(
        merged.err.lines().count() == 2
            && merged.err.contains("events.jsonl:1")
            && merged.err.contains("binary.jsonl:1")
    );
    assert_eq!(merged.ok(), total_line(12));
}

#[test]
fn input_past_a_limit_is_refused() {
    let saved = Saved::new();
    saved.write(saved.lines.concat() + &"x".repeat(8 << 20));
    saved.run("merge c").fails(2, &[":32", "1 MiB"]);
    saved.write(saved.lines.concat() + &record(SALT, 30, 0));
    saved.run("merge c").fails(2, &[":32", "task 30 is out of range"]);
    saved.write([saved.lines[0].clone(), record(SALT, 0, u128::MAX), record(SALT, 1, 1)].concat());
    saved.run("count 12 --checkpoint c").fails(1, &["128 bits"]);
}

#[test]
fn folders_without_a_checkpoint() {
    for name in ["status", "merge", "audit"] {
        crate::common::run(&format!("{name} nowhere")).fails(1, &["nowhere"]);
        crate::common::run(&format!("{name} .")).fails(1, &["no checkpoint"]);
    }
}

#[test]
fn missing_shards_are_listed_for_sbatch() {
    let root = tempfile::tempdir().unwrap();
    let shard = |index: u32| {
        json_lines(
            &run_in(&root, &format!("count 14 --checkpoint c --shard {index}/8 --format json"))
                .clean(),
        )
        .remove(0)
    };
    let mut reports = [1, 2, 6].map(shard).to_vec();
    run_in(&root, "merge c").fails(3, &["--array=0,3-5,7\n"]);
    run_in(&root, "merge c --shards 2").fails(3, &["--array=0-1\n"]);
    let status = &json_lines(&run_in(&root, "status c --format json").clean())[0];
    assert_eq!(
        status["tasks_done"],
        reports.iter().map(|report| report["tasks_done"].as_u64().unwrap()).sum::<u64>()
    );
    assert!(
        status["tasks_total"].as_u64() > status["tasks_done"].as_u64()
            && status["workers"][2]["shard"] == 6
    );

    reports.extend([0, 3, 4, 5, 7].map(shard));
    assert!(reports.iter().all(|report| report.get("count").is_none()));
    let partial = |report: &serde_json::Value| {
        report["partial_count"].as_str().unwrap().parse::<u128>().unwrap()
    };
    assert_eq!(reports.iter().map(partial).sum::<u128>(), total(14));
    assert_eq!(run_in(&root, "merge c").clean(), total_line(14));
}

#[test]
fn every_truncation_and_seeded_bit_flips_give_the_total_or_an_error() {
    let saved = Saved::new();
    let bytes = saved.lines.concat().into_bytes();
    let mut random = fastrand::Rng::with_seed(4);
    let flipped = (0..1500).map(|_| {
        let mut flipped = bytes.clone();
        (0..random.usize(1..=3))
            .for_each(|_| flipped[random.usize(..bytes.len())] ^= 1 << random.u8(..8));
        flipped
    });
    let mut totals = 0;
    let mut resumed = 0;
    for (case, damaged) in
        (0..=bytes.len()).map(|len| bytes[..len].to_vec()).chain(flipped).enumerate()
    {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.jsonl"), damaged).unwrap();
        if let Ok(Some(merged)) =
            Checkpoint::open(&[&folder]).and_then(|checkpoint| checkpoint.total())
        {
            assert_eq!(merged, total(12));
            totals += 1;
        }
        if let Some(Ok(outcome)) =
            (case % 20 == 0).then(|| Count::new(12).threads(1).checkpoint(folder.path()).run())
        {
            assert_eq!(outcome.count(), Some(total(12)));
            resumed += 1;
        }
    }
    assert!(totals >= 2 && resumed > 250, "{totals} {resumed}");
}
