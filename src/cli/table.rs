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
    fn padded(&self) -> Vec<Vec<String>> {
        let mut padded = vec![Vec::new(); self.rows.len()];
        for column in 0..self.rows[0].len() {
            let cells = || self.rows.iter().map(|row| row[column].as_str());
            let body = || cells().skip(1).filter(|cell| !cell.is_empty());
            if body().next().is_none() {
                continue;
            }
            let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0);
            let figures = body().all(|cell| cell.starts_with(|first: char| first.is_ascii_digit()));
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
            self.padded().iter().map(|row| row.join("  ").trim_end().into()).collect();
        lines.join("\n")
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.padded();
        rows.insert(1, rows[0].iter().map(|cell| "-".repeat(cell.len())).collect());
        let lines: Vec<String> =
            rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
        lines.join("\n")
    }
}
