//! The options that `count` and `estimate` share.

use queens::{Count, Engine, Simd};

use super::parse::{self, Auto};

#[derive(clap::Args)]
pub struct Resources {
    /// The method: auto is parity, unless an option or the checkpoint belongs to another
    #[arg(long, default_value = "auto", value_parser = parse::engine(Engine::ALL))]
    engine: Auto<Engine>,

    /// The instruction set: auto is the widest that this CPU has
    #[arg(long, default_value = "auto", value_parser = parse::simd())]
    simd: Auto<Simd>,

    /// Threads, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The most the process may hold, such as 512MiB or 4GB [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse::memory)]
    memory: Option<u64>,

    /// The rows that the bitmask engine places before it splits, 1 to 6
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::whole(text, 1..=6_u32))]
    split_depth: Option<u32>,

    /// Run the bitmask engine without the mirror halving
    #[arg(long)]
    no_mirror: bool,
}

impl Resources {
    pub fn apply(&self, count: Count) -> Count {
        count
            .with(self.engine.0, Count::engine)
            .with(self.simd.0, Count::simd)
            .with(self.threads, Count::threads)
            .with(self.memory, Count::memory)
            .with(self.split_depth, Count::split_depth)
            .with(self.no_mirror.then_some(false), Count::mirror)
    }
}

/// Passes an option to a builder, if it was given.
pub trait With: Sized {
    fn with<T>(self, option: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match option {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> With for Builder {}
