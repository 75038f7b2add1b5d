//! `queens bench`: its cases, formats and refusals. Nothing here depends on speed.

use std::fs;

use crate::common::{json_lines, run, run_in};

const QUICK: &str = "--runs 2 --warmup 0";

#[test]
fn a_line_of_json_for_each_case() {
    let ran =
        run(&format!("bench 7..8 --engine array,parity --simd none -j 1,2 {QUICK} --format json"));
    let rows = json_lines(&ran.ok());
    assert_eq!(rows.len(), 8);
    for row in &rows {
        assert_eq!(row["count"], if row["n"] == 7 { "40" } else { "92" });
        let times = ["min_seconds", "median_seconds", "max_seconds"]
            .map(|name| row[name].as_f64().unwrap());
        assert!(
            times.is_sorted()
                && row["speedup"].is_f64()
                && row["relative_speed"].as_f64() >= Some(1.0)
        );
        assert_eq!(
            (row["growth"].is_f64(), row["nodes_per_second"].is_f64()),
            (row["n"] == 8, row["engine"] == "array")
        );
    }
}

#[test]
fn tables_name_the_machine_and_warn_of_short_runs() {
    let ran = run(&format!("bench 6 {QUICK}"));
    assert!(ran.err.contains("too short") && ran.err.contains("larger N"));
    let text = ran.ok();
    assert!(
        ["usable core", "rustc 1.", "solutions/s", "bitmask", "parity"]
            .iter()
            .all(|word| text.contains(word))
    );
    let markdown = run(&format!("bench 6 --engine stack -j 1 {QUICK} --format markdown")).ok();
    assert_eq!(markdown.lines().filter(|line| line.starts_with("| ")).count(), 3);
    let csv = run(&format!("bench 6 --engine stack -j 1 {QUICK} --format csv")).ok();
    assert!(csv.starts_with("n,count,engine,simd,threads,") && csv.contains("\n6,4,stack,none,1,"));
}

#[test]
fn plots_of_time_and_of_speed_up() {
    let root = tempfile::tempdir().unwrap();
    for (cases, title) in
        [("6..8 -j 1", "Time to count"), ("8 -j 1,2", "Speed-up"), ("8 -j 1", "Speed-up")]
    {
        run_in(&root, &format!("bench {cases} {QUICK} --plot p.svg")).ok();
        let svg = fs::read_to_string(root.path().join("p.svg")).unwrap();
        assert!(svg.contains(title) && svg.contains("bitmask, none") && svg.contains("<polyline"));
    }
}

#[test]
fn a_baseline_gives_ratios_and_says_what_does_not_match() {
    let root = tempfile::tempdir().unwrap();
    let saved =
        run_in(&root, &format!("bench 6..7 --engine array -j 1 {QUICK} --format json")).ok();
    fs::write(root.path().join("b.json"), format!("\u{feff}{}", saved.replace('\n', "\r\n\r\n")))
        .unwrap();
    let ran = run_in(
        &root,
        &format!("bench 7..8 --engine array -j 1 {QUICK} --format json --baseline b.json"),
    );
    assert!(
        ran.err.contains("only this run has: N = 8")
            && ran.err.contains("only the baseline has: N = 6")
    );
    let rows = json_lines(&ran.ok());
    let [before, now, ratio] = [
        &json_lines(&saved)[1]["median_seconds"],
        &rows[0]["median_seconds"],
        &rows[0]["baseline_ratio"],
    ]
    .map(|value| value.as_f64().unwrap());
    assert!((before / now / ratio - 1.0).abs() < 1e-9 && rows[1]["baseline_ratio"].is_null());
}

#[test]
fn bad_requests_are_refused_before_any_timing() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("bad.json"), "{\"n\": 8}").unwrap();
    fs::write(root.path().join("empty.json"), "").unwrap();
    for (options, code, words) in [
        ("--threads 1,,2", 2, "1 to 4096"),
        ("--engine parity,quick", 2, "quick"),
        ("--runs 0", 2, "from 1"),
        ("--plot p.png", 2, ".svg"),
        ("--plot nowhere/p.svg", 1, "nowhere"),
        ("--baseline missing.json", 1, "missing.json"),
        ("--baseline bad.json", 1, "missing field"),
        ("--baseline empty.json", 1, "no cases"),
        ("20 --engine array", 2, "smaller N"),
    ] {
        run_in(&root, &format!("bench {options}")).fails(code, &[words]);
    }
}

#[test]
fn a_slow_case_in_a_sweep_is_skipped() {
    let ran = run("bench 17 --engine array,parity -j 1 --runs 1 --warmup 0 --format json");
    assert!(ran.err.contains("skipped N = 17, array"));
    assert_eq!(json_lines(&ran.ok()).len(), 1);
}
