//! The families of one layer in the scheme `stars-1`: their order, their keys and their members.

use super::columns::Columns;
use super::cover;
use super::walks;
use crate::engine::bits::{full, members};
use crate::engine::parity::plan::layer::Layer;
use crate::engine::parity::plan::sets::mirror_weight;
use crate::engine::parity::plan::sets::{half_widths, least_oriented, oriented};
use crate::engine::parity::plan::sides::{ByParity, Parity};

/// The halves that rotation and reversal make of each other.
pub struct Family {
    /// The member that lies in its star.
    pub half: u32,
    pub key: u16,
    /// The number of its star.
    pub star: usize,
    /// Each member is that half after one of these steps of a walk, for an even half, or after one of
    /// these orientations, for an odd one. They are bits.
    pub moves: u32,
}

pub struct Families {
    pub layer: Layer,
    /// Those of the dark rows, star by star.
    pub rows: ByParity<Vec<Family>>,
    /// For each key, the even halves of the dark columns that count.
    pub columns: Vec<Columns>,
}

impl Families {
    pub fn new(layer: Layer) -> Self {
        let n = layer.n;
        let widths = half_widths(n);
        let sizes = layer.queens().dark;
        // The dark tables search the dark odd rows, and the light tables the light even rows.
        let odd_stars = cover::stars(widths.odd, sizes.odd);
        let mut even_stars = match layer.is_balanced() {
            true => odd_stars.clone(),
            false => cover::stars(widths.even, widths.even - sizes.even),
        };
        even_stars.iter_mut().flatten().for_each(|half| *half ^= full(widths.even));
        let stars = ByParity { even: even_stars, odd: odd_stars };

        let rows = ByParity::from_fn(|parity| {
            // The halves of an even board swap places, so they share their keys.
            let key_order =
                key_order(layer, parity, &stars[if n % 2 == 1 { parity } else { Parity::Odd }]);
            let family = |star: usize, half: u32| {
                let name = key_name(layer, parity, half);
                let key = key_order.iter().take_while(|&&earlier| earlier != name).count() as u16;
                Family { half, key, star, moves: moves(n, parity, half) }
            };
            let stars = stars[parity].iter().enumerate();
            stars
                .flat_map(|(star, halves)| halves.iter().map(move |&half| family(star, half)))
                .collect::<Vec<_>>()
        });
        let columns = Columns::of_keys(layer, columns(layer, &rows.even));
        Self { layer, rows, columns }
    }
}

/// What the halves with one key have in common. Swapping the colours must not change a key.
fn key_name(layer: Layer, parity: Parity, half: u32) -> u32 {
    let width = half_widths(layer.n)[parity];
    let other_colour = if layer.is_balanced() { half ^ full(width) } else { half };
    least_oriented(half, width).min(least_oriented(other_colour, width))
}

/// The name of each key.
fn key_order(layer: Layer, parity: Parity, stars: &[Vec<u32>]) -> Vec<u32> {
    let mut names = Vec::new();
    for name in stars.iter().flatten().map(|&half| key_name(layer, parity, half)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The moves that give a new member. An odd board's even half stands for its mirror image too.
fn moves(n: u32, parity: Parity, half: u32) -> u32 {
    let width = half_widths(n)[parity];
    let all = if parity == Parity::Even { walks::steps(n) } else { (2 * width).max(1) };
    let mut seen = Vec::new();
    let mut moves = 0;
    for number in 0..all {
        let (member, image) = match parity {
            Parity::Even => {
                let member = walks::stepped(n, parity, half, number);
                (member, walks::odd_mirror(n, member))
            }
            Parity::Odd => (oriented(half, width, number), None),
        };
        if !seen.contains(&member) {
            seen.extend([member].into_iter().chain(image));
            moves |= 1 << number;
        }
    }
    moves
}

/// Of two even halves that a mirror swaps, only one counts: on an odd board the lesser, and in the
/// balanced layer the first.
fn columns(layer: Layer, families: &[Family]) -> Vec<Vec<u32>> {
    let n = layer.n;
    let keys = families.iter().map(|family| usize::from(family.key) + 1).max().unwrap_or(0);
    let mut columns = vec![Vec::new(); keys];
    for family in families {
        let halves: &mut Vec<u32> = &mut columns[usize::from(family.key)];
        for step in members(family.moves) {
            let half = walks::stepped(n, Parity::Even, family.half, step);
            if !(layer.is_balanced() && halves.contains(&(half ^ full(n / 2)))) {
                halves.push(
                    walks::odd_mirror(n, half)
                        .filter(|_| mirror_weight(n, half) == 0)
                        .unwrap_or(half),
                );
            }
        }
    }
    columns
}
