//! The task that `docs/parity.md` opens with.

use super::super::check::plain;
use super::super::plan::{ByParity, Colour};
use super::*;
use crate::engine::bits::{full, interleave, members};

const N: u32 = 7;

fn names(lines: u32) -> String {
    Vec::from_iter(members(lines).map(|line| line.to_string())).join(" ")
}

fn cell(unit: Unit, colour: Colour, columns: u32) -> u32 {
    let mut found = 0;
    watched(|watch| {
        plain::placements(unit.classes(N, colour), columns, watch, &mut |_| found += 1)
    })
    .unwrap();
    found
}

#[test]
fn the_worked_task_has_the_programs_tables_weights_and_count() {
    let page = include_str!("../../../../docs/parity.md");
    let plan = ParityPlan::whole_board(N, Numbering::Stars);
    let task = plan.task(1);
    let mut columns = Vec::new();
    for &even in task.cut.even_halves {
        for odd in task.cut.odd_halves(task.layer, even) {
            assert_eq!(
                task.cut.row_weight(0, even) * task.cut.column_weight(ByParity { even, odd }),
                2
            );
            columns.push(interleave(even, odd));
        }
    }
    let heading: String = columns.iter().map(|&set| format!(" {} |", names(set))).collect();
    let mut table = format!("| dark rows |{heading}\n|{}\n", " --- |".repeat(1 + columns.len()));
    for unit in task.units() {
        let product = |&set: &u32| {
            format!(
                " {} x {} |",
                cell(unit, Colour::Dark, set),
                cell(unit, Colour::Light, set ^ full(N))
            )
        };
        table += &format!(
            "| {} |{}\n",
            names(unit.dark_rows),
            String::from_iter(columns.iter().map(product))
        );
    }
    assert!(page.contains(&table), "{table}");
    assert_eq!([0, 1].map(|it| count(&plan, &plan.task(it), ROOMY).unwrap().count), [32, 8]);
    assert!(page.contains("2 x 2 x 2 = 8") && page.contains("counts 32"));
}
