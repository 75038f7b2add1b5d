//! How large the tasks of the scheme `stars-1` are, and its guess at what their cells cost. The figures are fitted to
//! sampled tasks. They are frozen with the scheme, and a bad one only makes tasks uneven.

use crate::engine::bits::choose;
use crate::engine::parity::plan::layer::Layer;
use crate::engine::parity::plan::sides::{ByParity, Colour};

/// A smaller board has tiny tasks, which are there to be tested.
const SMALLEST_FAST_BOARD: u32 = 15;

/// Up to this board, a crowded cell takes about as long as any other.
const LARGEST_SMALL_BOARD: u32 = 25;

/// From this share of the queens on, the guess is that of a colour which is filled by search. How it is really
/// filled is a matter of tuning, and does not depend on this.
const SEARCHED_PERCENT: u32 = 63;

/// How large the tasks of a board are.
pub struct Sizes {
    /// The cost of a task.
    pub task: u64,
    /// The fewest families of each half in a block.
    pub families: u64,
    /// Whether a task has all the orientations of its block. Its stars then have more cores to choose from, and more
    /// lists to share a vector. But it has few columns, which costs N = 26 up to 15%, and makes the tasks of
    /// N = 29 four times as long.
    pub keeps_orientations: bool,
}

impl Sizes {
    pub fn of(n: u32) -> Self {
        let (task, families, keeps_orientations) = match n {
            ..SMALLEST_FAST_BOARD => (1 << (n / 2 + 4), 2, false),
            SMALLEST_FAST_BOARD..=18 => (12 << n, 16, true),
            19..=20 => (30_000_000, 32, true),
            21..=22 => (110_000_000, 32, true),
            23..=24 => (400_000_000, 12, true),
            25 => (600_000_000, 12, true),
            26 => (550_000_000, 16, false),
            27 => (700_000_000, 12, true),
            28 => (600_000_000, 16, false),
            _ => (500_000_000, 12, false),
        };
        Self { task, families, keeps_orientations }
    }

    /// The same, but not tiny on a small board. That is up to three times as fast, and is no part of the scheme.
    pub fn never_tiny(n: u32) -> Self {
        Self::of(n.max(SMALLEST_FAST_BOARD))
    }
}

fn is_searched(layer: Layer) -> bool {
    100 * layer.crowded_queens() >= SEARCHED_PERCENT * layer.n
}

/// What a product of two cells costs, in 32nds of a cell of the most even layer. An even board fills about
/// half a cell for each product, and an odd one a whole cell.
pub fn slowness(layer: Layer) -> u64 {
    let n = layer.n;
    let cells = if n.is_multiple_of(2) { 17 } else { 36 };
    let of_search = match n {
        23..=29 if is_searched(layer) => 2,
        30.. if is_searched(layer) => 3,
        _ => 1,
    };
    let lead = if n > LARGEST_SMALL_BOARD { layer.lead() } else { 0 };
    let least_lead = lead.min([0, 1, 2, 1][n as usize % 4]);
    u64::from(cells * of_search * (lead + 4) / (least_lead + 4))
}

/// What a block's cells cost, in 32nds of the usual, given the families in each star of its rows, and the odd
/// halves of its columns. A core's levels and a search cost about the same however few cells they serve.
pub fn unshared(layer: Layer, star_sizes: ByParity<u64>, odd_halves: u64) -> u64 {
    if layer.n <= LARGEST_SMALL_BOARD || Sizes::of(layer.n).keeps_orientations {
        return 32;
    }
    let all = choose(layer.n / 2, layer.dark_odd_rows);
    let counting = odd_halves.max(all.div_ceil(4));
    if is_searched(layer) {
        return 26 * all / counting;
    }
    // The dark colour searches the odd rows, and the light colour the even ones.
    let ByParity { even, odd } = star_sizes;
    let [crowded, other] =
        if layer.crowded_colour() == Colour::Dark { [odd, even] } else { [even, odd] };
    let lead = u64::from(layer.lead());
    let levels = (448 * (lead + 1) / crowded + 448 / other) / (lead + 2);
    14 + levels * all / counting
}
