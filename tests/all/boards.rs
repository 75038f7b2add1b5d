//! Other boards and pieces, `check` and `sequence`, through the program.

use std::fs;

use queens::{Board, Cancel, Count, Piece, Sequence, Simd};

use crate::common::{Ran, command, json_lines, run, run_in};

/// `line` reads `text` from the file `b`.
fn with_file(text: impl AsRef<[u8]>, line: &str) -> Ran {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("b"), text).unwrap();
    Ran::from(
        command(root.path(), line)
            .stdin(fs::File::open(root.path().join("b")).unwrap())
            .output()
            .unwrap(),
    )
}

#[test]
fn known_counts() {
    assert_eq!(run("count 8 --queen 3,3 --queen 4,1").clean(), "2\n");
    assert_eq!(run("count 8 --block 2,2 --block 5,5 --block 5,6 --block 6,3").clean(), "65\n");
    assert_eq!(run("count 10..12 --piece superqueen --distinct").clean(), "10 1\n11 6\n12 22\n");
    let clashing = run("count 8 --queen 0,0 --queen 5,5");
    assert!(clashing.err.contains("0,0 and 5,5 share a diagonal") && clashing.ok() == "0\n");
}

#[test]
fn pieces_on_every_instruction_set_past_the_size_that_is_split() {
    for (name, index, board) in [
        ("A051223", 16, Board::new(16).unwrap().piece(Piece::Superqueen)),
        ("A051906", 17, Board::new(17).unwrap().torus(true)),
        ("A099152", 12, Board::new(12).unwrap().piece(Piece::Semiqueen)),
        ("A006717", 6, Board::new(13).unwrap().piece(Piece::Semiqueen).torus(true)),
    ] {
        for simd in Simd::available() {
            assert_eq!(
                Count::of(&board).simd(simd).run().unwrap().count(),
                Sequence::named(name).unwrap().published(index),
                "{name} {simd}"
            );
        }
    }
}

#[test]
fn every_layout_of_a_file_reads_the_same() {
    let expected = "x Q . .\n. . . q\nQ . . .\n. . Q .\n\n";
    for text in [
        "x...\n...Q\n....\n....",
        "x...\r...Q\r....\r....\r",
        "\u{feff}4\r\n\r\n* . . .\r\n. . . q\r\n. . . .\r\n. . . .\r\n\r\n",
        "#,.,.,.\n.,.,.,Q\n.\t.\t.\t.\n\".\";\".\";\".\";\".\"\n,,,\n",
        "language ESSENCE' 1.0\n$ a comment\nletting n = 4\nletting blocks = [[1,1],\n]\nletting init = [[1, 3]]\n",
        "n = 4\nnumdiags = 1\ndiags = [[0, 1], [2, 0]]\ninit = [[1,3]]",
    ] {
        assert_eq!(with_file(text, "solve --board b").clean(), expected, "{text}");
        assert_eq!(with_file(text, "count --board -").clean(), "1\n");
    }
    assert_eq!(with_file(expected, "list --board b").clean(), expected.replace('Q', "q"));
    assert_eq!(
        with_file("n = 5\ndiags = [[8, 0]]", "count --board b").clean(),
        run("count 5 --block 4,0").clean()
    );
}

#[test]
fn a_bad_board_gets_its_line_and_its_cause() {
    for (text, words) in [
        ("...\n..\n...", "line 2: the row has 2 squares"),
        ("..\n\n.K", "line 3: 'K' is no mark"),
        ("3\n...\n...", "line 3: the board ends after 2 rows"),
        ("..\n..\n..", "line 3: a board that is 2 wide"),
        ("65\n", "line 1: N = 65"),
        ("letting n = 4\nletting blocks = [[1,1],\n[0,2]]", "line 3: [0,2] is off"),
        ("letting n = 4\nletting init = [[4, 0]]", "line 2: row 4, column 0 is off"),
        (
            "n = 4\nblocks = [[1,1]]\ninit = [[0,0]]",
            "line 3: row 0, column 0 has a queen and is blocked",
        ),
        ("n = 4\ninit = [[-1, 0]]", "line 2: \"-1\""),
        ("n = 4\nnumdiags = 2\ndiags = [[1,1]]", "line 2: diags has only 1"),
        ("", "no board"),
    ] {
        with_file(text, "count --board b").fails(2, &[words]);
    }
    with_file(".".repeat(2 << 20), "solve --board -").fails(2, &["1 MiB"]);
    with_file(".", "count 2 --board b").fails(2, &["1 wide"]);
    for (line, words) in [
        ("count 8 --torus --engine parity", "colour"),
        ("count 8 --queen 1,1 --distinct", "distinct"),
        ("count 8 --piece semiqueen --no-mirror", "mirror"),
        ("count 8 --queen 8,0", "off a board of 8"),
        ("list 8 --block 1", "such as 3,4"),
        ("solve 65 --random", "at most 64"),
    ] {
        run(line).fails(2, &[words]);
    }
}

#[test]
fn a_board_takes_checkpoints_shards_and_audits_and_is_never_taken_for_another() {
    let root = tempfile::tempdir().unwrap();
    let board = "count 11 --piece superqueen --block 0,1 --checkpoint c";
    (0..2).for_each(|shard| drop(run_in(&root, &format!("{board} --shard {shard}/2")).clean()));
    assert_eq!(
        run_in(&root, "merge c").clean(),
        run("count 11 --piece superqueen --block 0,1").clean()
    );
    assert!(run_in(&root, "audit c --all").clean().contains(" 0 wrong"));
    assert_eq!(
        json_lines(&run_in(&root, "report c --format json").clean())[0]["checks"]["published"],
        "none"
    );
    for other in [
        "",
        "--piece superqueen",
        "--block 0,1",
        "--piece superqueen --block 0,2",
        "--piece superqueen --block 0,1 --torus",
    ] {
        run_in(&root, &format!("count 11 --checkpoint c {other}"))
            .fails(1, &["a folder of its own"]);
    }
}

#[test]
fn wide_boards_are_solved_and_hopeless_searches_stop() {
    let solutions: Vec<String> = (0..3)
        .map(|seed| run(&format!("solve 64 --random --seed {seed} --format positions")).ok())
        .collect();
    assert!(solutions[0] != solutions[1] && solutions[1] != solutions[2]);
    assert_eq!(run("solve 64 --random --seed 2 --format positions").ok(), solutions[2]);
    assert!(with_file(&solutions[0], "check -").clean().contains("N = 64"));
    assert_eq!(run("solve 3 --block 0,0").clean(), run("list 3").clean());
    // Queens on a torus seldom fit, so no search finds a solution this large.
    for name in ["solve", "list", "count"] {
        run(&format!("{name} 61 --torus --piece superqueen --time-limit 100ms"))
            .fails(3, &["time limit"]);
    }
}

#[test]
fn check_names_what_is_wrong() {
    assert_eq!(run("check 0 4 7 5 2 6 1 3").clean(), "This is a solution for N = 8.\n");
    let wrong = run("check 1 3 1 2");
    assert!(
        wrong.code == Some(1)
            && wrong.out.contains("0,1 and 2,1 share a column")
            && wrong.out.contains("2,1 and 3,2 share a diagonal")
    );
    let grid = with_file("QQ..\n....\n...Q\n....", "check --board b");
    assert!(
        grid.code == Some(1)
            && grid.out.contains("share a row")
            && grid.out.contains("empty: 1, 3")
    );
    assert_eq!(run("check 1 3 1 2 --format svg").out.matches("<line ").count(), 2);
    run("check 0 2 3 4").fails(1, &["3,4 is off the board"]);
    run("check 1 -2").fails(2, &["\"-2\" is no column"]);
    with_file("1 3 0 2\n2 0 3 1\n", "check -").fails(2, &["one solution"]);
    with_file("", "check -").fails(2, &["no positions"]);
    assert!(
        with_file(run("solve 100000 --format positions").ok(), "check -")
            .clean()
            .contains("100000")
    );
}

#[test]
fn unusual_layouts_are_read_with_a_note() {
    let blank_cells: String =
        (0..8).map(|row| if row == 3 { ",,,Q,,,,\r\n" } else { ",,,,,,,\r\n" }).collect();
    let solved = "This is a solution for N = 5.\n";
    for (text, line, result, note) in [
        ("[[0,2],[1,4],[2,1],[3,3],[4,0]]", "check -", solved, "pairs of row and column, from 0"),
        ("[3, 5, 2, 4, 1]", "check -", solved, "read from 1"),
        ("c5 e4 b3 d2 a1", "check --board b", solved, "a1 at the bottom left"),
        (&blank_cells, "count --board b", "8\n", "empty cells are read as free squares"),
        ("0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0", "count --board b", "1\n", "1 for a queen"),
        ("[1, 3, -1, -1]", "count --board b", "1\n", "a row with no queen"),
        (".x..\n...x\nx...\n..x.", "count --board b", "1\n", "if those are queens"),
    ] {
        let ran = with_file(text, line);
        assert!(ran.err.contains(note), "{ran:?}");
        assert_eq!(ran.ok(), result);
        assert_eq!(with_file(text, &format!("{line} --quiet")).err, "");
    }
    with_file("letting n = 12\nletting init = [[3,3],[7,1", "count --board b")
        .fails(2, &["line 2", "cut short"]);
}

#[test]
fn every_text_format_of_solve_reads_back() {
    for n in [1, 4, 5, 10, 11, 64] {
        let positions = run(&format!("solve {n} --format positions")).ok();
        for format in ["board", "json", "positions"] {
            let text = run(&format!("solve {n} --format {format}")).ok();
            assert_eq!(with_file(&text, "solve --board b --format positions").ok(), positions);
            assert!(with_file(&text, "check -").ok().contains(&format!("a solution for N = {n}.")));
        }
    }
    for format in ["board", "json", "positions"] {
        with_file(run(&format!("solve 0 --format {format}")).ok(), "check -").clean();
    }
    let given = run("solve 8 --queen 3,3 --block 0,0 --format json").ok();
    assert_eq!(with_file(&given, "solve --board b --format json").ok(), given.replace('Q', "q"));
}

#[test]
fn chess_squares_have_a1_at_the_bottom_left() {
    assert_eq!(
        run("list 8 --queen d5 --queen B4 --block a1").clean(),
        run("list 8 --queen 3,3 --queen 4,1 --block 7,0").clean()
    );
    for square in ["i1", "a9"] {
        run(&format!("count 8 --queen {square}")).fails(2, &[square, "off a board of 8"]);
    }
    run("count 8 --block a0").fails(2, &["such as d4"]);
}

#[test]
fn check_counts_every_pair_for_any_piece() {
    assert!(run("check 0 1 2 3").out.ends_with("and 3 more pairs clash: 6 in all\n"));
    for (options, code, pairs) in [
        ("1 3 0 2", 0, 0),
        ("1 3 0 2 --torus", 1, 2),
        ("1 3 0 2 --piece superqueen", 1, 4),
        ("0 1 2 3 --piece semiqueen", 0, 0),
        ("0 2 4 1 3 --torus", 0, 0),
    ] {
        let ran = run(&format!("check {options} --format json"));
        let verdict = &json_lines(&ran.out)[0];
        assert!(ran.code == Some(code) && verdict["solution"] == (code == 0), "{ran:?}");
        assert_eq!(verdict["pairs"], pairs, "{options}");
    }
    let diagonal: Vec<String> = (0..100_000).map(|column| column.to_string()).collect();
    let verdict = with_file(diagonal.join(" "), "check - --format json").out;
    assert_eq!(json_lines(&verdict)[0]["pairs"], 4_999_950_000_u64);
    assert_eq!(json_lines(&run("check 0 2 3 4 --format json").out)[0]["solution"], false);
}

#[test]
fn every_sequence_agrees_with_its_published_terms() {
    for sequence in Sequence::all() {
        let last = match sequence.name() {
            "A059963" => 66,
            "A006717" | "A007705" => 6,
            "A033148" | "A260318" => 33,
            "A032522" | "A260319" => 18,
            _ => 12,
        };
        for index in *sequence.indexes().start()..=last {
            assert_eq!(
                sequence.term(index, &Cancel::new()).ok(),
                sequence.published(index),
                "{} {index}",
                sequence.name()
            );
        }
    }
    assert_eq!(run("sequence a007705 2..3 -q").clean(), "2 10\n3 28\n");
    assert_eq!(run("sequence -q").clean().lines().count(), 17);
    run("sequence A000001 1").fails(2, &["A000170"]);
    run("sequence A002562 0..3").fails(2, &["1 to 30"]);
    run("sequence A140450 60 --time-limit 50ms").fails(3, &["time limit"]);
}

#[test]
fn a_wholly_blocked_line_is_named() {
    for (squares, line) in [("1,0 1,1 1,2 1,3", "row 1"), ("0,2 1,2 2,2 3,2", "column 2")] {
        let ran = run(&format!("count 4 --block {}", squares.replace(' ', " --block ")));
        assert!(ran.err.contains(&format!("every square of {line} is blocked")), "{ran:?}");
        assert_eq!(ran.ok(), "0\n");
    }
}

#[test]
fn a_board_takes_the_faster_engine_unless_it_is_told_or_resumed() {
    let root = tempfile::tempdir().unwrap();
    let engine = |options: &str| {
        let line = format!("count 14 --piece semiqueen --format json {options}");
        json_lines(&run_in(&root, &line).ok())[0]["engine"].clone()
    };
    assert_eq!(engine(""), "parity");
    assert_eq!(engine("--checkpoint old --task 0 --engine bitmask"), "bitmask");
    assert_eq!(engine("--checkpoint old --task 1"), "bitmask");
    assert_eq!(engine("--checkpoint new --shard 0/2"), "parity");
    run_in(&root, "merge old new").fails(1, &["--engine bitmask"]);
    run("count 12 --piece superqueen --engine parity").fails(2, &["knight's move"]);
    run("count 13 --torus --engine parity").fails(2, &["wraps round"]);
    run("count 31 --block 0,0 --engine parity").fails(2, &["over 30 wide"]);
}

#[test]
#[cfg(unix)]
fn a_split_board_is_shared_out_spot_checked_and_audited() {
    let root = tempfile::tempdir().unwrap();
    let board = "12 --queen 0,3 --block 5,5";
    for line in run_in(&root, &format!("split {board} --engine parity --parts 2")).ok().lines() {
        assert!(line.contains("colours-1"), "{line}");
        crate::common::in_a_shell(&root, &line.replacen("queens", "$0", 1)).ok();
    }
    let total = run(&format!("count {board} --engine bitmask")).ok();
    assert_eq!(run_in(&root, "merge --into all .").ok(), total);
    run_in(&root, "audit all --all").ok();
    run_in(&root, "audit all --sample 2 --plain").ok();
    let report = &json_lines(&run_in(&root, "report all --format json").ok())[0];
    assert!(report["tasks_audited"] == report["tasks_total"] && report["tasks_spot_checked"] != 0);
    assert!(
        report["audits"][0]["method"] == "other-kernel" && report["tasks_audited_plainly"] == 2
    );
}
