//! Speeds as an SVG bar chart.

use plotters::prelude::*;

pub const FONT: &str = "sans-serif";

/// Okabe and Ito's colours, which people with colour blindness can tell apart.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

const WIDTH: i32 = 900;
const LINE: i32 = 26;
const MARGIN: i32 = 20;

/// Where the bars start, and the length of each group's longest.
const BARS: i32 = 370;
const LONGEST: f64 = 220.0;
const LABEL_CHARACTERS: usize = 48;

pub struct Bar {
    /// Neighbours in one group share a scale.
    pub group: String,
    /// Bars with one name have one colour.
    pub name: String,
    pub speed: f64,
    pub result: String,
}

pub fn draw(title: &str, bars: &[Bar]) -> anyhow::Result<String> {
    let groups: Vec<&[Bar]> = bars.chunk_by(|a, b| a.group == b.group).collect();
    let height = 2 * MARGIN + LINE * (1 + bars.len() + 2 * groups.len()) as i32;
    let mut svg = String::new();
    let mut names = Vec::new();
    let mut y = MARGIN;
    {
        let sheet =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        sheet.fill(&WHITE)?;
        sheet.draw(&Text::new(format!("{title}: longer is faster"), (MARGIN, y), (FONT, 24)))?;
        for rivals in groups {
            y += 2 * LINE;
            sheet.draw(&Text::new(
                &*rivals[0].group,
                (MARGIN, y + 2),
                (FONT, 18, FontStyle::Bold),
            ))?;
            let fastest = rivals.iter().map(|one| one.speed).fold(0.0, f64::max);
            for one in rivals {
                y += LINE;
                let name = one.name.clone();
                if !names.contains(&name) {
                    names.push(name.clone());
                }
                let colour = COLOURS
                    [names.iter().position(|known| *known == name).unwrap_or(0) % COLOURS.len()];
                let end = BARS + (LONGEST * one.speed / fastest).max(1.0) as i32;
                let label: String = name
                    .chars()
                    .take(LABEL_CHARACTERS)
                    .chain(name.chars().nth(LABEL_CHARACTERS).map(|_| '…'))
                    .collect();
                sheet.draw(&Text::new(label, (MARGIN, y + 4), (FONT, 15)))?;
                sheet.draw(&Rectangle::new([(BARS, y), (end, y + LINE - 6)], colour.filled()))?;
                sheet.draw(&Text::new(&*one.result, (end + 8, y + 4), (FONT, 15)))?;
            }
        }
        sheet.present()?;
    }
    Ok(svg)
}
