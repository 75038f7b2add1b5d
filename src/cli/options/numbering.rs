//! The options that decide how a count is cut into tasks.

use queens::{Count, Engine};

use super::parse::{self, Auto};
use super::with::With;

#[derive(clap::Args)]
pub struct Numbering {
    /// The method: auto is parity, unless an option or the checkpoint belongs to another
    #[arg(long, default_value = "auto", value_parser = parse::engine(Engine::ALL))]
    engine: Auto<Engine>,

    /// The numbering of the tasks, such as stars-1, or in full as a checkpoint names it
    #[arg(long, value_name = "NAME")]
    pub scheme: Option<String>,

    /// The rows that the bitmask engine places before it splits, 1 to 6
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::whole(text, 1..=6_u32))]
    split_depth: Option<u32>,

    /// Run the bitmask engine without the mirror halving
    #[arg(long)]
    no_mirror: bool,
}

impl Numbering {
    pub fn apply(&self, count: Count) -> Count {
        count
            .with(self.engine.0, Count::engine)
            .with(self.scheme.clone(), Count::scheme)
            .with(self.split_depth, Count::split_depth)
            .with(self.no_mirror.then_some(false), Count::mirror)
    }
}
