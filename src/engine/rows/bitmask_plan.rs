//! The numbering of the bitmask engine's tasks: the ways to fill the first rows, in the order
//! of their columns. Checkpoints hang on it.

use std::ops::RangeInclusive;

use super::masks::Masks;
use crate::board::piece::{Piece, Rules};
use crate::board::position::Position;
use crate::engine::bits::{full, members};

pub const SPLIT_DEPTHS: RangeInclusive<u32> = 1..=6;

/// Deeper tasks are worked out from their number: N = 30 has a hundred million.
const STORED_DEPTH: u32 = 3;

/// Deep enough that a checkpointed task takes minutes, as far as six rows allow.
pub fn default_split_depth(n: u32) -> u32 {
    match n {
        ..=7 => 1,
        8..=19 => 2,
        _ => (n - 17).min(*SPLIT_DEPTHS.end()),
    }
}

/// Queens in the first rows.
#[derive(Clone, Copy)]
pub struct Prefix {
    masks: Masks,
    columns: [u8; 6],
    rows: u8,
    /// 2 if it also stands for its mirror image.
    pub weight: u8,
}

impl Prefix {
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.rows.into()]
    }
}

pub struct BitmaskPlan {
    pub n: u32,
    depth: u32,
    mirror: bool,
    /// Prefixes of at most `STORED_DEPTH`, each with the number of its first task.
    stems: Vec<(Prefix, u64)>,
    tasks: u64,
}

impl BitmaskPlan {
    pub const SCHEME: &str = "rows-1";

    pub fn new(n: u32, depth: u32, mirror: bool) -> Self {
        let mut plan = Self { n, depth: depth.min(n), mirror, stems: Vec::new(), tasks: 0 };
        let mut stems =
            vec![Prefix { masks: Masks::empty(n), columns: [0; 6], rows: 0, weight: 1 }];
        for _ in 0..plan.depth.min(STORED_DEPTH) {
            stems = stems.into_iter().flat_map(|stem| plan.extensions(stem)).collect();
        }
        for stem in stems {
            plan.stems.push((stem, plan.tasks));
            plan.tasks += plan.tasks_under(stem);
        }
        plan
    }

    /// A prefix that is its own mirror image has only queens in the middle column. Its next
    /// queen keeps to the left half, or to the middle.
    fn extensions(&self, prefix: Prefix) -> impl Iterator<Item = Prefix> + use<> {
        let n = self.n;
        let halve = self.mirror && prefix.weight == 1;
        let allowed = if halve { full(n.div_ceil(2)) } else { u32::MAX };
        members(prefix.masks.safe() & allowed).map(move |column| {
            let mut longer = prefix;
            longer.masks = prefix.masks.with(1 << column);
            longer.columns[usize::from(prefix.rows)] = column as u8;
            longer.rows += 1;
            longer.weight += u8::from(halve && column < n / 2);
            longer
        })
    }

    /// For a prefix that is past the mirror's rows, or complete.
    fn tasks_under(&self, prefix: Prefix) -> u64 {
        fn ways(masks: Masks, rows: u32) -> u64 {
            match rows {
                0 => 1,
                1 => masks.safe().count_ones().into(),
                _ => masks.children().map(|child| ways(child, rows - 1)).sum(),
            }
        }
        ways(prefix.masks, self.depth - u32::from(prefix.rows))
    }

    pub fn tasks(&self) -> u64 {
        self.tasks
    }

    /// Where a task starts, and how many such positions it stands for.
    pub fn task(&self, task: u64) -> (Position, u32) {
        let prefix = self.prefix(task);
        let empty = Position::empty(Rules { n: self.n, piece: Piece::Queen, torus: false });
        let place = |board: Position, (row, &column): (u32, &u8)| board.with(row, column.into());
        ((0..).zip(prefix.columns()).fold(empty, place), prefix.weight.into())
    }

    pub fn prefix(&self, task: u64) -> Prefix {
        let (mut prefix, mut first) =
            self.stems[self.stems.partition_point(|stem| stem.1 <= task) - 1];
        while u32::from(prefix.rows) < self.depth {
            for longer in self.extensions(prefix) {
                prefix = longer;
                let next = first + self.tasks_under(longer);
                if task < next {
                    break;
                }
                first = next;
            }
        }
        prefix
    }
}
