//! `queens list`

use std::ops::ControlFlow;

use queens::{Count, Engine, List};

use super::boards::{Boards, Format};
use super::exit::{Exit, refuse};
use super::output::stream;
use super::parse::{self, Auto};
use super::resources::With;

const SHEET_BOARDS: u64 = 1000;

/// Every larger board has more solutions than a sheet holds, even distinct ones.
const LARGEST_TO_FIT: u32 = 12;

/// Print every solution, ordered by the queens' columns from the first row down
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens list 6
  queens list 12 --format positions --limit 5
  queens list 8 --distinct --format svg > eight.svg     (a sheet holds up to 1000 boards)")]
pub struct Arguments {
    /// The size of the board, 0 to 30
    #[arg(value_parser = board, allow_negative_numbers = true)]
    n: u32,

    /// How to print the solutions
    #[arg(long, value_enum, default_value = "board")]
    format: Format,

    /// Stop after this many
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::whole(text, 1..=u64::MAX))]
    limit: Option<u64>,

    /// Print only the first of the solutions that differ by a rotation or a mirror
    #[arg(long)]
    distinct: bool,

    /// The method: auto is bitmask
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = parse::engine(&[Engine::Bitmask, Engine::Array, Engine::Stack]))]
    engine: Auto<Engine>,
}

fn board(text: &str) -> parse::Parsed<u32> {
    parse::board(text).map_err(|refusal| match text.parse::<u64>() {
        Ok(n) => format!("{refusal}; `queens solve {n}` gives one solution of a larger board"),
        Err(_) => refusal,
    })
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let limit = self.limit.unwrap_or(u64::MAX);
        if self.format == Format::Svg && limit > SHEET_BOARDS && !self.fits_a_sheet()? {
            return refuse(format!(
                "an SVG sheet holds up to {SHEET_BOARDS} boards, and N = {} has more: add --limit {SHEET_BOARDS} or less",
                self.n
            ));
        }
        let (mut boards, mut written) = (Boards::new(self.format, stream()), Ok(()));
        List::new(self.n).distinct(self.distinct).with(self.engine.0, List::engine).visit(
            |columns| {
                written = boards.push(columns);
                match written.is_ok() && boards.written() < limit {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            },
        )?;
        written.and_then(|()| boards.finish())?;
        Ok(Exit::Done)
    }

    fn fits_a_sheet(&self) -> queens::Result<bool> {
        let count = Count::new(self.n).distinct(self.distinct).threads(1);
        Ok(self.n <= LARGEST_TO_FIT && count.run()?.count() <= Some(SHEET_BOARDS.into()))
    }
}
