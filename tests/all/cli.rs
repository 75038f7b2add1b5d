//! The contract of `count`, and what every command shares.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Ran, command, json_lines, run};
use queens::Simd;

#[test]
fn a_count_is_a_bare_number() {
    for line in
        ["count 8", "8", "-q 8", "--threads 2 8", "8 --engine stack", "count 8 --no-mirror -q"]
    {
        assert_eq!(run(line).clean(), "92\n", "{line}");
    }
}

#[test]
fn a_range_is_a_b_file() {
    for range in ["4..6", "4..=6", "4-6"] {
        assert_eq!(run(range).clean(), "4 2\n5 10\n6 4\n");
    }
    assert_eq!(run("8..8").clean(), "8 92\n");
}

#[test]
fn reports_name_what_really_ran() {
    let report =
        &json_lines(&run("count 8 --split-depth 3 -j 3 --distinct --format json").clean())[0];
    assert!(report["n"] == 8 && report["engine"] == "bitmask" && report["threads"] == 3);
    assert!(report["simd"] == Simd::best().name() && report["seconds"].is_f64());
    let numbers = ["count", "distinct", "total", "half_turn", "quarter_turn"]
        .map(|name| report[name].as_str().unwrap());
    assert_eq!(numbers, ["12", "12", "92", "4", "0"]);

    let csv = run("count 5..6 --engine array -j 1 --format csv").clean();
    let [heading, five, six] = csv.lines().collect::<Vec<_>>()[..] else { panic!("{csv}") };
    assert!(
        heading.starts_with("n,count,engine,simd,threads,seconds,tasks_counted,published,balance,")
    );
    assert!(
        five.starts_with("5,10,array,none,1,") && six.ends_with(",36,agrees,unavailable,0,0,0,0,")
    );
    let torus = run("count 5..6 --torus --format csv").ok();
    assert!(torus.contains(",theorem\n5,10,") && torus.contains(",\"by Pólya's"), "{torus}");
}

#[test]
fn dark_rows_with_or_without_the_prefix() {
    for rows in ["1a7", "0x1a7", "0X1A7"] {
        assert_eq!(run(&format!("count 12 --dark-rows {rows}")).clean(), "24\n");
    }
}

#[test]
fn bad_arguments_name_the_cause_and_what_is_allowed() {
    for n in ["-3", "31", "1e3", "eight", "123456789012345678901234567890", "12..8", "8..31", "8.."]
    {
        run(&format!("count {n}")).fails(2, &[n, "0 to 30"]);
    }
    for (line, words) in [
        ("-3", "0 to 30"),
        ("8 --threads 0", "1 to 4096"),
        ("8 --threads 99999999999", "1 to 4096"),
        ("8 --split-depth 99", "1 to 6"),
        ("8 --dark-rows 100", "0x0 to 0xff"),
        ("8 --dark-rows xyz", "hexadecimal"),
        ("8 --engine parity --split-depth 2", "needs engine bitmask"),
        ("8 --engine array --no-mirror", "needs engine bitmask"),
        ("8 --engine bitmask --dark-rows 3", "needs engine parity"),
        ("8 --split-depth 2 --dark-rows 3", "needs engine bitmask"),
        ("8 --engine stack --checkpoint c", "parity or bitmask"),
        ("8 --engine quick", "parity, bitmask, array, stack"),
        ("8 --dark-rows 3 --checkpoint c", "no checkpoint"),
        ("8 --dark-rows 3 --distinct", "cannot be distinct"),
        ("8..9 --checkpoint c", "not a range"),
        ("8 --shard 0/2", "--checkpoint"),
        ("8 --shard 2/2 --checkpoint c", "0 to M - 1"),
        ("8 --shard 0/2 --checkpoint c --distinct", "when you merge"),
        ("8 --time-limit 90", "90s"),
        ("8 --memory lots", "512MiB"),
        ("30 --memory 20MiB", "MiB would do"),
        ("4..30 --memory 30MiB", "MiB would do"),
        ("estimate 20 --engine array", "parity or bitmask"),
        ("estimate 20 --seconds 0", "above 0"),
        ("estimate 20 --seconds 2d", "86400"),
        ("score --seconds 2M", "months"),
        ("list 8 --engine parity", "bitmask, array, stack"),
        ("list 32", "queens solve 32"),
        ("list 65", "queens solve 65"),
        ("trace 31", "0 to 30"),
        ("verify --up-to 31", "0 to 30"),
    ] {
        run(line).fails(2, &[words]);
    }
}

#[test]
fn an_instruction_set_that_the_cpu_lacks() {
    let lacking = Simd::ALL.iter().find(|simd| !Simd::available().contains(simd)).unwrap();
    for name in ["count", "estimate", "bench"] {
        run(&format!("{name} 8 --simd {lacking}")).fails(2, &["lacks", lacking.name(), "none"]);
    }
}

#[test]
fn a_partial_sum_is_never_printed_as_the_count() {
    for format in ["text", "csv"] {
        run(&format!("count 24 --time-limit 200ms --format {format}"))
            .fails(3, &["time limit", "--checkpoint"]);
    }
    let stopped = run("count 24 --time-limit 200ms --format json");
    let report = &json_lines(&stopped.out)[0];
    assert!(
        stopped.code == Some(3)
            && report["partial_count"].is_string()
            && report.get("count").is_none()
    );
}

#[test]
fn a_long_count_without_a_checkpoint_says_so_early() {
    let mut child = command(".".as_ref(), "count 27 -j 1").stderr(Stdio::piped()).spawn().unwrap();
    let note = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(note.unwrap().unwrap().contains("--checkpoint"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for line in [
        "list 20",
        "list 20 --format json",
        "trace 30",
        "solve 1000",
        "count 1..30",
        "count 1..30 --format csv",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(command(".".as_ref(), line).stdout(writer).output().unwrap());
        assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""), "{line}");
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let script = run("completions bash").clean();
    let overview = run("--help").clean();
    for name in
        "count estimate status split merge audit report plan cluster list solve check sequence trace verify score stress bench completions".split(' ')
    {
        let help = run(&format!("{name} --help")).clean();
        assert!(help.lines().chain(overview.lines()).all(|line| line.len() <= 80), "{help}");
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("queens {name}")));
        assert!(script.contains(name) && overview.contains(&format!("\n  {name} ")));
    }
}

#[test]
fn verify_has_a_row_for_every_engine_and_instruction_set() {
    let rows = json_lines(&run("verify --up-to 10 --format json").clean());
    assert_eq!(rows.len(), 3 * Simd::available().len() + 5 + queens::Sequence::all().len());
    assert!(
        rows.iter()
            .all(|row| row["values"].as_u64() > Some(0)
                && row["differences"] == serde_json::json!([]))
    );
}

#[test]
fn an_estimate_has_plain_values() {
    let estimate = &json_lines(&run("estimate 8 --seconds 0.2 --format json").ok())[0];
    assert!(
        estimate["count"] == "92"
            && estimate["core_seconds"].as_f64() >= estimate["seconds"].as_f64()
    );
    assert!(run("estimate 22 --seconds 0.001").err.contains("needs longer"));
}

#[test]
#[ignore = "takes ten seconds"]
fn an_estimate_of_the_largest_board_has_its_sizes() {
    let large = &json_lines(&run("estimate 30 --seconds 0.1 --format json").ok())[0];
    assert!(large["tasks"] == 1_057_658 && large["core_seconds_low"].as_f64() > Some(0.0));
    assert!((100e6..200e6).contains(&large["checkpoint_bytes"].as_f64().unwrap()));
}

#[test]
fn the_examples_in_the_docs_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
