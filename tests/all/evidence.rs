//! The balance, audits, reports and the plan, through the program.

use std::fs;

use serde_json::json;

use crate::common::saved::{SALT, Saved, record, resealed};
use crate::common::{files, json_lines, run, run_in, total_line};

#[test]
fn json_says_what_was_checked_and_what_was_counted() {
    let saved = Saved::new();
    let agrees = json!({ "published": "agrees", "balance": "holds" });
    assert_eq!(saved.json("merge c").1["checks"], agrees);
    let fresh = saved.json("count 12 --checkpoint e").1;
    let again = saved.json("count 12 --checkpoint c").1;
    assert_eq!(
        [&fresh["checks"], &fresh["tasks_counted"], &again["tasks_counted"]],
        [&agrees, &json!(30), &json!(0)]
    );
    assert_eq!(saved.json("count 12 --engine bitmask").1["checks"]["balance"], "unavailable");
    let shard = saved.json("count 15 --checkpoint d --shard 0/3").1;
    assert_eq!(shard["checks"], json!({ "published": "none", "balance": "incomplete" }));
}

#[test]
fn a_wrong_balance_fails_everywhere_until_the_named_audit_repairs_it() {
    let mut saved = Saved::new();
    saved.lines[2] = resealed(SALT, &saved.lines[2], "balance", "00000000000000ab");
    saved.write(saved.lines.concat());
    let failure = saved.run("merge c");
    failure.fails(1, &["the balance fails", "counted on", "queens audit c --task"]);
    saved.run("count 12 --checkpoint c").fails(1, &["the balance fails"]);
    for command in ["merge c", "count 12 --checkpoint c", "report c"] {
        let (code, line) = saved.json(command);
        assert_eq!(
            (code, &line["checks"]["balance"], line.get("count")),
            (Some(1), &json!("fails"), None)
        );
    }
    assert_eq!(saved.json("status c").0, Some(1));

    let audit = failure.err.split('`').nth(1).unwrap().strip_prefix("queens ").unwrap();
    assert!(saved.run(audit).out.starts_with("task 1 differs"));
    assert!(saved.run(&format!("{audit} --repair")).ok().contains("replaced"));
    assert_eq!(saved.json("merge c").1["checks"]["balance"], "holds");
    assert_eq!(fs::read_to_string(&saved.file).unwrap(), saved.lines.concat());
}

#[test]
fn a_count_changed_under_a_sound_checksum_loses_its_confirmation() {
    let mut saved = Saved::new();
    saved.run("audit c --all").clean();
    assert_eq!(saved.json("report c").1["tasks_audited"], 30);
    saved.lines[4] = resealed(SALT, &saved.lines[4], "count", "4");
    saved.write(saved.lines.concat());
    saved.run("merge c").fails(1, &["task 3 has two counts", ".audit:"]);
    let (code, report) = saved.json("report c");
    assert_eq!((code, &report["tasks_audited"], report.get("count")), (Some(1), &json!(29), None));
    let (code, audit) = saved.json("audit c --all");
    assert_eq!(
        (code, &audit["tasks_counted"], &audit["differences"][0]["task"]),
        (Some(1), &json!(1), &json!(3))
    );
    saved.run("audit c --task 3 --repair").ok();
    assert_eq!(saved.run("merge c").clean(), total_line(12));
}

#[test]
fn released_lines_have_no_balance_until_an_audit_supplies_it() {
    let saved = Saved::new();
    let count = |line: &String| json_lines(line)[0]["count"].as_str().unwrap().parse().unwrap();
    saved.write(saved.lines[..30].concat() + &record(SALT, 29, count(&saved.lines[30])));
    assert_eq!(
        saved.json("merge c").1["checks"],
        json!({ "published": "agrees", "balance": "unavailable" })
    );
    saved.run("audit c --task 29").clean();
    let report = saved.json("report c").1;
    assert_eq!(
        [&report["checks"]["balance"], &report["tasks_spot_checked"]],
        [&json!("holds"), &json!((0..29).filter(|&task| saved.count_of(task) > 0).count())]
    );
}

#[test]
fn an_audit_spreads_over_shards_and_resumes() {
    let saved = Saved::new();
    let tasks = |line: &str| -> Vec<u64> {
        serde_json::from_value(saved.json(line).1["tasks"].clone()).unwrap()
    };
    let mut shards = [
        tasks("audit c --share 50% --seed 1 --shard 0/2"),
        tasks("audit c --share 50% --seed 1 --shard 1/2"),
    ]
    .concat();
    shards.sort_unstable();
    let whole = saved.json("audit c --share 50% --seed 1").1;
    assert_eq!(
        (shards.len(), &whole["tasks"], &whole["tasks_counted"]),
        (15, &json!(shards), &json!(0))
    );
    assert_eq!(saved.json("audit c --share 50% --seed 1 --plain").1["tasks_counted"], 15);
    assert_eq!(saved.json("status c").1["tasks_audited"], 15);
    saved.run("audit c --task 30").fails(2, &["no task 30"]);
    saved.run("audit c --share 2").fails(2, &["such as 2%"]);
    saved.run("audit c --task 0 --memory 1MiB").fails(2, &["would do"]);
}

#[test]
fn an_audit_that_meets_its_time_limit_is_unfinished() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "count 24 --checkpoint c --time-limit 1ms").fails(3, &[]);
    fs::write(
        &files(root.path().join("c"))[0],
        [
            fs::read_to_string(&files(root.path().join("c"))[0]).unwrap(),
            record("24 parity stars-1 ", 20, 5),
        ]
        .concat(),
    )
    .unwrap();
    let ran = run_in(&root, "audit c --all --plain --time-limit 100ms");
    assert!(ran.code == Some(3) && ran.err.contains("0 of 1 tasks"), "{ran:?}");
}

#[test]
fn a_sample_has_a_task_of_every_host_and_layer() {
    let saved = Saved::new();
    let lone_host = resealed("", &resealed("", &saved.lines[0], "host", "n|7"), "writer", "other");
    saved.write(
        [&saved.lines[..3], &saved.lines[4..], &[lone_host, saved.lines[3].clone()]]
            .concat()
            .concat(),
    );
    let second_layer = saved.json("plan 12").1["layers"][1]["first_task"].as_u64();
    for seed in 0..5 {
        let audit = saved.json(&format!("audit c --sample 3 --seed {seed}")).1;
        assert!(
            audit["tasks"].as_array().unwrap().contains(&json!(2))
                && audit["tasks"][2].as_u64() >= second_layer
        );
    }
    assert!(saved.run("report c --hosts").clean().contains("n\\|7"));
    assert_eq!(saved.json("report c").1["tasks_audited_elsewhere"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_written_is_audited_all_the_same() {
    // Nobody can make a file in this folder, not even root.
    let saved = Saved::new();
    let mut audit = crate::common::command(saved.root.path(), "audit /proc/self/fd/0 --all");
    let ran = crate::common::Ran::from(
        audit.stdin(fs::File::open(&saved.file).unwrap()).output().unwrap(),
    );
    assert!(
        ran.err.contains("leaves no record") && ran.ok().starts_with("30 tasks audited, 0 wrong")
    );
}

#[test]
fn the_digest_depends_on_the_counts_alone() {
    let saved = Saved::new();
    (0..3).for_each(|shard| {
        drop(saved.run(&format!("count 12 --checkpoint d --shard {shard}/3")).clean())
    });
    let lines = json_lines(&saved.lines[1..].concat());
    let text: String = lines
        .iter()
        .map(|line| format!("{} {}\n", line["task"], line["count"].as_str().unwrap()))
        .collect();
    let digest: String =
        hmac_sha256::Hash::hash(text.as_bytes()).iter().map(|byte| format!("{byte:02x}")).collect();
    for (folders, twice) in [("c", 0), ("d", 0), ("d c c", 30)] {
        let report = saved.json(&format!("report {folders}")).1;
        assert_eq!(
            [&report["digest"], &report["count"], &report["tasks_counted_twice"]],
            [&json!(digest), &json!("14200"), &json!(twice)]
        );
    }
    saved.write(saved.lines[..5].concat());
    let (code, report) = saved.json("report c");
    assert_eq!((code, report.get("count")), (Some(3), None));
}

#[test]
fn no_time_is_negative() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "count 2 --checkpoint c").clean();
    for command in ["report c", "status c", "merge c --format json", "report c --format json"] {
        let ran = run_in(&root, command);
        assert!(
            ![" -0", ":-0"].iter().any(|it| (ran.out.clone() + &ran.err).contains(it)),
            "{ran:?}"
        );
    }
}

#[test]
#[ignore = "writes 150 MB"]
fn a_total_of_the_wrong_size_for_30_is_withheld() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "count 30 --checkpoint c --time-limit 1ms").fails(3, &[]);
    let file = &files(root.path().join("c"))[0];
    let records = (0..1_057_658).map(|task| {
        record("30 parity stars-1 ", task, if task == 0 { 8_000_000_000_000 } else { 0 })
    });
    fs::write(file, fs::read_to_string(file).unwrap() + &records.collect::<String>()).unwrap();
    for line in ["merge c", "count 30 --checkpoint c"] {
        run_in(&root, line).fails(1, &["far from the sampled estimate"]);
    }
    run_in(&root, "count 30 --checkpoint c --time-limit 1ms")
        .fails(3, &["while it was reading its checkpoint"]);
}

#[test]
fn a_plan_lists_its_layers_and_the_units_of_a_task() {
    let plan = &json_lines(&run("plan 24 --format json").clean())[0];
    let tasks: u64 = plan["layers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|layer| layer["tasks"].as_u64().unwrap())
        .sum();
    assert_eq!((tasks, &plan["tasks"]), (317, &json!(317)));
    assert_eq!(
        json_lines(&run("plan 1 --task 0 --format json").clean())[0]["units"],
        json!([{ "dark_rows": "0x1", "weight": 1 }])
    );
    run("plan 24 --task 317").fails(2, &["no task 317"]);
}
