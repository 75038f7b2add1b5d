//! Sets of rows or columns as bit masks.

pub fn full(width: u32) -> u32 {
    (1 << width) - 1
}

#[inline(always)]
pub fn members(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let line = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        line
    })
}

/// The sets of one size, in increasing order.
pub fn of_size(width: u32, size: u32) -> impl Iterator<Item = u32> {
    // The lowest run of ones carries into the next bit, and the rest of that run goes to the bottom.
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some(full(size)), next).take_while(move |&set| set <= full(width))
}

/// The subsets of one size, in increasing order.
pub fn subsets(set: u32, size: u32) -> impl Iterator<Item = u32> {
    let mut lines = [0; 32];
    lines.iter_mut().zip(members(set)).for_each(|(line, member)| *line = 1 << member);
    let chosen = move |places: u32| members(places).map(|place| lines[place as usize]).sum();
    of_size(set.count_ones(), size).map(chosen)
}

/// How many sets `of_size` gives.
pub fn choose(width: u32, size: u32) -> u64 {
    let step = |ways, taken| ways * u64::from(width.saturating_sub(taken)) / u64::from(taken + 1);
    (0..size).fold(1, step)
}

/// The masks that close, or open, the gaps between every other bit, a doubling at a time.
const GAPS: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

/// Bit i of it is bit 2i of `set`.
pub fn even_half(set: u32) -> u32 {
    (0..4).fold(set & GAPS[0], |half, step| (half | half >> (1 << step)) & GAPS[step + 1])
}

/// The set that has these halves.
pub fn interleave(even: u32, odd: u32) -> u32 {
    let spaced =
        |half: u32| (0..4).rev().fold(half, |set, step| (set | set << (1 << step)) & GAPS[step]);
    spaced(even) | spaced(odd) << 1
}

/// 2 if `ours` is the less, 1 if they are equal, and otherwise 0. Of two things that a symmetry swaps,
/// one then stands for both.
pub fn twice_if_less<T: Ord>(ours: T, theirs: T) -> u32 {
    u32::from(ours < theirs) + u32::from(ours <= theirs)
}

/// Each two members of a set, the lesser first.
pub fn pairs(set: u32) -> impl Iterator<Item = [u32; 2]> {
    members(set).flat_map(move |b| members(set & ((1 << b) - 1)).map(move |a| [a, b]))
}
