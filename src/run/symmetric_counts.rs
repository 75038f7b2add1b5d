//! The counts of the solutions that a turn leaves unchanged, which complete a distinct count.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::limits;
use super::workers::worker;
use crate::board::piece::{Piece, Rules};
use crate::board::position::Position;
use crate::board::symmetry::Symmetries;
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::folding::{self, Turn};
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};

/// Completes the `total` of a count, on the current pool.
pub fn symmetries(
    scheme: Scheme,
    total: u128,
    resources: Resources,
    stop: &Cancel,
) -> Result<Symmetries> {
    let n = scheme.n();
    let piece = piece_of(scheme)?;
    let half_turn = unchanged_by(Turn::Half, n, piece, resources, stop)?;
    Symmetries::new(n, total, half_turn, unchanged_by(Turn::Quarter, n, piece, resources, stop)?)
}

/// Refuses a memory budget that would do for a count, but not for what comes after it.
pub fn check_memory(scheme: Scheme, resources: Resources) -> Result<()> {
    if piece_of(scheme)? == Piece::Queen {
        let plan = Scheme::Folded { n: scheme.n(), turn: Turn::Half }.plan();
        worker(&plan, Approach::Fastest, resources)
            .map_err(|error| limits::explain(error, resources))?;
    }
    Ok(())
}

fn piece_of(scheme: Scheme) -> Result<Piece> {
    let superqueens = Rules { n: scheme.n(), piece: Piece::Superqueen, torus: false };
    match scheme {
        Scheme::Board(start) if start == Position::empty(superqueens) => Ok(Piece::Superqueen),
        _ if scheme.is_ordinary() => Ok(Piece::Queen),
        _ => Err(Error::Invalid(
            "a distinct count is for all solutions of queens or superqueens on an empty flat board"
                .into(),
        )),
    }
}

/// On the current pool.
pub fn unchanged_by(
    turn: Turn,
    n: u32,
    piece: Piece,
    resources: Resources,
    stop: &Cancel,
) -> Result<u128> {
    if turn.theorem(n).is_some() {
        return Ok(0);
    } else if piece != Piece::Queen {
        return folding::search_unchanged(turn, n, piece, stop);
    }
    let plan = Scheme::Folded { n, turn }.plan();
    let worker = worker(&plan, Approach::Fastest, resources)?;
    let next = AtomicU64::new(0);
    let count_many = |_| {
        let tasks = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let count = |task: u64| Ok(worker.count(task, &Watch::new(stop, &()))?.count);
        tasks.take_while(|&task| task < plan.tasks()).map(count).sum()
    };
    parallel::sum(worker.tasks_at_once(), &count_many)
}
