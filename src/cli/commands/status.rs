//! `queens status`

use std::time::SystemTime;

use queens::{Balance, Cancel, Status};

use crate::cli::exit::Exit;
use crate::cli::options::folders::Folders;
use crate::cli::output::table::Table;
use crate::cli::output::{
    TextOrJson, duration, figure, percent, plural, print, print_json, ranges, warn,
};

/// A longer table of shards is shown only if it is asked for.
const SHORT_TABLE: usize = 16;

/// Show how far a checkpoint has come, by contributor or host
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens status q24
  queens status here/q26 there/q26 --format json")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// Show the table of shards, however long it is
    #[arg(long)]
    by_shard: bool,

    /// How to print the status
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let checkpoint = self.folders.open(&Cancel::new())?;
        let status = checkpoint.status()?;
        match self.format {
            TextOrJson::Text => print(text(&status, self.by_shard))?,
            TextOrJson::Json => print_json(&status)?,
        }
        for one in &status.contributors {
            if let Some(ahead) = one.clock_ahead_seconds {
                warn(format_args!(
                    "the clock of {} is at least {} ahead of this one, so its dates mean little",
                    one.name.escape_debug(),
                    duration(ahead)
                ));
            }
        }
        checkpoint.check()?;
        Ok(Exit::Done)
    }
}

fn left(seconds: Option<f64>) -> String {
    seconds.map_or("?".into(), duration)
}

fn contributors(status: &Status) -> String {
    let mut table = Table::new(&[
        "from",
        "tasks",
        "share",
        "pace",
        "audited",
        "disputed",
        "replaced",
        "last heard",
    ]);
    let if_any = |tasks: u64| if tasks > 0 { tasks.to_string() } else { String::new() };
    for one in &status.contributors {
        let silence = one.last_heard.map(|time| time.elapsed().unwrap_or_default().as_secs_f64());
        let quiet = if one.is_quiet { ", quiet" } else { "" };
        table.push(vec![
            one.name.clone(),
            one.tasks_done.to_string(),
            percent(one.share_done),
            one.share_a_day.filter(|&share| share > 0.0).map_or("?".into(), pace),
            one.tasks_audited.to_string(),
            if_any(one.tasks_disputed),
            if_any(one.tasks_replaced),
            silence.map_or("?".into(), |seconds| format!("{} ago{quiet}", duration(seconds))),
        ]);
    }
    table.text()
}

/// In the longest unit of time that takes less than the whole count.
fn pace(share_a_day: f64) -> String {
    let units = [(1.0, "day"), (24.0, "h"), (1440.0, "min")];
    let (in_a_day, unit) =
        units.into_iter().find(|(in_a_day, _)| share_a_day < *in_a_day).unwrap_or((86400.0, "s"));
    format!("{}%/{unit}", figure(100.0 * share_a_day / in_a_day))
}

fn shards(status: &Status) -> String {
    let mut table = Table::new(&[
        "shard",
        "host",
        "simd",
        "tasks",
        "shard done",
        "CPU time",
        "wall time",
        "time left",
    ]);
    for worker in &status.workers {
        table.push(vec![
            format!("{}/{}", worker.shard, worker.shards),
            worker.host.clone(),
            worker.simd.join(","),
            worker.tasks_done.to_string(),
            percent(worker.share_done),
            duration(worker.cpu_seconds),
            duration(worker.wall_seconds),
            left(worker.seconds_left),
        ]);
    }
    table.text()
}

fn text(status: &Status, by_shard: bool) -> String {
    let balance = match status.balance {
        Balance::Incomplete => "no finished group fails",
        Balance::Fails => "FAILS",
        balance => balance.name(),
    };
    let caveats =
        if status.caveats.is_empty() { String::new() } else { format!("; {}", status.caveats) };
    let mut text = format!(
        "{}\n\nN = {}, {} engine, scheme {}: {} done, {} of {} tasks\nCPU time: {} spent, {} left\nBalance: {balance}; {} audited{caveats}",
        contributors(status),
        status.n,
        status.engine,
        status.scheme.split(' ').next().unwrap_or_default(),
        percent(status.share_done),
        status.tasks_done,
        status.tasks_total,
        duration(status.cpu_seconds),
        left(status.cpu_seconds_left),
        plural(status.tasks_audited, "task"),
    );
    if !status.shards_not_begun.is_empty() {
        let shards = ranges(status.shards_not_begun.iter().map(|&shard| shard.into()));
        text += &format!("\nShards that never began: {shards}");
    }
    if let Some(end) = status.likely_end {
        let day = &humantime::format_rfc3339_seconds(end).to_string()[..10];
        let time =
            duration(end.duration_since(SystemTime::now()).unwrap_or_default().as_secs_f64());
        text += &format!(
            "\nLikely end: {day} (UTC), in {time}, if all who are not quiet keep their pace"
        );
    }
    let has_shards = status.workers.iter().any(|worker| worker.shards > 1);
    if by_shard || (has_shards && status.workers.len() <= SHORT_TABLE) {
        text += &format!("\n\n{}", shards(status));
    } else if has_shards {
        text += &format!("\n--by-shard adds a table of {}", plural(status.workers.len(), "row"));
    }
    text
}
