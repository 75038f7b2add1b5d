//! `queens sequence`

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use queens::{Count, Ending, Outcome, Sequence};
use serde_json::json;

use crate::cli::exit::{Exit, refuse};
use crate::cli::options::parse;
use crate::cli::options::share::Share;
use crate::cli::options::with::With;
use crate::cli::output::progress::{Gauge, Meter};
use crate::cli::output::table::Table;
use crate::cli::output::verdict::close;
use crate::cli::output::{TextOrJson, nobody_reads, plural, print, print_json, ranges, tell};
use crate::cli::signals::Signals;
use crate::evidence::published::check_term;

/// Compute terms of related sequences, and compare with the OEIS
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens sequence
  queens sequence A032522 1..20
  queens sequence A051223 1..32 --time-limit 10m --checkpoint superqueens
  queens sequence A032522 41 --checkpoint half41 --shard 0/8")]
pub struct Arguments {
    /// The sequence [default: list them all]
    #[arg(value_name = "A-NUMBER", value_parser = Sequence::named, requires = "indexes")]
    sequence: Option<&'static Sequence>,

    /// One of the OEIS's indexes, or an inclusive range such as 1..20
    #[arg(value_parser = parse::range)]
    indexes: Option<RangeInclusive<u32>>,

    /// Threads, 1 to 4096 [default: the CPUs this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = parse::threads)]
    #[arg(allow_negative_numbers = true, requires = "sequence")]
    threads: Option<usize>,

    /// The numbering of one term's tasks, as `split` names it
    #[arg(long, value_name = "NAME", requires = "sequence")]
    scheme: Option<String>,

    #[command(flatten)]
    share: Share,

    /// Stop after this long, such as 90s or 3h50m
    #[arg(long, value_name = "TIME", value_parser = parse::time, requires = "sequence")]
    time_limit: Option<Duration>,

    /// How to print the terms: text is a b-file
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

/// What the terms so far have shown.
#[derive(Default)]
struct Tally {
    agreeing: u64,
    uncompared: u64,
    by_theorem: u64,
    theorem: &'static str,
}

impl Arguments {
    pub fn run(self, quiet: bool) -> anyhow::Result<Exit> {
        let is_one_term = self.indexes.as_ref().is_some_and(|all| all.start() == all.end());
        if (self.share.has_chosen_tasks() || self.scheme.is_some()) && !is_one_term {
            return refuse("--task and --scheme are for one term: give a sequence and one index");
        } else if self.share.is_given() && self.sequence.is_none() {
            return refuse("--checkpoint is for counting terms: give a sequence and its indexes");
        }
        let Some((sequence, indexes)) = self.sequence.zip(self.indexes.clone()) else {
            return self.list(quiet);
        };
        indexes.clone().try_for_each(|index| sequence.check_index(index))?;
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
        let meter = Arc::new(Meter::new(quiet));
        let mut tally = Tally::default();
        let has_several = indexes.start() != indexes.end();
        for index in indexes.take_while(|_| !nobody_reads()) {
            if !sequence.has_tasks() && !self.share.is_given() && self.scheme.is_none() {
                let term = sequence.term_on(index, self.threads, &signals.cancel)?;
                self.print_term(sequence, index, term, None, &mut tally)?;
                continue;
            }
            let term_name = sequence.name_of_count(index);
            let below = self.share.checkpoint.as_ref().filter(|_| has_several);
            let count = (self.share.apply(sequence.count(index)?)).with(
                below.map(|folder| folder.join(format!("{name}-{index}"))),
                Count::checkpoint,
            );
            let outcome = self.count(count, &format!("{name}({index})"), &meter, signals)?;
            if outcome.ending != Ending::Finished && self.share.checkpoint.is_some() {
                let arguments = format!("--sequence {name} {index}");
                return Ok(self.share.tell_of_stop(
                    &term_name,
                    &arguments,
                    &outcome,
                    self.time_limit,
                    signals,
                ));
            } else if !self.share.is_partial() || outcome.ending != Ending::Finished {
                let term = sequence.term_from(index, &outcome, &signals.cancel)?;
                self.print_term(sequence, index, term, outcome.theorem, &mut tally)?;
            }
            let summary = self.share.summary(&term_name, &outcome);
            close(&outcome.verdict, &summary, quiet || !self.share.is_given())?;
        }
        if !quiet && !nobody_reads() && !self.share.is_partial() {
            tally.tell(name);
        }
        Ok(Exit::Done)
    }

    fn count(
        &self,
        count: Count,
        name: &str,
        meter: &Arc<Meter>,
        signals: &Signals,
    ) -> queens::Result<Outcome> {
        let display = Arc::clone(meter);
        let name = name.to_owned();
        let outcome = count
            .with(self.threads, Count::threads)
            .with(self.scheme.clone(), Count::scheme)
            .cancel_with(&signals.cancel)
            .on_progress(move |progress| display.show(&[Gauge::new(name.clone(), progress)]))
            .run();
        meter.clear();
        outcome
    }

    fn print_term(
        &self,
        sequence: &Sequence,
        index: u32,
        term: u128,
        theorem: Option<&'static str>,
        tally: &mut Tally,
    ) -> anyhow::Result<()> {
        let name = sequence.name();
        let published = sequence.published(index);
        let verdict = published
            .map_or("none", |published| if published == term { "agrees" } else { "differs" });
        let mut object = json!({ "sequence": name, "index": index, "value": term.to_string(), "published": verdict });
        if let Some(theorem) = theorem {
            object["theorem"] = theorem.into();
            tally.theorem = theorem;
            tally.by_theorem += 1;
        }
        match self.format {
            TextOrJson::Text => print(format_args!("{index} {term}"))?,
            TextOrJson::Json => print_json(&object)?,
        }
        check_term(name, index, term)?;
        *if published.is_some() { &mut tally.agreeing } else { &mut tally.uncompared } += 1;
        Ok(())
    }

    fn list(&self, quiet: bool) -> anyhow::Result<Exit> {
        let mut table = Table::new(&["sequence", "indexes", "our copy ends", "counts"]);
        for sequence in Sequence::all() {
            let name = sequence.name();
            let meaning = sequence.meaning();
            let (first, last) = sequence.indexes().into_inner();
            let copied = sequence.indexes().rfind(|&index| sequence.published(index).is_some());
            let copied = copied.unwrap_or(first);
            let (taken, gaps): (Vec<u32>, Vec<u32>) =
                sequence.indexes().partition(|&index| sequence.check_index(index).is_ok());
            table.push(vec![
                name.into(),
                ranges(taken.into_iter().map(u64::from)).replace('-', ".."),
                copied.to_string(),
                meaning.into(),
            ]);
            if self.format == TextOrJson::Json {
                print_json(
                    &json!({ "sequence": name, "meaning": meaning, "first": first, "last": last, "gaps": gaps, "published_to": copied }),
                )?;
            }
        }
        if self.format == TextOrJson::Text {
            print(table.text())?;
        }
        if !quiet {
            tell(
                "note: the OEIS may have more terms than our copy, so look there before you call one new",
            );
        }
        Ok(Exit::Done)
    }
}

impl Tally {
    fn tell(&self, name: &str) {
        if self.by_theorem > 0 {
            tell(format_args!(
                "note: {} needed no search: {}",
                plural(self.by_theorem, "term"),
                self.theorem
            ));
        }
        let [agreeing, uncompared] = [self.agreeing, self.uncompared].map(|it| plural(it, "term"));
        let verdict = match [self.agreeing, self.uncompared] {
            [_, 0] => format!("the published value agrees with {agreeing}"),
            [0, _] => format!(
                "our copy of the OEIS ends earlier, so no published value checks {uncompared}"
            ),
            [_, more] => format!(
                "the published value agrees with {agreeing}, and our copy of the OEIS ends before the other {more}"
            ),
        };
        tell(format_args!("{name}: {verdict}"));
    }
}
