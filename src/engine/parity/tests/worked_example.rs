//! The task that `docs/parity.md` opens with.

use std::collections::BTreeMap;

use super::super::check::plain;
use super::super::plan::sets::split;
use super::super::plan::{Colour, Unit};
use super::*;
use crate::engine::bits::{full, members};

const N: u32 = 8;

/// For each set of dark columns that has any: the dark placements, and the light ones on the rest.
fn tables(unit: Unit) -> BTreeMap<u32, [u32; 2]> {
    let mut cells: BTreeMap<u32, [u32; 2]> = BTreeMap::new();
    for (place, (colour, flipped)) in
        [(Colour::Dark, 0), (Colour::Light, full(N))].iter().enumerate()
    {
        let mut found = |columns: u32| cells.entry(columns ^ flipped).or_default()[place] += 1;
        let classes = Unit::alone(unit.dark_rows).classes(N, *colour);
        watched(|watch| plain::placements(classes, full(N), watch, &mut found)).unwrap();
    }
    cells
}

#[test]
fn the_worked_task_has_the_programs_units_tables_weights_and_count() {
    let page = include_str!("../../../../docs/parity.md");
    let plan = ParityPlan::whole_board(N, Numbering::Tori);
    let task = plan.task(1);
    let [first, second] = task.units()[..] else { panic!("it has two units") };
    assert_eq!([first, second].map(|unit| (unit.dark_rows, unit.weight)), [(0x33, 2), (0x99, 2)]);

    let [first, second] = [first, second].map(tables);
    let mut rows = Vec::new();
    let mut sums = [0; 2];
    for columns in (0..=full(N)).filter(|set| first.contains_key(set) || second.contains_key(set)) {
        assert_eq!(task.cut.column_weight(N, split(columns)), 2);
        let names: Vec<String> = members(columns).map(|column| column.to_string()).collect();
        let mut row = format!("| {} |", names.join(" "));
        for (table, sum) in [&first, &second].into_iter().zip(&mut sums) {
            let [dark, light] = table.get(&columns).copied().unwrap_or_default();
            row += &format!(" {dark} x {light} = {} |", dark * light);
            *sum += dark * light;
        }
        rows.push(row);
    }
    rows.push(format!("| sum | {} | {} |", sums[0], sums[1]));
    assert!(page.contains(&format!("| --- |\n{}\n", rows.join("\n"))), "{}", rows.join("\n"));

    let counts = [0, 1, 2, 3].map(|it| count(&plan, &plan.task(it), ROOMY).unwrap().count);
    assert_eq!(counts, [24, 68, 0, 0]);
    assert!(page.contains("2 x 2 x (8 + 9) = 68") && page.contains("count 24, 0 and 0"));
}
