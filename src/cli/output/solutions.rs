//! Solutions on standard output, as `list` and `solve` print them.

use std::io::{self, Write};

use queens::Board;

use crate::board::drawing::sheet;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Rows like `. Q . .`, and an empty line after each board; `q` is given and `x` blocked
    Board,
    /// One array of boards, each an array of rows like ".Q.."
    Json,
    /// A line for each solution, with the queens' columns
    Positions,
    /// A sheet of chessboards
    Svg,
}

pub const NO_SOLUTION: &str = "Solution does not exist";

pub struct Solutions<'a, W> {
    /// Its given queens and blocked squares are set apart.
    problem: Option<&'a Board>,
    format: Format,
    out: W,
    written: u64,
    text: Vec<u8>,
    /// A sheet's size depends on how many boards it has, so they wait here.
    sheet: Vec<Vec<(usize, usize)>>,
}

impl<'a, W: Write> Solutions<'a, W> {
    pub fn new(format: Format, problem: Option<&'a Board>, out: W) -> Self {
        Self { problem, format, out, written: 0, text: Vec::new(), sheet: Vec::new() }
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    pub fn push(&mut self, columns: &[usize]) -> io::Result<()> {
        let text = &mut self.text;
        let n = columns.len();
        let square = |row: usize, column: usize| match (column == columns[row], self.problem) {
            (true, Some(problem)) if problem.is_given(row as u32, column as u32) => b'q',
            (false, Some(problem)) if problem.is_blocked(row as u32, column as u32) => b'x',
            (true, _) => b'Q',
            (false, _) => b'.',
        };
        text.clear();
        match self.format {
            Format::Board => {
                for row in 0..n {
                    text.extend((0..n).flat_map(|column| {
                        [square(row, column), if column + 1 < n { b' ' } else { b'\n' }]
                    }));
                }
                text.push(b'\n');
            }
            Format::Json => {
                text.extend(if self.written == 0 { b"[[" } else { b",[" });
                for row in 0..n {
                    text.extend(if row == 0 { &b"\""[..] } else { b",\"" });
                    text.extend((0..n).map(|column| square(row, column)).chain([b'"']));
                }
                text.push(b']');
            }
            Format::Positions => {
                for &column in columns {
                    // Byte by byte, as a call to copy one or two costs more.
                    itoa::Buffer::new().format(column).bytes().for_each(|digit| text.push(digit));
                    text.push(b' ');
                }
                text.pop();
                text.push(b'\n');
            }
            Format::Svg => self.sheet.push(columns.iter().copied().enumerate().collect()),
        }
        self.written += 1;
        self.out.write_all(text)
    }

    pub fn finish(mut self) -> io::Result<()> {
        match (self.format, self.written) {
            (Format::Board, 0) => writeln!(self.out, "{NO_SOLUTION}")?,
            (Format::Json, 0) => writeln!(self.out, "[]")?,
            (Format::Json, _) => writeln!(self.out, "]")?,
            (Format::Svg, _) => {
                let n = self.sheet.first().map_or(0, Vec::len);
                self.out.write_all(sheet(n, &self.sheet, self.problem, &[]).as_bytes())?;
            }
            _ => {}
        }
        self.out.flush()
    }
}
