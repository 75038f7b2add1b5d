//! Standard error, as the bars see it.

use std::io::Result;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use console::{Term, measure_text_width};
use indicatif::{ProgressDrawTarget, TermLike};

/// A bar fills its line, so the `^C` that a terminal echoes would start another and leave the bar
/// behind. This keeps room for it.
#[derive(Debug)]
struct WithMargin {
    terminal: Term,
    /// Where the cursor is.
    column: AtomicUsize,
}

const MARGIN: u16 = 6;

/// Hidden if standard error is no terminal.
pub fn draw_target() -> ProgressDrawTarget {
    match ProgressDrawTarget::stderr() {
        target if target.is_hidden() => target,
        _ => {
            let terminal = WithMargin { terminal: Term::buffered_stderr(), column: 0.into() };
            ProgressDrawTarget::term_like_with_hz(Box::new(terminal), 20)
        }
    }
}

/// The columns and the lines that the bars may fill.
pub fn size() -> [usize; 2] {
    let (lines, columns) = Term::stderr().size();
    [columns.saturating_sub(MARGIN).max(1), lines].map(usize::from)
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty)?)),+) => {$(
        fn $name(&self $(, $argument: $kind)?) -> Result<()> {
            TermLike::$name(&self.terminal $(, $argument)?)
        }
    )+};
}

impl TermLike for WithMargin {
    fn width(&self) -> u16 {
        size()[0] as u16
    }

    fn height(&self) -> u16 {
        size()[1] as u16
    }

    /// indicatif fills each line to the width, and counts on the terminal to start the next. With a
    /// margin it would not.
    fn write_str(&self, text: &str) -> Result<()> {
        let mut column = if text.starts_with('\r') { 0 } else { self.column.load(Relaxed) };
        let width = measure_text_width(text.trim_start_matches('\r'));
        if width > 0 && column >= size()[0] {
            self.terminal.write_line("")?;
            column = 0;
        }
        self.column.store(column + width, Relaxed);
        self.terminal.write_str(text)
    }

    fn write_line(&self, text: &str) -> Result<()> {
        self.column.store(0, Relaxed);
        self.terminal.write_line(text)
    }

    fn clear_line(&self) -> Result<()> {
        self.column.store(0, Relaxed);
        self.terminal.clear_line()
    }

    forward! {
        move_cursor_up(lines: usize),
        move_cursor_down(lines: usize),
        move_cursor_right(columns: usize),
        move_cursor_left(columns: usize),
        flush()
    }
}
