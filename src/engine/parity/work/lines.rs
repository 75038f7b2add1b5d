//! The columns of a tile, as pairs of a fresh cell and a held one.

use super::super::check::balance;
use super::super::fill::Shapes;
use super::super::plan::ByParity;
use super::tile::Tile;
use crate::engine::batch::Pairs;

/// Odd halves that have the same weight, up to the one before `end`.
pub struct Band {
    pub end: usize,
    pub weight: u32,
    /// The minor key of their cells, if those count towards the balance.
    pub minor_key: Option<u16>,
}

/// One even half of the columns, with all the odd ones.
pub struct Line {
    /// Its place in the tile.
    pub even: usize,
    /// The number of its listed set, in the held colour.
    pub held: usize,
    pub pairs: Pairs,
    pub bands: Vec<Band>,
    /// For rows whose major key is the highest, and which have a balance.
    pub fine_bands: Vec<Band>,
}

impl Line {
    /// From the shapes of the columns in both colours. They come by the number of their fresh listed set, and
    /// then in the order of their held ones.
    pub fn all(tile: &Tile, fresh: &Shapes, held: &Shapes) -> Vec<Vec<Self>> {
        let mut lines: Vec<Vec<Self>> = fresh.lengths().map(|_| Vec::new()).collect();
        let odds = tile.columns.odd.len();
        let places = fresh.places.chunks(odds).zip(held.places.chunks(odds));
        for (even, (fresh, held)) in places.enumerate() {
            lines[fresh[0].listed as usize].push(Self {
                even,
                held: held[0].listed as usize,
                pairs: Pairs::new(
                    fresh.iter().zip(held).map(|(fresh, held)| [fresh.searched, held.searched]),
                ),
                bands: bands(tile, even, false),
                fine_bands: bands(tile, even, true),
            });
        }
        lines.iter_mut().for_each(|lines| lines.sort_by_key(|line| line.held));
        lines
    }
}

fn bands(tile: &Tile, even: usize, with_the_balance: bool) -> Vec<Band> {
    let even = tile.columns.even[even];
    let mut bands: Vec<Band> = Vec::new();
    for (end, &odd) in (1..).zip(&tile.columns.odd) {
        let columns = ByParity { even, odd };
        let weight = tile.cut.column_weight(tile.layer.n, columns);
        let minor_key = balance::minor_key(tile.cut, columns).filter(|_| with_the_balance);
        match bands.last_mut() {
            Some(band) if (band.weight, band.minor_key) == (weight, minor_key) => band.end = end,
            _ => bands.push(Band { end, weight, minor_key }),
        }
    }
    bands
}
