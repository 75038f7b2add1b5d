//! The ways to work out a plan's tasks.

use super::tables::Method;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Approach {
    #[default]
    Fastest,
    /// As a count does, but the parity engine fills its tables by this method, however slow.
    Forced(Method),
    /// As a count does, with these methods for the dark tables and the light ones.
    Recount([Method; 2]),
    /// For the audit of a count that used these: with the other methods, the board reversed, and a
    /// multiplication of its own.
    Mirrored([Method; 2]),
    /// For the audit of a board of one's own, or of a folded one: by a kernel that no count takes.
    OtherKernel,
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
