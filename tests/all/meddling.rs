//! A contradicted total never passes, whatever becomes of the audit that contradicts it.

use std::fs;

use crate::common::saved::Saved;
use crate::common::{files, json_lines};

/// No published value guards this count. It is 295.
const BOARD: &str = "11 --queen 0,3";

/// A count with a wrong task 3, and the text of the audit that found it, which is not in the folder.
fn caught() -> (Saved, String) {
    let mut saved = Saved::of(BOARD);
    saved.spoil(3);
    assert_eq!(saved.run("audit c --all -j 1").code, Some(1));
    let audit = fs::read_to_string(&saved.audits()[0]).unwrap();
    saved.remove_audits();
    assert_eq!(saved.run("merge c").clean(), "303\n");
    (saved, audit)
}

fn writer_of(text: &str) -> String {
    json_lines(text)[0]["writer"].as_str().unwrap().into()
}

#[test]
fn an_audit_that_is_not_read_whole_leaves_no_total_until_all_is_audited_again() {
    type Harm = fn(&str) -> String;
    let whole: Harm = |audit| audit.into();
    let harms: [(&str, Harm); 12] = [
        ("c/old/a.audit", whole),
        ("c/1/2/3/4/notes.txt", whole),
        ("c/a.audit.bak", whole),
        ("c/._a.audit", whole),
        ("c/a.audit.gz", |_| "\x1f\u{8b} compressed".into()),
        ("c/old/a.AUDIT.tar.xz", |_| "compressed".into()),
        ("c/a.audit", |audit| audit.replace("{\"task\":3,", "{\"task\":3, ")),
        ("c/a.audit", |audit| audit.replace("\"host\":\"", "\"host\":\"x")),
        ("c/a.audit", |audit| audit.split_once('\n').unwrap().1.into()),
        ("c/a.jsonl", |audit| audit.split_once('\n').unwrap().1.into()),
        ("c/a.audit", |audit| {
            let line = audit.split_inclusive('\n').nth(4).unwrap();
            audit.replace(line, &"\0".repeat(line.len()))
        }),
        // The last line is whole, but its end is damaged.
        ("c/a.audit", |audit| {
            let lines: Vec<&str> = audit.lines().take(5).collect();
            lines.join("\n").trim_end_matches('}').to_owned() + "]\n"
        }),
    ];
    for (name, harm) in harms {
        let (saved, audit) = caught();
        saved.put(name, harm(&audit));
        for command in ["merge c", &format!("count {BOARD} --checkpoint c"), "report c --export e"]
        {
            saved.run(command).fails(1, &[name, "Mend it", "remove it", "audit --all"]);
        }
        for command in ["status c", "report c"] {
            let (code, line) = saved.json(command);
            assert_eq!((code, line.get("count")), (Some(1), None), "{name}");
        }
        let taken = saved.run("merge --into d c");
        assert!(taken.code == Some(1) && taken.out.is_empty(), "{name}: {taken:?}");

        saved.run("audit c --task 0-5 --repair").ok();
        saved.run("merge c").fails(1, &[name]);
        saved.run("audit c --all").ok();
        assert_eq!(saved.run("merge c").ok(), "295\n", "{name}");
    }
}

#[test]
fn earlier_audits_do_not_answer_for_a_file_that_they_never_saw() {
    let saved = Saved::of(BOARD);
    saved.run("audit c --all").ok();
    saved.put("c/plain.audit.gz", "compressed");
    saved.run("merge c").fails(1, &["plain.audit.gz"]);
    let audit = saved.json("audit c --all").1;
    assert_eq!(audit["tasks_counted"], audit["tasks_total"]);
    assert_eq!(saved.run("merge c").ok(), "295\n");
}

#[test]
fn harmless_files_stay_harmless() {
    let saved = Saved::of(BOARD);
    saved.run("audit c --all").ok();
    let audit = fs::read_to_string(&saved.audits()[0]).unwrap();
    saved.run("count 10 --checkpoint c/other").ok();
    saved.run("audit c/other --all").ok();
    saved.put("c/torn.audit", &audit[..audit.len() - 7]);
    saved.put("c/torn-header.audit", &audit[..audit.find("},").unwrap() + 1]);
    saved.put("c/crashed.audit", audit.clone() + "\0\0\0");
    saved.put("c/empty.audit", "");
    saved.put("c/._a.audit", "\0\x05\x16\x07\0\x02\0\0Mac OS X");
    saved.put("c/backup/a.audit", &audit);
    saved.put("c/q.audit.log", "75 tasks audited, 0 wrong");
    assert_eq!(saved.run("merge c").ok(), "295\n");
}

#[test]
fn counting_goes_on_beside_an_audit_that_is_not_read() {
    let saved = Saved::of(&format!("{BOARD} --shard 0/2"));
    saved.put("c/a.audit.gz", "compressed");
    let shard = saved.run(&format!("count {BOARD} --checkpoint c --shard 1/2"));
    assert!(shard.code == Some(0) && shard.err.contains("warning: c/a.audit.gz"), "{shard:?}");
    fs::remove_file(saved.path("c/a.audit.gz")).unwrap();
    assert_eq!(saved.run("merge c").ok(), "295\n");
}

#[test]
fn naming_only_the_records_does_not_hide_the_audit_beside_them() {
    let (saved, audit) = caught();
    saved.put("c/a.audit", audit);
    for command in ["merge", "merge --into d"] {
        saved.run(&format!("{command} c/{}", saved.name())).fails(1, &["c/a.audit"]);
    }
}

#[test]
fn an_audit_that_is_taken_in_disputes_but_never_confirms_or_chooses_the_method() {
    let mut saved = Saved::new();
    saved.add_audit("plain", "plain", &saved.lines[4]);
    saved.add_audit("other", "plain", &saved.lines[5]);
    // The audits come in before the record that one contradicts.
    saved.write(&saved.lines[0]);
    saved.run("merge --into d c").fails(3, &[]);
    saved.spoil(3);
    saved.run("merge --into d c").fails(1, &["task 3 has two counts", "c/plain.audit"]);
    assert_eq!(saved.json("report d").1["tasks_disputed"], 1);

    saved.run("audit d --task 3 --repair").ok();
    let report = saved.json("report d").1;
    assert_eq!([&report["tasks_audited"], &report["tasks_audited_plainly"]], [1, 0]);
    assert_eq!(saved.run("merge --into d c").ok(), "14200\n");
}

#[test]
fn a_repair_needs_a_standing_audit_of_our_own() {
    let (saved, audit) = caught();
    saved.put("c/a.audit", &audit);
    let overrules = format!("\"overrules\":[\"{}\"]", writer_of(&audit));
    saved.put("c/copy.jsonl", saved.repair_by("copy", &saved.lines[4], &overrules));
    saved.run("merge c").fails(1, &["task 3 has two counts"]);

    // A friend's audit comes in by `merge --into`, so it backs nothing.
    let (friend, _) = caught();
    friend.add_audit("friend", "mirrored", &friend.lines[4]);
    saved.run(&format!("merge --into c {}", friend.folder().display())).fails(1, &["task 3"]);
    saved.run("audit c --task 3 --repair").ok();
    assert_eq!(saved.run("merge c").ok(), "295\n");
}

#[test]
fn a_repair_makes_nothing_void_in_another_folder() {
    let good = Saved::of(BOARD);
    let (other, _) = caught();
    let replaces = format!("\"replaces\":[\"{}\"]", writer_of(&good.lines[0]));
    other.write(other.repair_by("cheat", &other.lines[4], &replaces));
    let both = format!("c {}", other.folder().display());
    good.run(&format!("merge {both}")).fails(1, &["task 3 has two counts"]);
    // Nor does it help to forge an audit, and to have a copy of the good record.
    other.add_audit("cheat", "plain", &other.lines[4]);
    other.add("copy.jsonl", good.lines.concat());
    good.run(&format!("merge {both}")).fails(1, &["task 3 has two counts"]);

    let before = files(other.folder()).len();
    good.run(&format!("audit {both} --task 3 --repair")).ok();
    assert_eq!(files(other.folder()).len(), before + 1);
    assert_eq!(good.run(&format!("merge {both}")).ok(), "295\n");
    assert_eq!(good.json(&format!("report {both} --export e")).1["count"], "295");
}
