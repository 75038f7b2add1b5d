//! What a way to fill tables must do.

use std::ops::Range;

use super::batch::Take;
use super::stars::State;
use crate::engine::watch::Watch;
use crate::error::Result;

/// A way to fill a table.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Stars,
    Search,
}

impl Method {
    /// The self-check, `verify` and `stress` force each of these, on each back end that they try.
    pub const ALL: [Self; 2] = [Self::Stars, Self::Search];

    pub fn name(self) -> &'static str {
        if self == Self::Stars { "stars" } else { "search" }
    }

    pub fn other(self) -> Self {
        if self == Self::Stars { Self::Search } else { Self::Stars }
    }
}

/// A number for each class of queens.
#[derive(Clone, Copy)]
pub struct Classes {
    pub listed: u32,
    pub searched: u32,
}

/// What some tables are, and how to fill them.
#[derive(Clone, Copy)]
pub struct Request {
    pub method: Method,
    /// Whether a check asked for the method, and so wants the kernels of the large boards.
    pub is_forced: bool,
    pub queens: Classes,
    /// The columns that the board has for each class.
    pub widths: Classes,
}

/// One thread's share of the tables: some lists that have the same searched rows and columns.
pub struct Job {
    /// The places of their group of rows, and of their group of columns.
    pub row_group: usize,
    pub column_group: usize,
    /// For each slot, the places of its listed rows and its listed columns in those groups.
    pub slots: Vec<[usize; 2]>,
    /// It has this one of so many equal shares of the searched rows.
    pub piece: usize,
    pub pieces: usize,
    /// About how many cells it fills.
    pub cells: f64,
}

impl Job {
    /// Its piece of so many cores or searches.
    pub fn piece_of(&self, all: usize) -> Range<usize> {
        all * self.piece / self.pieces..all * (self.piece + 1) / self.pieces
    }
}

/// A method that is ready for some shapes.
pub trait Filler: Sync {
    /// Gives `take` a table for each searched set of rows, with a cell for each searched set of columns.
    /// `lists` has each slot's listed placements.
    fn fill(&self, job: &Job, lists: &[Vec<State>], watch: &Watch, take: Take) -> Result<()>;
}

/// What one thread's stars may hold.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub level_bytes: usize,
    pub counter_bytes: usize,
}
