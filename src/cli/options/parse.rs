//! Values of arguments. Each refusal says what is allowed.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::{Engine, MAX_N, Piece, Simd};

use crate::engine::shard::MAX_SHARDS;
use crate::machine::MAX_THREADS;

pub type Parsed<T> = Result<T, String>;

pub fn whole<T: FromStr + PartialOrd + Display>(
    text: &str,
    allowed: RangeInclusive<T>,
) -> Parsed<T> {
    let number = text.parse().ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| {
        format!("it must be a whole number from {} to {}", allowed.start(), allowed.end())
    })
}

pub fn board(text: &str) -> Parsed<u32> {
    whole(text, 0..=MAX_N)
}

pub fn threads(text: &str) -> Parsed<usize> {
    whole(text, 1..=MAX_THREADS)
}

/// One board, or a range, which is printed as one even if it has one board.
#[derive(Clone, Debug)]
pub struct Boards {
    pub sizes: RangeInclusive<u32>,
    pub is_range: bool,
}

/// Any board but the ordinary one may be this wide.
pub const WIDEST: u32 = 64;

/// The highest index of any sequence.
pub const LAST_INDEX: u32 = 465;

pub fn piece() -> impl TypedValueParser<Value = Piece> {
    PossibleValuesParser::new(Piece::ALL.iter().map(|piece| piece.name()))
        .try_map(|name| name.parse::<Piece>())
}

pub fn range(text: &str) -> Parsed<RangeInclusive<u32>> {
    let range = sizes(text, u32::MAX).map(|boards| boards.sizes);
    range.map_err(|_| "it must be a whole number, or a rising range such as 1..20".into())
}

pub fn boards(text: &str) -> Parsed<Boards> {
    sizes(text, MAX_N)
}

/// Boards up to `largest`. A refusal names the limit of the ordinary board.
pub fn sizes(text: &str, largest: u32) -> Parsed<Boards> {
    let board = |text: &str| whole(text, 0..=largest);
    let ends = ["..=", "..", "-"].into_iter().find_map(|separator| text.split_once(separator));
    let (first, last) = ends.unwrap_or((text, text));
    match (board(first), board(last)) {
        (Ok(first), Ok(last)) if first <= last => {
            Ok(Boards { sizes: first..=last, is_range: ends.is_some() })
        }
        (Ok(first), Ok(last)) => {
            Err(format!("the range runs backwards: write {last}..{first}, within 0 to {MAX_N}"))
        }
        _ => Err(format!(
            "N must be a whole number from 0 to {MAX_N}, or a range such as 8..12; another piece or board may be up to {WIDEST} wide"
        )),
    }
}

pub fn memory(text: &str) -> Parsed<u64> {
    let size = text.parse::<bytesize::ByteSize>();
    size.map(|size| size.as_u64()).map_err(|_| "it must be a size such as 512MiB or 4GB".into())
}

pub fn time(text: &str) -> Parsed<Duration> {
    if text.split(|one: char| !one.is_alphabetic()).any(|unit| unit == "M") {
        return Err("M would mean months: write minutes as m, such as 90m".into());
    }
    let time = slurm_time(text).or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| {
        "it must be a time above zero, with its units as in 90s or 3h50m, or as Slurm's 4:00:00 or 1-00:00:00".into()
    })
}

/// The forms of `sbatch --time`, but for minutes alone, which others would take for seconds.
fn slurm_time(text: &str) -> Option<Duration> {
    let (days, clock) =
        text.split_once('-').map_or((None, text), |(days, clock)| (Some(days), clock));
    let numbers: Vec<&str> = days.into_iter().chain(clock.split(':')).collect();
    let units: &[u64] = match (days, numbers.len()) {
        (Some(_), ..=4) => &[86400, 3600, 60, 1],
        (None, 3) => &[3600, 60, 1],
        (None, 2) => &[60, 1],
        _ => return None,
    };
    let seconds =
        |(number, unit): (&&str, &u64)| Some(u64::from(number.parse::<u32>().ok()?) * unit);
    numbers.iter().zip(units).map(seconds).sum::<Option<u64>>().map(Duration::from_secs)
}

pub fn seconds(text: &str) -> Parsed<f64> {
    let seconds = match text.parse() {
        Ok(seconds) => seconds,
        Err(_) => time(text)?.as_secs_f64(),
    };
    let is_allowed = seconds > 0.0 && seconds <= 86400.0;
    is_allowed
        .then_some(seconds)
        .ok_or_else(|| "it must be above 0, and up to 86400 seconds".into())
}

pub fn share(text: &str) -> Parsed<f64> {
    let percent = text.strip_suffix('%').and_then(|number| number.parse().ok());
    let percent = percent.filter(|&percent: &f64| percent > 0.0 && percent <= 100.0);
    percent
        .map(|percent| percent / 100.0)
        .ok_or_else(|| "it must be above 0% and up to 100%, with its sign, such as 2%".into())
}

/// One task, or an inclusive range of them.
pub fn task_range(text: &str) -> Parsed<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    let range = range.filter(|range: &RangeInclusive<u64>| !range.is_empty());
    range.ok_or_else(|| "it must be a task's number, or a rising range such as 40-52".into())
}

/// The same for an audit, which holds the number of each task.
pub fn tasks(text: &str) -> Parsed<RangeInclusive<u64>> {
    const LONGEST: u64 = 10_000_000;
    let range = task_range(text).ok().filter(|range| range.end() - range.start() < LONGEST);
    range.ok_or_else(|| {
        format!("it must be a task's number, or a range of up to {LONGEST} such as 40-52")
    })
}

pub fn rows(text: &str) -> Parsed<u32> {
    let digits = ["0x", "0X"].into_iter().find_map(|prefix| text.strip_prefix(prefix));
    u32::from_str_radix(digits.unwrap_or(text), 16).map_err(|_| {
        "it must be hexadecimal, such as 0x1a7, with bit r for row r and none from bit N up".into()
    })
}

pub fn shard(text: &str) -> Parsed<(u32, u32)> {
    let shard = text.split_once('/').and_then(|(index, shards)| {
        let shards = whole(shards, 1..=MAX_SHARDS).ok()?;
        Some((whole(index, 0..=shards - 1).ok()?, shards))
    });
    shard.ok_or_else(|| {
        format!("it must be I/M, such as 0/16, with M from 1 to {MAX_SHARDS} and I from 0 to M - 1")
    })
}

/// A value, or `auto` for none.
#[derive(Clone, Copy, Debug)]
pub struct Auto<T>(pub Option<T>);

fn auto_or<T>(names: Vec<&'static str>) -> impl TypedValueParser<Value = Auto<T>>
where
    T: FromStr + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(["auto"].into_iter().chain(names)).map(|name| Auto(name.parse().ok()))
}

pub fn engine(allowed: &[Engine]) -> impl TypedValueParser<Value = Auto<Engine>> + use<> {
    auto_or(allowed.iter().map(|engine| engine.name()).collect())
}

pub fn simd() -> impl TypedValueParser<Value = Auto<Simd>> {
    auto_or(Simd::ALL.iter().map(|simd| simd.name()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_sbatch_reads_them() {
        for (text, seconds) in [
            ("4:00:00", 14400),
            ("90:30", 5430),
            ("1-00:00:00", 86400),
            ("2-3", 183600),
            ("0-1:30", 5400),
        ] {
            assert_eq!(time(text), Ok(Duration::from_secs(seconds)), "{text}");
        }
        assert!(
            ["90", "0:00", "1:2:3:4", "1-", "-1:00", "1-2:3:4:5"]
                .map(time)
                .iter()
                .all(Result::is_err)
        );
    }
}
