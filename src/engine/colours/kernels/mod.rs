//! The ways to fill one colour's cells. A count and its audit never take the same one.
//!
//! | piece | count | audit |
//! | --- | --- | --- |
//! | queens, and the half turn of an odd board | `stars` | `join` |
//! | the half turn of an even board | `stars` | `sweep` |
//! | semi-queens | `lookup` | `direct_lookup` |

mod direct_lookup;
mod join;
mod lookup;
mod placer;
mod planes;
mod stars;
mod sweep;

use super::class::Tables;
use crate::engine::cancel::Cancel;
use crate::engine::tables::Limits;
use crate::error::{Error, Result};
use crate::simd::{Backend, OnBackend};

/// Gets the place of a cell, a *run* of cells that begins with it, and the share of their work that the run has. A cell
/// may come in parts, which add up, and whose shares add up to 1. The first run is empty, and comes once the kernel has
/// made its preparations.
pub type Take<'a> = &'a mut dyn FnMut([usize; 3], &[u32], f64);

pub trait Kernel: Send {
    /// Whether the cells of a run differ in their lists. Otherwise they differ in their columns.
    fn runs_along_lists(&self) -> bool {
        false
    }

    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelKind {
    Stars,
    Join,
    Sweep,
    Lookup,
    DirectLookup,
}

/// Makes as many kernels of one kind as are wanted.
pub type KernelMaker = Box<dyn Fn() -> Box<dyn Kernel> + Send + Sync>;

impl KernelKind {
    /// It gives a maker, once it has a back end.
    pub fn on(self, limits: Limits) -> impl OnBackend<Output = KernelMaker> {
        struct Choice(KernelKind, Limits);
        impl OnBackend for Choice {
            type Output = KernelMaker;

            fn run<B: Backend>(self, backend: B) -> KernelMaker {
                let Self(kind, limits) = self;
                let room = limits.level_bytes + limits.counter_bytes;
                Box::new(move || match kind {
                    KernelKind::Stars => Box::new(stars::Stars::new(backend, limits)),
                    KernelKind::Join => Box::new(join::Join { backend, room }),
                    KernelKind::Sweep => Box::new(sweep::Sweep { backend, room }),
                    KernelKind::Lookup => Box::new(lookup::Lookup::new(backend, room)),
                    KernelKind::DirectLookup => {
                        Box::new(direct_lookup::DirectLookup { backend, room })
                    }
                })
            }
        }
        Choice(self, limits)
    }
}

/// The cells, if they all fit 32 bits.
#[inline(always)]
fn narrowed<const CELLS: usize>(cells: [u64; CELLS]) -> Result<[u32; CELLS]> {
    match cells.iter().fold(0, |all, cell| all | cell) >> 32 {
        0 => Ok(cells.map(|cell| cell as u32)),
        _ => Err(Error::cell_too_large()),
    }
}
