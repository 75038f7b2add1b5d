//! `bench`, `score` and `stress`: their cases, formats and refusals. Nothing here depends on speed.

use std::fs;

use serde_json::json;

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
fn a_plot_draws_what_varies() {
    let root = tempfile::tempdir().unwrap();
    for (cases, title) in
        [("6..8 -j 1", "Time to count"), ("8 -j 1,2", "Speed-up"), ("8 -j 1", "longer is faster")]
    {
        run_in(&root, &format!("bench {cases} {QUICK} --plot p.svg")).ok();
        let svg = fs::read_to_string(root.path().join("p.svg")).unwrap();
        assert!(svg.contains(title) && svg.contains("bitmask, none"));
        assert!(svg.contains("<polyline") || svg.matches("<rect").count() > 2);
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

#[test]
fn a_score_names_its_workload_and_its_machine() {
    let ran = run("score --seconds 0.4 -j 3 --simd none --format json");
    assert_eq!(ran.err.contains("debug build"), cfg!(debug_assertions));
    let score = &json_lines(&ran.ok())[0];
    assert!(
        score["workload"] == "bitmask-13-v1" && score["threads"] == 3 && score["simd"] == "none"
    );
    assert!(
        score["single"].as_f64() > Some(0.0)
            && score["multi"].as_f64() > Some(0.0)
            && score["cpu"].is_string()
    );
    let bench = run("bench 6 --engine stack -j 1 --runs 3 --format json").ok();
    let bench = &json_lines(&bench)[0];
    assert!(bench["times"].as_array().unwrap().len() == 3 && bench["stddev"].as_f64() > Some(0.0));
    for line in [score, bench] {
        assert!(line["memory_bytes"].as_u64() > Some(1 << 28) && line["system"].is_string());
        assert!(line["date"].as_str().unwrap().ends_with('Z') && line.get("clock_mhz").is_some());
        let has_cpuid = cfg!(target_arch = "x86_64");
        assert_eq!(line["cpu_family"].is_u64() && line["cpu_model"].is_u64(), has_cpuid);
        assert_eq!(line["cache_bytes"][0].as_u64() >= Some(1 << 14), has_cpuid);
    }
    let text = run("score --seconds 0.1 -j 1").ok();
    assert!(text.contains("of memory") && text.contains("a virtual Zen 5 core"), "{text}");
}

#[test]
fn stress_passes_and_an_injected_fault_is_named() {
    let summary = &json_lines(&run("stress --time-limit 1s -j 2 --format json").ok())[0];
    assert!(summary["errors"] == 0 && summary["threads"][1]["rounds"].as_u64() > Some(0));
    let ran = run("stress --time-limit 1s -j 2 --inject-fault 1 --format json");
    assert!(
        ran.code == Some(1)
            && ran.err.contains("N = 13, bitmask")
            && ran.err.contains("73713, not 73712")
    );
    let threads = &json_lines(&ran.out)[0]["threads"];
    assert!(threads[0]["errors"] == 0 && threads[1]["errors"] == threads[1]["rounds"]);
}

#[test]
fn a_burn_in_says_when_it_falls_short() {
    let ran = run("stress --time-limit 1ms -j 2 --simd none");
    assert!(ran.err.contains("2 threads finished no count") && ran.out.contains("of full load"));
    let cases = |options: &str| {
        let ran = run(&format!("stress --time-limit 1ms -j 1 --format json {options}"));
        json_lines(&ran.out)[0]["cases"].as_u64().unwrap()
    };
    assert_eq!(cases("--simd none"), 7);
    assert_eq!(cases("--simd none --memory 1GiB"), 9);
    run("stress -j 2 --memory 100MB").fails(2, &["memory"]);
    assert_eq!(cases("") > 7, queens::Simd::available().len() > 1);
}

#[test]
#[cfg(unix)]
fn a_suspended_burn_in_or_benchmark_says_so() {
    use crate::common::in_a_shell;

    let suspended = |line: &str, once: &str| {
        let script = format!(
            "$0 {line} 2>log & until {once}; do sleep 0.01; done; sleep 0.05
            kill -STOP $!; sleep 1; kill -CONT $!; wait $!; cat log"
        );
        in_a_shell(tempfile::tempdir().unwrap(), &script).out
    };
    let bench = "bench 14 --engine bitmask --simd none -j 1 --runs 5 --warmup 0 --plot p.svg";
    assert!(suspended(bench, "[[ -e p.svg ]]").contains("was suspended"));
    let stress = "stress -j 1 --inject-fault 0 --time-limit 1200ms";
    assert!(suspended(stress, "grep -qs WRONG log").contains("it was suspended"));
}

#[test]
fn one_thread_has_one_score_and_a_comparison_repeats_its_warnings() {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(run("score --seconds 100ms -j 1").ok().matches("nodes/s").count(), 1);
    let mut score = json_lines(&run("score --seconds 0.1 -j 1 --format json").ok()).remove(0);
    score["cpu"] = json!("a\u{fffe}b");
    (score["cpu_family"], score["cpu_model"]) = (json!(25), json!(1));
    for is_busy in [false, true] {
        score["busy"] = json!(is_busy);
        score["single_spread"] = json!(0.0);
        score["multi_spread"] = json!(0.0);
        fs::write(root.path().join("a.json"), score.to_string()).unwrap();
        let ran = run_in(&root, "bench --compare a.json --plot p.svg");
        assert_eq!(ran.err.contains("a.json was measured while its machine was busy"), is_busy);
        assert_eq!(ran.ok().lines().count(), 2);
    }
    assert!(
        fs::read_to_string(root.path().join("p.svg"))
            .unwrap()
            .contains("a b (family 25, model 1) (a.json)")
    );
}

#[test]
fn saved_runs_are_compared_best_against_best_and_their_text_stays_text() {
    let root = tempfile::tempdir().unwrap();
    let case = |cpu: &str, program: &str, simd: &str, threads: u32, seconds: f64| json!({ "n": 19, "engine": "parity", "simd": simd, "threads": threads, "median_seconds": seconds, "cpu": cpu, "program": program });
    let odd = "=1+1 <b>|\n&";
    fs::write(
        root.path().join("a.json"),
        format!("{}\n{}", case("A", "v1", "avx2", 8, 4.0), case("A", "v1", "avx512", 8, 2.0)),
    )
    .unwrap();
    fs::write(
        root.path().join("b.json"),
        json!([case(odd, "v2", "neon", 64, 0.5), case(odd, "v2", "neon", 1, 9.0)]).to_string(),
    )
    .unwrap();
    let compare =
        |options: &str| run_in(&root, &format!("bench --compare a.json b.json {options}"));
    let ran = compare("--format json --plot p.svg");
    assert!(ran.err.contains("is only in b.json") && ran.err.contains("several versions"));
    let rows = json_lines(&ran.ok());
    assert!(rows.len() == 3 && rows[1]["simd"] == "avx512" && rows[2]["relative_speed"] == 4.0);
    assert!(
        fs::read_to_string(root.path().join("p.svg")).unwrap().contains("=1+1 &lt;b&gt;| &amp;")
    );
    assert!(compare("--format markdown").ok().contains("=1+1 &lt;b&gt;\\| &amp;"));
    assert!(compare("--format csv").ok().contains(",'=1+1 <b>| &,"));
    compare("--runs 3").fails(2, &["--runs"]);

    let ran = run_in(&root, &format!("bench 6 --engine parity -j 1 {QUICK} --baseline b.json"));
    assert!(
        ran.err.contains("the CPUs differ")
            && ran.err.contains("the versions do")
            && ran.ok().contains("baseline: =1+1")
    );
}

#[test]
#[cfg(unix)]
fn an_interrupted_bench_prints_what_it_finished() {
    let script = "ulimit -t 2; exec \"$0\" bench 4..18 --engine bitmask --simd none -j 1 --runs 1 --warmup 0 --format csv";
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_queens")])
        .output();
    let ran = crate::common::Ran::from(output.unwrap());
    assert!(
        ran.code == Some(152) && ran.out.contains("\n8,92,") && !ran.out.contains("\n17,"),
        "{ran:?}"
    );
}

#[test]
#[cfg(unix)]
fn the_phoronix_profile_installs_and_logs_what_its_parsers_expect() {
    let profile = concat!(env!("CARGO_MANIFEST_DIR"), "/phoronix/queens");
    let script = format!(
        "export HOME=$PWD LOG_FILE=log; PATH=$(dirname $0):$PATH '{profile}/install.sh' &&
        ./queens --seconds 0.1 && cat install-exit-status test-exit-status log"
    );
    let said = crate::common::in_a_shell(tempfile::tempdir().unwrap(), &script).ok();
    let parsers = fs::read_to_string(format!("{profile}/results-definition.xml")).unwrap();
    let ["0", "0", single, multi] = said.lines().collect::<Vec<_>>()[..] else { panic!("{said}") };
    for (hint, score) in [single, multi].map(|line| line.split_once(' ').unwrap()) {
        assert!(parsers.contains(&format!(">{hint} #_RESULT_#<")), "{hint}");
        assert!(score.parse::<u64>().unwrap() > 1_000_000);
    }
}
