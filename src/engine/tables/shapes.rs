//! All the shapes of some rows, or of some columns, in groups that can be filled side by side.

use super::grouping::{Grouping, ListedSet};
use super::shape::Shape;
use crate::engine::bits::members;

/// The shapes that pair any of these listed lines with any of these searched ones.
pub struct ShapeGroup {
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
    pub groups: Vec<ShapeGroup>,
    /// For each of the shapes that it was made from.
    pub places: Vec<Place>,
}

impl Shapes {
    /// With `backwards`, each group is the other way round.
    pub fn new(shapes: impl Iterator<Item = Shape>, grouping: Grouping, backwards: bool) -> Self {
        let mut sorted: Vec<(Shape, u32)> =
            shapes.map(|shape| grouping.way_round(shape)).zip(0..).collect();
        sorted.sort_unstable_by_key(|&(shape, _)| {
            u64::from(shape.listed) << 32 | u64::from(shape.searched)
        });
        let mut places = vec![Place::default(); sorted.len()];
        let by_listed = sorted.chunk_by_mut(|a, b| a.0.listed == b.0.listed).map(ListedSet::new);

        let mut groups = Vec::new();
        let mut first = 0;
        for (searched, mut members) in grouping.sort(by_listed.collect()) {
            members.sort_by_cached_key(|set| spread(set.listed()));
            for (listed, set) in (first as u32..).zip(&members) {
                let mut place = 0;
                for &(shape, origin) in set.shapes() {
                    while searched[place] != shape.searched {
                        place += 1;
                    }
                    places[origin as usize] = Place { listed, searched: place as u32 };
                }
            }
            let listed = members.iter().map(ListedSet::listed).collect();
            groups.push(ShapeGroup { listed, searched, first });
            first += members.len();
        }
        if backwards {
            groups.iter_mut().for_each(ShapeGroup::reverse);
        }
        Self { groups, places }
    }

    /// For each listed set, how many searched sets its group has.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| group.listed.iter().map(|_| group.searched.len()))
    }
}

impl ShapeGroup {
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
