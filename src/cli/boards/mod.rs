//! Solutions on standard output, as `list` and `solve` print them.

mod svg;

use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Rows like `. Q . .`, and an empty line after each board
    Board,
    /// One array of boards, each an array of rows like ".Q.."
    Json,
    /// A line for each solution, with the queens' columns
    Positions,
    /// A sheet of chessboards
    Svg,
}

pub const NO_SOLUTION: &str = "Solution does not exist";

pub struct Boards<W> {
    format: Format,
    out: W,
    written: u64,
    text: Vec<u8>,
    /// A sheet's size depends on how many boards it has, so they wait here.
    sheet: Vec<Vec<usize>>,
}

impl<W: Write> Boards<W> {
    pub fn new(format: Format, out: W) -> Self {
        Self { format, out, written: 0, text: Vec::new(), sheet: Vec::new() }
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    pub fn push(&mut self, columns: &[usize]) -> io::Result<()> {
        let (text, n) = (&mut self.text, columns.len());
        let square = |column: usize, queen: usize| if column == queen { b'Q' } else { b'.' };
        text.clear();
        match self.format {
            Format::Board => {
                for &queen in columns {
                    text.extend((0..n).flat_map(|column| {
                        [square(column, queen), if column + 1 < n { b' ' } else { b'\n' }]
                    }));
                }
                text.push(b'\n');
            }
            Format::Json => {
                text.extend(if self.written == 0 { b"[[" } else { b",[" });
                for (row, &queen) in columns.iter().enumerate() {
                    text.extend(if row == 0 { &b"\""[..] } else { b",\"" });
                    text.extend((0..n).map(|column| square(column, queen)).chain([b'"']));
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
            Format::Svg => self.sheet.push(columns.to_vec()),
        }
        self.written += 1;
        self.out.write_all(text)
    }

    pub fn finish(mut self) -> io::Result<()> {
        match (self.format, self.written) {
            (Format::Board, 0) => writeln!(self.out, "{NO_SOLUTION}")?,
            (Format::Json, 0) => writeln!(self.out, "[]")?,
            (Format::Json, _) => writeln!(self.out, "]")?,
            (Format::Svg, _) => svg::write_sheet(&mut self.out, &self.sheet)?,
            _ => {}
        }
        self.out.flush()
    }
}
