//! The numbered tasks of a symmetric count. A change to any of them is a new scheme.

use super::symmetric::Turn;
use crate::engine::bits::{choose, full, of_size, twice_if_less};
use crate::engine::costs::Costs;
use crate::error::{Error, Result};

pub const SCHEME: &str = "folded-1";

/// The sets of rows in a task of an even board, and the sets of each half in one of an odd board.
pub const ROW_SETS: usize = 128;
pub const HALF_SETS: usize = 64;

/// Refuses a board whose tables would not fit 1 GiB a thread, or whose values would not fit a word.
pub fn check_size(n: u32, turn: Turn) -> Result<()> {
    let memory = "a larger one's tables would pass 1 GiB for each thread";
    let (largest, boards, why) = match turn {
        Turn::Half if n.is_multiple_of(2) => (42, "an even board", memory),
        Turn::Half => (49, "an odd board", memory),
        Turn::Quarter => {
            (63, "a board", "its folded lines and its diagonals must fit words of 32 and 64 bits")
        }
    };
    if n <= largest {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "N = {n} is too large: the {} turn is counted on {boards} of up to {largest}, since {why}",
        turn.name()
    )))
}

/// The even lines of a set are one *half* of it, and the odd lines the other.
pub enum Task {
    /// The half turn of an even board, for some sets of the dark orbits' rows.
    HalfOfEven { rows: Vec<u32> },
    /// The half turn of an odd board. The dark orbits have any of the even halves and any of the odd
    /// halves as their rows, and one even half of the columns.
    HalfOfOdd { even_rows: Vec<u32>, odd_rows: Vec<u32>, even_columns: u32 },
    /// The quarter turn, where just this even half of the lines is paired with odd lines.
    Quarter { mixed: u32 },
}

/// What the tasks of one block have in common.
struct Block {
    /// The lines in a set of its rows, or in the even half of that.
    size: u32,
    /// A place among the sets of that size: of its first rows, or of its even columns.
    place: usize,
}

pub struct FoldedPlan {
    pub n: u32,
    pub turn: Turn,
    blocks: Vec<Block>,
    /// A task costs its number of cells.
    pub costs: Costs,
}

impl FoldedPlan {
    pub fn new(n: u32, turn: Turn) -> Self {
        let mut plan = Self { n, turn, blocks: Vec::new(), costs: Costs::default() };
        match turn {
            Turn::Half if n.is_multiple_of(2) => plan.add_even_half_turn(),
            Turn::Half => plan.add_odd_half_turn(),
            Turn::Quarter => plan.add_quarter_turn(),
        }
        plan
    }

    pub fn lines(&self) -> u32 {
        self.n / 2
    }

    /// The number of even lines, and of odd ones.
    pub fn widths(&self) -> [u32; 2] {
        [self.lines().div_ceil(2), self.lines() / 2]
    }

    /// The colours have the same tables, so the dark one is that with fewer orbits. If they have equally
    /// many, it is that without the innermost row.
    fn add_even_half_turn(&mut self) {
        let lines = self.lines();
        for size in (0..=lines / 2).rev() {
            let images = if 2 * size == lines && lines > 0 { 2 } else { 1 };
            let sets = choose(lines, size) as usize / images;
            if self.has_room(lines - size, 1, 1) {
                for place in (0..sets).step_by(ROW_SETS) {
                    let end = sets.min(place + ROW_SETS);
                    self.add(1, (end - place) * end * images, size, place);
                }
            }
        }
    }

    /// The light orbits have as many even rows as odd ones. Transposing lets a task keep to the even
    /// rows that are not less than its even columns.
    fn add_odd_half_turn(&mut self) {
        let [even, odd] = self.widths();
        for light in 0..=odd {
            if self.has_room(2 * light, 1, 2) && self.has_room(self.lines() - 2 * light, 2, 2) {
                let [evens, odds] = [even, odd].map(|width| choose(width, light) as usize);
                for place in 0..evens {
                    let tasks = (evens - place).div_ceil(HALF_SETS) * odds.div_ceil(HALF_SETS);
                    self.add(tasks, (evens - place) * odds * odds / tasks, even - light, place);
                }
            }
        }
    }

    fn add_quarter_turn(&mut self) {
        let [even, odd] = self.widths();
        for size in (0..=odd).filter(|size| (even - size).is_multiple_of(2)) {
            self.add(choose(even, size) as usize, choose(odd, size) as usize, size, 0);
        }
    }

    fn add(&mut self, tasks: usize, cells: usize, size: u32, place: usize) {
        self.blocks.push(Block { size, place });
        self.costs.push(tasks as u64, cells as f64);
    }

    /// Whether so many orbits of one colour may fit. Their values start at `least`, in steps of `step`,
    /// and each can come `step` times. The squares of an orbit's values add up to twice those of its
    /// lines' distances, so the least values must not outweigh the outermost lines.
    fn has_room(&self, orbits: u32, least: u32, step: u32) -> bool {
        let values: u32 = (0..2 * orbits).map(|at| (least + at / step * step).pow(2)).sum();
        let doubled_distances: u32 = (0..orbits).map(|line| (self.n - 1 - 2 * line).pow(2)).sum();
        values <= doubled_distances
    }

    pub fn task(&self, number: u64) -> Task {
        let (block, tasks) = self.costs.block_of(number);
        let Block { size, place } = self.blocks[block];
        let in_block = (number - tasks.start) as usize;
        let [even, odd] = self.widths();
        match self.turn {
            Turn::Half if self.n.is_multiple_of(2) => {
                let rows = of_size(self.lines(), size).filter(|&rows| self.key(rows) == rows);
                Task::HalfOfEven { rows: rows.skip(place).take(ROW_SETS).collect() }
            }
            Turn::Half => {
                let evens: Vec<u32> = of_size(even, size).skip(place).collect();
                let odds: Vec<u32> = of_size(odd, size + odd - even).collect();
                let odd_shares = odds.len().div_ceil(HALF_SETS);
                Task::HalfOfOdd {
                    even_rows: share(&evens, in_block / odd_shares),
                    odd_rows: share(&odds, in_block % odd_shares),
                    even_columns: evens[0],
                }
            }
            Turn::Quarter => Task::Quarter {
                mixed: of_size(even, size).nth(in_block).expect("a block has a task for each set"),
            },
        }
    }

    /// What the half turn of an even board compares sets by. Swapping the colours does not change it.
    pub fn key(&self, lines: u32) -> u32 {
        let other_colour = lines ^ full(self.lines());
        if other_colour.count_ones() == lines.count_ones() {
            lines.min(other_colour)
        } else {
            lines
        }
    }

    /// How many times a cell of an even board's half turn counts, given its dark rows and columns: twice
    /// for the colours, and then by the rule for transposing.
    pub fn even_weight(&self, rows: u32, columns: u32) -> u32 {
        let colours = if self.n == 0 { 1 } else { 2 };
        colours * twice_if_less(self.key(columns), rows)
    }
}

/// One of the fewest equal shares of `sets` that have at most `HALF_SETS` each.
fn share(sets: &[u32], number: usize) -> Vec<u32> {
    let bound = |number: usize| sets.len() * number / sets.len().div_ceil(HALF_SETS);
    sets[bound(number)..bound(number + 1)].into()
}
