//! Tables as aligned text or as Markdown.

pub struct Table {
    /// The heading first.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(heading: &[&str]) -> Self {
        Self { rows: vec![heading.iter().map(ToString::to_string).collect()] }
    }

    pub fn push(&mut self, row: Vec<String>) {
        self.rows.push(row);
    }

    /// The cells, padded, without the columns that are empty. Figures go to the right.
    fn padded(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let rows: Vec<Vec<String>> =
            self.rows.iter().map(|row| row.iter().map(|cell| escape(cell)).collect()).collect();
        let mut padded = vec![Vec::new(); self.rows.len()];
        for column in 0..self.rows[0].len() {
            let cells = || rows.iter().map(|row| row[column].as_str());
            let body = || cells().skip(1).filter(|cell| !cell.is_empty());
            if body().next().is_none() && rows.len() > 1 {
                continue;
            }
            let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0);
            let figures = width < 24
                && body().all(|cell| cell.starts_with(|first: char| first.is_ascii_digit()));
            for (row, cell) in padded.iter_mut().zip(cells()) {
                row.push(if figures {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:width$}")
                });
            }
        }
        padded
    }

    pub fn text(&self) -> String {
        let lines: Vec<String> =
            self.padded(as_plain_text).iter().map(|row| row.join("  ").trim_end().into()).collect();
        lines.join("\n")
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.padded(as_markdown_text);
        rows.insert(1, rows[0].iter().map(|cell| "-".repeat(cell.len())).collect());
        let lines: Vec<String> =
            rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
        lines.join("\n")
    }
}

/// Text from a file, with no line break or terminal code left in it, and nothing that XML forbids.
pub fn as_plain_text(text: &str) -> String {
    let is_unfit = |one: char| one.is_control() || matches!(one, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|one| if is_unfit(one) { ' ' } else { one }).collect()
}

/// The same, with nothing that Markdown would take for markup.
pub fn as_markdown_text(text: &str) -> String {
    let escaped = |one: char| match one {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => format!("\\{one}"),
        _ => one.to_string(),
    };
    as_plain_text(text).chars().map(escaped).collect()
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn as_csv_text(text: &str) -> String {
    let is_a_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_a_formula { "'" } else { "" })
}
