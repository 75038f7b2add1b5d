//! The options that say which of a count's tasks to do and where to record them, and what became of those.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use queens::{Count, Ending, Outcome};

use super::parse;
use super::with::With;
use crate::cli::exit::Exit;
use crate::cli::output::{duration, plural, tell, warn};
use crate::cli::signals::Signals;

#[derive(clap::Args)]
pub struct Share {
    /// Record finished tasks in this folder, and skip those already there
    #[arg(long, value_name = "DIR")]
    pub checkpoint: Option<PathBuf>,

    /// Do only share I of M, with I from 0; needs --checkpoint
    #[arg(long, value_name = "I/M", value_parser = parse::shard, requires = "checkpoint")]
    shard: Option<(u32, u32)>,

    /// Do only these tasks, such as 17,40-52
    #[arg(long, value_name = "T,...", value_delimiter = ',', value_parser = parse::task_range)]
    #[arg(conflicts_with = "shard")]
    task: Vec<RangeInclusive<u64>>,
}

impl Share {
    pub fn is_given(&self) -> bool {
        self.checkpoint.is_some() || self.is_partial()
    }

    /// Whether it is for only some of the tasks.
    pub fn is_partial(&self) -> bool {
        self.shard.is_some() || self.has_chosen_tasks()
    }

    pub fn has_chosen_tasks(&self) -> bool {
        !self.task.is_empty()
    }

    pub fn apply(&self, count: Count) -> Count {
        count
            .with(self.checkpoint.clone(), Count::checkpoint)
            .with(self.shard, |count, (index, shards)| count.shard(index, shards))
            .with(self.has_chosen_tasks().then(|| self.task.clone()), Count::tasks)
            .on_warning(|warning| warn(warning))
    }

    /// The closing line of a count that is called `name`.
    pub fn summary(&self, name: &str, outcome: &Outcome) -> String {
        let Outcome { engine, simd, tasks_counted, tasks_total, .. } = *outcome;
        let time = duration(outcome.elapsed.as_secs_f64());
        let threads = plural(outcome.threads, "thread");
        let mut summary = match tasks_total - tasks_counted {
            0 => format!("{name} in {time}: {engine} engine, {simd}, {threads}"),
            _ if tasks_counted == 0 => format!(
                "{name}: nothing was counted, as all {tasks_total} tasks were already recorded"
            ),
            recorded => format!(
                "{name} in {time}: {engine} engine, {simd}, {threads}; {recorded} of {tasks_total} tasks were already recorded"
            ),
        };
        if let Some((index, shards)) = self.shard {
            summary +=
                &format!("; shard {index}/{shards} is done, and `queens merge` adds up the shards");
        }
        if self.has_chosen_tasks() {
            summary +=
                &format!("; the chosen tasks are done, and add up to {}", outcome.partial_count);
        }
        summary
    }

    /// Says how far a stopped count came. `estimate` takes the same count as `arguments`.
    pub fn tell_of_stop(
        &self,
        name: &str,
        arguments: &str,
        outcome: &Outcome,
        time_limit: Option<Duration>,
        signals: &Signals,
    ) -> Exit {
        let (why, exit) = match outcome.ending {
            Ending::Cancelled => (format!("was stopped by {}", signals.name()), signals.exit()),
            _ => ("met its time limit".into(), Exit::Unfinished),
        };
        let Outcome { tasks_done, tasks_total, .. } = *outcome;
        let is_too_short =
            exit == Exit::Unfinished && outcome.tasks_counted == 0 && tasks_done < tasks_total;
        let next = match &self.checkpoint {
            None => "Nothing is saved: a count with --checkpoint DIR can be resumed".into(),
            // A task that would have fitted was held up by something else, such as a pause.
            Some(_)
                if is_too_short
                    && outcome.first_task.is_none_or(|task| Some(2 * task) > time_limit) =>
            {
                let task = outcome.first_task.map_or_else(
                    || format!("`queens estimate {arguments}` says how long one takes"),
                    |time| format!("one takes about {}", duration(time.as_secs_f64())),
                );
                format!(
                    "The limit is shorter than a task, so the same command would never finish: {task}"
                )
            }
            Some(folder) => format!(
                "They are saved in {}: run the same command again to resume",
                folder.display()
            ),
        };
        match outcome.checkpoint_was_read {
            true => tell(format_args!(
                "{name} {why} with {tasks_done} of {tasks_total} tasks done. {next}."
            )),
            false => tell(format_args!(
                "{name} {why} while it was reading its checkpoint, which is unchanged."
            )),
        }
        exit
    }
}
