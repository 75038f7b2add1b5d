//! Standard error, as the bars see it.

use std::io::Result;

use console::Term;
use indicatif::{ProgressDrawTarget, TermLike};

/// A bar fills its line, so the `^C` that a terminal echoes would start another and leave the bar
/// behind. This keeps room for it.
#[derive(Debug)]
struct WithMargin(Term);

const MARGIN: u16 = 6;

/// Hidden if standard error is no terminal.
pub fn draw_target() -> ProgressDrawTarget {
    match ProgressDrawTarget::stderr() {
        target if target.is_hidden() => target,
        _ => {
            ProgressDrawTarget::term_like_with_hz(Box::new(WithMargin(Term::buffered_stderr())), 20)
        }
    }
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty)?)),+) => {$(
        fn $name(&self $(, $argument: $kind)?) -> Result<()> {
            TermLike::$name(&self.0 $(, $argument)?)
        }
    )+};
}

impl TermLike for WithMargin {
    fn width(&self) -> u16 {
        self.0.width().saturating_sub(MARGIN).max(1)
    }

    forward! {
        move_cursor_up(lines: usize),
        move_cursor_down(lines: usize),
        move_cursor_right(columns: usize),
        move_cursor_left(columns: usize),
        write_line(text: &str),
        write_str(text: &str),
        clear_line(),
        flush()
    }
}
