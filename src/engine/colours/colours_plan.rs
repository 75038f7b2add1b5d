//! The numbered tasks of a board's colour split. A change to any of them is a new scheme.
//!
//! A task has one even half of the dark columns. If transposing or a half turn leaves the board unchanged, that half has
//! the highest *key* of those that they could move to its place, and the weights stand for the cells that this leaves out.

use super::open_lines::OpenLines;
use super::task_cells::{TaskCells, WeightedHalf};
use crate::board::MAX_N;
use crate::board::piece::{Piece, Rules};
use crate::board::position::Position;
use crate::engine::bits::{members, subsets, twice_if_less};
use crate::engine::costs::Costs;
use crate::error::{Error, Result};

pub const SCHEME: &str = "colours-1";

/// The most cells of one colour in a task, but for rounding.
const TASK_CELLS: usize = 1 << 26;

/// What one more queen multiplies the cost of a cell by.
const COST_OF_A_QUEEN: f64 = 2.5;

/// Refuses the boards that the split is not for.
pub fn check_rules(rules: Rules) -> Result<()> {
    let why = match rules {
        Rules { piece: Piece::Superqueen, .. } => {
            "superqueens, since a knight's move changes colour"
        }
        Rules { torus: true, .. } => "a torus, since a diagonal that wraps round can change colour",
        Rules { n, .. } if n > MAX_N => {
            "a board over 30 wide, since a colour's diagonals must fit a word"
        }
        _ => return Ok(()),
    };
    Err(Error::Invalid(format!("the parity engine cannot count {why}: use engine bitmask")))
}

/// The sets of one size for the even rows, the odd rows and the odd columns, each in the order of their keys.
type Layer = [Vec<u32>; 3];

/// The tasks with one even half of the columns.
struct Block {
    layer: usize,
    even_columns: u32,
    /// How many of each of the layer's sets count.
    lengths: [usize; 3],
    /// Into how many shares its even rows are cut, and its odd ones.
    shares: [usize; 2],
}

pub struct ColoursPlan {
    pub(super) open: OpenLines,
    layers: Vec<Layer>,
    blocks: Vec<Block>,
    pub costs: Costs,
}

impl ColoursPlan {
    pub fn new(start: Position) -> Self {
        let open = OpenLines::new(start);
        let mut plan =
            Self { open, layers: Vec::new(), blocks: Vec::new(), costs: Costs::default() };
        for sizes in plan.open.layers() {
            let sets = |half: usize| {
                let mut sets: Vec<u32> = subsets(plan.open.halves[half], sizes[half]).collect();
                sets.sort_by_key(|&set| plan.key(half, set));
                sets
            };
            let [even_rows, odd_rows, even_columns, odd_columns] = [0, 1, 2, 3].map(sets);
            plan.layers.push([even_rows, odd_rows, odd_columns]);
            let cost = |queens: u32| (0..queens).fold(1.0, |cost, _| cost * COST_OF_A_QUEEN);
            let cost_of_a_cell = plan.open.queens(sizes).map(cost).iter().sum();
            even_columns.into_iter().for_each(|half| plan.add_block(half, cost_of_a_cell));
        }
        plan
    }

    /// For the last layer.
    fn add_block(&mut self, even_columns: u32, cost_of_a_cell: f64) {
        let layer = self.layers.len() - 1;
        let lengths @ [evens, odds, cells] = [0, 1, 2].map(|kind| {
            self.layers[layer][kind]
                .partition_point(|&set| self.weight(kind, set, even_columns) > 0)
        });
        if !lengths.contains(&0) {
            let odd_shares = odds.div_ceil((TASK_CELLS / cells).isqrt());
            let even_shares = (evens * odds.div_ceil(odd_shares) * cells).div_ceil(TASK_CELLS);
            let tasks = even_shares * odd_shares;
            self.costs.push(tasks as u64, (evens * odds * cells / tasks) as f64 * cost_of_a_cell);
            self.blocks.push(Block {
                layer,
                even_columns,
                lengths,
                shares: [even_shares, odd_shares],
            });
        }
    }

    pub fn rules(&self) -> Rules {
        self.open.position.rules
    }

    /// A half turn reverses each half. On an even board it also swaps the even lines with the odd ones.
    fn reversed(&self, half: u32) -> u32 {
        half.reverse_bits().unbounded_shr(32 - self.rules().n.div_ceil(2))
    }

    /// For a set of the even rows, the odd rows, the even columns or the odd columns. No symmetry changes it.
    fn key(&self, half: usize, set: u32) -> u32 {
        match (self.open.is_its_half_turn, self.rules().n % 2, half % 2) {
            (true, 0, 1) => self.reversed(set),
            (true, 1, 0) => set.min(self.reversed(set)),
            _ => set,
        }
    }

    /// For a set of the even rows, the odd rows or the odd columns. It never grows with the set's key.
    fn weight(&self, kind: usize, set: u32, even_columns: u32) -> u32 {
        let OpenLines { is_its_transpose, is_its_half_turn, .. } = self.open;
        let swaps_halves = is_its_half_turn && self.rules().n.is_multiple_of(2);
        let by_keys = |half: usize| twice_if_less(self.key(half, set), self.key(2, even_columns));
        match kind {
            0 if is_its_transpose => by_keys(0),
            1 if is_its_transpose && swaps_halves => by_keys(1),
            1 => 2,
            2 if swaps_halves => by_keys(3),
            2 if is_its_half_turn => twice_if_less(even_columns, self.reversed(even_columns)),
            _ => 1,
        }
    }

    /// The most dark cells of any task, and the most sets of odd columns.
    pub(super) fn largest_task(&self) -> [usize; 2] {
        let size = |&Block { lengths: [evens, odds, cells], shares, .. }: &Block| {
            [evens.div_ceil(shares[0]) * odds.div_ceil(shares[1]) * cells, cells]
        };
        self.blocks.iter().map(size).fold([0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])])
    }

    pub fn task(&self, number: u64) -> TaskCells {
        let (block, tasks) = self.costs.block_of(number);
        let Block { layer, even_columns, lengths, shares } = self.blocks[block];
        let in_block = (number - tasks.start) as usize;
        let share = |kind: usize, number: usize, shares: usize| {
            let bound = |number: usize| lengths[kind] * number / shares;
            let weighted = |&lines: &u32| WeightedHalf {
                lines,
                weight: self.weight(kind, lines, even_columns),
            };
            let sets = &self.layers[layer][kind][bound(number)..bound(number + 1)];
            let mut halves: Vec<_> = sets.iter().map(weighted).collect();
            // The cells of semi-queens are filled by this sum, and then lie near each other.
            halves.sort_by_key(|half| members(half.lines).sum::<u32>());
            halves
        };
        TaskCells {
            even_rows: share(0, in_block / shares[1], shares[0]),
            odd_rows: share(1, in_block % shares[1], shares[1]),
            even_columns,
            odd_columns: share(2, 0, 1),
            open: self.open.halves,
        }
    }
}
