//! The options that several commands share, their values, and their help.

pub mod attacks;
pub mod folders;
pub mod help;
pub mod input;
pub mod numbering;
pub mod parse;
pub mod problem;
pub mod resources;
pub mod share;
pub mod subject;
pub mod with;
