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
        let least = if n % 2 == 0 { odd_rows.div_ceil(2) } else { 0 };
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

    /// Placements in a list of one colour and parity that has this share of the column sets.
    pub fn list_length(self, colour: usize, parity: usize, share: f64) -> f64 {
        let (queens, width) = (self.queens()[colour][parity], half_widths(self.n)[parity]);
        share * choose(width, queens) * run_length(queens, width)
    }

    /// The cost of a unit that has these shares of the even and the odd column sets.
    pub fn unit_cost(self, shares: [f64; 2]) -> f64 {
        let join = |colour: usize| {
            let [probes, tree] =
                [0, 1].map(|parity| self.list_length(colour, parity, shares[parity]));
            let queens: u32 = self.queens()[colour].iter().sum();
            // The sieve leaves each probe about the square root of the blocks, and fewer yet
            // as the diagonals fill up.
            let crowding = f64::from(queens.max(1)) / f64::from(self.n.max(1));
            probes * tree.sqrt() * tree.sqrt().sqrt().sqrt() / (crowding * crowding * crowding)
        };
        (join(0) + join(1)) * self.roomy_share() + 1.0
    }

    /// About how much of the layer the spread bound leaves.
    fn roomy_share(self) -> f64 {
        let (n, queens) = (f64::from(self.n), f64::from(self.thick_queens()));
        let cramping = queens * (queens + 1.0) / (n * (n + 1.0) / 2.0).max(1.0);
        let excess = (cramping - 1.0).max(0.0) * n / 2.0;
        1.0 / (1.0 + excess * excess * excess * excess)
    }
}
