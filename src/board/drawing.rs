//! A sheet of chessboards in SVG. The queens are shapes, so only the coordinates need a font.

use std::fmt::Write;

use super::board::Board;
use super::clash::Clash;

/// The side of a square, and the gap around a board.
const SQUARE: usize = 40;
const GAP: usize = 28;

/// A square is dark when its row and column add up to an even number, as in the parity engine.
const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="80" height="80" patternUnits="userSpaceOnUse">
<rect width="80" height="80" fill="#f0d9b5"/><path d="M0 0h40v80h40V40H0z" fill="#b58863"/>
</pattern>
<g id="queen" stroke="#fffaf0" stroke-width="0.8" stroke-linejoin="round">
<path d="M11 28 6 13l7.5 8L13 9.5l4.7 10.5L20 8l2.3 12L27 9.5 26.5 21 34 13l-5 15z"/>
<rect x="10" y="29" width="20" height="5" rx="1.5"/>
<circle cx="6" cy="12" r="2.2"/><circle cx="13" cy="8.5" r="2.2"/><circle cx="20" cy="7" r="2.2"/>
<circle cx="27" cy="8.5" r="2.2"/><circle cx="34" cy="12" r="2.2"/>
</g>
</defs>"##;

/// Draws boards of `n`, each with its queens at some rows and columns. All have the given and
/// blocked squares of `problem`, and a red line for each of `clashes`.
pub fn sheet(
    n: usize,
    boards: &[Vec<(usize, usize)>],
    problem: Option<&Board>,
    clashes: &[Clash],
) -> String {
    let side = SQUARE * n;
    let across = boards.len().min(boards.len().isqrt().max(4));
    let [width, height] =
        [across, boards.len().div_ceil(across.max(1))].map(|boards| GAP + boards * (side + GAP));
    let mut svg = String::new();
    let mut line =
        |text: std::fmt::Arguments| writeln!(svg, "{text}").expect("a string takes any text");
    line(format_args!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    ));
    line(format_args!("{DEFINITIONS}"));
    for (number, queens) in boards.iter().enumerate() {
        let [x, y] = [number % across, number / across].map(|place| GAP + place * (side + GAP));
        line(format_args!(r##"<g transform="translate({x} {y})" fill="#1d1d24">"##));
        line(format_args!(
            r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5c4330" stroke-width="2"/>"##
        ));
        line(format_args!(r##"<g font-family="sans-serif" font-size="12" fill="#808080">"##));
        for (at, middle) in (0..n).map(|at| (at, SQUARE * at + SQUARE / 2)) {
            line(format_args!(
                r#"<text x="{middle}" y="-6" text-anchor="middle">{at}</text><text x="-5" y="{}" text-anchor="end">{at}</text>"#,
                middle + 4
            ));
        }
        line(format_args!("</g>"));
        for (problem, square) in
            problem.iter().flat_map(|problem| (0..n * n).map(move |square| (problem, square)))
        {
            let row = (square / n) as u32;
            let column = (square % n) as u32;
            let [x, y] = [square % n, square / n].map(|line| SQUARE * line);
            if problem.is_blocked(row, column) {
                line(format_args!(
                    r##"<path d="M{x} {y}h40v40h-40z" fill="#55504c"/><path d="M{x} {y}m12 12 16 16m0-16-16 16" stroke="#c9c2ba" stroke-width="2.5"/>"##
                ));
            } else if problem.is_given(row, column) {
                line(format_args!(
                    r##"<rect x="{}" y="{}" width="36" height="36" rx="6" fill="#56b4e9" stroke="#0b4f7a" stroke-width="2"/>"##,
                    x + 2,
                    y + 2
                ));
            }
        }
        for Clash { first, second, .. } in clashes {
            let [y1, x1, y2, x2] =
                [first.0, first.1, second.0, second.1].map(|line| SQUARE * line + SQUARE / 2);
            line(format_args!(
                r##"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="#d7191c" stroke-width="6" stroke-linecap="round"/>"##
            ));
        }
        for (row, column) in queens {
            line(format_args!(
                r##"<use xlink:href="#queen" x="{}" y="{}"/>"##,
                SQUARE * column,
                SQUARE * row
            ));
        }
        line(format_args!("</g>"));
    }
    svg + "</svg>\n"
}
