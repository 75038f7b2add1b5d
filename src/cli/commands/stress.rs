//! `queens stress`

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::internal::{Burner, Stress};
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::options::parse;
use crate::cli::output::table::Table;
use crate::cli::output::terminal::draw_target;
use crate::cli::output::{TextOrJson, duration, plural, print, print_json, tell};
use crate::cli::signals::Signals;

const REDRAW: Duration = Duration::from_millis(250);
const LINE_EVERY: Duration = Duration::from_secs(30);

/// Burn in a machine with checked counts on every core, until it is stopped
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens stress
  queens stress --time-limit 2h --format json")]
pub struct Arguments {
    /// Stop after this long, such as 90s or 3h50m [default: at Ctrl-C]
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    time_limit: Option<Duration>,

    /// Threads, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads)]
    threads: Option<usize>,

    /// Spoil this thread's results on purpose, to see what a fault looks like
    #[arg(long, value_name = "THREAD")]
    inject_fault: Option<usize>,

    /// How to print the summary
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let stress = Stress::new(self.threads, self.inject_fault)?;
        let start = Instant::now();
        let signals = Signals::catch()?.with_time_limit(self.time_limit)?;
        std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel();
            std::thread::Builder::new()
                .spawn_scoped(scope, || watch(&stress, start, quiet, ended))?;
            let ran = stress.run(&signals.cancel);
            drop(running);
            anyhow::Ok(ran?)
        })?;
        let burners = stress.burners();
        let (rounds, errors) = totals(&burners);
        match self.format {
            TextOrJson::Text => {
                print(format_args!("{}\n\n{}", table(&burners), summary(&burners, start)))?
            }
            TextOrJson::Json => {
                print_json(
                    &json!({ "rounds": rounds, "errors": errors, "seconds": start.elapsed().as_secs_f64(), "threads": burners }),
                )?;
            }
        }
        let injected =
            if self.inject_fault.is_some() { ", with a fault put in on purpose" } else { "" };
        anyhow::ensure!(
            errors == 0,
            "{}{injected}: do not trust this machine with a count",
            plural(errors, "wrong result")
        );
        Ok(match signals.exit() {
            Exit::Unfinished if rounds > 0 => Exit::Done,
            exit => exit,
        })
    }
}

/// Shows the table on a terminal, or else a line twice a minute, and tells of each fault at once.
fn watch(stress: &Stress, start: Instant, quiet: bool, ended: mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
    let screen = ProgressBar::with_draw_target(None, draw_target()).with_style(style);
    let mut told = vec![0; stress.burners().len()];
    let mut lines = 0;
    let mut is_over = false;
    while !is_over {
        is_over = ended.recv_timeout(REDRAW) != Err(RecvTimeoutError::Timeout);
        let mut burners = stress.burners();
        for (burner, told) in burners.iter().zip(&mut told) {
            for fault in &burner.faults[std::mem::replace(told, burner.faults.len())..] {
                let place = burner
                    .core
                    .map_or(format!("thread {}", burner.thread), |core| format!("core {core}"));
                screen.suspend(|| {
                    tell(format_args!(
                        "WRONG on {place} after {}: {}: {}",
                        duration(fault.seconds),
                        fault.case,
                        fault.what
                    ))
                });
            }
        }
        let summary = summary(&burners, start);
        if !quiet && !screen.is_hidden() {
            // Where the screen is too short for all, those with errors and the slowest matter most.
            let room = usize::from(console::Term::stderr().size().0).saturating_sub(5).max(1);
            burners.sort_by_key(|burner| (burner.errors == 0, burner.speed.map(f64::to_bits)));
            burners.truncate(room);
            burners.sort_by_key(|burner| burner.thread);
            screen.set_message(format!("{}\n{summary}", table(&burners)));
        } else if !quiet && start.elapsed() >= LINE_EVERY * (lines + 1) {
            lines += 1;
            tell(summary);
        }
    }
    screen.finish_and_clear();
}

fn totals(burners: &[Burner]) -> (u64, u64) {
    burners
        .iter()
        .fold((0, 0), |(rounds, errors), burner| (rounds + burner.rounds, errors + burner.errors))
}

fn summary(burners: &[Burner], start: Instant) -> String {
    let (rounds, errors) = totals(burners);
    format!(
        "{} in {}, {errors} wrong",
        plural(rounds, "checked count"),
        duration(start.elapsed().as_secs_f64())
    )
}

fn table(burners: &[Burner]) -> String {
    let mut table = Table::new(&["thread", "core", "rounds", "errors", "speed"]);
    for Burner { thread, core, rounds, errors, speed, .. } in burners {
        let core = core.map(|core| core.to_string());
        let speed = speed.map(|speed| format!("{:.0}%", 100.0 * speed));
        table.push(vec![
            thread.to_string(),
            core.unwrap_or_default(),
            rounds.to_string(),
            errors.to_string(),
            speed.unwrap_or_default(),
        ]);
    }
    table.text()
}
