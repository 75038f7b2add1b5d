//! Lines that contradict each other, and the repairs that settle them, through the program.

use serde_json::{Value, json};

use crate::common::saved::{SALT, Saved, record, resealed};
use crate::common::{Ran, files, total_line};

const BOARD: &str = "12 --block 1,1";

/// The tasks in the JSON of an audit.
fn tasks(audit: &Value) -> Vec<u64> {
    serde_json::from_value(audit["tasks"].clone()).unwrap()
}

/// The first command that a message names.
fn named_command(ran: &Ran) -> &str {
    ran.err.split('`').nth(1).unwrap().strip_prefix("queens ").unwrap()
}

#[test]
fn an_audit_that_agrees_hides_none_that_contradicts() {
    for method in ["", "--plain"] {
        let mut saved = Saved::of(BOARD);
        saved.spoil(3);
        saved.add_audit("a", "mirrored", &saved.lines[4]);
        assert_eq!(saved.run("merge c").clean(), "13136\n");
        assert_eq!(saved.run(&format!("audit c --task 3 {method}")).code, Some(1));

        for command in ["merge c", &format!("count {BOARD} --checkpoint c")] {
            saved.run(command).fails(1, &["task 3 has two counts", "--task 3 --repair"]);
        }
        for command in ["status c", "report c"] {
            let (code, line) = saved.json(command);
            assert_eq!((code, line.get("count")), (Some(1), None));
            assert_eq!([&line["tasks_disputed"], &line["tasks_audited"]], [1, 0]);
        }
        let repair = saved.run("audit c --all --repair").ok();
        assert!(repair.contains("; replaced)") && repair.contains("; overruled)"), "{repair}");
        assert_eq!(saved.run("merge c").clean(), "13128\n");
    }
}

#[test]
fn a_wrong_audit_is_overruled_by_one_repair_and_no_file_goes() {
    let saved = Saved::new();
    for (writer, task) in [("a", 3), ("b", 5)] {
        saved.add_audit(writer, "mirrored", &resealed(SALT, &saved.lines[task + 1], "count", "8"));
    }
    let (code, audit) = saved.json("audit c --sample 1 --seed 0");
    assert_eq!((code, &audit["differences"][1]["audit"]), (Some(1), &json!(true)));
    saved.run("merge c").fails(1, &["task 3 has two counts", "--task 3,5 --repair"]);

    let before = files(saved.folder());
    saved.run("audit c --task 3,5 --repair").ok();
    let merge = saved.run("merge c");
    assert!(merge.err.ends_with("; 2 tasks with an overruled audit\n"), "{merge:?}");
    assert_eq!(merge.clean(), total_line(12));
    assert!(before.iter().all(|file| file.exists()));
}

#[test]
fn only_the_plain_method_settles_a_dispute_that_it_is_part_of() {
    let saved = Saved::new();
    saved.add_audit("a", "plain", &resealed(SALT, &saved.lines[4], "count", "8"));
    saved.run("audit c --task 3,4 --repair").ok();
    let report = saved.json("report c").1;
    assert_eq!([&report["tasks_audited"], &report["tasks_audited_plainly"]], [2, 1]);
}

#[test]
fn the_shards_of_an_audit_cover_its_sample_whatever_is_repaired_between_them() {
    let mut saved = Saved::of(BOARD);
    let sample = "audit c --share 20% --seed 4711";
    let chosen = tasks(&saved.json(sample).1);
    saved.remove_audits();
    // Disputes inside the sample and outside it, each with a record from another host.
    let outside: Vec<u64> = (0..20).filter(|task| !chosen.contains(task)).collect();
    let disputed = [&outside[..6], &chosen[..3]].concat();
    for &task in &disputed {
        saved.add_audit(&format!("a{task}"), "plain", &saved.lines[task as usize + 1]);
        saved.spoil(task as usize);
    }
    saved.lines[0] = resealed("", &saved.lines[0], "host", "far");
    saved.write(saved.lines.concat());

    let shard = |index: u32| tasks(&saved.json(&format!("{sample} --shard {index}/4 --repair")).1);
    let mut audited: Vec<u64> = (0..4).flat_map(shard).collect();
    audited.sort_unstable();
    let mut expected = [&chosen[..], &outside[..6]].concat();
    expected.sort_unstable();
    assert_eq!(audited, expected);
    assert_eq!(saved.run("merge c").clean(), "13128\n");
    assert!(saved.run(sample).ok().contains("(seed 4711, a sample of 20%)"));
}

#[test]
fn a_bad_balance_that_an_audit_gave_is_named_and_repaired() {
    for use_all in [false, true] {
        let mut saved = Saved::new();
        let lent = resealed(SALT, &saved.lines[2], "balance", "00000000000000ab");
        saved.lines[2] = record(SALT, 1, saved.count_of(1));
        saved.write(saved.lines.concat());
        saved.add_audit("lender", "mirrored", &lent);
        let failure = saved.run("merge c");
        failure.fails(1, &["the balance fails", "lender.audit:2"]);
        let audit = if use_all { "audit c --all" } else { named_command(&failure) };
        assert!(saved.run(&format!("{audit} --repair")).ok().contains("; overruled)"));
        assert_eq!(saved.json("merge c").1["checks"]["balance"], "holds");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_finding_is_printed_however_the_audit_ends() {
    use crate::common::in_a_shell;

    let mut saved = Saved::of(BOARD);
    saved.spoil(3);
    // Nobody can make a file in /proc, not even root. A limit on size acts as a full disk does.
    let read_only = "$0 audit /proc/self/fd/0 --all --repair <c/*.jsonl";
    let full = "trap '' XFSZ; ulimit -f 1; $0 audit c --all -j 1 --repair";
    let stopped = "ulimit -f 1; $0 audit c --all -j 1 --repair";
    for script in [read_only, full, stopped] {
        let ran = in_a_shell(&saved.root, script);
        assert_eq!(ran.code, Some(1), "{ran:?}");
        assert!(ran.out.starts_with("task 3 differs") && !ran.out.contains("replaced"), "{ran:?}");
        assert!(ran.err.contains("wrong results are recorded for task 3"), "{ran:?}");
        saved.remove_audits();
    }
    in_a_shell(&saved.root, "$0 audit c --all >/dev/full")
        .fails(1, &["recorded for task 3", "No space"]);
}

#[test]
fn every_command_tells_of_replaced_records_and_missing_balances() {
    let mut saved = Saved::new();
    saved.lines[12] = record(SALT, 11, saved.count_of(11));
    saved.spoil(3);
    saved.run("audit c --task 3 --repair").ok();
    let caveats = "1 task with a replaced record, 1 task with no balance";
    for command in ["merge c", "count 12 --checkpoint c", "status c", "report c"] {
        let line = saved.json(command).1;
        assert_eq!([&line["tasks_replaced"], &line["tasks_without_balance"]], [1, 1], "{command}");
    }
    for command in ["merge c", "count 12 --checkpoint c"] {
        let closing = saved.run(command).err;
        assert!(
            closing.ends_with(&format!("the balance is unavailable; {caveats}\n")),
            "{closing}"
        );
    }
    assert!(saved.run("status c").ok().contains(caveats));
    let page = saved.run("report c").ok();
    assert!(page.contains("no balance for 1 task") && page.contains("replaced a record in 1 task"));
}

#[test]
fn the_report_claims_only_what_the_lines_prove() {
    let saved = Saved::new();
    let spot_checked = |saved: &Saved| saved.json("report c").1["tasks_spot_checked"].clone();
    assert_eq!(spot_checked(&saved), (0..30).filter(|&task| saved.count_of(task) > 0).count());

    // Task 0 is counted on two hosts and audited on one of them, twice. Task 1 is audited on a third.
    let header = resealed("", &resealed("", &saved.lines[0], "host", "far"), "writer", "far");
    saved.add("far.jsonl", header + &saved.lines[1]);
    saved.run("audit c --task 0").ok();
    saved.run("audit c --task 0").ok();
    saved.add_audit("third", "plain", &saved.lines[2]);
    let report = saved.json("report c").1;
    let fields = ["tasks_audited", "tasks_audited_elsewhere", "tasks_counted_twice_elsewhere"];
    assert_eq!(fields.map(|field| &report[field]), [2, 1, 1]);
    let hosts = report["hosts"].as_array().unwrap();
    assert_eq!(hosts.iter().map(|host| host["audits_made"].as_u64().unwrap()).sum::<u64>(), 2);

    // A balance is no sign of a spot check.
    assert_eq!(spot_checked(&Saved::fixture("format-1-repaired")), 0);
}

#[test]
fn a_total_that_is_not_the_published_one_is_merged_but_not_reported() {
    let mut saved = Saved::new();
    saved.spoil(3);
    let merge = saved.run("merge c");
    assert_eq!((merge.code, merge.out.as_str()), (Some(1), "14208\n"));
    let (code, report) = saved.json("report c");
    assert_eq!((code, report.get("count")), (Some(1), None));
    assert_eq!(report["checks"]["published"], "differs");
}

#[test]
fn a_count_weighs_its_new_records_against_the_audits_that_are_there() {
    let saved = Saved::new();
    saved.add_audit("a", "mirrored", &resealed(SALT, &saved.lines[12], "count", "8"));
    saved.write(saved.lines[..12].concat());
    saved.run("count 12 --checkpoint c").fails(1, &["task 11 has two counts"]);
}
