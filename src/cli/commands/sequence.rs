//! `queens sequence`

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::ensure;
use queens::Sequence;
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::options::parse;
use crate::cli::output::table::Table;
use crate::cli::output::{TextOrJson, nobody_reads, plural, print, print_json, tell};
use crate::cli::signals::Signals;

/// Compute terms of related sequences, and compare with the OEIS
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens sequence
  queens sequence A032522 1..20
  queens sequence A051223 1..32 --time-limit 10m")]
pub struct Arguments {
    /// The sequence [default: list them all]
    #[arg(value_name = "A-NUMBER", value_parser = Sequence::named, requires = "indexes")]
    sequence: Option<&'static Sequence>,

    /// One of the OEIS's indexes, or an inclusive range such as 1..20
    #[arg(value_parser = parse::range)]
    indexes: Option<RangeInclusive<u32>>,

    /// Stop after this long, such as 90s or 3h50m
    #[arg(long, value_name = "TIME", value_parser = parse::time, requires = "sequence")]
    time_limit: Option<Duration>,

    /// How to print the terms: text is a b-file
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let Some((sequence, indexes)) = self.sequence.zip(self.indexes.clone()) else {
            return self.list();
        };
        [indexes.start(), indexes.end()]
            .into_iter()
            .try_for_each(|&index| sequence.check_index(index))?;
        let signals = Signals::catch()?.with_time_limit(self.time_limit)?;
        signals.finish(self.terms(sequence, indexes, &signals, quiet))
    }

    fn terms(
        &self,
        sequence: &Sequence,
        indexes: RangeInclusive<u32>,
        signals: &Signals,
        quiet: bool,
    ) -> anyhow::Result<Exit> {
        let name = sequence.name();
        let mut agreeing = 0;
        let mut unpublished = 0;
        for index in indexes.take_while(|_| !nobody_reads()) {
            let term = sequence.term(index, &signals.cancel)?;
            let published = sequence.published(index);
            let verdict = published
                .map_or("none", |published| if published == term { "agrees" } else { "differs" });
            match self.format {
                TextOrJson::Text => print(format_args!("{index} {term}"))?,
                TextOrJson::Json => print_json(
                    &json!({ "sequence": name, "index": index, "value": term.to_string(), "published": verdict }),
                )?,
            }
            ensure!(
                verdict != "differs",
                "{name}({index}) is published as {}, not {term}: run `queens verify`",
                published.unwrap_or(0)
            );
            *if published.is_some() { &mut agreeing } else { &mut unpublished } += 1;
        }
        if !quiet && !nobody_reads() {
            let rest = if unpublished > 0 {
                format!(", and {unpublished} more have none here to compare with")
            } else {
                String::new()
            };
            tell(format_args!(
                "{name}: the published value agrees with {}{rest}",
                plural(agreeing, "term")
            ));
        }
        Ok(Exit::Done)
    }

    fn list(&self) -> anyhow::Result<Exit> {
        let mut table = Table::new(&["sequence", "indexes", "published to", "counts"]);
        for sequence in Sequence::all() {
            let name = sequence.name();
            let meaning = sequence.meaning();
            let (first, last) = sequence.indexes().into_inner();
            let published = sequence
                .indexes()
                .rfind(|&index| sequence.published(index).is_some())
                .unwrap_or(first);
            table.push(vec![
                name.into(),
                format!("{first}..{last}"),
                published.to_string(),
                meaning.into(),
            ]);
            if self.format == TextOrJson::Json {
                print_json(
                    &json!({ "sequence": name, "meaning": meaning, "first": first, "last": last, "published_to": published }),
                )?;
            }
        }
        if self.format == TextOrJson::Text {
            print(table.text())?;
        }
        Ok(Exit::Done)
    }
}
