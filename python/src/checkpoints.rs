//! What can be done with a checkpoint besides counting into it.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queens::{Audit, Checkpoint};

use crate::errors::{OrRaise, invalid};
use crate::job::{Answer, Job, Link, json};
use crate::options::{Options, duration};

/// As `queens audit` has it.
const DEFAULT_SAMPLE: usize = 8;

fn open(folders: &[PathBuf], link: &Link) -> PyResult<Checkpoint> {
    let checkpoint = Checkpoint::open_unless_cancelled(folders, &link.cancel).or_raise()?;
    checkpoint.warnings().iter().for_each(|warning| link.warn(warning));
    Ok(checkpoint)
}

#[pyfunction]
pub fn status(folders: Vec<PathBuf>) -> PyResult<Job> {
    Job::start(move |link| json(serde_json::to_string(&open(&folders, link)?.status().or_raise()?)))
}

/// Its JSON has the count, the term and then the report.
#[pyfunction]
pub fn report(folders: Vec<PathBuf>, hosts: bool, export: Option<PathBuf>) -> PyResult<Job> {
    Job::start(move |link| {
        let checkpoint = open(&folders, link)?;
        let report = match (export, hosts) {
            (Some(_), true) => return Err(invalid("an export never has the hosts' names")),
            (Some(folder), false) => checkpoint.export(folder, &link.cancel),
            (None, true) => checkpoint.report_with_host_names(&link.cancel),
            (None, false) => checkpoint.report(&link.cancel),
        };
        let report = report.or_raise()?;
        json(serde_json::to_string(&(report.count, report.term, &report)))
    })
}

#[pyfunction]
pub fn merge(
    folders: Vec<PathBuf>,
    into: Option<PathBuf>,
    contributor: Option<String>,
    distinct: bool,
) -> PyResult<Job> {
    Job::start(move |link| {
        let checkpoint = match into {
            Some(target) => {
                let taken =
                    Checkpoint::collect(&target, &folders, contributor.as_deref(), &link.cancel);
                taken.or_raise()?.warnings.iter().for_each(|warning| link.warn(warning));
                open(&[target], link)?
            }
            None if contributor.is_some() => return Err(invalid("a contributor needs `into`")),
            None => open(&folders, link)?,
        };
        checkpoint.verdict().and_then(|verdict| verdict.check()).or_raise()?;
        let total = match distinct {
            true => checkpoint.symmetries(&link.cancel).map(|all| all.map(|it| it.distinct)),
            false => checkpoint.total(),
        };
        total.or_raise().map(Answer::Count)
    })
}

fn selection(options: &mut Options) -> PyResult<Audit> {
    let all = options.take("all")?.unwrap_or(false);
    Ok(
        match (
            all,
            options.tasks()?,
            options.take("sample")?,
            options.take("share")?,
            options.take("seed")?,
        ) {
            (true, None, None, None, None) => Audit::all(),
            (false, Some(tasks), None, None, None) => Audit::tasks(tasks),
            (false, None, None, Some(share), Some(seed)) => Audit::share(share, seed),
            (false, None, None, Some(share), None) => Audit::random_share(share),
            (false, None, size, None, Some(seed)) => {
                Audit::sample(size.unwrap_or(DEFAULT_SAMPLE), seed)
            }
            (false, None, size, None, None) => Audit::random_sample(size.unwrap_or(DEFAULT_SAMPLE)),
            _ => {
                return Err(invalid(
                    "give only one of sample, share, tasks and all, and a seed only with the first two",
                ));
            }
        },
    )
}

#[pyfunction]
pub fn audit(folders: Vec<PathBuf>, options: &Bound<PyDict>) -> PyResult<Job> {
    let mut options = Options::new(options.py(), Some(options))?;
    let mut audit = selection(&mut options)?;
    type Flag = fn(Audit, bool) -> Audit;
    for (name, set) in
        [("plain", Audit::plain as Flag), ("again", Audit::again), ("repair", Audit::repair)]
    {
        audit = set(audit, options.take(name)?.unwrap_or(false));
    }
    if let Some([index, shards]) = options.take::<[u32; 2]>("shard")? {
        audit = audit.shard(index, shards);
    }
    if let Some(seconds) = options.take("time_limit")? {
        audit = audit.time_limit(duration(seconds)?);
    }
    if let Some(simd) = options.named("simd")? {
        audit = audit.simd(simd);
    }
    if let Some(threads) = options.take("threads")? {
        audit = audit.threads(threads);
    }
    if let Some(bytes) = options.memory()? {
        audit = audit.memory(bytes);
    }
    options.finish()?;
    Job::start(move |link| {
        let [for_progress, for_warnings] = [(); 2].map(|()| Arc::clone(link));
        let report = (audit.cancel_with(&link.cancel))
            .on_progress(move |progress| for_progress.report(progress.share))
            .on_warning(move |warning| for_warnings.warn(warning))
            .run(&open(&folders, link)?)
            .or_raise()?;
        match report.standing().or(report.failure.clone()) {
            Some(failure) => Err(PyRuntimeError::new_err(failure)),
            None if report.finished => json(serde_json::to_string(&report.json())),
            None => Err(PyTimeoutError::new_err(format!(
                "the audit met its time limit with {} of {} tasks done",
                report.tasks.len(),
                report.tasks_total
            ))),
        }
    })
}
