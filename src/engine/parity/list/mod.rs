//! Lists: every non-attacking placement of one class. All three ways to fill a table start here.

mod class;
mod lister;
mod words;

pub use crate::engine::stars::aligned::Aligned;
pub use class::{
    Class, Diagonals, FALLING_OFFSET, MAX_ROWS, RUN_SHIFT, SEARCHED_ROW_0, WINDOW, share_free,
};
pub use lister::Lister;
pub use words::{Slice, Words};
