//! `queens stress`

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::Simd;
use serde_json::json;

use crate::bench::{Burner, Stress};
use crate::cli::exit::Exit;
use crate::cli::options::parse::{self, Auto};
use crate::cli::output::table::Table;
use crate::cli::output::terminal::{self, draw_target};
use crate::cli::output::{TextOrJson, duration, plural, print, print_json, tell, warn};
use crate::cli::signals::Signals;

const REDRAW: Duration = Duration::from_millis(250);
const READ_SENSORS: Duration = Duration::from_secs(2);

/// Under this share of the CPU time that its threads could have had, a burn-in falls short.
const LEAST_LOAD: f64 = 0.8;
const LINE_EVERY: Duration = Duration::from_secs(30);

/// Burn in a machine with checked counts on every core
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens stress
  queens stress --time-limit 2h --memory 8GB --format json")]
pub struct Arguments {
    /// Stop after this long, such as 90s or 3h50m [default: at Ctrl-C]
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    time_limit: Option<Duration>,

    /// Threads, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads)]
    threads: Option<usize>,

    /// The one instruction set to use [default: all that this CPU has]
    #[arg(long, value_parser = parse::simd())]
    simd: Option<Auto<Simd>>,

    /// Add cases with large tables, which take up to this much in all, such as 8GB
    #[arg(long, value_name = "SIZE", value_parser = parse::memory)]
    memory: Option<u64>,

    /// Spoil this thread's results on purpose, to see what a fault looks like
    #[arg(long, value_name = "THREAD")]
    inject_fault: Option<usize>,

    /// How to print the summary
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let stress = Stress::new(
            self.threads,
            self.simd.and_then(|simd| simd.0),
            self.memory,
            self.inject_fault,
        )?;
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
        let seconds = start.elapsed().as_secs_f64();
        let cpu_seconds: f64 = burners.iter().map(|burner| burner.cpu_seconds).sum();
        let load =
            cpu_seconds / (seconds * burners.len().min(crate::machine::usable_cpus()) as f64);
        match self.format {
            TextOrJson::Text => print(format_args!(
                "{}\n\n{}; {} of CPU time, which is {:.0}% of full load",
                table(&burners),
                summary(&stress, &burners, start),
                duration(cpu_seconds),
                100.0 * load.min(1.0)
            ))?,
            TextOrJson::Json => print_json(&json!({
                "rounds": rounds,
                "errors": errors,
                "seconds": seconds,
                "cpu_seconds": cpu_seconds,
                "load": load,
                "cases": stress.cases(),
                "highest_celsius": stress.celsius().map(|[_, highest]| highest),
                "threads": burners,
            }))?,
        }
        warn_of_shortfalls(&burners, load, stress.cases());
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

fn warn_of_shortfalls(burners: &[Burner], load: f64, cases: usize) {
    if load < LEAST_LOAD {
        warn(format_args!(
            "the burn-in falls short, with only {:.0}% of full load: it was suspended, or other programs ran",
            100.0 * load
        ));
    }
    let with_fewer_than = |rounds: u64| burners.iter().filter(|it| it.rounds < rounds).count();
    match [1, cases as u64].map(with_fewer_than) {
        [0, 0] => {}
        [0, short] => warn(format_args!(
            "the burn-in falls short, as {} did not get through all {cases} cases: run it for longer",
            plural(short, "thread")
        )),
        [idle, _] => warn(format_args!(
            "the burn-in falls short, as {} finished no count: run it for longer",
            plural(idle, "thread")
        )),
    }
}

/// Shows the table on a terminal, or else a line twice a minute, and tells of each fault at once.
fn watch(stress: &Stress, start: Instant, quiet: bool, ended: mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
    let screen = ProgressBar::with_draw_target(None, draw_target()).with_style(style);
    let mut told = vec![0; stress.burners().len()];
    let mut lines = 0;
    let mut next_reading = Duration::ZERO;
    let mut is_over = false;
    while !is_over {
        is_over = ended.recv_timeout(REDRAW) != Err(RecvTimeoutError::Timeout);
        if !is_over && start.elapsed() >= next_reading {
            stress.read_sensors();
            next_reading = start.elapsed() + READ_SENSORS;
        }
        let burners = stress.burners();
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
        let summary = summary(stress, &burners, start);
        if !quiet && !screen.is_hidden() {
            screen.set_message(live_table(burners, summary));
        } else if !quiet && start.elapsed() >= LINE_EVERY * (lines + 1) {
            lines = (start.elapsed().as_secs() / LINE_EVERY.as_secs()) as u32;
            tell(summary);
        }
    }
    screen.finish_and_clear();
}

/// Where the screen is too short for all threads, those with errors and the slowest matter most.
fn live_table(mut burners: Vec<Burner>, mut summary: String) -> String {
    let [columns, lines] = terminal::size();
    let shown = lines.saturating_sub(4).max(1);
    if burners.len() > shown {
        summary += &format!("; {} faster threads not shown", burners.len() - shown);
    }
    burners.sort_by_key(|burner| (burner.errors == 0, burner.speed.map(f64::to_bits)));
    burners.truncate(shown);
    burners.sort_by_key(|burner| burner.thread);
    let text = format!("{}\n{summary}", table(&burners));
    text.lines().map(|line| console::truncate_str(line, columns, "")).collect::<Vec<_>>().join("\n")
}

fn totals(burners: &[Burner]) -> (u64, u64) {
    burners
        .iter()
        .fold((0, 0), |(rounds, errors), burner| (rounds + burner.rounds, errors + burner.errors))
}

fn summary(stress: &Stress, burners: &[Burner], start: Instant) -> String {
    let (rounds, errors) = totals(burners);
    format!(
        "{} in {}, {errors} wrong{}",
        plural(rounds, "checked count"),
        duration(start.elapsed().as_secs_f64()),
        stress
            .celsius()
            .map_or(String::new(), |[now, most]| format!("; {now:.0} °C, and at most {most:.0}"))
    )
}

fn table(burners: &[Burner]) -> String {
    let mut table = Table::new(&["thread", "core", "rounds", "errors", "speed", "MHz"]);
    for Burner { thread, core, rounds, errors, speed, clock_mhz, .. } in burners {
        let core = core.map(|core| core.to_string());
        let speed = speed.map(|speed| format!("{:.0}%", 100.0 * speed));
        table.push(vec![
            thread.to_string(),
            core.unwrap_or_default(),
            rounds.to_string(),
            errors.to_string(),
            speed.unwrap_or_default(),
            clock_mhz.map(|mhz| mhz.to_string()).unwrap_or_default(),
        ]);
    }
    table.text()
}
