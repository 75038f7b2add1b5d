//! All that some folders record, with each task once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::line::Header;
use super::reader::{self, Found};
use crate::engine::Plan;
use crate::engine::scheme::Scheme;
use crate::error::{self, Error, Result};

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 100;

/// One writing process.
pub struct Run {
    pub header: Header,
    pub wall_seconds: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub count: u128,
    pub task: u64,
    pub cpu_seconds: f64,
    line: u64,
    pub run: u32,
    file: u32,
}

/// The count that the files belong to.
pub struct Subject {
    pub scheme: Scheme,
    pub plan: Box<dyn Plan>,
    pub first_file: PathBuf,
}

#[derive(Default)]
pub struct Ledger {
    /// `None` if no file has a sound header.
    pub subject: Option<Subject>,
    pub runs: Vec<Run>,
    /// By task. A task is here twice only if it has two counts.
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
    files: Vec<PathBuf>,
    run_of_writer: HashMap<String, u32>,
}

impl Ledger {
    pub fn read(folders: &[impl AsRef<Path>]) -> Result<Self> {
        let (mut ledger, mut warnings) = (Self::default(), 0);
        for folder in folders {
            for path in record_files(folder.as_ref())? {
                ledger.read_file(path, &mut warnings)?;
            }
        }
        if warnings > MAX_WARNINGS {
            ledger.warnings.push(format!("and {} more faults like these", warnings - MAX_WARNINGS));
        }
        ledger.entries.sort_unstable_by_key(|entry| (entry.task, entry.count, entry.file));
        ledger.entries.dedup_by_key(|entry| (entry.task, entry.count));
        Ok(ledger)
    }

    fn read_file(&mut self, path: PathBuf, warnings: &mut usize) -> Result<()> {
        let (file, mut run) = (self.files.len() as u32, 0);
        reader::read(&path, |line, found| {
            match found {
                Found::Header(header) => run = self.admit(header, &path)?,
                Found::Record(record) => {
                    let Run { header, wall_seconds } = &mut self.runs[run as usize];
                    if record.task >= header.tasks {
                        return Err(Error::Invalid(format!(
                            "{}:{line}: task {} is out of range, as the count has {} tasks: delete the line",
                            path.display(),
                            record.task,
                            header.tasks
                        )));
                    }
                    *wall_seconds = wall_seconds.max(record.wall_seconds);
                    let (count, task, cpu_seconds) =
                        (record.count, record.task, record.cpu_seconds);
                    self.entries.push(Entry { count, task, cpu_seconds, line, run, file });
                }
                Found::Warning(warning) => {
                    *warnings += 1;
                    if *warnings <= MAX_WARNINGS {
                        self.warnings.push(format!("{}:{line}: {warning}", path.display()));
                    }
                }
            }
            Ok(())
        })?;
        self.files.push(path);
        Ok(())
    }

    /// Returns the number of the header's run.
    fn admit(&mut self, header: Header, path: &Path) -> Result<u32> {
        let unknown = || {
            Error::Checkpoint(format!(
                "{} has N = {}, engine {:?} and scheme {:?} with {} tasks, which this program does not: use {:?}",
                path.display(),
                header.n,
                header.engine,
                header.scheme,
                header.tasks,
                header.program
            ))
        };
        let scheme =
            Scheme::from_name(header.n, &header.engine, &header.scheme).ok_or_else(unknown)?;
        let subject = self.subject.get_or_insert_with(|| Subject {
            scheme,
            plan: scheme.plan(),
            first_file: path.to_owned(),
        });
        subject.require(scheme, &path.display().to_string())?;
        if header.tasks != subject.plan.tasks() {
            return Err(unknown());
        }
        let next = self.runs.len() as u32;
        let run = *self.run_of_writer.entry(header.writer.clone()).or_insert(next);
        if run == next {
            self.runs.push(Run { header, wall_seconds: 0.0 });
        }
        Ok(run)
    }

    /// The file and line of an entry.
    pub fn source(&self, entry: &Entry) -> String {
        format!("{}:{}", self.files[entry.file as usize].display(), entry.line)
    }

    /// The entries of each task.
    pub fn by_task(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|entry, next| entry.task == next.task)
    }

    /// One entry for each finished task, or an error if a task has two counts.
    pub fn settled(&self) -> Result<&[Entry]> {
        match self.by_task().find(|entries| entries.len() > 1) {
            Some([first, second, ..]) => Err(Error::Checkpoint(format!(
                "task {} has two counts: {} in {}, and {} in {}. `queens audit` on the same \
                 folders names the wrong line; delete it, or delete both and count again",
                first.task,
                first.count,
                self.source(first),
                second.count,
                self.source(second)
            ))),
            _ => Ok(&self.entries),
        }
    }

    pub fn sum<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Result<u128> {
        entries.into_iter().try_fold(0, |sum, entry| error::add(sum, entry.count))
    }
}

impl Subject {
    /// Refuses another count, naming the difference. `whose` is where `scheme` comes from.
    pub fn require(&self, scheme: Scheme, whose: &str) -> Result<()> {
        let describe = |scheme: Scheme| {
            [
                format!("N = {}", scheme.n()),
                format!("engine {}", scheme.engine()),
                format!("scheme {}", scheme.name()),
            ]
        };
        match describe(self.scheme)
            .into_iter()
            .zip(describe(scheme))
            .find(|(ours, theirs)| ours != theirs)
        {
            Some((ours, theirs)) => Err(Error::Checkpoint(format!(
                "{} is for {ours}, but {whose} is for {theirs}: give each count a folder of its own",
                self.first_file.display()
            ))),
            None => Ok(()),
        }
    }
}

fn record_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::file(folder))? {
        let path = entry.map_err(Error::file(folder))?.path();
        if path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
