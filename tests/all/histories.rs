//! Random histories of a checkpoint: counts, wrong lines, audits, repairs, copies, torn files, and meddling.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use queens::{Audit, Board, Checkpoint, Count};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::saved::{salt_of, sealed};
use crate::common::{files, json_lines};

/// A sound line, as a reader of `docs/checkpoints.md` would understand it.
struct Line {
    writer: String,
    is_audit: bool,
    is_taken: bool,
    /// The unread files that its audit answers for.
    despite: usize,
    record: Value,
}

/// What the files say, worked out with none of the library.
struct Model {
    /// The counts and the balances in the standing lines of each task that has a standing record.
    results: BTreeMap<u64, [BTreeSet<String>; 2]>,
    /// The tasks that have been audited while some file was not read.
    audited_despite: BTreeSet<u64>,
}

impl Line {
    fn agrees_with(&self, other: &Self) -> bool {
        let balances = self.record.get("balance").zip(other.record.get("balance"));
        self.record["count"] == other.record["count"] && balances.is_none_or(|(a, b)| a == b)
    }

    fn names(&self, other: &Self) -> bool {
        let field = if other.is_audit { "overrules" } else { "replaces" };
        let mut writers = self.record[field].as_array().into_iter().flatten();
        !self.is_audit
            && self.record["task"] == other.record["task"]
            && !self.agrees_with(other)
            && writers.any(|writer| *writer == *other.writer)
    }
}

impl Model {
    fn read(folder: &Path) -> Self {
        let lines: Vec<Line> = files(folder).iter().flat_map(|it| sound_lines(it)).collect();
        let is_named = |line: &Line| lines.iter().any(|repair| repair.names(line));
        let holds = |repair: &Line| {
            let mut own_audits =
                lines.iter().filter(|it| it.is_audit && !it.is_taken && !is_named(it));
            own_audits
                .any(|it| it.record["task"] == repair.record["task"] && it.agrees_with(repair))
        };
        let is_void = |line: &Line| lines.iter().any(|repair| repair.names(line) && holds(repair));
        let mut standing: Vec<&Line> = lines.iter().filter(|line| !is_void(line)).collect();
        standing.sort_by_key(|line| line.is_audit);
        let mut results: BTreeMap<u64, [BTreeSet<String>; 2]> = BTreeMap::new();
        for line in standing {
            let task = line.record["task"].as_u64().unwrap();
            if !line.is_audit || results.contains_key(&task) {
                let [counts, balances] = results.entry(task).or_default();
                counts.extend(line.record["count"].as_str().map(String::from));
                balances.extend(line.record["balance"].as_str().map(String::from));
            }
        }
        let despite =
            lines.iter().filter(|line| line.despite > 0 && !line.is_taken && !is_void(line));
        let audited_despite = despite.filter_map(|line| line.record["task"].as_u64()).collect();
        Self { results, audited_despite }
    }

    fn has_a_contradiction(&self) -> bool {
        self.results.values().flatten().any(|values| values.len() > 1)
    }

    fn sum(&self) -> u128 {
        let count = |[counts, _]: &[BTreeSet<String>; 2]| counts.first()?.parse::<u128>().ok();
        self.results.values().filter_map(count).sum()
    }
}

fn sound_lines(file: &Path) -> Vec<Line> {
    let is_read = file.extension().is_some_and(|it| it == "jsonl" || it == "audit");
    let text = fs::read_to_string(file).ok().filter(|_| is_read).unwrap_or_default();
    let values = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut header = Value::Null;
    let mut lines = Vec::new();
    for value in values {
        if value.get("queens_checkpoint").is_some() {
            header = value;
            continue;
        }
        lines.push(Line {
            writer: header["writer"].as_str().unwrap().into(),
            is_audit: header.get("audit").is_some(),
            is_taken: header.get("taken_from").is_some(),
            despite: header["despite"].as_array().map_or(0, Vec::len),
            record: value,
        });
    }
    lines
}

/// A board, with the lines of an honest count of it.
struct Truth {
    count: Count,
    header: Value,
    records: Vec<Value>,
    total: u128,
}

impl Truth {
    fn new(board: &Board) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let count = Count::of(board).threads(1);
        let total = count.clone().checkpoint(folder.path()).run().unwrap().count().unwrap();
        let mut records = json_lines(&fs::read_to_string(&files(&folder)[0]).unwrap());
        let header = records.remove(0);
        Self { count, header, records, total }
    }
}

struct History<'a> {
    truth: &'a Truth,
    folder: TempDir,
    random: fastrand::Rng,
    /// Whether a file that looks like an audit is not read.
    is_hiding: bool,
}

impl History<'_> {
    fn step(&mut self) {
        match self.random.u8(..12) {
            // An honest command may well refuse.
            0 | 1 => drop(self.count().shard(self.random.u32(..2), 2).run()),
            2 => {
                let audit = Audit::sample(3, self.random.u64(..)).plain(self.random.bool());
                let repair = self.random.bool();
                self.audit(audit.repair(repair));
            }
            3..=7 => self.forge(self.folder.path().into()),
            8 => self.copy_a_file(),
            9 => self.hide_an_audit(),
            10 => self.take_in(),
            _ => self.tear_a_file(),
        }
    }

    fn count(&self) -> Count {
        self.truth.count.clone().checkpoint(self.folder.path())
    }

    fn audit(&self, audit: Audit) {
        drop(Checkpoint::open(&[&self.folder]).and_then(|it| audit.threads(1).run(&it)));
    }

    /// A record, an audit or a replacement from another process, which may be right or wrong.
    fn forge(&mut self, folder: PathBuf) {
        // Few tasks, so that lines meet.
        let mut record = self.truth.records[self.random.usize(..3)].clone();
        let count: u128 = record["count"].as_str().unwrap().parse().unwrap();
        match self.random.u8(..6) {
            0 | 1 => record["count"] = json!((count + 8 * self.random.u128(1..3)).to_string()),
            2 if record.get("balance").is_some() => record["balance"] = json!("00000000000000ab"),
            3 => drop(record.as_object_mut().unwrap().remove("balance")),
            _ => {}
        }
        let mut header = self.truth.header.clone();
        header["writer"] = json!(format!("{:016x}", self.random.u64(..)));
        header["host"] = json!(format!("node{}", self.random.u8(..3)));
        let mut salt = salt_of(&header);
        let mut extension = "jsonl";
        match self.random.u8(..5) {
            0..=2 => {
                header["audit"] = json!(if self.random.bool() { "plain" } else { "mirrored" });
                salt = format!("audit {salt}");
                extension = "audit";
            }
            3 => {
                let lines = files(&self.folder).into_iter().flat_map(|it| sound_lines(&it));
                let writers: BTreeSet<String> = lines.map(|line| line.writer).collect();
                record[if self.random.bool() { "replaces" } else { "overrules" }] = json!(writers);
            }
            _ => {}
        }
        let text = seal("", &header, "queens_checkpoint") + &seal(&salt, &record, "task");
        fs::write(folder.join(format!("{:x}.{extension}", self.random.u64(..))), text).unwrap();
    }

    fn new_name(&mut self, extension: &str) -> PathBuf {
        self.folder.path().join(format!("{:x}.{extension}", self.random.u64(..)))
    }

    fn read_files(&self) -> Vec<PathBuf> {
        let is_read =
            |file: &PathBuf| file.extension().is_some_and(|it| it == "jsonl" || it == "audit");
        files(&self.folder).into_iter().filter(is_read).collect()
    }

    /// Somebody else's forgeries, through `merge --into`.
    fn take_in(&mut self) {
        let theirs = tempfile::tempdir().unwrap();
        (0..2).for_each(|_| self.forge(theirs.path().into()));
        Checkpoint::collect(&self.folder, &[&theirs], None, &queens::Cancel::new()).unwrap();
    }

    /// Compresses an audit, or damages it and puts it below or under another name.
    fn hide_an_audit(&mut self) {
        let has_an_audit = |file: &PathBuf| sound_lines(file).iter().any(|line| line.is_audit);
        let Some(file) = self.read_files().into_iter().find(has_an_audit) else { return };
        let text = fs::read_to_string(&file).unwrap().replacen("{\"task\":", "{\"task\":1", 1);
        let hidden = match self.random.u8(..3) {
            0 => self.new_name("audit.gz"),
            1 => self.new_name("txt"),
            _ => self.new_name("d").join("below/a.jsonl"),
        };
        fs::create_dir_all(hidden.parent().unwrap()).unwrap();
        fs::write(hidden, text).and_then(|()| fs::remove_file(file)).unwrap();
        self.is_hiding = true;
    }

    fn copy_a_file(&mut self) {
        if let Some(file) = self.random.choice(self.read_files()) {
            fs::copy(file, self.new_name("jsonl")).unwrap();
        }
    }

    fn tear_a_file(&mut self) {
        if let Some(file) = self.random.choice(self.read_files()) {
            let text = fs::read(&file).unwrap();
            let kept = (self.random.f64() * text.len() as f64) as usize;
            fs::write(file, &text[..kept]).unwrap();
        }
    }

    /// Returns whether a contradiction stands.
    fn check(&mut self) -> bool {
        let model = Model::read(self.folder.path());
        let Ok(checkpoint) = Checkpoint::open(&[&self.folder]) else {
            assert!(model.results.is_empty());
            return false;
        };
        match checkpoint.total() {
            Ok(total) => {
                assert!(!model.has_a_contradiction());
                let is_answered = |task: &u64| model.audited_despite.contains(task);
                assert!(!self.is_hiding || model.results.keys().all(is_answered));
                let is_complete = model.results.len() == self.truth.records.len();
                assert_eq!(total, is_complete.then(|| model.sum()));
            }
            Err(queens::Error::Balance(_)) => {}
            Err(error) => assert!(model.has_a_contradiction() || self.is_hiding, "{error}"),
        }
        let mut shuffled = self.read_files();
        self.random.shuffle(&mut shuffled);
        shuffled.push(self.folder.path().into());
        assert_eq!(findings(&Checkpoint::open(&shuffled).unwrap()), findings(&checkpoint));
        model.has_a_contradiction()
    }

    /// A task that is counted anew may meet a wrong audit of its lost record, hence two repairs.
    fn repair(&self) {
        let recorded = || Model::read(self.folder.path()).results;
        self.audit(Audit::tasks(recorded().into_keys()).repair(true));
        drop(self.count().run());
        self.audit(Audit::all().repair(true));
        // A balance that failed may have stopped the count.
        assert_eq!(self.count().run().unwrap().count(), Some(self.truth.total));
    }
}

/// The line of an object, with the field `first` first.
fn seal(salt: &str, value: &Value, first: &str) -> String {
    let mut fields = value.as_object().unwrap().clone();
    fields.remove("crc");
    let start = format!("{{\"{first}\":{}", fields.remove(first).unwrap());
    let rest: String = fields.iter().map(|(name, value)| format!(",\"{name}\":{value}")).collect();
    sealed(salt, &(start + &rest))
}

/// All that is said of a checkpoint, short of the names of files.
fn findings(checkpoint: &Checkpoint) -> String {
    let kind = |error: queens::Error| std::mem::discriminant(&error);
    let status = checkpoint.status().map(|status| {
        let tasks: Vec<u64> = status.workers.iter().map(|worker| worker.tasks_done).collect();
        (tasks, status.tasks_audited, status.balance, status.caveats)
    });
    let report = checkpoint.report(&queens::Cancel::new()).map(|mut report| {
        report.failures.iter_mut().for_each(String::clear);
        (report.count, serde_json::to_string(&report).unwrap())
    });
    format!("{:?}", (checkpoint.total().map_err(kind), status.map_err(kind), report.map_err(kind)))
}

#[test]
fn no_contradicted_total_passes_in_any_order_and_an_honest_repair_ends_in_the_right_one() {
    let boards = [Board::new(10).unwrap(), Board::new(5).unwrap().block(1, 1).unwrap()];
    let truths = boards.map(|board| Truth::new(&board));
    let mut contradictions = 0;
    for seed in 0..160 {
        println!("seed {seed}");
        let mut history = History {
            truth: &truths[seed % truths.len()],
            folder: tempfile::tempdir().unwrap(),
            random: fastrand::Rng::with_seed(seed as u64),
            is_hiding: false,
        };
        if history.random.bool() {
            history.count().run().unwrap();
        }
        for _ in 0..10 {
            history.step();
            contradictions += u32::from(history.check());
        }
        history.repair();
        assert!(!history.check());
    }
    assert!(contradictions > 200, "{contradictions}");
}
