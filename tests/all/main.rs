//! The library and the real program, as users meet them. One test program builds faster than many.

mod bench;
mod boards;
mod campaigns;
mod checkpoints;
mod cli;
mod common;
mod counts;
mod disputes;
mod evidence;
mod histories;
mod interruptions;
mod kept_files;
mod limits;
mod meddling;
mod released;
mod reports;
mod samples;
mod schemes;
mod sequences;
mod slurm;
mod solutions;
mod terminal;
