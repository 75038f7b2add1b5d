//! The two engines for learners: `array` and `stack`.

pub mod array;
mod stack;
mod step;
mod textbook_plan;

pub use step::Step;
pub use textbook_plan::{TextbookPlan, search};
