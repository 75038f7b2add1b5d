//! A comparison of runs as an SVG bar chart.

use plotters::prelude::*;

use super::compare::Standing;
use super::plot::{COLOURS, FONT};
use crate::cli::output::{figure, plural};

const WIDTH: i32 = 900;
const LINE: i32 = 26;
const MARGIN: i32 = 20;

/// Where the bars start, and the length of each workload's longest.
const BARS: i32 = 370;
const LONGEST: f64 = 220.0;
const LABEL_CHARACTERS: usize = 48;

pub fn draw(standings: &[Standing]) -> anyhow::Result<String> {
    let workloads: Vec<&[Standing]> = standings.chunk_by(|a, b| a.workload == b.workload).collect();
    let height = 2 * MARGIN + LINE * (1 + standings.len() + 2 * workloads.len()) as i32;
    let mut svg = String::new();
    let mut runs = Vec::new();
    let mut y = MARGIN;
    {
        let sheet =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        sheet.fill(&WHITE)?;
        sheet.draw(&Text::new("Speed by workload: longer is faster", (MARGIN, y), (FONT, 24)))?;
        for rivals in workloads {
            y += 2 * LINE;
            sheet.draw(&Text::new(
                &*rivals[0].workload,
                (MARGIN, y + 2),
                (FONT, 18, FontStyle::Bold),
            ))?;
            let fastest = rivals.iter().map(|one| one.relative_speed).fold(0.0, f64::max);
            for one in rivals {
                y += LINE;
                let name = format!("{} ({})", one.cpu, one.run);
                if !runs.contains(&name) {
                    runs.push(name.clone());
                }
                let colour =
                    COLOURS[runs.iter().position(|run| *run == name).unwrap_or(0) % COLOURS.len()];
                let end = BARS + (LONGEST * one.relative_speed / fastest).max(1.0) as i32;
                let label: String = name
                    .chars()
                    .take(LABEL_CHARACTERS)
                    .chain(name.chars().nth(LABEL_CHARACTERS).map(|_| '…'))
                    .collect();
                let result = format!(
                    "{}, {}x ({}, {})",
                    one.result(),
                    figure(one.relative_speed),
                    one.simd,
                    plural(one.threads, "thread")
                );
                sheet.draw(&Text::new(label, (MARGIN, y + 4), (FONT, 15)))?;
                sheet.draw(&Rectangle::new([(BARS, y), (end, y + LINE - 6)], colour.filled()))?;
                sheet.draw(&Text::new(result, (end + 8, y + 4), (FONT, 15)))?;
            }
        }
        sheet.present()?;
    }
    Ok(svg)
}
