//! A report as a page of Markdown, which also reads well as plain text.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::audits::AuditSummary;
use super::hosts::HostReport;
use super::report::Report;
use crate::board::piece::Piece;
use crate::board::position::Position;
use crate::engine::Engine;
use crate::engine::scheme::Scheme;
use crate::evidence::{Caveats, rfc_3339};
use crate::sequence::Sequence;
use crate::wording::figures::duration;
use crate::wording::table::{Table, as_markdown_text};
use crate::wording::{plural, wrapped};

const CREDIT: &str = "Splitting by colour is the published work of peterallenwebb/pnqueens and \
    SergeyChere/colorsplit-nqueens, both on GitHub.";

impl Report {
    /// The page that `queens report` prints, as Markdown in 100 columns.
    pub fn page(&self) -> String {
        let sections = [
            (self.title(), self.summary()),
            ("## What was counted".into(), self.problem()),
            ("## Check it again".into(), self.commands()),
            ("## Checks".into(), vec![self.check_list()]),
            ("## Audits".into(), self.audit_table()),
            ("## Who did the work".into(), self.host_table()),
        ];
        let blocks =
            sections.into_iter().flat_map(|(title, blocks)| [title].into_iter().chain(blocks));
        Vec::from_iter(blocks.filter(|block| !block.is_empty())).join("\n\n")
    }

    fn title(&self) -> String {
        let name = match self.sequence.zip(self.index) {
            Some(("A000170", n)) => format!("A000170({n}) = Q({n})"),
            Some((sequence, index)) => format!("{sequence}({index})"),
            None => format!("The count of a board of {}", self.n),
        };
        match self.term.or(self.count) {
            Some(value) => format!("# {name} = {value}"),
            None if self.failures.is_empty() => format!("# {name} is not finished"),
            None => format!("# {name} FAILS a check"),
        }
    }

    fn summary(&self) -> Vec<String> {
        let verdict = match self.count {
            Some(_) if self.checks.published == "agrees" => {
                "no check fails, and it agrees with the published value"
            }
            Some(_) => "no check fails, but it was compared with no published value",
            None if self.failures.is_empty() => "no check fails so far, but tasks are missing",
            None => "there is no total, because a check fails",
        };
        let cpu_seconds = self.hosts.iter().fold(0.0, |sum, host| sum + host.cpu_seconds);
        let days = match [self.started, self.ended].map(day) {
            [first, last] if first == last => format!("on {first}"),
            [first, last] => format!("from {first} to {last}"),
        };
        let summary = format!(
            "**Verdict: {verdict}.** Of its {}, {} are recorded and {} audited. It was counted {days} \
             (UTC), in {} of CPU time.",
            plural(self.tasks_total, "task"),
            self.tasks_done,
            self.tasks_audited,
            duration(cpu_seconds)
        );
        vec![wrapped(&summary), list(self.failures.iter().map(|failure| as_markdown_text(failure)))]
    }

    fn problem(&self) -> Vec<String> {
        let n = self.n;
        let (pieces, shape, board) = match self.subject {
            Scheme::Board(start) | Scheme::Colours(start) => {
                let shape = if start.rules.torus { "a torus" } else { "a board" };
                (
                    start.rules.piece,
                    shape,
                    Some(start).filter(|&it| it != Position::empty(it.rules)),
                )
            }
            _ => (Piece::Queen, "a board", None),
        };
        let condition = match self.subject {
            Scheme::Folded { turn, .. } => format!(", and a {} turn changes nothing", turn.name()),
            _ if board.is_some() => ", on the squares that have a dot below".into(),
            _ => String::new(),
        };
        let mut text = format!(
            "The count is the number of ways to place {n} {pieces}s on {shape} of {n} by {n} so that none attacks \
             another{condition}."
        );
        if let Some(sequence) = self.sequence.and_then(|name| Sequence::named(name).ok()) {
            text += &format!(" The OEIS's {} counts {}.", sequence.name(), sequence.meaning());
        }
        if let Some(count) = self.count.filter(|&count| self.term.is_some_and(|term| term != count))
        {
            text += &format!(
                " The count is {count}. The term follows from that and from smaller symmetric counts, which this report made."
            );
        }
        let method = match self.engine {
            Engine::Parity => format!(
                "which counts the dark and the light squares apart and multiplies. {CREDIT}"
            ),
            _ => "which is the classic backtracking search, row by row.".into(),
        };
        let method = format!(
            "The method is the {} engine of `queens`, {method} Its tasks are numbered by the scheme `{}`.",
            self.engine,
            self.scheme.split(' ').next().unwrap_or_default()
        );
        let row = |free: &u64| {
            String::from_iter((0..n).map(|at| if free >> at & 1 == 1 { '.' } else { 'x' }))
        };
        let drawing = board.map(|board| code(board.free[..n as usize].iter().map(row)));
        vec![wrapped(&text), drawing.unwrap_or_default(), wrapped(&method)]
    }

    fn commands(&self) -> Vec<String> {
        let is_a_plain_word = |name: &&String| {
            name.len() < 40
                && !name.starts_with('-')
                && name.chars().all(|one| one.is_alphanumeric() || "-_.".contains(one))
        };
        let folder = match &self.folders[..] {
            [one] => Some(one).filter(is_a_plain_word).map_or("FOLDER", String::as_str),
            _ => "FOLDERS",
        };
        vec![
            wrapped(
                "With the checkpoint at hand, the first command makes this page again. The second works out a sample that nobody could foresee.",
            ),
            code([
                format!("queens report {folder}"),
                format!("queens audit {folder} --share 2% --again"),
            ]),
            wrapped(
                "The digest is SHA-256 of a line `TASK COUNT` for each recorded task, in order. Any correct count of \
                 the same tasks by this scheme has the same one, whatever its files, shards and hosts:",
            ),
            code([self.digest.clone()]),
        ]
    }

    fn check_list(&self) -> String {
        let checks = &self.checks;
        let Caveats { tasks_disputed, tasks_replaced, tasks_overruled, tasks_without_balance } =
            self.caveats;
        let of_all = |tasks: u64| format!("{tasks} of {} tasks", self.tasks_total);
        let mut items = Vec::new();
        let mut item = |check: &str, result: String, gap: &str| {
            items.push(format!("**{check}:** {result}.\nNot covered: {gap}."));
        };
        item(
            "The published value",
            checks.published.into(),
            "a term that this program has no copy of",
        );
        if let Some(size) = self.sampled_count {
            let gap = "an error of under 5%, or of several times that on a small board";
            item("The size", format!("{}; sampling gives {size:.3e}", checks.size), gap);
        }
        if checks.plan != "unavailable" {
            let gap = "the cells' values, and the proof of the bound that drops lopsided units";
            item("The plan's own test", checks.plan.into(), gap);
            let mut result = format!(
                "{}; {} of {} groups add up to zero",
                checks.balance, self.groups_balanced, self.groups_total
            );
            if tasks_without_balance > 0 {
                result += &format!(
                    ",\nand there is no balance for {}",
                    plural(tasks_without_balance, "task")
                );
            }
            let gap = "cells that are worked out only once, an error alike in a cell and its transpose, and a count changed after its task ended";
            item("The balance", result, gap);
        }
        if self.engine == Engine::Parity {
            let result = format!("recorded as passed in {}", of_all(self.tasks_spot_checked));
            item(
                "Spot checks against plain backtracking",
                result,
                "the other tasks, and all but a few cells of each of these",
            );
        }
        let result = format!(
            "they confirm {}; {} on another host, and {} by plain backtracking",
            of_all(self.tasks_audited),
            self.tasks_audited_elsewhere,
            self.tasks_audited_plainly
        );
        let shared = match self.subject {
            Scheme::Parity { .. } => "finds shapes, lists placements and holds tables",
            _ => "lists placements, and that holds and multiplies tables",
        };
        let gap = format!(
            "the other tasks, and the plan. Unless it is plain, an audit also shares the code that {shared}"
        );
        item("Audits", result, &gap);
        let result = format!(
            "{}; {} on two hosts",
            of_all(self.tasks_counted_twice),
            self.tasks_counted_twice_elsewhere
        );
        item("Counted twice", result, "a fault of the program");
        let result = format!(
            "{tasks_disputed} open; repairs replaced a record in {}, and overruled an audit in {tasks_overruled}",
            plural(tasks_replaced, "task")
        );
        item("Disputes", result, "lines that were deleted, and folders that were not named");
        list(items)
    }

    fn audit_table(&self) -> Vec<String> {
        if self.audits.is_empty() {
            return vec!["There are none.".into()];
        }
        let mut table = Table::new(&["date", "tasks", "method", "how they were picked", "seed"]);
        for AuditSummary { started, method, choice, seed, seed_is_random, tasks } in &self.audits {
            let picked = match (choice.as_deref(), seed) {
                (None, _) => "not recorded, so perhaps chosen".into(),
                (Some(way), Some(_)) => format!("drawn, {way}"),
                (Some("chosen"), None) => "chosen by the auditor".into(),
                (Some(way), None) => way.into(),
            };
            let origin = if *seed_is_random { "random" } else { "given" };
            let seed = seed.as_ref().map(|seed| format!("{seed}, {origin}")).unwrap_or_default();
            table.push(vec![day(*started), tasks.to_string(), (*method).into(), picked, seed]);
        }
        let caution = "Only tasks that were drawn, by a seed that the counters could not know, say anything of the other tasks.";
        vec![table.markdown(), wrapped(caution)]
    }

    fn host_table(&self) -> Vec<String> {
        let mut hosts: Vec<Vec<&HostReport>> = Vec::new();
        let mut places = BTreeMap::new();
        for row in &self.hosts {
            let place = *places.entry((&row.host, &row.contributor)).or_insert(hosts.len());
            hosts.resize_with(hosts.len().max(place + 1), Vec::new);
            hosts[place].push(row);
        }
        let mut table = Table::new(&[
            "host",
            "contributor",
            "records",
            "CPU time",
            "audited",
            "audits made",
            "audit time",
        ]);
        let mut details = Vec::new();
        for rows in hosts {
            let HostReport { host, contributor, .. } = rows[0];
            let tasks = |of: fn(&HostReport) -> u64| rows.iter().map(|row| of(row)).sum::<u64>();
            let time = |of: fn(&HostReport) -> f64| duration(rows.iter().map(|row| of(row)).sum());
            table.push(vec![
                shortened(host),
                shortened(contributor.as_deref().unwrap_or_default()),
                tasks(|row| row.tasks).to_string(),
                time(|row| row.cpu_seconds),
                tasks(|row| row.tasks_audited).to_string(),
                tasks(|row| row.audits_made).to_string(),
                time(|row| row.audit_cpu_seconds),
            ]);
            let owner = contributor.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
            let build =
                |row: &&HostReport| format!("{} with {}, by {}", row.cpu, row.simd, row.build);
            let mut detail =
                format!("{host}{owner}: {}.", Vec::from_iter(rows.iter().map(build)).join("; "));
            for (what, tasks) in [
                ("records were replaced", tasks(|row| row.tasks_replaced)),
                ("audits were overruled", tasks(|row| row.tasks_overruled)),
            ] {
                detail.extend(
                    (tasks > 0).then(|| format!(" Its {what} in {}.", plural(tasks, "task"))),
                );
            }
            details.push(as_markdown_text(&detail));
        }
        let meaning = "A task that two builds counted has two records. It is *audited* if anyone's audit confirms it.";
        vec![table.markdown(), meaning.into(), list(details)]
    }
}

fn day(time: Option<SystemTime>) -> String {
    time.and_then(rfc_3339).map_or("an unknown day".into(), |time| time[..10].into())
}

/// The list under the table has it in full.
fn shortened(name: &str) -> String {
    match name.char_indices().nth(16) {
        Some(_) => String::from_iter(name.chars().take(15).chain(['…'])),
        None => name.into(),
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(
        items.into_iter().map(|item| format!("- {}", wrapped(&item).replace('\n', "\n  "))),
    )
    .join("\n")
}

fn code(lines: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(lines.into_iter().map(|line| format!("    {line}"))).join("\n")
}
