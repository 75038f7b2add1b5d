//! `queens verify`

use queens::Verified;
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::options::parse;
use crate::cli::output::{TextOrJson, duration, print};
use crate::verify::VERIFY_UP_TO;

/// Check every engine on this CPU against the published values
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens verify
  queens verify --up-to 20")]
pub struct Arguments {
    /// The largest board for the parity engine; slower engines stop earlier
    #[arg(long, value_name = "N", default_value_t = VERIFY_UP_TO)]
    #[arg(value_parser = parse::board, allow_negative_numbers = true)]
    up_to: u32,

    /// How to print the table
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut written = match self.format {
            TextOrJson::Text => {
                print(line(["published values", "engine", "simd", "N", "values", "time", "result"]))
            }
            TextOrJson::Json => Ok(()),
        };
        // A difference matters even if the table cannot be written, so the checks go on.
        queens::verify(self.up_to, |row| {
            if written.is_ok() {
                written =
                    print(if self.format == TextOrJson::Text { text(row) } else { json(row) });
            }
        })?;
        written?;
        Ok(Exit::Done)
    }
}

/// Rows appear as they end, so the widths are fixed.
fn line([what, engine, simd, boards, values, time, result]: [&str; 7]) -> String {
    format!("{what:31}  {engine:7}  {simd:6}  {boards:6}  {values:>6}  {time:>9}  {result}")
}

fn text(row: &Verified) -> String {
    let what = match row.method {
        Some(method) => format!("{} by the {method}", row.what),
        None => row.what.into(),
    };
    let boards = format!("{}..{}", row.boards.start(), row.boards.end());
    let result = if row.differences.is_empty() {
        "ok".into()
    } else {
        format!("WRONG: {}", row.differences.join("; "))
    };
    let time = duration(row.elapsed.as_secs_f64());
    line([
        &what,
        row.engine.name(),
        row.simd.name(),
        &boards,
        &row.values.to_string(),
        &time,
        &result,
    ])
}

fn json(row: &Verified) -> String {
    json!({
        "check": row.what,
        "engine": row.engine,
        "simd": row.simd,
        "method": row.method,
        "first_n": row.boards.start(),
        "last_n": row.boards.end(),
        "values": row.values,
        "differences": row.differences,
        "seconds": row.elapsed.as_secs_f64(),
    })
    .to_string()
}
