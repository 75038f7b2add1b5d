//! A cell depends on how its lines lie to each other, not on where they are or which way round. So rows, and
//! columns too, are reduced to *shapes*, and each shape is worked out once.

use crate::engine::bits::members;

/// In a set of searched lines, this bit is the line just after the first listed one. That leaves room for
/// lines before it too.
pub const AFTER_THE_FIRST: u32 = 15;

/// The rows or the columns of one colour, in steps of two lines from the first listed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub listed: u32,
    pub searched: u32,
}

impl Shape {
    /// From two half sets. The listed lines are the even ones, unless they are `shifted` to the odd ones.
    pub fn new(listed: u32, searched: u32, shifted: bool) -> Self {
        let first = listed.trailing_zeros() % 32;
        Self {
            listed: listed >> first,
            searched: searched << (AFTER_THE_FIRST - first - u32::from(shifted)),
        }
    }

    fn reversed(self) -> Self {
        let last = (self.listed | 1).ilog2();
        let searched = (u64::from(self.searched.reverse_bits()) << last >> 2) as u32;
        Self { listed: self.listed.reverse_bits() >> (31 - last), searched }
    }
}

/// The shapes that pair any of these listed lines with any of these searched ones.
pub struct Group {
    pub listed: Vec<u32>,
    pub searched: Vec<u32>,
    /// The number of its first listed set, among those of all groups.
    pub first: usize,
}

/// Where a shape is: the number of its listed set, and the place of its searched set in their group.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub listed: u32,
    pub searched: u32,
}

pub struct Shapes {
    pub groups: Vec<Group>,
    /// For each of the shapes that it was made from.
    pub places: Vec<Place>,
}

/// What a listed set must need of a loose group's searched sets.
const LEAST_SHARE: f64 = 0.75;

/// Which listed sets are put in one group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// Those that need just the same searched sets, so that no cell is filled in vain.
    Exact,
    /// Those that need most of them. Larger groups fill more slots.
    Loose,
}

impl Shapes {
    /// With `backwards`, each group is the other way round.
    pub fn new(shapes: impl Iterator<Item = Shape>, grouping: Grouping, backwards: bool) -> Self {
        let least_share = if grouping == Grouping::Exact { 1.0 } else { LEAST_SHARE };
        // A listed set that is its own reverse needs only half of its searched sets, but then fits no group.
        let least = |shape: Shape| match grouping {
            Grouping::Exact => shape.min(shape.reversed()),
            Grouping::Loose => std::cmp::min_by_key(shape, shape.reversed(), |it| it.listed),
        };
        let mut sorted: Vec<(Shape, u32)> = shapes.map(least).zip(0..).collect();
        sorted.sort_unstable_by_key(|&(shape, _)| {
            u64::from(shape.listed) << 32 | u64::from(shape.searched)
        });
        let mut places = vec![Place::default(); sorted.len()];
        let mut by_listed: Vec<_> =
            sorted.chunk_by_mut(|a, b| a.0.listed == b.0.listed).map(Needs::new).collect();
        by_listed.sort_by_key(|needs| std::cmp::Reverse(needs.sets));

        let mut groups: Vec<Group> = Vec::new();
        let mut members: Vec<(usize, Needs)> = Vec::new();
        for mut needs in by_listed {
            let found = needs.group_among(&groups, least_share).or_else(|| {
                needs.reverse();
                needs.group_among(&groups, least_share)
            });
            let number = found.unwrap_or_else(|| {
                groups.push(Group {
                    listed: Vec::new(),
                    searched: needs.searched().collect(),
                    first: 0,
                });
                groups.len() - 1
            });
            members.push((number, needs));
        }

        members.sort_by_key(|(group, needs)| (*group, spread(needs.listed())));
        for (listed, (number, needs)) in (0..).zip(&members) {
            let group = &mut groups[*number];
            group.first = listed as usize - group.listed.len();
            group.listed.push(needs.listed());
            let mut searched = 0;
            for &(shape, origin) in needs.shapes.iter() {
                while group.searched[searched as usize] != shape.searched {
                    searched += 1;
                }
                places[origin as usize] = Place { listed, searched };
            }
        }
        if backwards {
            groups = groups.iter().flat_map(Group::reversed).collect();
        }
        Self { groups, places }
    }

    /// For each listed set, how many searched sets its group has.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| group.listed.iter().map(|_| group.searched.len()))
    }
}

impl Group {
    /// The same shapes in the same order. Listed sets of different lengths part company.
    fn reversed(&self) -> Vec<Self> {
        let mut first = self.first;
        let reversed = |listed: &[u32]| {
            let shape = |listed: u32, searched: u32| Shape { listed, searched }.reversed();
            first += listed.len();
            Self {
                listed: listed.iter().map(|&set| shape(set, 0).listed).collect(),
                searched: self.searched.iter().map(|&set| shape(listed[0], set).searched).collect(),
                first: first - listed.len(),
            }
        };
        self.listed.chunk_by(|a, b| a.leading_zeros() == b.leading_zeros()).map(reversed).collect()
    }
}

/// Listed sets that spread alike have about equally many states, so they fill a vector evenly.
fn spread(listed: u32) -> (u32, u32) {
    let lines = || members(listed);
    let squares: u32 = lines().map(|line| line * line).sum();
    (listed.leading_zeros(), listed.count_ones() * squares - lines().sum::<u32>().pow(2))
}

/// The shapes that have one listed set, in order, each with its place among all.
struct Needs<'a> {
    shapes: &'a mut [(Shape, u32)],
    /// How many searched sets they have.
    sets: usize,
}

impl<'a> Needs<'a> {
    fn new(shapes: &'a mut [(Shape, u32)]) -> Self {
        Self { sets: shapes.chunk_by(|a, b| a.0 == b.0).count(), shapes }
    }

    fn listed(&self) -> u32 {
        self.shapes[0].0.listed
    }

    fn searched(&self) -> impl Iterator<Item = u32> {
        self.shapes.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0.searched)
    }

    fn reverse(&mut self) {
        self.shapes.iter_mut().for_each(|(shape, _)| *shape = shape.reversed());
        self.shapes.sort_unstable_by_key(|(shape, _)| shape.searched);
    }

    /// The smallest group that it may join.
    fn group_among(&self, groups: &[Group], least_share: f64) -> Option<usize> {
        groups.iter().rposition(|group| {
            let mut theirs = group.searched.iter();
            self.sets as f64 >= least_share * group.searched.len() as f64
                && self.searched().all(|set| theirs.find(|&&their| their >= set) == Some(&set))
        })
    }
}
