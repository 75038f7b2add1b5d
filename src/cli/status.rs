//! `queens status`

use std::path::PathBuf;

use queens::{Checkpoint, Status};

use super::exit::Exit;
use super::output::{TextOrJson, duration, percent, print, print_json, warn};
use super::table::Table;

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

#[derive(clap::Args)]
pub struct Folders {
    /// The checkpoint folders of one count
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl Folders {
    pub fn open(&self) -> queens::Result<Checkpoint> {
        Checkpoint::open(&self.folders)
            .inspect(|checkpoint| checkpoint.warnings().iter().for_each(warn))
    }
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let status = self.folders.open()?.status()?;
        match self.format {
            TextOrJson::Text => print(text(&status))?,
            TextOrJson::Json => print_json(&status)?,
        }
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
            worker.host.escape_debug().to_string(),
            worker.simd.join(",").escape_debug().to_string(),
            worker.tasks_done.to_string(),
            percent(worker.share_done),
            duration(worker.cpu_seconds),
            duration(worker.wall_seconds),
            left(worker.seconds_left),
        ]);
    }
    format!(
        "N = {}, {} engine: {} done, {} of {} tasks\nCPU time: {} spent, {} left\n\n{}",
        status.n,
        status.engine,
        percent(status.share_done),
        status.tasks_done,
        status.tasks_total,
        duration(status.cpu_seconds),
        left(status.cpu_seconds_left),
        table.text()
    )
}
