//! Known values, for checking only: no engine may import this. `tests/data/README.md` credits
//! their sources.

use super::size::SampledSize;
use crate::board::symmetry::Symmetries;
use crate::error::{Error, Result};

/// OEIS A000170 to N = 27. N = 28 is from pnqueens and colorsplit-nqueens, which agree, and
/// N = 29 from pnqueens alone.
#[rustfmt::skip]
const TOTALS: [u128; 30] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512,
    95815104, 666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440,
    227514171973736, 2207893435808352, 22317699616364044, 234907967154122528, 2564269152506723832,
    28898919943828158328,
];

pub const TOTAL: &str = "A000170";
pub const DISTINCT: &str = "A002562";
pub const HALF_TURN: &str = "A032522";
pub const QUARTER_TURN: &str = "A033148";

/// Nodes of the row-by-row search, with the root and with no mirror halving.
pub const TREE_NODES: &str = "A319283";

pub fn total(n: u32) -> Option<u128> {
    TOTALS.get(n as usize).copied()
}

/// A term of A000170, or of a sequence in `published.tsv`.
pub fn term(name: &str, index: u32) -> Option<u128> {
    if name == TOTAL {
        return total(index);
    }
    let start = format!("{name}\t{index}\t");
    include_str!("published.tsv").lines().find_map(|line| line.strip_prefix(&start)?.parse().ok())
}

/// N, the rows of the dark queens, and the solutions that have them there.
pub const DARK_ROWS: &[(u32, u32, u128)] = &[
    (18, 0x12087, 2),
    (18, 0xa767, 15142),
    (19, 0x2fc7d, 254),
    (19, 0x64da4, 153812),
    (20, 0xe96c1, 298229),
    (21, 0x9210d, 2130),
    (21, 0xa75b4, 2199018),
    (22, 0x39bd87, 461453),
    (22, 0x7f989, 4196110),
    (23, 0xa5397, 19787982),
    (24, 0x47cad2, 257566673),
    (25, 0x484b7f, 37929808),
    (25, 0x4bf4f, 57016444),
    (26, 0x16ed8ed, 335218738),
    (26, 0x2a257cd, 3373977901),
    (27, 0x6dc12c6, 20687572156),
    (28, 0x749ab7, 52357801006),
    (29, 0xf3c9865, 827779668710),
    (30, 0x2d9e11b0, 2248489102246),
];

/// Some tasks of `stars-1` and their counts, from a whole count that added up to the published Q(25).
#[cfg(feature = "cli")]
pub const TASKS_OF_25: [(u64, u128); 3] =
    [(137, 1780288877392), (248, 2007667518760), (335, 2301590296224)];

/// How far the published values support a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Agreement {
    /// It is the published total.
    Total,
    /// No total is published, but it fits the published symmetric counts modulo 8, and has about the
    /// size that sampling gives. Those are only sanity checks: nearly any wrong cell changes a total
    /// by a small multiple of 8.
    Modulo8,
}

/// Compares Q(N) with the published values. One that is not published is compared with a sampled
/// estimate, which takes about a second.
///
/// ```
/// assert!(queens::check_published(8, 92).is_ok());
/// assert!(queens::check_published(8, 100).is_err());
/// ```
pub fn check_published(n: u32, total: u128) -> Result<Agreement> {
    if check_term(TOTAL, crate::board::check_size(n)?, total)? {
        return Ok(Agreement::Total);
    }
    check_remainder(n, total)?;
    SampledSize::of(n).check(total).map(|()| Agreement::Modulo8)
}

const ADVICE: &str = "run `queens verify`, and `queens audit` on any checkpoint";

/// Whether a term is published. It is an error if that differs from the `found` one.
pub fn check_term(name: &str, index: u32, found: u128) -> Result<bool> {
    match term(name, index) {
        Some(published) if published != found => {
            let name = if name == TOTAL { "Q" } else { name };
            Err(Error::Check(format!(
                "{name}({index}) is published as {published}, not {found}: {ADVICE}"
            )))
        }
        published => Ok(published.is_some()),
    }
}

/// Compares Q(N) with the published symmetric counts, modulo 8.
pub fn check_remainder(n: u32, total: u128) -> Result<()> {
    let [half_turn, quarter_turn] =
        [HALF_TURN, QUARTER_TURN].map(|turn| term(turn, n).unwrap_or(0));
    let misfit = format!("{total} does not fit the published symmetric counts modulo 8: {ADVICE}");
    Symmetries::new(n, total, half_turn, quarter_turn).map(drop).or(Err(Error::Check(misfit)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference;

    #[test]
    fn the_values_are_those_of_the_test_data() {
        let names = ["total", "distinct", "half_turn", "quarter_turn", "tree_nodes"];
        for (name, sequence) in
            names.into_iter().zip([TOTAL, DISTINCT, HALF_TURN, QUARTER_TURN, TREE_NODES])
        {
            let ours: Vec<_> = (0..=30).filter_map(|n| Some((n, term(sequence, n)?))).collect();
            assert_eq!(ours, reference::sequence(name), "{name}");
        }
        let large = reference::dark_rows().filter(|unit| unit.n >= 18);
        assert_eq!(
            DARK_ROWS,
            large.map(|unit| (unit.n, unit.rows, unit.count)).collect::<Vec<_>>()
        );
    }

    #[test]
    fn every_published_total_passes_and_its_neighbour_fails() {
        for (n, total) in reference::sequence("total") {
            assert_eq!(check_published(n, total).unwrap(), Agreement::Total);
            assert!(check_published(n, total + 8).is_err());
        }
    }

    #[test]
    fn an_unpublished_total_is_checked_modulo_8_and_by_its_size() {
        let refusal = |total: u128| check_published(30, total).unwrap_err().to_string();
        let likely = 337_000_000_000_000_000_000;
        assert_eq!(check_published(30, likely).unwrap(), Agreement::Modulo8);
        assert!(refusal(likely + 4).contains("modulo 8"));
        assert!(
            [8_000_000_000_000, 2 * likely].map(refusal).iter().all(|why| why.contains("far from"))
        );
    }
}
