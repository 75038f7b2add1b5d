//! Units of one layer and one cut, worked out together.

use super::super::check::balance;
use super::super::plan::sets::split;
use super::super::plan::{ByColour, Colour, Cut, Layer, Parity, Task, Unit};
use super::cell::LINE;
use super::columns::Columns;
use super::costs::{self, Method};
use super::fill::{Copies, Filler, Originals, Shape};
use super::products::{Account, MOST_UNITS_IN_AN_ACCOUNT};
use super::settings::{Purpose, Settings};
use crate::engine::parallel;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// One unit's place in a batch.
pub struct Member {
    pub unit: Unit,
    pub account: usize,
    /// If it has the spot checks of its task, the tile that has them and a seed that places them.
    pub spots: Option<(usize, u64)>,
}

pub struct Batch<'a, B: Backend> {
    pub backend: B,
    pub settings: &'a Settings,
    pub layer: Layer,
    pub cut: Cut<'a>,
    pub task_numbers: Vec<u64>,
    pub columns: Columns,
    /// Even halves of the dark columns.
    pub tiles: Vec<Vec<u32>>,
    pub accounts: Vec<Account>,
    pub members: Vec<Member>,
    pub fillers: ByColour<Filler<B>>,
}

impl<'a, B: Backend> Batch<'a, B> {
    /// `tasks` have one layer and one cut. There is no batch if none of their cells can count.
    pub fn new(
        backend: B,
        settings: &'a Settings,
        tasks: &[Task<'a>],
        watch: &Watch,
    ) -> Result<Option<Self>> {
        let Task { layer, cut, .. } = tasks[0];
        let (n, counting) = (layer.n, settings.purpose == Purpose::Count);
        let copies = Copies { width: (counting && n.is_multiple_of(2)).then_some(n / 2) };
        let mut kept: Vec<Unit> = tasks.iter().flat_map(|task| task.units.clone()).collect();
        let columns =
            watch.work(Stage::Setup, || Columns::new(layer, cut, &kept, copies.width.is_some()));
        kept.retain(|&unit| columns.has_room_for(unit));
        if kept.is_empty() {
            return Ok(None);
        }

        let methods = ByColour::from_fn(|colour| match settings.method {
            Some(method) => method.if_possible::<B>(layer, colour),
            None if counting && kept.len() > 1 => costs::method::<B>(layer, colour),
            None => costs::without_lists::<B>(layer, colour),
        });
        let joins = methods.dark == Method::Join || methods.light == Method::Join;
        let widest = costs::widest_tile(n, joins);
        let most_tables = match joins || !counting {
            true => (kept.len(), kept.len()),
            false => Shape::most_tables(n, &kept),
        };
        let most = settings.memory.tile_width(n, most_tables, columns.odd.len()).min(widest);
        let tiles = cut_into_tiles(&columns, copies, most);

        let (accounts, members) = watch.work(Stage::Setup, || enrol(tasks, &columns, tiles.len()));
        let filler = |&colour: &Colour| {
            let classes: Vec<_> =
                members.iter().map(|member| member.unit.classes(n, colour)).collect();
            let originals = Originals::new(colour, copies, &columns, &tiles);
            Filler::new((backend, settings), (layer, methods[colour]), originals, &classes, watch)
        };
        let (dark, light) = parallel::both(|| filler(&Colour::Dark), || filler(&Colour::Light));
        let fillers = ByColour { dark: dark?, light: light? };
        let task_numbers = tasks.iter().map(|task| task.number).collect();
        Ok(Some(Self {
            backend,
            settings,
            layer,
            cut,
            task_numbers,
            columns,
            tiles,
            accounts,
            members,
            fillers,
        }))
    }

    /// The colour whose tables are held: that with fewer. In bytes it must be that with more queens,
    /// whose numbers are the smaller.
    pub fn held(&self) -> Colour {
        let is_dark = match self.settings.cell_bytes {
            1 => self.layer.dark_queens() == self.layer.crowded_queens(),
            _ => self.fillers.dark.tables() < self.fillers.light.tables(),
        };
        if is_dark { Colour::Dark } else { Colour::Light }
    }

    /// The cells of a spread table over one tile.
    pub fn cells(&self, tile: usize) -> usize {
        self.tiles[tile].len().next_multiple_of(LINE) * self.columns.odd.len()
    }
}

/// The even halves, in tiles that have at `most` so many originals of either colour.
fn cut_into_tiles(columns: &Columns, copies: Copies, most: usize) -> Vec<Vec<u32>> {
    let is_original = |colour: Colour, half: u32| {
        copies.is_original(Parity::Even, columns.taken(colour, Parity::Even, half))
    };
    let originals_of = |bundle: &[u32]| {
        let of_colour = |colour| bundle.iter().filter(|&&half| is_original(colour, half)).count();
        of_colour(Colour::Dark).max(of_colour(Colour::Light))
    };
    let mut tiles = columns.tiles(most, &originals_of);
    // With the copies of one colour first and those of the other last, each has its originals side
    // by side.
    for tile in &mut tiles {
        tile.sort_by_key(|&half| {
            (!is_original(Colour::Dark, half), is_original(Colour::Light, half))
        });
    }
    tiles
}

/// Gives each unit its account, and one unit of each task the spot checks.
fn enrol(tasks: &[Task], columns: &Columns, tiles: usize) -> (Vec<Account>, Vec<Member>) {
    let (mut accounts, mut members) = (Vec::new(), Vec::<Member>::new());
    for (place, task) in tasks.iter().enumerate() {
        assert!(task.units.len() <= MOST_UNITS_IN_AN_ACCOUNT);
        let first = members.len();
        for &unit in task.units.iter().filter(|&&unit| columns.has_room_for(unit)) {
            let minor_key = balance::minor_key(task.cut, split(unit.dark_rows));
            let ours = Account { task: place, weight: unit.weight, minor_key };
            let account = accounts.iter().rposition(|&known| known == ours).unwrap_or_else(|| {
                accounts.push(ours);
                accounts.len() - 1
            });
            members.push(Member { unit, account, spots: None });
        }
        if let Some(checked) = fastrand::choice(&mut members[first..]) {
            checked.spots = Some((fastrand::usize(..tiles), fastrand::u64(..)));
        }
    }
    (accounts, members)
}
