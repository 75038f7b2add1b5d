//! A cell depends on how its lines lie to each other, not on where they are or which way round. So rows, and
//! columns too, are reduced to *shapes*, and each shape is worked out once.

use crate::engine::bits::members;

/// Where a shape's first listed line is put. That leaves room for searched lines on both sides.
const FIRST_LISTED: u32 = 15;

/// The rows or the columns of one colour, in steps of two lines. A searched line is the one just after the
/// listed line with its number, and none has the number 31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub listed: u32,
    pub searched: u32,
}

impl Shape {
    /// From two half sets. The listed lines are the even ones, unless they are `shifted` to the odd ones.
    pub fn new(listed: u32, searched: u32, shifted: bool) -> Self {
        Self { listed: listed << 1, searched: searched << u32::from(!shifted) }.in_place()
    }

    /// Its lines, as they lie on a board.
    pub fn lines(self) -> Vec<u32> {
        let listed = members(self.listed).map(|line| 2 * line);
        listed.chain(members(self.searched).map(|line| 2 * line + 1)).collect()
    }

    fn in_place(self) -> Self {
        let first = if self.listed == 0 { FIRST_LISTED } else { self.listed.trailing_zeros() };
        self.slid(FIRST_LISTED as i32 - first as i32)
    }

    /// No line may leave the word.
    fn slid(self, by: i32) -> Self {
        Self { listed: slid(self.listed, by), searched: slid(self.searched, by) }
    }

    fn reversed(self) -> Self {
        Self { listed: self.listed.reverse_bits(), searched: self.searched.reverse_bits() >> 1 }
    }
}

fn slid(lines: u32, by: i32) -> u32 {
    lines.rotate_left(by as u32)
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

/// Which listed sets are put in one group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// Those that need just the same searched sets, so that no cell is filled in vain.
    Exact,
    /// Those that need most of them. Larger groups fill more of so many slots.
    Loose { slots: usize },
}

impl Grouping {
    /// What a listed set must need of the searched sets of a group, which has so many `listed` ones.
    fn least_share(self, listed: usize) -> f64 {
        match self {
            Self::Exact => 1.0,
            Self::Loose { slots } if listed.is_multiple_of(slots) => 0.75,
            // A slot would be empty otherwise.
            Self::Loose { .. } => 0.6,
        }
    }
}

impl Shapes {
    /// With `backwards`, each group is the other way round.
    pub fn new(shapes: impl Iterator<Item = Shape>, grouping: Grouping, backwards: bool) -> Self {
        // A listed set that is its own reverse needs only half of its searched sets, but then fits no group.
        let least = |shape: Shape| match (grouping, shape.reversed().in_place()) {
            (Grouping::Exact, reversed) => shape.min(reversed),
            (Grouping::Loose { .. }, reversed) => {
                std::cmp::min_by_key(shape, reversed, |it| it.listed)
            }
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
            let found = needs.join(&groups, grouping).or_else(|| {
                needs.reverse();
                needs.join(&groups, grouping)
            });
            let number = found.unwrap_or_else(|| {
                groups.push(Group {
                    listed: Vec::new(),
                    searched: needs.searched().collect(),
                    first: 0,
                });
                groups.len() - 1
            });
            groups[number].listed.push(needs.listed());
            members.push((number, needs));
        }

        groups.iter_mut().for_each(|group| group.listed.clear());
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
            groups.iter_mut().for_each(Group::reverse);
        }
        Self { groups, places }
    }

    /// For each listed set, how many searched sets its group has.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| group.listed.iter().map(|_| group.searched.len()))
    }
}

impl Group {
    fn reverse(&mut self) {
        for listed in &mut self.listed {
            *listed = Shape { listed: *listed, searched: 0 }.reversed().listed;
        }
        for searched in &mut self.searched {
            *searched = Shape { listed: 0, searched: *searched }.reversed().searched;
        }
    }
}

/// Listed sets that spread alike have about equally many states, so they fill a vector evenly.
fn spread(listed: u32) -> (u32, u32) {
    let lines = || members(listed);
    let squares: u32 = lines().map(|line| line * line).sum();
    (
        listed.leading_zeros() + listed.trailing_zeros(),
        listed.count_ones() * squares - lines().sum::<u32>().pow(2),
    )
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

    /// Finds the smallest group that it may join, and slides its shapes to fit that.
    fn join(&mut self, groups: &[Group], grouping: Grouping) -> Option<usize> {
        let ours = ends(self.searched());
        let listed = self.listed();
        let slide_into = |group: &Group| {
            let theirs = ends(group.searched.iter().copied());
            let keeps_listed = |by: &i32| {
                (-(listed.trailing_zeros() as i32)..=listed.leading_zeros() as i32).contains(by)
            };
            (theirs[0] - ours[0]..=theirs[1] - ours[1]).filter(keeps_listed).find(|&by| {
                let mut theirs = group.searched.iter();
                let mut sets = self.searched().map(|set| slid(set, by));
                sets.all(|set| theirs.find(|&&their| their >= set) == Some(&set))
            })
        };
        let (number, by) = (groups.iter().enumerate().rev())
            .filter(|(_, group)| {
                self.sets as f64
                    >= grouping.least_share(group.listed.len()) * group.searched.len() as f64
            })
            .find_map(|(number, group)| Some((number, slide_into(group)?)))?;
        self.shapes.iter_mut().for_each(|(shape, _)| *shape = shape.slid(by));
        Some(number)
    }
}

/// The first and the last line of any of some sets, or 0 twice if they have none.
fn ends(sets: impl Iterator<Item = u32>) -> [i32; 2] {
    let lines = sets.fold(0, |all, set| all | set);
    [lines.trailing_zeros() % 32, lines.checked_ilog2().unwrap_or(0)].map(|line| line as i32)
}
