//! The columns of a tile, as pairs of a fresh cell and a held one.

use super::weights::ColumnWeights;
use crate::engine::parity::tiles::Tile;
use crate::engine::tables::Shapes;
use crate::engine::tables::batch::Pairs;

/// One even half of the columns, with a pair for each odd half.
pub struct ColumnPairs {
    /// The number of its listed set, in the held colour.
    pub held: usize,
    pub pairs: Pairs,
    pub weights: ColumnWeights,
}

impl ColumnPairs {
    /// From the shapes of the columns in both colours. They come by the number of their fresh listed set, and
    /// then in the order of their held ones.
    pub fn all(tile: &Tile, fresh: &Shapes, held: &Shapes) -> Vec<Vec<Self>> {
        let mut all: Vec<Vec<Self>> = fresh.lengths().map(|_| Vec::new()).collect();
        let odds = tile.columns.odd.len();
        let places = fresh.places.chunks(odds).zip(held.places.chunks(odds));
        for (&even, (fresh, held)) in tile.columns.even.iter().zip(places) {
            let pairs = fresh.iter().zip(held).map(|(fresh, held)| [fresh.searched, held.searched]);
            all[fresh[0].listed as usize].push(Self {
                held: held[0].listed as usize,
                pairs: Pairs::new(pairs),
                weights: ColumnWeights::new(tile, even),
            });
        }
        all.iter_mut().for_each(|halves| halves.sort_by_key(|half| half.held));
        all
    }
}
