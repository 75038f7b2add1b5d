//! The sequences around N-queens, each computed term by term.

use std::ops::{ControlFlow, RangeInclusive};

use crate::board::MAX_N;
use crate::board::board::Board;
use crate::board::piece::Piece;
use crate::board::symmetry::Symmetries;
use crate::checkpoint::Checkpoint;
use crate::count::{Count, Outcome};
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::engine::folding::{self, Turn};
use crate::engine::rows::tree_nodes;
use crate::engine::scheme::Scheme;
use crate::engine::textbook::{Step, array};
use crate::error::{Error, Result};
use crate::evidence::published;
use crate::run::run_options::RunOptions;
use crate::run::symmetric_counts::unchanged_by;
use crate::simd::Simd;

/// A sequence of the OEIS that this library computes.
///
/// ```
/// let superqueens = queens::Sequence::named("A051223")?;
/// assert_eq!(superqueens.term(11, &queens::Cancel::new())?, 44);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence {
    name: &'static str,
    meaning: &'static str,
    indexes: RangeInclusive<u32>,
    counts: Counts,
}

#[derive(Clone, Copy, Debug)]
enum Counts {
    /// Of a piece, flat or on a torus.
    All(Piece, bool),
    /// The same on a torus of 2n + 1.
    OddTorus(Piece),
    Distinct(Piece),
    Unchanged(Turn),
    /// The distinct solutions that this turn, and no smaller one, leaves unchanged.
    Kinds(Option<Turn>),
    ByFirstColumn,
    TreeNodes,
    SquaresTried,
}

const fn sequence(
    name: &'static str,
    indexes: RangeInclusive<u32>,
    counts: Counts,
    meaning: &'static str,
) -> Sequence {
    Sequence { name, meaning, indexes, counts }
}

#[rustfmt::skip]
static ALL: [Sequence; 16] = [
    sequence("A000170", 0..=MAX_N, Counts::All(Piece::Queen, false), "solutions"),
    sequence("A002562", 1..=MAX_N, Counts::Distinct(Piece::Queen), "solutions, up to rotation and mirror"),
    sequence("A032522", 1..=49, Counts::Unchanged(Turn::Half), "solutions that a half turn leaves unchanged"),
    sequence("A033148", 0..=63, Counts::Unchanged(Turn::Quarter), "solutions that a quarter turn leaves unchanged"),
    sequence("A260318", 1..=63, Counts::Kinds(Some(Turn::Quarter)), "distinct solutions that a quarter turn leaves unchanged"),
    sequence("A260319", 1..=49, Counts::Kinds(Some(Turn::Half)), "distinct solutions that only a half turn leaves unchanged"),
    sequence("A260320", 1..=MAX_N, Counts::Kinds(None), "distinct solutions that no turn leaves unchanged"),
    sequence("A059963", 1..=465, Counts::ByFirstColumn, "solutions by their first queen's column, a triangle by rows"),
    sequence("A319283", 0..=MAX_N, Counts::TreeNodes, "nodes of the row-by-row search tree"),
    sequence("A140450", 1..=64, Counts::SquaresTried, "squares that the search tries up to its first solution"),
    sequence("A051906", 1..=64, Counts::All(Piece::Queen, true), "queens on a torus"),
    sequence("A007705", 0..=31, Counts::OddTorus(Piece::Queen), "queens on a torus of 2n + 1"),
    sequence("A051223", 1..=32, Counts::All(Piece::Superqueen, false), "superqueens"),
    sequence("A051224", 1..=32, Counts::Distinct(Piece::Superqueen), "superqueens, up to rotation and mirror"),
    sequence("A099152", 0..=32, Counts::All(Piece::Semiqueen, false), "semi-queens"),
    sequence("A006717", 0..=15, Counts::OddTorus(Piece::Semiqueen), "semi-queens on a torus of 2n + 1"),
];

impl Sequence {
    /// Every one.
    pub fn all() -> &'static [Sequence] {
        &ALL
    }

    /// The one with this A-number, in either case.
    pub fn named(name: &str) -> Result<&'static Sequence> {
        ALL.iter().find(|sequence| sequence.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = ALL.iter().map(Self::name).collect();
            Error::Invalid(format!("unknown sequence {name:?}: choose from {}", names.join(", ")))
        })
    }

    /// Its A-number.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it counts.
    pub fn meaning(&self) -> &'static str {
        self.meaning
    }

    /// The OEIS's indexes that [`term`](Self::term) takes, but for any that
    /// [`check_index`](Self::check_index) refuses. The later ones would take ages.
    pub fn indexes(&self) -> RangeInclusive<u32> {
        self.indexes.clone()
    }

    /// The published term, if this library has a copy of it.
    pub fn published(&self, index: u32) -> Option<u128> {
        published::term(self.name, index)
    }

    /// The size of the board that a term is about.
    pub(crate) fn board(&self, index: u32) -> u32 {
        match self.counts {
            Counts::OddTorus(_) => 2 * index + 1,
            Counts::ByFirstColumn => {
                (1..).find(|n| n * (n + 1) / 2 >= index).expect("the triangle has no end")
            }
            _ => index,
        }
    }

    /// The index of the term whose count has this scheme, if there is one.
    pub(crate) fn index_of(&self, scheme: Scheme) -> Option<u32> {
        self.indexes().filter(|&index| self.board(index) == scheme.n()).find(|&index| {
            self.count(index).and_then(|count| count.scheme_for(Some(scheme))).ok() == Some(scheme)
        })
    }

    /// The engine that does most of the work of a large term, and its instruction set.
    pub(crate) fn method(&self) -> (Engine, Simd) {
        match self.counts {
            Counts::All(Piece::Queen, false)
            | Counts::All(Piece::Semiqueen, false)
            | Counts::ByFirstColumn
            | Counts::Distinct(Piece::Queen)
            | Counts::Unchanged(_)
            | Counts::Kinds(_) => (Engine::Parity, Simd::best()),
            Counts::TreeNodes => (Engine::Bitmask, Simd::None),
            Counts::SquaresTried => (Engine::Array, Simd::None),
            _ => (Engine::Bitmask, Simd::best()),
        }
    }

    /// The turn that leaves its counts' solutions unchanged.
    fn turn(&self) -> Option<Turn> {
        if let Counts::Unchanged(turn) | Counts::Kinds(Some(turn)) = self.counts {
            Some(turn)
        } else {
            None
        }
    }

    /// What a message calls the count of a term, which need not be the term itself.
    #[doc(hidden)]
    pub fn name_of_count(&self, index: u32) -> String {
        match self.counts {
            Counts::Distinct(_) | Counts::Kinds(_) => {
                format!("The count behind {}({index})", self.name)
            }
            _ => format!("{}({index})", self.name),
        }
    }

    /// Refuses an index that it does not have.
    pub fn check_index(&self, index: u32) -> Result<()> {
        if let Some(turn) = self.turn() {
            folding::check_size(index, turn)?;
        }
        let first = self.indexes.start();
        let last = self.indexes.end();
        let refusal = || {
            Error::Invalid(format!(
                "{} has no term {index} here: its indexes are {first} to {last}",
                self.name
            ))
        };
        self.indexes.contains(&index).then_some(()).ok_or_else(refusal)
    }

    /// Computes a term, on every usable CPU.
    pub fn term(&self, index: u32, cancel: &Cancel) -> Result<u128> {
        self.compute(index, None, &RunOptions::until(cancel))
    }

    /// Whether its terms come from counts with tasks, so that [`count`](Self::count) gives one.
    pub fn has_tasks(&self) -> bool {
        !matches!(self.counts, Counts::TreeNodes | Counts::SquaresTried)
    }

    /// The count that is nearly all the work of a term. It takes threads, a checkpoint, shards and so
    /// on like any other, and [`term_from`](Self::term_from) turns its outcome into the term.
    ///
    /// ```
    /// let sequence = queens::Sequence::named("A260319")?;
    /// let half_turn = sequence.count(12)?.threads(2).run()?;
    /// assert_eq!(half_turn.count(), Some(80));
    /// assert_eq!(sequence.term_from(12, &half_turn, &queens::Cancel::new())?, 18);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count(&self, index: u32) -> Result<Count> {
        self.check_index(index)?;
        let n = self.board(index);
        let board = Board::new(n)?;
        let mut count = Count::of(&match self.counts {
            Counts::All(piece, torus) => board.piece(piece).torus(torus),
            Counts::OddTorus(piece) => board.piece(piece).torus(true),
            Counts::Distinct(piece) => board.piece(piece),
            Counts::ByFirstColumn => board.queen(0, index - n * (n - 1) / 2 - 1)?,
            Counts::Unchanged(_) | Counts::Kinds(_) => board,
            Counts::TreeNodes | Counts::SquaresTried => {
                return Err(Error::Invalid(format!(
                    "a term of {} is one search, so it has no tasks, checkpoint or estimate",
                    self.name
                )));
            }
        });
        count.turn = self.turn();
        count.term = Some((self.name, index));
        Ok(count)
    }

    /// The term, given the outcome of its whole [`count`](Self::count). Some terms also need a symmetric
    /// count, which is far smaller, and is made now on as many threads.
    pub fn term_from(&self, index: u32, outcome: &Outcome, cancel: &Cancel) -> Result<u128> {
        let options = RunOptions { threads: Some(outcome.threads), ..RunOptions::until(cancel) };
        self.check_index(index)?;
        self.complete(index, outcome.answer()?, &options)
    }

    pub(crate) fn compute(
        &self,
        index: u32,
        engine: Option<Engine>,
        options: &RunOptions,
    ) -> Result<u128> {
        self.check_index(index)?;
        match self.counts {
            Counts::TreeNodes => options.spread(|stop| tree_nodes(index, stop)),
            Counts::SquaresTried => squares_tried(index, &options.cancel),
            _ => {
                let count = engine.into_iter().fold(self.count(index)?, Count::engine);
                self.complete(index, count.options(options).run()?.answer()?, options)
            }
        }
    }

    /// [`term`](Self::term) on so many threads, for the program and the Python package.
    #[doc(hidden)]
    pub fn term_on(&self, index: u32, threads: Option<usize>, cancel: &Cancel) -> Result<u128> {
        self.compute(index, None, &RunOptions { threads, ..RunOptions::until(cancel) })
    }

    /// The term whose count has this `total`.
    pub(crate) fn complete(&self, index: u32, total: u128, options: &RunOptions) -> Result<u128> {
        let n = self.board(index);
        let unchanged = |piece: Piece, turn: Turn| {
            let resources = options.resources()?;
            options.spread(|stop| unchanged_by(turn, n, piece, resources, stop))
        };
        // Past N = 1, a kind has 2, 4 or 8 solutions, by the turns that leave it unchanged.
        let kinds =
            |with_a_smaller_turn: u128, size: u128| match total.checked_sub(with_a_smaller_turn) {
                Some(solutions) if n == 1 => Ok(solutions),
                Some(solutions) if solutions % size == 0 => Ok(solutions / size),
                _ => Err(Error::Check(format!(
                    "the symmetric counts of N = {n} do not fit each other: run `queens verify`"
                ))),
            };
        match self.counts {
            Counts::Distinct(piece) => {
                let half_turn = unchanged(piece, Turn::Half)?;
                Ok(Symmetries::new(n, total, half_turn, unchanged(piece, Turn::Quarter)?)?.distinct)
            }
            Counts::Kinds(Some(Turn::Quarter)) => kinds(0, 2),
            Counts::Kinds(Some(Turn::Half)) => kinds(unchanged(Piece::Queen, Turn::Quarter)?, 4),
            Counts::Kinds(None) => kinds(unchanged(Piece::Queen, Turn::Half)?, 8),
            _ => Ok(total),
        }
    }
}

impl Checkpoint {
    /// The sequence and the index that it was last counted for, or else those whose term is its total. A board
    /// with a given queen is taken for a term only if it was counted as one.
    pub(crate) fn term(&self) -> Option<(&'static Sequence, u32)> {
        let newest_first = self.ledger.oldest_first().into_iter().rev();
        let named =
            newest_first.filter_map(|process| self.ledger.processes[process].header.term.as_ref());
        let named = named.filter_map(|(name, _)| Sequence::named(name).ok()).take(1);
        let plain = ALL.iter().filter(|it| {
            matches!(it.counts, Counts::All(..) | Counts::OddTorus(_) | Counts::Unchanged(_))
        });
        named
            .chain(plain)
            .find_map(|sequence| Some((sequence, sequence.index_of(self.subject.scheme)?)))
    }
}

fn squares_tried(n: u32, cancel: &Cancel) -> Result<u128> {
    let mut tried = 0;
    let _ = array::search(n as usize, &mut Vec::new(), &mut |step: Step, _: &[usize]| {
        tried += u128::from(matches!(step, Step::Attacked { .. } | Step::Placed));
        let is_over = step == Step::Solved || (step == Step::Placed && cancel.is_cancelled());
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    cancel.check().map(|()| tried)
}
