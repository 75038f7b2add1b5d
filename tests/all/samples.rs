//! How an audit comes by its tasks and its methods.

use std::fs;

use serde_json::{Value, json};

use crate::common::json_lines;
use crate::common::saved::{SALT, Saved, sealed};

fn seed(saved: &Saved, line: &str) -> Value {
    saved.json(line).1["seed"].clone()
}

/// Leaves only the first line of the one audit, as if it had been killed.
fn cut_short(saved: &Saved) {
    let [file] = &saved.audits()[..] else { panic!("there is one audit") };
    let text = fs::read_to_string(file).unwrap();
    fs::write(file, String::from_iter(text.split_inclusive('\n').take(2))).unwrap();
}

#[test]
fn a_seed_is_drawn_anew_unless_its_audit_is_unfinished() {
    for choice in ["--share 20%", "--sample 6 --time-limit 1h"] {
        let saved = Saved::new();
        let audit = format!("audit c {choice}");
        let first = seed(&saved, &audit);
        cut_short(&saved);
        let resumed = saved.json(&audit).1;
        assert_eq!([&resumed["seed"], &resumed["tasks_counted"]], [&first, &json!(5)]);
        assert_ne!(seed(&saved, &audit), first);
        let reported = &saved.json("report c").1["audits"][0];
        assert!(
            reported["seed"] == first
                && reported["seed_is_random"] == true
                && reported["tasks"] == 6
        );
    }
}

#[test]
fn no_seed_is_taken_up_that_a_contributor_could_know() {
    let audit = "audit c --sample 6";
    let unfinished = |saved: &Saved, options: &str| {
        let first = seed(saved, &format!("{audit} {options}"));
        cut_short(saved);
        first
    };
    let given = Saved::new();
    let first = unfinished(&given, "--seed 0");
    assert_ne!(seed(&given, audit), first);

    let grown = Saved::of("12 --shard 0/2");
    let first = unfinished(&grown, "");
    grown.run("count 12 --checkpoint c").ok();
    assert_ne!(seed(&grown, audit), first);

    let theirs = Saved::new();
    let first = unfinished(&theirs, "");
    theirs.run("merge --into d c").ok();
    fs::create_dir(theirs.path("ours")).unwrap();
    for folders in ["d", "ours c"] {
        assert_ne!(seed(&theirs, &format!("audit {folders} --sample 6")), first);
    }
}

#[test]
fn the_shards_of_a_sample_need_a_seed() {
    let saved = Saved::new();
    saved.run("audit c --share 50% --shard 0/2").fails(2, &["--seed"]);
    saved.run("audit c --all --shard 0/2").ok();
    let checkpoint = queens::Checkpoint::open(&[saved.folder()]).unwrap();
    assert!(queens::Audit::random_sample(4).shard(0, 2).run(&checkpoint).is_err());
}

/// The methods of the newest audit of a task.
fn audited_by(saved: &Saved, task: u64) -> Value {
    saved.remove_audits();
    saved.run(&format!("audit c --task {task}")).ok();
    json_lines(&fs::read_to_string(&saved.audits()[0]).unwrap())[1]["methods"].clone()
}

#[test]
fn an_audit_takes_the_methods_that_the_record_did_not() {
    let mut saved = Saved::new();
    let methods = |line: &str| json_lines(line)[0]["methods"].clone();
    assert_eq!(
        [1, 30].map(|line| methods(&saved.lines[line])),
        [json!(["stars", "stars"]), json!(["search", "stars"])]
    );
    assert_eq!(
        [0, 29].map(|task| audited_by(&saved, task)),
        [json!(["search", "search"]), json!(["stars", "search"])]
    );

    let retuned = saved.lines[1].split(",\"methods").next().unwrap().to_owned();
    saved.lines[1] = sealed(SALT, &(retuned + r#","methods":["stars","search"]"#));
    saved.write(saved.lines.concat());
    assert_eq!(audited_by(&saved, 0), json!(["search", "stars"]));
}

/// Their records name no method. 8dc2158 had no stars, and c59a320 searched 8 queens of 14 in `tori-1` alone.
#[test]
fn an_audit_knows_the_methods_of_the_releases() {
    for (fixture, methods) in [
        ("format-1-repaired", ["stars", "stars"]),
        ("format-1-tori-released", ["stars", "search"]),
        ("format-1-stars-released", ["search", "search"]),
    ] {
        let saved = Saved::fixture(fixture);
        let task = json_lines(&saved.lines[1])[0]["task"].as_u64().unwrap();
        assert_eq!(audited_by(&saved, task), json!(methods), "{fixture}");
    }
}
