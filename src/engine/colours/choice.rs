//! Whether the colour split or the search is the faster on a board.
//!
//! All the shards of a count must agree, so this depends on the board alone: it draws from a fixed seed, and its
//! arithmetic is the same on every machine. Its times are nanoseconds of a Zen 3 with AVX2.

use super::colours_plan::check_rules;
use super::open_lines::OpenLines;
use crate::board::piece::Piece;
use crate::board::position::{Position, lines};
use crate::engine::bits::choose;
use crate::engine::parity::plan::sets::mix;
use crate::engine::rows::{is_tight, random_path};

/// The search of so few rows takes a millisecond at most.
const FEW_ROWS: u32 = 11;

const PATHS: u32 = 200;

/// Both guesses are rough, so the split must seem so many times as fast.
const MARGIN: f64 = 2.0;

pub fn beats_the_search(start: Position) -> bool {
    if check_rules(start.rules).is_err() {
        return false;
    }
    let open = OpenLines::new(start);
    open.position.open_rows.count_ones() > FEW_ROWS
        && MARGIN * time_of_the_split(&open) < time_of_the_search(&start)
}

fn time_of_the_split(open: &OpenLines) -> f64 {
    let Position { rules, open_rows, free } = open.position;
    let rows = f64::from(open_rows.count_ones());
    let squares: u32 = lines(open_rows).map(|row| free[row as usize].count_ones()).sum();
    let free_share = f64::from(squares) / (rows * rows);
    // What any cell costs, what one of ten queens adds on an empty board, and what a task costs.
    let (least, of_ten, task) = match rules.piece {
        Piece::Semiqueen => (7.0, 5.0, 300_000.0),
        _ => (2.3, 3.0, 300_000.0),
    };
    let cell = |queens: u32| {
        let growth = |cost: f64, queen: u32| cost * free_share * if queen < 10 { 1.0 } else { 2.2 };
        least + (0..queens).fold(of_ten, growth)
    };
    let images =
        f64::from(1 << (u8::from(open.is_its_transpose) + u8::from(open.is_its_half_turn)));
    let layer = |sizes: [u32; 4]| {
        let sets =
            [0, 1, 2, 3].map(|half| choose(open.halves[half].count_ones(), sizes[half]) as f64);
        let product = open.queens(sizes).map(cell).iter().sum::<f64>();
        sets[2] * (task + sets[0] * sets[1] * sets[3] * product / images)
    };
    open.layers().into_iter().map(layer).sum()
}

fn time_of_the_search(start: &Position) -> f64 {
    let tight = is_tight(start);
    let mut seed = 0;
    let mut draw = |choices: u32| {
        seed += 1;
        (mix(seed) % u64::from(choices)) as u32
    };
    let nodes: f64 = (0..PATHS).map(|_| random_path(start, tight, &mut draw).nodes).sum();
    let images = if start.is_mirrored() { 2.0 } else { 1.0 };
    let node = match start.rules.piece {
        _ if tight => 20.0,
        Piece::Semiqueen => 0.7,
        _ => 1.1,
    };
    nodes / f64::from(PATHS) / images * node
}
