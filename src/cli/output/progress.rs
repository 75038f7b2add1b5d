//! Progress on standard error: bars on a terminal, and otherwise a line twice a minute.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use queens::Progress;

use super::terminal::draw_target;
use super::{duration, percent, tell};

/// A count that ends sooner needs no bar.
const FIRST_BAR: Duration = Duration::from_millis(150);
const LINE_EVERY: Duration = Duration::from_secs(30);
const STEPS: u64 = 1000;

pub struct Meter {
    quiet: bool,
    start: Instant,
    screen: MultiProgress,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    bars: Vec<ProgressBar>,
    lines: u32,
}

/// One bar, or one part of a line.
pub struct Gauge {
    label: String,
    share: f64,
    spent: Duration,
    left: Option<Duration>,
}

impl Gauge {
    pub fn new(label: String, progress: &Progress) -> Self {
        Self {
            label,
            share: progress.share,
            spent: progress.earlier + progress.elapsed,
            left: progress.remaining(),
        }
    }

    fn text(&self) -> String {
        let left = self.left.map_or("?".into(), |left| duration(left.as_secs_f64()));
        format!(
            "{} done, {} spent, {left} left",
            percent(self.share),
            duration(self.spent.as_secs_f64())
        )
    }
}

impl Meter {
    pub fn new(quiet: bool) -> Self {
        Self {
            quiet,
            start: Instant::now(),
            screen: MultiProgress::with_draw_target(draw_target()),
            shown: Mutex::default(),
        }
    }

    /// A gauge of everything since the start, at an even pace.
    pub fn overall(&self, label: &str, share: f64) -> Gauge {
        let progress = Progress { share, elapsed: self.start.elapsed(), ..Progress::default() };
        Gauge::new(label.into(), &progress)
    }

    pub fn show(&self, gauges: &[Gauge]) {
        let mut shown = self.shown.lock().expect("drawing does not panic");
        let elapsed = self.start.elapsed();
        if self.quiet || elapsed < FIRST_BAR {
            return;
        }
        if !self.screen.is_hidden() {
            shown.bars.resize_with(gauges.len(), || self.screen.add(bar()));
            for (bar, gauge) in shown.bars.iter().zip(gauges) {
                bar.set_prefix(gauge.label.clone());
                bar.set_position((gauge.share * STEPS as f64) as u64);
                bar.set_message(gauge.text());
            }
        } else if elapsed >= LINE_EVERY * (shown.lines + 1) {
            shown.lines = (elapsed.as_secs() / LINE_EVERY.as_secs()) as u32;
            let parts: Vec<String> =
                gauges.iter().map(|gauge| format!("{}: {}", gauge.label, gauge.text())).collect();
            tell(parts.join("; "));
        }
    }

    pub fn note(&self, note: &str) {
        if !self.quiet {
            self.screen.suspend(|| tell(format_args!("note: {note}")));
        }
    }

    /// Takes the bars away, until there is more to show.
    pub fn clear(&self) {
        for bar in self.shown.lock().expect("drawing does not panic").bars.drain(..) {
            bar.finish_and_clear();
            self.screen.remove(&bar);
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:8.bold} {bar:20.cyan/blue} {wide_msg}");
    ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
}
