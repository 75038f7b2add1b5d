//! The stages of a join on their own, for the benchmarks.

use std::hint::black_box;

use super::columns::TILE;
use super::join::{
    Class, Join, Lister, Nibbles, RowStarts, Scan, Sieve, Tally, Target, Tree, Words, flush, group,
};
use super::sets::of_size;
use crate::engine::watch::{Cancel, Watch};
use crate::error::Result;
use crate::simd::{Backend, OnBackend, Simd};

/// The two scans include the sieve, and the one in planes includes its flushes.
pub const STAGES: [&str; 6] = ["lists", "tree", "sieve", "scan-planes", "scan-hits", "flush"];

/// Six queens of each class on a board of 22.
const CLASS: Class = Class { rows: 0b101_1001_0101, width: 11 };

/// Returns the work of one stage, with its inputs made.
pub fn prepare_stage(simd: Simd, stage: &'static str) -> Result<Box<dyn FnMut()>> {
    simd.dispatch(Prepare(stage))
}

struct Prepare(&'static str);

impl OnBackend for Prepare {
    type Output = Box<dyn FnMut()>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let sets = || of_size(CLASS.width, CLASS.rows.count_ones()).enumerate();
        let list = move || {
            let (lister, mut probes) = (Lister::new(backend, CLASS), Words::default());
            sets().take(TILE).for_each(|(run, set)| lister.probes(backend, set, run, &mut probes));
            probes
        };
        let lister = Lister::new(backend, CLASS);
        let grow = move || {
            let mut signatures = Words::default();
            sets()
                .for_each(|(number, set)| lister.signatures(backend, set, number, &mut signatures));
            Tree::new(backend, CLASS, signatures, &Watch::new(&Cancel::new(), &()))
                .expect("nothing cancels it")
        };
        let (probes, tree, mut tally) = (list(), grow(), Tally::<u16>::new(TILE, sets().count()));
        tally.clear();
        let mut sieve = Sieve::new(backend);
        sieve.scanner.forced = Some(match self.0 {
            "lists" => return Box::new(move || drop(black_box(list()))),
            "tree" => return Box::new(move || drop(black_box(grow()))),
            "flush" => return flush_every_block(backend, tree, tally),
            "scan-planes" => Scan::Planes,
            "scan-hits" => Scan::Hits,
            _ => Scan::Skip,
        });
        Box::new(move || {
            let (join, cancel) = (Join::new(CLASS, &tree, [1, 1]), Cancel::new());
            let joined = sieve.join(
                backend,
                &join,
                probes.slice(0, probes.len),
                &mut tally,
                &Watch::new(&cancel, &()),
            );
            joined.expect("nothing cancels it");
        })
    }
}

fn flush_every_block<B: Backend>(
    backend: B,
    tree: Tree<B>,
    mut tally: Tally<u16>,
) -> Box<dyn FnMut()> {
    let (nibbles, mut starts) = (Nibbles::new(backend), RowStarts::new());
    Box::new(move || {
        backend.enter(
            #[inline(always)]
            || {
                for block in 0..tree.blocks() {
                    let mut target = Target::new(&mut tally, tree.block(block).sets, &mut starts);
                    for first_run in (0..TILE).step_by(group::<B, u16>()) {
                        flush(backend, black_box(&nibbles), first_run, &mut target);
                    }
                }
            },
        );
    })
}
