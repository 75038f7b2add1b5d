//! `queens status`

use queens::{Balance, Cancel, Status};

use crate::cli::exit::Exit;
use crate::cli::options::folders::Folders;
use crate::cli::output::table::Table;
use crate::cli::output::{TextOrJson, duration, percent, plural, print, print_json};

/// Show how far a checkpoint has come, by shard and host
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens status q24
  queens status here/q26 there/q26 --format json")]
pub struct Arguments {
    #[command(flatten)]
    folders: Folders,

    /// How to print the status
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let checkpoint = self.folders.open(&Cancel::new())?;
        let status = checkpoint.status()?;
        match self.format {
            TextOrJson::Text => print(text(&status))?,
            TextOrJson::Json => print_json(&status)?,
        }
        checkpoint.check()?;
        Ok(Exit::Done)
    }
}

fn text(status: &Status) -> String {
    let left = |seconds: Option<f64>| seconds.map_or("?".into(), duration);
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
    let balance = match status.balance {
        Balance::Incomplete => "no finished group fails",
        Balance::Fails => "FAILS",
        balance => balance.name(),
    };
    let caveats =
        if status.caveats.is_empty() { String::new() } else { format!("; {}", status.caveats) };
    format!(
        "N = {}, {} engine: {} done, {} of {} tasks\nCPU time: {} spent, {} left\nBalance: {balance}; {} audited{caveats}\n\n{}",
        status.n,
        status.engine,
        percent(status.share_done),
        status.tasks_done,
        status.tasks_total,
        duration(status.cpu_seconds),
        left(status.cpu_seconds_left),
        plural(status.tasks_audited, "task"),
        table.text()
    )
}
