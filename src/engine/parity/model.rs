//! Rough sizes and costs, from N alone. They steer memory, shards and the progress bar, never a
//! count. Only operations that IEEE 754 fixes exactly are used, so every machine deals the same
//! shards.

use super::sets::half_widths;
use super::spread;

/// Placements of `queens` on one set of rows and one set of columns out of `width`.
pub fn run_length(queens: u32, width: u32) -> f64 {
    let tolerant = 1.0 - 4.0 / (3.0 * f64::from(width.max(2)));
    let (mut run, mut tolerant_of_all) = (1.0, 1.0);
    for queen in 1..=queens {
        run *= f64::from(queen) * tolerant_of_all;
        tolerant_of_all *= tolerant;
    }
    run
}

/// Whether this many queens of one colour leave most probes with no partner in a block.
pub fn partners_are_rare(n: u32, queens: u32) -> bool {
    100 * queens >= 61 * n
}

/// The size of the cells that a count starts with. Up to N = 22, hardly any fills a byte.
pub fn cell_bytes(n: u32) -> usize {
    if n <= 22 { 1 } else { 2 }
}

pub fn choose(width: u32, size: u32) -> f64 {
    (0..size).fold(1.0, |ways, taken| ways * f64::from(width - taken) / f64::from(taken + 1))
}

/// A layer: the units with one number of dark queens in the odd rows.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub n: u32,
    pub dark_odd_rows: u32,
}

impl Layer {
    /// The layers that can have a solution, the most balanced first. On an even board a mirror
    /// swaps the colours, so those with more light queens are left to the units' weights.
    pub fn all(n: u32) -> Vec<Layer> {
        let odd_rows = n / 2;
        let least = if n.is_multiple_of(2) { odd_rows.div_ceil(2) } else { 0 };
        let mut layers: Vec<Layer> = (least..=odd_rows)
            .map(|dark_odd_rows| Layer { n, dark_odd_rows })
            .filter(|layer| spread::has_room(n, layer.thick_queens()))
            .collect();
        layers.sort_by_key(|layer| layer.thick_queens());
        layers
    }

    /// Queens by colour, then by the parity of their columns.
    pub fn queens(self) -> [[u32; 2]; 2] {
        let dark = [self.dark_odd_rows + self.n % 2, self.dark_odd_rows];
        [dark, [self.n / 2 - self.dark_odd_rows; 2]]
    }

    pub fn thick_queens(self) -> u32 {
        self.queens().map(|[even, odd]| even + odd).into_iter().fold(0, u32::max)
    }

    /// Placements in a whole list of one colour and parity.
    pub fn list_length(self, colour: usize, parity: usize) -> f64 {
        let (queens, width) = (self.queens()[colour][parity], half_widths(self.n)[parity]);
        choose(width, queens) * run_length(queens, width)
    }

    /// Whether the even columns should be the tree, given how many sets each half has. On an odd
    /// board the dark ones have a queen more, which makes a deeper tree and a shorter probe. That
    /// pays where partners are rare; elsewhere the extra runs cost more in flushes.
    pub fn even_tree_is_cheaper(self, sets: [usize; 2]) -> bool {
        let (dark, widths) = (self.queens()[0], half_widths(self.n));
        let [even, odd] =
            [0, 1].map(|parity| sets[parity] as f64 * run_length(dark[parity], widths[parity]));
        self.n % 2 == 1 && partners_are_rare(self.n, dark[0] + dark[1]) && even >= 0.7 * odd
    }

    /// The cost of a unit whose key cut leaves this share of each half's column sets. Measured
    /// units cost about the same in the balanced layers, and less as one colour gets cramped.
    pub fn unit_cost(self, share: f64) -> f64 {
        // The sieve makes a join cost about the 5/8 power of its tree. An odd board's is not cut.
        let tree =
            if self.n.is_multiple_of(2) { share.sqrt() * share.sqrt().sqrt().sqrt() } else { 1.0 };
        let (n, queens) = (f64::from(self.n), f64::from(self.thick_queens()));
        let cramping = queens * (queens + 1.0) / (n * (n + 1.0) / 2.0).max(1.0);
        let fixed = if self.n.is_multiple_of(2) { 0.03 } else { 0.1 };
        (share * tree + fixed) * ((1.33 - cramping) / 0.58).clamp(0.02, 1.0)
    }
}
