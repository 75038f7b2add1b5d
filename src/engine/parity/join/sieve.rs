//! Takes probes down a tree, dropping at each node those that share one of its common diagonals.

use super::super::list::WINDOW;
use super::super::list::{Slice, Words};
use super::meeting::Meeting;
use super::scanner::Scanner;
use super::tally::Tally;
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::Backend;

/// One thread's working room.
pub struct Sieve<B: Backend> {
    /// The survivors of each filter on the way down. Each filter tests a new bit of the tag.
    levels: [Words; 2 * WINDOW as usize],
    scanner: Scanner<B>,
}

struct Descent<'a, 't, B: Backend, const CARRIES: bool> {
    backend: B,
    meeting: &'a Meeting<'a, B>,
    scanner: &'a mut Scanner<B>,
    tally: &'a mut Tally<'t, CARRIES>,
    watch: &'a Watch<'a>,
}

#[derive(Clone, Copy)]
struct Subtree {
    node: usize,
    first_block: usize,
    blocks: usize,
}

impl<B: Backend> Sieve<B> {
    pub fn new(backend: B) -> Self {
        Self { levels: Default::default(), scanner: Scanner::new(backend) }
    }

    /// Adds to `tally` each pair of a probe and a placement of the tree with no diagonal in common.
    pub fn join<const CARRIES: bool>(
        &mut self,
        backend: B,
        meeting: &Meeting<B>,
        probes: Slice,
        tally: &mut Tally<CARRIES>,
        watch: &Watch,
    ) -> Result<()> {
        let root = Subtree { node: 0, first_block: 0, blocks: meeting.tree.blocks() };
        if root.blocks == 0 || probes.len() == 0 {
            return Ok(());
        }
        let mut descent = Descent { backend, meeting, scanner: &mut self.scanner, tally, watch };
        descent.filter(root, probes, 0, &mut self.levels)
    }
}

impl<B: Backend, const CARRIES: bool> Descent<'_, '_, B, CARRIES> {
    fn filter(
        &mut self,
        at: Subtree,
        probes: Slice,
        tested: u32,
        levels: &mut [Words],
    ) -> Result<()> {
        let common = self.meeting.tag_bits(self.meeting.tree.nodes[at.node].common);
        if common == tested {
            return self.split(at, probes, tested, levels);
        }
        let (survivors, deeper) = levels.split_first_mut().expect("a level for each bit of a tag");
        survivors.clear();
        keep_lacking(self.backend, probes, common, survivors);
        match survivors.len() {
            0 => Ok(()),
            len => self.split(at, survivors.slice(0, len), common, deeper),
        }
    }

    fn split(
        &mut self,
        at: Subtree,
        probes: Slice,
        tested: u32,
        levels: &mut [Words],
    ) -> Result<()> {
        if at.blocks == 1 {
            self.scanner.scan(self.backend, self.meeting, at.first_block, probes, self.tally);
            return self.watch.check();
        }
        let blocks = self.meeting.tree.nodes[at.node].first_blocks as usize;
        let first = Subtree { node: at.node + 1, first_block: at.first_block, blocks };
        let second = Subtree {
            node: at.node + 2 * blocks,
            first_block: at.first_block + blocks,
            blocks: at.blocks - blocks,
        };
        self.filter(first, probes, tested, levels)?;
        self.filter(second, probes, tested, levels)
    }
}

fn keep_lacking<B: Backend>(backend: B, probes: Slice, bits: u32, to: &mut Words) {
    backend.enter(
        #[inline(always)]
        || {
            let bits = backend.splat(bits);
            to.append_filtered::<B, 2, 2>(
                backend,
                probes,
                #[inline(always)]
                |words| (words[0] & bits, words),
            );
        },
    );
}
