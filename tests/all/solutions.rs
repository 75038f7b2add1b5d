//! `list`, `solve` and `trace`.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::common::reference::{sequence, total};
use crate::common::run;
use queens::{Engine, List};

fn is_solution(n: usize, columns: &[usize]) -> bool {
    let distinct = |line: &dyn Fn(usize, usize) -> usize| {
        columns
            .iter()
            .enumerate()
            .map(|(row, &column)| line(row, column))
            .collect::<HashSet<_>>()
            .len()
            == n
    };
    columns.len() == n
        && columns.iter().all(|&column| column < n)
        && distinct(&|_, column| column)
        && distinct(&|row, column| row + column)
        && distinct(&|row, column| n + row - column)
}

fn listed(list: List) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    let keep = |columns: &[usize]| {
        all.push(columns.to_vec());
        ControlFlow::Continue(())
    };
    list.visit(keep).unwrap();
    all
}

#[test]
fn every_engine_lists_all_solutions_in_one_order() {
    for n in 0..=9 {
        let all: Vec<Vec<usize>> = queens::solutions(n).unwrap().collect();
        assert_eq!(all.len() as u128, total(n));
        assert!(
            all.is_sorted_by(|a, b| a < b)
                && all.iter().all(|columns| is_solution(n as usize, columns))
        );
        for engine in [Engine::Bitmask, Engine::Array, Engine::Stack] {
            assert_eq!(listed(List::new(n).engine(engine)), all);
        }
    }
}

#[test]
fn the_iterator_is_lazy_and_stays_ended() {
    assert!(is_solution(25, &queens::solutions(25).unwrap().next().unwrap()));
    let mut solutions = queens::solutions(4).unwrap();
    assert_eq!((solutions.by_ref().count(), solutions.next()), (2, None));
}

#[test]
fn distinct_lists_have_the_published_lengths() {
    for (n, distinct) in sequence("distinct").into_iter().take(12).chain([(0, 1)]) {
        assert_eq!(listed(List::new(n).distinct(true)).len() as u128, distinct);
    }
}

#[test]
fn the_formats() {
    for (line, expected) in [
        ("list 4 --limit 1", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n"),
        (
            "list 4 --format json",
            "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n",
        ),
        ("list 4 --format positions", "1 3 0 2\n2 0 3 1\n"),
        ("list 1 --format json", "[[\"Q\"]]\n"),
        ("list 0 --format json", "[[]]\n"),
        ("list 2", "Solution does not exist\n"),
        ("list 2 --format json", "[]\n"),
        ("list 2 --format positions", ""),
        ("list 12 --format positions --limit 1 --engine stack", "0 2 4 7 9 11 5 10 1 6 8 3\n"),
    ] {
        assert_eq!(run(line).clean(), expected, "{line}");
    }
    for format in ["board", "json", "positions", "svg"] {
        assert_eq!(
            run(&format!("solve 3 --format {format}")).clean(),
            run(&format!("list 3 --format {format}")).clean()
        );
    }
}

#[test]
fn a_sheet_has_a_shape_for_each_queen_and_a_limit() {
    for (line, queens) in
        [("2", 0), ("6", 4 * 6), ("11 --distinct", 341 * 11), ("13 --limit 3", 3 * 13)]
    {
        let svg = run(&format!("list {line} --format svg")).clean();
        assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n") && svg.is_ascii());
        assert_eq!(svg.matches("<use ").count(), queens);
    }
    for line in ["11", "12 --distinct", "30", "30 --limit 1001"] {
        run(&format!("list {line} --format svg")).fails(2, &["1000", "--limit"]);
    }
}

#[test]
fn the_construction_solves_every_board() {
    for n in (0..=2000).chain([1_000_000]) {
        assert_eq!(
            queens::solve(n).map(|columns| is_solution(n, &columns)),
            (n != 2 && n != 3).then_some(true),
            "{n}"
        );
    }
}

#[test]
fn solve_has_limits() {
    assert_eq!(run("solve 100000 --format positions").clean().split(' ').count(), 100_000);
    run("solve 1001").fails(2, &["1000", "--format positions"]);
    run("solve 10000001 --format positions").fails(2, &["10000000"]);
}

#[test]
fn a_trace_passes_through_the_positions_in_order() {
    let trace = run("trace 4").clean();
    let mut rest = trace.as_str();
    for step in [
        "[0, -1, -1, -1]",
        "attacked by the queen at row 0, column 0",
        "step back",
        "[1, -1, -1, -1]",
        "[1, 3, -1, -1]",
        "[1, 3, 0, -1]",
        "[1, 3, 0, 2]",
        "solution 1",
    ] {
        rest = rest.split_once(step).expect(step).1;
    }
    assert_eq!(rest, ": [1, 3, 0, 2]\n");
    let all = run("trace 6 --all").clean();
    assert_eq!(all.matches("place a queen").count() as u128 + 1, sequence("tree_nodes")[6].1);
    assert!(
        all.ends_with("with 4 solutions\n")
            && run("trace 3").clean().ends_with("Solution does not exist\n")
    );
}
