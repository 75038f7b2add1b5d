//! A benchmark as an SVG chart.

use std::path::Path;

use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;

use super::bars::{self, Bar, COLOURS, FONT};
use super::row::Row;
use crate::bench::Machine;
use crate::cli::exit::refuse;
use crate::cli::output::table::as_plain_text;
use crate::cli::output::{duration, plural};

struct Curve {
    label: String,
    points: Vec<(i32, f64)>,
}

struct Chart {
    title: String,
    axes: [&'static str; 2],
    lines: Vec<Curve>,
    /// Drawn in grey, behind the lines.
    ideal: Option<Curve>,
}

pub fn check_name(path: &Path) -> anyhow::Result<()> {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("svg") => Ok(()),
        _ => refuse(format!("a plot is SVG, so the name {} must end in .svg", path.display())),
    }
}

pub fn draw(rows: &[Row], machine: &Machine) -> anyhow::Result<String> {
    let cpu = as_plain_text(&machine.cpu_in_full());
    if rows.iter().any(|row| row.growth.is_some()) {
        let label =
            |row: &Row| format!("{}, {}, {}", row.engine, row.simd, plural(row.threads, "thread"));
        let lines = lines(rows, label, |row| (row.n as i32, row.median_seconds));
        let times = || rows.iter().map(|row| row.median_seconds);
        let range = times().fold(f64::MAX, f64::min) / 2.0..times().fold(0.0, f64::max) * 2.0;
        let chart = Chart {
            title: format!("Time to count, on {cpu}"),
            axes: ["N", "median time"],
            lines,
            ideal: None,
        };
        return chart.render(LogCoord::from(range.log_scale()), &|seconds| duration(*seconds));
    }
    if rows.iter().all(|row| row.speedup.is_none()) {
        return bars::draw(&format!("Speed, on {cpu}"), &bars_of(rows));
    }
    let label = |row: &Row| format!("{}, {}, N = {}", row.engine, row.simd, row.n);
    let lines = lines(rows, label, |row| (row.threads as i32, row.speedup.unwrap_or(1.0)));
    let threads = || rows.iter().map(|row| row.threads as i32);
    let fewest = threads().min().unwrap_or(1);
    let most = threads().max().unwrap_or(1);
    let best = f64::from(most) / f64::from(fewest);
    let top = rows.iter().filter_map(|row| row.speedup).fold(best, f64::max) * 1.1;
    let ideal = Some(Curve { label: "ideal".into(), points: vec![(fewest, 1.0), (most, best)] });
    let chart =
        Chart { title: format!("Speed-up, on {cpu}"), axes: ["threads", "speed-up"], lines, ideal };
    chart.render(plotters::coord::types::RangedCoordf64::from(0.0..top), &|speedup| {
        format!("{speedup:.1}")
    })
}

/// Cases of one board compete with each other.
fn bars_of(rows: &[Row]) -> Vec<Bar> {
    let bar = |row: &Row| Bar {
        group: format!("N = {}", row.n),
        name: format!("{}, {}, {}", row.engine, row.simd, plural(row.threads, "thread")),
        speed: row.median_seconds.recip(),
        result: duration(row.median_seconds),
    };
    let mut rows: Vec<&Row> = rows.iter().collect();
    rows.sort_by_key(|row| row.n);
    rows.into_iter().map(bar).collect()
}

fn lines(
    rows: &[Row],
    label: impl Fn(&Row) -> String,
    point: impl Fn(&Row) -> (i32, f64),
) -> Vec<Curve> {
    let mut lines: Vec<Curve> = Vec::new();
    for row in rows {
        match lines.iter_mut().find(|line| line.label == label(row)) {
            Some(line) => line.points.push(point(row)),
            None => lines.push(Curve { label: label(row), points: vec![point(row)] }),
        }
    }
    lines.iter_mut().for_each(|line| line.points.sort_by_key(|point| point.0));
    lines
}

impl Chart {
    fn render<Y>(&self, vertical: Y, tick: &dyn Fn(&f64) -> String) -> anyhow::Result<String>
    where
        Y: Ranged<ValueType = f64> + ValueFormatter<f64>,
    {
        let across = || self.lines.iter().flat_map(|line| &line.points).map(|point| point.0);
        let first = across().min().unwrap_or(0);
        let last = across().max().unwrap_or(0).max(first + 1);
        let mut svg = String::new();
        {
            let sheet = SVGBackend::with_string(&mut svg, (800, 500)).into_drawing_area();
            sheet.fill(&WHITE)?;
            let mut chart = ChartBuilder::on(&sheet)
                .caption(&self.title, (FONT, 22))
                .margin(20)
                .x_label_area_size(45)
                .y_label_area_size(85)
                .build_cartesian_2d(first..last, vertical)?;
            chart
                .configure_mesh()
                .x_desc(self.axes[0])
                .y_desc(self.axes[1])
                .x_labels(20)
                .y_label_formatter(tick)
                .label_style((FONT, 16))
                .light_line_style(TRANSPARENT)
                .bold_line_style(BLACK.mix(0.1))
                .draw()?;
            let ideal = self.ideal.iter().map(|line| (line, RGBColor(190, 190, 190)));
            for (line, colour) in ideal.chain(self.lines.iter().zip(COLOURS.into_iter().cycle())) {
                let style = colour.filled().stroke_width(2);
                chart
                    .draw_series(LineSeries::new(line.points.iter().copied(), style).point_size(3))?
                    .label(&line.label)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            }
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperLeft)
                .label_font((FONT, 16))
                .background_style(WHITE.mix(0.85))
                .draw()?;
            sheet.present()?;
        }
        Ok(svg)
    }
}
