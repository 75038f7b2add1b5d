//! Which listed sets share their searched sets, and so can share a vector.

use std::cmp::{Reverse, min_by_key};

use super::shape::{Shape, slid};

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    /// A group's listed sets need just the same searched sets, so that no cell is filled in vain.
    Exact,
    /// One that needs the `least_share` of them may join too, if it gets a spare one of so many slots.
    Loose { slots: usize, least_share: f64 },
}

/// A group while it forms.
struct Forming<'a> {
    searched: Vec<u32>,
    ends: [i32; 2],
    members: Vec<ListedSet<'a>>,
}

impl Grouping {
    /// A shape or its reverse.
    pub(super) fn way_round(self, shape: Shape) -> Shape {
        let reversed = shape.reversed().in_place();
        match self {
            Self::Exact => shape.min(reversed),
            // A listed set that is its own reverse needs only half of its searched sets, but then fits no group.
            Self::Loose { .. } => min_by_key(shape, reversed, |shape| shape.listed),
        }
    }

    /// The searched sets of each group, in order, and its members, slid to fit them.
    pub(super) fn sort(
        self,
        mut all: Vec<ListedSet>,
    ) -> impl Iterator<Item = (Vec<u32>, Vec<ListedSet>)> {
        all.sort_by_key(|set| Reverse(set.sets));
        let mut groups: Vec<Forming> = Vec::new();
        for mut set in all {
            let home = self.home(&set, &groups).or_else(|| {
                set.reverse();
                self.home(&set, &groups)
            });
            match home {
                Some((number, by)) => groups[number].members.push(set.slid(by)),
                None => groups.push(Forming {
                    searched: set.searched().collect(),
                    ends: set.ends,
                    members: vec![set],
                }),
            }
        }
        groups.into_iter().map(|group| (group.searched, group.members))
    }

    /// The last group that has all that a listed `set` needs, and how far they must slide.
    fn home(self, set: &ListedSet, groups: &[Forming]) -> Option<(usize, i32)> {
        let is_needed = |group: &Forming| {
            let least_share = match self {
                Self::Loose { slots, least_share }
                    if !group.members.len().is_multiple_of(slots) =>
                {
                    least_share
                }
                _ => 1.0,
            };
            set.sets as f64 >= least_share * group.searched.len() as f64
        };
        let slide_into = |group: &Forming| {
            let slides = group.ends[0] - set.ends[0]..=group.ends[1] - set.ends[1];
            slides.filter(|&by| set.can_slide(by)).find(|&by| {
                is_subset(
                    set.searched().map(|lines| slid(lines, by)),
                    group.searched.iter().copied(),
                )
            })
        };
        (groups.iter().enumerate().rev())
            .filter(|(_, group)| is_needed(group))
            .find_map(|(number, group)| Some((number, slide_into(group)?)))
    }
}

/// Both are in order.
fn is_subset(mut some: impl Iterator<Item = u32>, mut all: impl Iterator<Item = u32>) -> bool {
    some.all(|set| all.find(|&other| other >= set) == Some(set))
}

/// Some shapes that have one listed set, in order, each with its place among all.
pub struct ListedSet<'a> {
    shapes: &'a mut [(Shape, u32)],
    /// How many searched sets they have.
    sets: usize,
    /// The first and the last line of any of those, or 0 twice if they have none.
    ends: [i32; 2],
}

impl<'a> ListedSet<'a> {
    pub fn new(shapes: &'a mut [(Shape, u32)]) -> Self {
        let lines = shapes.iter().fold(0, |all, (shape, _)| all | shape.searched);
        let ends = [lines.trailing_zeros() % 32, lines.checked_ilog2().unwrap_or(0)];
        let sets = shapes.chunk_by(|a, b| a.0 == b.0).count();
        Self { shapes, sets, ends: ends.map(|line| line as i32) }
    }

    pub fn shapes(&self) -> &[(Shape, u32)] {
        self.shapes
    }

    pub fn listed(&self) -> u32 {
        self.shapes[0].0.listed
    }

    fn searched(&self) -> impl Iterator<Item = u32> {
        self.shapes.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0.searched)
    }

    fn can_slide(&self, by: i32) -> bool {
        let listed = self.listed();
        (-(listed.trailing_zeros() as i32)..=listed.leading_zeros() as i32).contains(&by)
    }

    fn slid(self, by: i32) -> Self {
        self.shapes.iter_mut().for_each(|(shape, _)| *shape = shape.slid(by));
        Self { ends: self.ends.map(|line| line + by), ..self }
    }

    fn reverse(&mut self) {
        self.shapes.iter_mut().for_each(|(shape, _)| *shape = shape.reversed());
        self.shapes.sort_unstable_by_key(|(shape, _)| shape.searched);
        *self = Self::new(std::mem::take(&mut self.shapes));
    }
}
