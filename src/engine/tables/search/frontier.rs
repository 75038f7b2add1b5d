//! A *frontier* is the states with one number of rows left. This has the frontier, and
//! the pass that takes them a row further.

use crate::simd::{Backend, MAX_SHORTS, Vector};

/// A frontier with this many states is worked off before it gets more. Long passes matter more than
/// the first cache: 512 states cost a tenth more.
const FULL: usize = 4096;

/// A frontier under `FULL` gains at most a vector from each of the two loaded ones.
const MOST: usize = FULL + 2 * MAX_SHORTS;

/// The open columns, the rows of a table, and the last row of its twin. The spread bound leaves a class at
/// most 11 rows.
pub const MAX_FIELDS: usize = 13;

/// A vector fits after any state. The odd cache line also keeps the fields in different cache sets.
#[derive(Clone)]
#[repr(align(64))]
struct Queue([u16; MOST + MAX_SHORTS]);

/// A queen times these gives the squares that it attacks in a row: the low half of the product with
/// the first, and the high half with the second. Each is there twice, to fill a lane.
type AttackFactors = [u32; 2];

pub struct Frontier {
    /// By field.
    queues: Vec<Queue>,
    attacks: [AttackFactors; MAX_FIELDS],
    /// The two vectors of states that the last pass held.
    loaded: [[[u16; MAX_SHORTS]; MAX_FIELDS]; 2],
    /// Whether any of those has a square left to try.
    is_busy: bool,
    read: usize,
    len: usize,
}

/// Where the children of a pass go.
pub trait Children<B: Backend> {
    type Live: Copy;

    fn are_full(&self) -> bool;

    /// Which children to keep. A state with no queen has no child.
    fn live(&self, queens: B::Vector, fields: &[B::Vector]) -> Self::Live;

    /// There may be two calls after `are_full` has said no.
    fn take(&mut self, live: Self::Live, fields: &[B::Vector]);
}

impl Frontier {
    /// For states with up to so many rows.
    pub fn new(rows: usize) -> Self {
        Self {
            queues: vec![Queue([0; _]); rows + 1],
            attacks: [[0; 2]; _],
            loaded: [[[0; _]; _]; 2],
            is_busy: false,
            read: 0,
            len: 0,
        }
    }

    pub fn bytes(rows: usize) -> usize {
        size_of::<Self>() + (rows + 1) * size_of::<Queue>()
    }

    /// Empties it, for states that have these rows left, the last first.
    pub fn reset(&mut self, rows: &[u32]) {
        self.read = 0;
        self.len = 0;
        self.is_busy = false;
        self.loaded.iter_mut().for_each(|states| states[rows.len()].fill(0));
        let Some((next, later)) = rows.split_last() else { return };
        for (attacks, row) in self.attacks[1..].iter_mut().zip(later) {
            let apart = row.abs_diff(*next);
            *attacks = [1 + (1 << apart), 1 << (16 - apart)].map(|factor: u32| factor * 0x1_0001);
        }
    }

    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    /// Whether a pass has something to do. Only when `draining` are the loaded states enough.
    pub fn has_work(&self, draining: bool) -> bool {
        self.len > 0 || (draining && self.is_busy)
    }

    #[inline(always)]
    pub fn appending<B: Backend>(&mut self, backend: B) -> Appender<'_, B> {
        Appender { backend, queues: &mut self.queues, len: self.len, frontier_len: &mut self.len }
    }

    /// A pass over states with `FIELDS` fields. It ends when the children are full or the queue is
    /// empty, or if `draining`, when the loaded states are done too.
    #[inline(always)]
    pub fn pass<B: Backend, const FIELDS: usize>(
        &mut self,
        backend: B,
        draining: bool,
        children: &mut impl Children<B>,
    ) {
        let next = FIELDS - 1;
        let end = self.len.min(MOST);
        let attacks = self.attacks;
        let queues: &mut [Queue; FIELDS] =
            self.queues.first_chunk_mut().expect("a frontier has room for its rows");
        // Past the end, states have no square to try, and so no effect.
        backend.store_shorts(backend.zero(), &mut queues[next].0[end..]);
        let mut loaded = [[backend.zero(); FIELDS]; 2];
        for (states, kept) in loaded.iter_mut().zip(&self.loaded) {
            for (field, kept) in states.iter_mut().zip(kept) {
                *field = backend.load_shorts(kept);
            }
        }
        // Each refill waits for the one before, so two vectors alternate.
        let [mut left, mut right] = loaded;
        // With many fields, the children of both do not fit the registers. Storing the first ones early saves the newer
        // AVX-512 a tenth, but costs AVX2 as much.
        let stores_early = B::IS_A_DOUBLE && FIELDS >= 7;
        let mut read = self.read.min(end);
        while !children.are_full() && (read < end || (draining && (left[next] | right[next]).any()))
        {
            read = end.min(read + refill(backend, &mut left, queues, read));
            let (queens, first) = place_queens(backend, &mut left, &attacks);
            let first_live = children.live(queens, &first[..next]);
            if stores_early {
                children.take(first_live, &first[..next]);
            }
            read = end.min(read + refill(backend, &mut right, queues, read));
            let (queens, second) = place_queens(backend, &mut right, &attacks);
            let second_live = children.live(queens, &second[..next]);
            if !stores_early {
                children.take(first_live, &first[..next]);
            }
            children.take(second_live, &second[..next]);
        }
        for (states, kept) in [left, right].iter().zip(&mut self.loaded) {
            for (&field, kept) in states.iter().zip(kept) {
                backend.store_shorts(field, kept);
            }
        }
        self.is_busy = (left[next] | right[next]).any();
        (self.read, self.len) = if read < end { (read, end) } else { (0, 0) };
    }
}

/// Replaces the loaded states that have no square left to try, and returns their number.
#[inline(always)]
fn refill<B: Backend, const FIELDS: usize>(
    backend: B,
    states: &mut [B::Vector; FIELDS],
    queues: &[Queue; FIELDS],
    read: usize,
) -> usize {
    let done = states[FIELDS - 1].zero_shorts();
    for (field, queue) in states.iter_mut().zip(queues) {
        *field = backend.refill_shorts(*field, done, &queue.0[read..]);
    }
    done.count_ones() as usize
}

/// Takes the lowest square from each state's next row. It returns those queens, and the children.
#[inline(always)]
fn place_queens<B: Backend, const FIELDS: usize>(
    backend: B,
    states: &mut [B::Vector; FIELDS],
    attacks: &[AttackFactors; MAX_FIELDS],
) -> (B::Vector, [B::Vector; FIELDS]) {
    let next = FIELDS - 1;
    let mut child = *states;
    states[next] = child[next] & child[next].wrapping_sub16(backend.splat(0x1_0001));
    let queens = child[next] ^ states[next];
    child[0] = child[0] ^ queens;
    for row in 1..next {
        let [low, high] = attacks[row];
        let rightwards = queens.low_product16(backend.splat(low));
        child[row] = child[row].without(rightwards | queens.high_product16(backend.splat(high)));
    }
    (queens, child)
}

/// Keeps a frontier's length in a register while states are added.
pub struct Appender<'a, B: Backend> {
    backend: B,
    queues: &'a mut [Queue],
    len: usize,
    frontier_len: &'a mut usize,
}

impl<B: Backend> Appender<'_, B> {
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    #[inline(always)]
    pub fn append(&mut self, live: u32, fields: &[B::Vector]) {
        for (&field, queue) in fields.iter().zip(&mut self.queues[..fields.len()]) {
            self.backend.pack_shorts(field, live, &mut queue.0[self.len..]);
        }
        self.len += live.count_ones() as usize;
    }
}

impl<B: Backend> Drop for Appender<'_, B> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.frontier_len = self.len;
    }
}
