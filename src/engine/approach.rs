//! The ways to work out a plan's tasks.

use super::tables::Method;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Approach {
    #[default]
    Fastest,
    /// As a count does, but the parity engine fills its tables by this method, however slow.
    Forced(Method),
    /// With the board reversed, and each table by the method that a count does not use.
    Mirrored,
    /// By backtracking that shares no search with the others.
    Plain,
}

impl Approach {
    /// Words to follow a result, such as " by the search".
    pub fn by_method(self) -> String {
        match self {
            Self::Forced(method) => format!(" by the {}", method.name()),
            _ => String::new(),
        }
    }
}
