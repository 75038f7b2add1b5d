//! Everything that the numbering of tasks depends on, and nothing else.

use super::Engine;
use super::colours::{self, ColoursPlan};
use super::folding::{self, FoldedPlan, Turn};
use super::parity::plan::{Numbering, ParityPlan};
use super::plan::Plan;
use super::rows::{BitmaskPlan, BoardPlan, SPLIT_DEPTHS, guess_count, random_path};
use super::textbook::TextbookPlan;
use crate::board::piece::{Piece, Rules};
use crate::board::position::{MAX_WIDTH, Position};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant, reason = "a process has only a few")]
pub enum Scheme {
    Parity {
        n: u32,
        numbering: Numbering,
    },
    DarkRows {
        n: u32,
        rows: u32,
    },
    /// The solutions that a turn leaves unchanged.
    Folded {
        n: u32,
        turn: Turn,
    },
    Bitmask {
        n: u32,
        split_depth: u32,
        mirror: bool,
    },
    /// A board of one's own, by the search.
    Board(Position),
    /// The same by the colour split.
    Colours(Position),
    Textbook {
        n: u32,
        engine: Engine,
    },
}

impl Scheme {
    pub fn n(self) -> u32 {
        let (Self::Parity { n, .. }
        | Self::DarkRows { n, .. }
        | Self::Folded { n, .. }
        | Self::Bitmask { n, .. }
        | Self::Board(Position { rules: Rules { n, .. }, .. })
        | Self::Colours(Position { rules: Rules { n, .. }, .. })
        | Self::Textbook { n, .. }) = self;
        n
    }

    pub fn engine(self) -> Engine {
        match self {
            Self::Parity { .. }
            | Self::DarkRows { .. }
            | Self::Folded { .. }
            | Self::Colours(_) => Engine::Parity,
            Self::Bitmask { .. } | Self::Board(_) => Engine::Bitmask,
            Self::Textbook { engine, .. } => engine,
        }
    }

    /// Whether its total is Q(N), or that of one set of dark rows.
    pub fn is_ordinary(self) -> bool {
        !matches!(self, Self::Board(_) | Self::Colours(_) | Self::Folded { .. })
    }

    /// Its board, if that is one of the user's own.
    pub fn board(self) -> Option<Position> {
        if let Self::Board(start) | Self::Colours(start) = self { Some(start) } else { None }
    }

    /// A random number whose mean is its total, unless samples of its tasks must give that.
    pub fn guess(self, random: &mut fastrand::Rng) -> Option<f64> {
        match self {
            Self::Board(_) | Self::Folded { turn: Turn::Quarter, .. } => None,
            Self::Folded { n, .. } => Some(folding::guess_half_turns(n, random)),
            Self::Colours(start) => {
                Some(random_path(&start, true, &mut |choices| random.u32(..choices)).solutions)
            }
            _ => Some(guess_count(self.n(), random)),
        }
    }

    /// Why its total is 0, if a theorem says so.
    pub fn theorem(self) -> Option<&'static str> {
        match self {
            Self::Folded { n, turn } => turn.theorem(n),
            Self::Board(start) => start.rules.theorem(),
            _ => None,
        }
    }

    pub fn plan(self) -> Plan {
        match self {
            Self::Parity { n, numbering } => Plan::Parity(ParityPlan::whole_board(n, numbering)),
            Self::DarkRows { n, rows } => Plan::Parity(ParityPlan::one_unit(n, rows)),
            Self::Folded { n, turn } => Plan::Folded(FoldedPlan::new(n, turn)),
            Self::Bitmask { n, split_depth, mirror } => {
                Plan::Bitmask(BitmaskPlan::new(n, split_depth, mirror))
            }
            Self::Board(start) => Plan::Board(Box::new(BoardPlan::new(start))),
            Self::Colours(start) => Plan::Colours(Box::new(ColoursPlan::new(start))),
            Self::Textbook { n, engine } => Plan::Textbook(TextbookPlan { n, engine }),
        }
    }

    /// A short count on the same kernels, if this one is long enough to repay it.
    pub fn self_check(self) -> Option<Self> {
        match self {
            Self::Parity { n: 19.., .. } | Self::DarkRows { n: 26.., .. } => {
                Some(Self::DarkRows { n: 18, rows: 0xa767 })
            }
            Self::Folded { n: n @ 30.., turn: Turn::Half } => {
                Some(Self::Folded { n: 18 + n % 2, turn: Turn::Half })
            }
            Self::Colours(Position { rules: rules @ Rules { n: 19.., .. }, .. }) => {
                Some(Self::Colours(Position::empty(Rules { n: 9, ..rules })))
            }
            Self::Bitmask { n: 16.., .. } => {
                Some(Self::Bitmask { n: 10, split_depth: 1, mirror: true })
            }
            _ => None,
        }
    }

    /// The name of the numbering and its options, as a checkpoint spells it.
    pub fn name(self) -> String {
        match self {
            Self::Parity { numbering, .. } => numbering.name().into(),
            Self::DarkRows { rows, .. } => format!("dark-rows={rows:x}"),
            Self::Folded { turn, .. } => format!("{} turn={}", folding::SCHEME, turn.name()),
            Self::Bitmask { split_depth, mirror, .. } => {
                format!("{} split-depth={split_depth} mirror={mirror}", BitmaskPlan::SCHEME)
            }
            Self::Board(start) | Self::Colours(start) => {
                let Rules { n, piece, torus } = start.rules;
                let rows: Vec<String> =
                    start.free[..n as usize].iter().map(|row| format!("{row:x}")).collect();
                let free = if start == Position::empty(start.rules) {
                    "all".into()
                } else {
                    rows.join(",")
                };
                match self {
                    Self::Board(_) => {
                        format!("{} piece={piece} torus={torus} free={free}", BoardPlan::SCHEME)
                    }
                    _ => format!("{} piece={piece} free={free}", colours::SCHEME),
                }
            }
            Self::Textbook { .. } => "two-rows".into(),
        }
    }

    /// The engine of a scheme, by its short name or its full one.
    pub fn engine_of(name: &str) -> Result<Engine> {
        match name.split(' ').next().unwrap_or_default() {
            name if Numbering::named(name).is_some() => Ok(Engine::Parity),
            colours::SCHEME => Ok(Engine::Parity),
            BitmaskPlan::SCHEME | BoardPlan::SCHEME => Ok(Engine::Bitmask),
            folding::SCHEME => Err(Error::Invalid(format!(
                "the scheme {} is for the solutions that a turn leaves unchanged: use `queens sequence`",
                folding::SCHEME
            ))),
            unknown => Err(Error::Invalid(format!(
                "this version has no scheme {unknown:?}: it has {}, {}, {}, {} and {}. Any other needs a newer queens",
                Numbering::Stars.name(),
                Numbering::Tori.name(),
                colours::SCHEME,
                BitmaskPlan::SCHEME,
                BoardPlan::SCHEME
            ))),
        }
    }

    /// The scheme of a checkpoint, if this version has it.
    pub fn from_name(n: u32, engine: &str, name: &str) -> Option<Self> {
        let depths = SPLIT_DEPTHS.map(|depth| depth.min(n));
        let bitmask = depths.flat_map(|split_depth| {
            [true, false].map(|mirror| Self::Bitmask { n, split_depth, mirror })
        });
        let boards = Piece::ALL
            .iter()
            .flat_map(|&piece| [false, true].map(|torus| Rules { n, piece, torus }));
        let boards = boards.filter(|_| n <= MAX_WIDTH).flat_map(|rules| {
            let mut start = Position::empty(rules);
            let rows = name.rsplit('=').next().unwrap_or_default().split(',');
            for (free, row) in start.free.iter_mut().zip(rows) {
                *free &= u64::from_str_radix(row, 16).unwrap_or(u64::MAX);
            }
            let split = colours::check_rules(rules).ok().map(|()| Self::Colours(start));
            [Self::Board(start)].into_iter().chain(split)
        });
        let turns = Turn::BOTH.into_iter().filter(|&turn| folding::check_size(n, turn).is_ok());
        let parity = Numbering::BOTH.map(|numbering| Self::Parity { n, numbering });
        let ordinary = bitmask.chain(parity).filter(|_| n <= crate::board::MAX_N);
        let mut known = ordinary.chain(boards).chain(turns.map(|turn| Self::Folded { n, turn }));
        known.find(|scheme| scheme.engine().name() == engine && scheme.name() == name)
    }
}
