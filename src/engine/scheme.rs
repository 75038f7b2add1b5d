//! Everything that the numbering of tasks depends on, and nothing else.

use std::fmt;

use super::bitmask::{self, BitmaskPlan};
use super::parity::{self, ParityPlan};
use super::textbook::TextbookPlan;
use super::{Engine, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Parity { n: u32 },
    DarkRows { n: u32, rows: u32 },
    Bitmask { n: u32, split_depth: u32, mirror: bool },
    Textbook { n: u32, engine: Engine },
}

impl Scheme {
    pub fn n(self) -> u32 {
        let (Self::Parity { n }
        | Self::DarkRows { n, .. }
        | Self::Bitmask { n, .. }
        | Self::Textbook { n, .. }) = self;
        n
    }

    pub fn engine(self) -> Engine {
        match self {
            Self::Parity { .. } | Self::DarkRows { .. } => Engine::Parity,
            Self::Bitmask { .. } => Engine::Bitmask,
            Self::Textbook { engine, .. } => engine,
        }
    }

    pub fn plan(self) -> Box<dyn Plan> {
        match self {
            Self::Parity { n } => Box::new(ParityPlan::whole_board(n)),
            Self::DarkRows { n, rows } => Box::new(ParityPlan::dark_rows(n, rows, false)),
            Self::Bitmask { n, split_depth, mirror } => {
                Box::new(BitmaskPlan::new(n, split_depth, mirror))
            }
            Self::Textbook { n, engine } => Box::new(TextbookPlan { n, engine }),
        }
    }

    /// A short count on the same kernels, if this one is long enough to repay it.
    pub fn rehearsal(self) -> Option<Self> {
        match self {
            // These boards start with wider cells than the smaller ones.
            Self::Parity { n: 23.. } | Self::DarkRows { n: 26.., .. } => {
                Some(Self::DarkRows { n: 23, rows: 0xa5397 })
            }
            Self::Parity { n: 19.. } => Some(Self::DarkRows { n: 18, rows: 0xa767 }),
            Self::Bitmask { n: 16.., .. } => {
                Some(Self::Bitmask { n: 10, split_depth: 1, mirror: true })
            }
            _ => None,
        }
    }

    /// The name of the numbering and its options, as a checkpoint spells it.
    pub fn name(self) -> String {
        match self {
            Self::Parity { .. } => parity::SCHEME.into(),
            Self::DarkRows { rows, .. } => format!("dark-rows={rows:x}"),
            Self::Bitmask { split_depth, mirror, .. } => {
                format!("{} split-depth={split_depth} mirror={mirror}", bitmask::SCHEME)
            }
            Self::Textbook { .. } => "two-rows".into(),
        }
    }

    /// The scheme of a checkpoint, if this version has it.
    pub fn from_name(n: u32, engine: &str, name: &str) -> Option<Self> {
        let depths = bitmask::SPLIT_DEPTHS.map(|depth| depth.min(n));
        let bitmask = depths.flat_map(|split_depth| {
            [true, false].map(|mirror| Self::Bitmask { n, split_depth, mirror })
        });
        let mut known = bitmask.chain([Self::Parity { n }]).filter(|_| n <= crate::board::MAX_N);
        known.find(|scheme| scheme.engine().name() == engine && scheme.name() == name)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "N = {}, engine {}, scheme {}", self.n(), self.engine(), self.name())
    }
}
