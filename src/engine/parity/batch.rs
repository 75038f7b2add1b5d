//! A task with room for its lists. For each tile, it makes and holds all the dark tables, and
//! then multiplies each light table by its dark ones as soon as it is made.

use std::ops::Range;

use rayon::prelude::*;

use super::columns::{Columns, PROBES, TREE};
use super::join::{Cell, Join, Tally};
use super::lists::{List, ListMaker, Lists};
use super::memory::tally_bytes;
use super::schedule::{Meeting, Place, Schedule};
use super::task::{Workshop, or_wider};
use super::units::Unit;
use crate::engine::watch::Stage;
use crate::error::Result;
use crate::simd::Backend;

/// Fewer units would use each list too seldom to be worth keeping it.
const LEAST_PART: usize = 24;

pub struct Batch<'a, B: Backend> {
    shop: &'a Workshop<B>,
    maker: ListMaker<'a, B>,
    schedule: &'a Schedule,
    lists: Lists<B>,
}

impl<'a, B: Backend> Batch<'a, B> {
    /// The fewest equal parts of a task that are likely to fit as batches, or else the whole.
    pub fn divide<'u>(
        shop: &Workshop<B>,
        maker: ListMaker<B>,
        units: &'u [Unit],
    ) -> Vec<(&'u [Unit], Schedule)> {
        let in_parts = |len: usize| {
            units
                .chunks(len.max(1))
                .map(move |part| (part, Schedule::new(shop.n, maker.columns, part)))
        };
        let halve = |&len: &usize| Some(len.div_ceil(2)).filter(|&half| half >= LEAST_PART);
        let fitting =
            |part: (&'u [Unit], Schedule)| Self::room_for_lists(shop, maker, &part.1).map(|_| part);
        std::iter::successors(Some(units.len()), halve)
            .find_map(|len| in_parts(len).map(fitting).collect())
            .unwrap_or_else(|| in_parts(units.len()).collect())
    }

    /// Makes the lists, unless they would not be used twice or do not fit.
    pub fn new(
        shop: &'a Workshop<B>,
        maker: ListMaker<'a, B>,
        schedule: &'a Schedule,
    ) -> Result<Option<Self>> {
        let Some(bytes) = Self::room_for_lists(shop, maker, schedule) else {
            return Ok(None);
        };
        let lists = maker.all(&schedule.names(), bytes)?;
        Ok(lists.map(|lists| Self { shop, maker, schedule, lists }))
    }

    /// What one tile's tables leave, if the lists are likely to fit it.
    pub fn room_for_lists(
        shop: &Workshop<B>,
        maker: ListMaker<B>,
        schedule: &Schedule,
    ) -> Option<usize> {
        let bytes = shop.memory.room().checked_sub(tile_bytes(shop.n, maker.columns, schedule))?;
        let worthwhile = schedule.products.len() > 1;
        (worthwhile && maker.likely_to_fit(&schedule.names(), bytes)).then_some(bytes)
    }

    /// The weighted sum of units that are `share` of the task.
    pub fn total<C: Cell>(&self, share: f64) -> Result<u128> {
        let list_bytes: usize = self.lists.values().map(List::bytes).sum();
        let spare = self.shop.memory.room().saturating_sub(list_bytes);
        let tiles_at_once =
            (spare / tile_bytes(self.shop.n, self.maker.columns, self.schedule)).max(1);
        let pass = |tiles: &[Range<usize>]| -> Result<u128> {
            tiles.par_iter().with_max_len(1).map(|tile| self.over_tile::<C>(tile, share)).sum()
        };
        self.maker.columns.tiles().chunks(tiles_at_once).map(pass).sum()
    }

    fn over_tile<C: Cell>(&self, tile: &Range<usize>, share: f64) -> Result<u128> {
        let (watch, [dark, light]) = (self.maker.watch, &self.schedule.meetings);
        let all = self.schedule.tables(0) + self.schedule.tables(1);
        let share =
            share * tile.len() as f64 / (all * self.maker.columns.sets[PROBES].len()) as f64;
        let tally = |meeting: &Meeting| {
            let tally = self.tally::<C>(meeting, tile)?;
            watch.advance(share * meeting.tables() as f64);
            Ok(tally)
        };
        let hold = |meeting: &Meeting| watch.work(Stage::Search, || tally(meeting));
        let held: Vec<Tally<C>> =
            dark.par_iter().with_max_len(1).map(hold).collect::<Result<_>>()?;

        let multiply = |number: usize, meeting: &Meeting| -> Result<u128> {
            let light = tally(meeting)?;
            let products = self.schedule.products.iter();
            let weighted = |&(weight, places): &(u32, [Place; 2])| {
                let tallies = [&held[places[0].meeting], &light];
                Ok(u128::from(weight) * self.product(tallies, places, tile)?)
            };
            products.filter(|(_, places)| places[1].meeting == number).map(weighted).sum()
        };
        let piece = |(number, meeting)| watch.work(Stage::Products, || multiply(number, meeting));
        light.par_iter().enumerate().with_max_len(1).map(piece).sum()
    }

    fn product<C: Cell>(
        &self,
        tallies: [&Tally<C>; 2],
        places: [Place; 2],
        tile: &Range<usize>,
    ) -> Result<u128> {
        let (columns, meetings) = (self.maker.columns, &self.schedule.meetings);
        let rows = columns.sets[TREE].len();
        let [dark, light] =
            [0, 1].map(|colour| tallies[colour].table(places[colour].member * rows));
        or_wider::<C>(dark.dot(self.shop.backend, light, columns.bands(tile)), || {
            let wide = |colour: usize| self.tally(&meetings[colour][places[colour].meeting], tile);
            self.product::<C::Wider>([&wide(0)?, &wide(1)?], places, tile)
        })
    }

    fn tally<C: Cell>(&self, meeting: &Meeting, tile: &Range<usize>) -> Result<Tally<C>> {
        let (List::Probes(probes), List::Tree(tree)) =
            (&self.lists[&meeting.probes], &self.lists[&meeting.grove])
        else {
            unreachable!("a list is of its name's role")
        };
        let columns = self.maker.columns;
        let join = Join::new(meeting.probes.class(columns), tree, meeting.offset);
        let mut tally = Tally::new(tile.len(), meeting.tables() * columns.sets[TREE].len());
        tally.clear();
        let probes = &probes[tile.start / columns.tile_width()];
        self.shop.meet(&join, probes, &mut tally, self.maker.watch)?;
        Ok(tally)
    }
}

/// The tallies of one tile: all the dark ones, a light one for each thread, and two that are wider.
fn tile_bytes(n: u32, columns: &Columns, schedule: &Schedule) -> usize {
    let bytes = |meeting: &Meeting| {
        tally_bytes(n, columns.tile_width(), meeting.tables() * columns.sets[TREE].len())
    };
    let [dark, light] = schedule.meetings.each_ref().map(|meetings| meetings.iter().map(bytes));
    let at_once = light.len().min(rayon::current_num_threads());
    let largest = [dark.clone(), light].map(|sizes| sizes.max().unwrap_or(0));
    dark.sum::<usize>() + at_once * largest[1] + 2 * (largest[0] + largest[1])
}
