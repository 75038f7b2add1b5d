//! The options that say what a count, an estimate or an audit may use.

use queens::Simd;

use super::parse::{self, Auto};
use crate::run::run_options::RunOptions;

#[derive(clap::Args)]
pub struct Resources {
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
    pub fn apply(&self, options: &mut RunOptions) {
        (options.simd, options.threads, options.memory) = (self.simd.0, self.threads, self.memory);
    }
}
