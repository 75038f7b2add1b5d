//! The search for tight or wide boards.
//!
//! Every row needs a piece, and so does every column. It branches on the row or column with the
//! fewest free squares, weighted by how often that line has run out before: Boussemart, Hemery,
//! Lecoutre and Sais's dom/wdeg. So it soon learns where a board's trouble is.

use std::ops::ControlFlow;

use crate::board::piece::Rules;
use crate::board::position::{MAX_WIDTH, Position, lines};
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};
use crate::simd::{Backend, OnBackend, Simd};

const WIDTH: usize = MAX_WIDTH as usize;

/// Rows, and then columns.
#[derive(Clone, Copy)]
struct Node {
    open: [u64; 2],
    free: [[u64; WIDTH]; 2],
}

pub struct Tight {
    n: usize,
    /// How many the current search places.
    pieces: usize,
    /// For each place along a line, the squares that it leaves alone in the lines around: its own
    /// line is at `WIDTH`.
    spared: Vec<[u64; 2 * WIDTH]>,
    /// For each row and column, one over the times that it has run out, plus one.
    ease: [[f32; WIDTH]; 2],
    failures: [[u32; WIDTH]; 2],
    nodes: Vec<Node>,
}

/// One search, which may give up.
struct Walk<'a> {
    tight: &'a mut Tight,
    random: Option<&'a mut fastrand::Rng>,
    steps: u64,
    cancel: &'a Cancel,
    found: &'a mut dyn FnMut(&[u64; WIDTH]) -> ControlFlow<()>,
}

impl Tight {
    pub fn new(rules: Rules) -> Self {
        let spared_by = |place: u32| {
            std::array::from_fn(|line| match line as i32 - WIDTH as i32 {
                below if below.unsigned_abs() >= rules.n => u64::MAX,
                0 => 1 << place,
                below => !rules.attacks(place, below),
            })
        };
        let node = Node { open: [0; 2], free: [[0; WIDTH]; 2] };
        let n = rules.n as usize;
        let spared = (0..rules.n).map(spared_by).collect();
        Self {
            n,
            pieces: n,
            spared,
            ease: [[1.0; WIDTH]; 2],
            failures: [[0; WIDTH]; 2],
            nodes: vec![node; n + 1],
        }
    }

    pub fn count(&mut self, position: &Position, cancel: &Cancel) -> Result<u128> {
        self.count_on(position, [position.rules.all_columns(); 2], cancel)
    }

    /// The ways to fill just these rows and these columns, which have all the position's free squares.
    pub fn count_on(
        &mut self,
        position: &Position,
        open: [u64; 2],
        cancel: &Cancel,
    ) -> Result<u128> {
        let mut count = 0;
        let found = &mut |_: &[u64; WIDTH]| {
            count += 1;
            ControlFlow::Continue(())
        };
        self.start(position, open);
        Simd::best().dispatch(Walk {
            tight: self,
            random: None,
            steps: u64::MAX,
            cancel,
            found,
        })??;
        Ok(count)
    }

    /// A solution, if there is one. It tries squares in a random order, and starts again, with what it
    /// has learnt, after ever more steps.
    pub fn solve(
        &mut self,
        position: &Position,
        random: &mut fastrand::Rng,
        cancel: &Cancel,
    ) -> Result<Option<Position>> {
        let mut solution = None;
        let mut steps = 256_u64;
        loop {
            let found = &mut |free: &[u64; WIDTH]| {
                solution = Some(Position { open_rows: 0, free: *free, ..*position });
                ControlFlow::Break(())
            };
            self.start(position, [position.rules.all_columns(); 2]);
            if Simd::best().dispatch(Walk {
                tight: self,
                random: Some(random),
                steps,
                cancel,
                found,
            })?? {
                return Ok(solution);
            }
            steps = steps.saturating_mul(4);
        }
    }

    fn start(&mut self, position: &Position, open: [u64; 2]) {
        self.pieces = open[0].count_ones() as usize;
        self.nodes[0] = Node { open, free: [position.free, position.transposed().free] };
    }

    /// The line to branch on, or `None` if one has no square.
    #[inline(always)]
    fn choose(&mut self, depth: usize) -> Option<(usize, usize)> {
        let node = &self.nodes[depth];
        let mut best = u64::MAX;
        for side in 0..2 {
            for line in 0..self.n.next_multiple_of(8).min(WIDTH) {
                // A line with one square goes first, as it costs no branch. Floats above zero are in
                // the order of their bits.
                let squares = node.free[side][line].count_ones();
                let score = if squares <= 1 {
                    squares
                } else {
                    (squares as f32 * self.ease[side][line]).to_bits()
                };
                let closed = (node.open[side] >> line & 1).wrapping_sub(1);
                best = best.min(u64::from(score) << 8 | (side * WIDTH + line) as u64 | closed);
            }
        }
        let side = best as usize / WIDTH % 2;
        let line = best as usize % WIDTH;
        if best >> 8 > 0 {
            return Some((side, line));
        }
        self.failures[side][line] = self.failures[side][line].saturating_add(1);
        self.ease[side][line] = 1.0 / (1.0 + self.failures[side][line] as f32);
        None
    }

    #[inline(always)]
    fn place(&mut self, depth: usize, square: [usize; 2]) {
        let [parent, child, ..] = &mut self.nodes[depth..] else {
            unreachable!("there is a node for each piece")
        };
        for (side, [line, place]) in [square, [square[1], square[0]]].into_iter().enumerate() {
            child.open[side] = parent.open[side] ^ 1 << line;
            let spared = &self.spared[place][WIDTH - line..][..WIDTH];
            let lines = child.free[side].iter_mut().zip(&parent.free[side]).zip(spared);
            for ((ours, theirs), spared) in lines.take(self.n.next_multiple_of(8)) {
                *ours = theirs & spared;
            }
        }
    }
}

impl OnBackend for Walk<'_> {
    /// False if it ran out of steps.
    type Output = Result<bool>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Self { tight, mut random, steps, cancel, found } = self;
        backend.enter(
            #[inline(always)]
            || {
                // For each depth, the line that it branches on and the squares still to try.
                let mut branches: Vec<(usize, usize, u64)> = Vec::with_capacity(tight.n);
                for _ in 0..steps {
                    if cancel.is_cancelled() {
                        return Err(Error::Stopped);
                    } else if branches.len() == tight.pieces {
                        if found(&tight.nodes[tight.pieces].free[0]).is_break() {
                            return Ok(true);
                        }
                    } else if let Some((side, line)) = tight.choose(branches.len()) {
                        branches.push((side, line, tight.nodes[branches.len()].free[side][line]));
                    }
                    while branches.pop_if(|branch| branch.2 == 0).is_some() {}
                    let Some((side, line, untried)) = branches.last_mut() else {
                        return Ok(true);
                    };
                    let skipped = random
                        .as_mut()
                        .map_or(0, |random| random.usize(..untried.count_ones() as usize));
                    let place = lines(*untried).nth(skipped).expect("it has so many") as usize;
                    *untried ^= 1 << place;
                    let square = if *side == 0 { [*line, place] } else { [place, *line] };
                    tight.place(branches.len() - 1, square);
                }
                Ok(false)
            },
        )
    }
}
