//! Figures as people read them.

/// Three significant digits, or every digit before the point.
pub fn figure(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).clamp(0.0, 12.0) } else { 0.0 };
    // The sum of no numbers is -0, and adding 0 makes that 0.
    format!("{:.1$}", value + 0.0, decimals as usize)
}

pub fn duration(seconds: f64) -> String {
    const DAY: f64 = 86400.0;
    let (unit, name) = match seconds {
        0.0 => (1.0, "s"),
        ..1.0 => (0.001, "ms"),
        ..120.0 => (1.0, "s"),
        ..7200.0 => (60.0, "min"),
        _ if seconds < 3.0 * DAY => (3600.0, "h"),
        _ if seconds < 730.0 * DAY => (DAY, "days"),
        _ => (365.25 * DAY, "years"),
    };
    format!("{} {name}", figure(seconds / unit))
}

/// It shows the first digits of a tiny share, and rounds up to 100% only what adding up has lost.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 1.0 => format!("{}%", figure(percent)),
        percent => format!("{:.1}%", (percent * 10.0 + 1e-8).floor() / 10.0),
    }
}

/// With a prefix such as M or G.
pub fn rate(per_second: f64) -> String {
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, prefix) =
        prefixes.into_iter().find(|(unit, _)| per_second >= *unit).unwrap_or((1.0, ""));
    format!("{}{prefix}", figure(per_second / unit))
}
