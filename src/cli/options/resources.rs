//! The options that `count` and `estimate` share.

use queens::{Count, Simd};

use super::numbering::Numbering;
use super::parse::{self, Auto};

#[derive(clap::Args)]
pub struct Resources {
    #[command(flatten)]
    pub numbering: Numbering,

    /// The instruction set: auto is the widest that this CPU has
    #[arg(long, default_value = "auto", value_parser = parse::simd())]
    simd: Auto<Simd>,

    /// Threads, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The most the process may hold, such as 512MiB or 4GB [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse::memory)]
    memory: Option<u64>,
}

impl Resources {
    pub fn apply(&self, count: Count) -> Count {
        self.numbering
            .apply(count)
            .with(self.simd.0, Count::simd)
            .with(self.threads, Count::threads)
            .with(self.memory, Count::memory)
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
