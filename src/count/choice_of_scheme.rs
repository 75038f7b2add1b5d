//! Which scheme a request means, and the options that make no sense together.

use super::count::Count;
use crate::board::check_size;
use crate::board::piece::{Piece, Rules};
use crate::board::position::Position;
use crate::checkpoint::Subject;
use crate::engine::Engine;
use crate::engine::folding::Turn;
use crate::engine::parity::plan::Numbering;
use crate::engine::plan::Plan;
use crate::engine::rows::{SPLIT_DEPTHS, default_split_depth};
use crate::engine::scheme::Scheme;
use crate::engine::shard::Shard;
use crate::engine::{colours, folding};
use crate::error::{Error, Result};

impl Count {
    /// The scheme and the plan of this request, which must be the `recorded` ones if there are any.
    pub(super) fn subject(&self, recorded: Option<Subject>) -> Result<(Scheme, Plan)> {
        let scheme = self.scheme_for(recorded.as_ref().map(|subject| subject.scheme))?;
        match recorded {
            Some(subject) => subject.require(scheme, "this count").map(|()| (scheme, subject.plan)),
            None => Ok((scheme, self.plan_of(scheme))),
        }
    }

    /// Refuses options that make no sense. A `recorded` scheme fills in those left open.
    pub(crate) fn scheme_for(&self, recorded: Option<Scheme>) -> Result<Scheme> {
        if let Some(turn) = self.turn {
            return self.folded_scheme(turn);
        }
        let Some(name) = &self.scheme else {
            return self.scheme_by_options(recorded);
        };
        let engine = Scheme::engine_of(name)?;
        let in_full = name.contains(' ').then(|| {
            Scheme::from_name(self.n, engine.name(), name).ok_or_else(|| {
                Error::Invalid(format!("this version has no scheme {name:?} for N = {}", self.n))
            })
        });
        let in_full = in_full.transpose()?;
        let request = Count { engine: self.engine.or(Some(engine)), ..self.clone() };
        let scheme = match in_full.and_then(Scheme::board) {
            Some(start) if self.has_a_bare_board() => request.scheme_of(start, None)?,
            _ => request.scheme_by_options(in_full.or(recorded))?,
        };
        let found = scheme.name();
        match in_full.map_or(found.split(' ').next() == Some(name), |named| named == scheme) {
            true => Ok(scheme),
            false => refuse(&format!("the other options make the scheme {found}, and not {name}")),
        }
    }

    fn folded_scheme(&self, turn: Turn) -> Result<Scheme> {
        folding::check_size(self.n, turn)?;
        let scheme = Scheme::Folded { n: self.n, turn };
        let is_another = |name: &String| *name != folding::SCHEME && *name != scheme.name();
        if self.engine.is_some_and(|engine| engine != scheme.engine())
            || self.scheme.as_ref().is_some_and(is_another)
            || self.split_depth.is_some()
            || self.mirror.is_some()
            || self.dark_rows.is_some()
            || self.distinct
        {
            return refuse(&format!(
                "a symmetric count is by the parity engine and the scheme {}, and takes no split depth, \
                 mirror option, dark rows or distinct",
                folding::SCHEME
            ));
        }
        self.check_combinations().map(|()| scheme)
    }

    /// Whether it says nothing of the board but its size.
    fn has_a_bare_board(&self) -> bool {
        let bare = || Position::empty(Rules { n: self.n, piece: Piece::Queen, torus: false });
        self.board.as_ref().is_none_or(|board| board.position() == bare())
    }

    fn scheme_by_options(&self, recorded: Option<Scheme>) -> Result<Scheme> {
        if let Some(board) = &self.board {
            return self.scheme_of(board.position(), recorded);
        }
        let n = check_size(self.n)?;
        let for_bitmask =
            self.split_depth.map(|_| "split depth").or(self.mirror.map(|_| "mirror option"));
        let implied =
            self.dark_rows.map(|_| Engine::Parity).or(for_bitmask.map(|_| Engine::Bitmask));
        let engine =
            self.engine.or(implied).or(recorded.map(Scheme::engine)).unwrap_or(Engine::Parity);
        if let Some(option) = for_bitmask.filter(|_| engine != Engine::Bitmask) {
            return Err(engine.lacks(option, "bitmask"));
        }
        if self.dark_rows.is_some() && engine != Engine::Parity {
            return Err(engine.lacks("count by dark rows", "parity"));
        }
        if self.checkpoint.is_some() && !engine.is_fast() {
            return Err(engine.lacks("checkpoints", "parity or bitmask"));
        }
        self.check_combinations()?;
        Ok(match (engine, self.dark_rows) {
            (Engine::Parity, Some(rows)) => Scheme::DarkRows { n, rows },
            (Engine::Parity, None) => Scheme::Parity { n, numbering: self.numbering(recorded) },
            (Engine::Bitmask, _) => {
                let (split_depth, mirror) = match recorded {
                    Some(Scheme::Bitmask { split_depth, mirror, .. }) => (split_depth, mirror),
                    _ => (default_split_depth(n), true),
                };
                let split_depth = self.split_depth.unwrap_or(split_depth).min(n);
                Scheme::Bitmask { n, split_depth, mirror: self.mirror.unwrap_or(mirror) }
            }
            _ => Scheme::Textbook { n, engine },
        })
    }

    fn numbering(&self, recorded: Option<Scheme>) -> Numbering {
        match (self.scheme.as_deref().and_then(Numbering::named), recorded) {
            (Some(numbering), _) | (None, Some(Scheme::Parity { numbering, .. })) => numbering,
            _ => Numbering::default(),
        }
    }

    fn scheme_of(&self, start: Position, recorded: Option<Scheme>) -> Result<Scheme> {
        let rules = start.rules;
        let is_empty = start == Position::empty(start.rules);
        if is_empty && rules.piece == Piece::Queen && !rules.torus {
            check_size(self.n)?;
        }
        match self.engine {
            Some(engine) if !engine.is_fast() => {
                return Err(engine.lacks("other pieces or boards", "parity or bitmask"));
            }
            _ if self.split_depth.is_some()
                || self.mirror.is_some()
                || self.dark_rows.is_some() =>
            {
                return refuse(
                    "a split depth, the mirror option and dark rows are for queens on an empty flat board",
                );
            }
            _ if self.distinct
                && (!is_empty || rules.torus || rules.piece != Piece::Superqueen) =>
            {
                return refuse(
                    "a distinct count is for queens or superqueens on an empty flat board",
                );
            }
            _ => self.check_combinations()?,
        }
        let recorded = recorded.filter(|scheme| scheme.board() == Some(start));
        match self.engine.or(recorded.map(Scheme::engine)) {
            Some(Engine::Parity) => colours::check_rules(rules).map(|()| Scheme::Colours(start)),
            None if colours::beats_the_search(start) => Ok(Scheme::Colours(start)),
            _ => Ok(Scheme::Board(start)),
        }
    }

    fn check_combinations(&self) -> Result<()> {
        self.shard.map(Shard::check).transpose()?;
        match self {
            Self { split_depth: Some(depth), .. } if !SPLIT_DEPTHS.contains(depth) => {
                refuse(&format!("a split depth of {depth} is out of range: it is 1 to 6"))
            }
            Self { dark_rows: Some(rows), n, .. } if rows >> n != 0 => refuse(&format!(
                "dark rows {rows:#x} name a row past a board of {n}: they are 0x0 to {:#x}",
                (1_u32 << n) - 1
            )),
            Self { dark_rows: Some(_), checkpoint: Some(_), .. } => {
                refuse("a count by dark rows is one task, so it takes no checkpoint")
            }
            Self { dark_rows: Some(_), distinct: true, .. } => {
                refuse("a count by dark rows cannot be distinct, as turning a board moves its rows")
            }
            Self { shard: Some(_), checkpoint: None, .. } => {
                refuse("a shard needs a checkpoint folder to record its tasks in")
            }
            Self { shard: Some(_), distinct: true, .. } => {
                refuse("a shard has no distinct count: ask for that when you merge")
            }
            Self { tasks: Some(_), .. }
                if self.shard.is_some() || self.distinct || self.dark_rows.is_some() =>
            {
                refuse("chosen tasks go with no shard, distinct count or dark rows")
            }
            _ => Ok(()),
        }
    }
}

fn refuse<T>(message: &str) -> Result<T> {
    Err(Error::Invalid(message.into()))
}
