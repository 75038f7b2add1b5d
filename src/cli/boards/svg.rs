//! A sheet of chessboards. The queens are shapes, so it needs no font.

use std::io::{self, Write};

/// The side of a square, and the gap around a board.
const SQUARE: usize = 40;
const GAP: usize = 20;

/// A square is dark when its row and column add up to an even number, as in the parity engine.
const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="80" height="80" patternUnits="userSpaceOnUse">
<rect width="80" height="80" fill="#f0d9b5"/><path d="M0 0h40v80h40V40H0z" fill="#b58863"/>
</pattern>
<g id="queen" fill="#1d1d24" stroke="#fffaf0" stroke-width="0.8" stroke-linejoin="round">
<path d="M11 28 6 13l7.5 8L13 9.5l4.7 10.5L20 8l2.3 12L27 9.5 26.5 21 34 13l-5 15z"/>
<rect x="10" y="29" width="20" height="5" rx="1.5"/>
<circle cx="6" cy="12" r="2.2"/><circle cx="13" cy="8.5" r="2.2"/><circle cx="20" cy="7" r="2.2"/>
<circle cx="27" cy="8.5" r="2.2"/><circle cx="34" cy="12" r="2.2"/>
</g>
</defs>"##;

pub fn write_sheet(out: &mut impl Write, boards: &[Vec<usize>]) -> io::Result<()> {
    let side = SQUARE * boards.first().map_or(0, Vec::len);
    let across = boards.len().min(boards.len().isqrt().max(4));
    let down = boards.len().div_ceil(across.max(1));
    let [width, height] = [across, down].map(|boards| GAP + boards * (side + GAP));
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(out, "{DEFINITIONS}")?;
    for (number, columns) in boards.iter().enumerate() {
        let [x, y] = [number % across, number / across].map(|place| GAP + place * (side + GAP));
        writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
        writeln!(
            out,
            r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5c4330" stroke-width="2"/>"##
        )?;
        for (row, column) in columns.iter().enumerate() {
            writeln!(
                out,
                r##"<use xlink:href="#queen" x="{}" y="{}"/>"##,
                SQUARE * column,
                SQUARE * row
            )?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}
