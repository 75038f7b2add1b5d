//! `queens plan`

use queens::{Overview, TaskOverview};
use serde_json::{Value, json};

use crate::cli::exit::Exit;
use crate::cli::options::parse;
use crate::cli::output::table::Table;
use crate::cli::output::{TextOrJson, plural, print, print_json};

/// Show how the parity engine cuts up a count, or one of its tasks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens plan 29
  queens plan 14 --task 5
  queens plan 14 --task 5 --format json | python3 recount.py")]
pub struct Arguments {
    /// The size of the board, 0 to 30
    #[arg(value_parser = parse::board, allow_negative_numbers = true)]
    n: u32,

    /// Show this task's sets of rows, their weights and its key
    #[arg(long, value_name = "T")]
    task: Option<u64>,

    /// The numbering of the tasks, for a checkpoint that has an older one
    #[arg(long, value_name = "NAME", default_value = "stars-1", value_parser = ["stars-1", "tori-1"])]
    scheme: String,

    /// How to print the plan
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let overview = Overview::of_scheme(self.n, &self.scheme)?;
        match (self.task, self.format) {
            (None, TextOrJson::Text) => print(text(&overview))?,
            (None, TextOrJson::Json) => print_json(&overview)?,
            (Some(task), TextOrJson::Text) => print(self.task_text(task, &overview.task(task)?))?,
            (Some(number), TextOrJson::Json) => {
                let task = overview.task(number)?;
                let unit = |&(rows, weight): &(u32, u32)| json!({ "dark_rows": format!("{rows:#x}"), "weight": weight });
                let [even_keys, odd_keys] = task.family_keys.map(|keys| {
                    Value::from_iter(keys.iter().map(|&(half, key)| (format!("{half:#x}"), key)))
                });
                let halves = task.even_columns.iter().map(|half| format!("{half:#x}"));
                print_json(&json!({
                    "n": self.n,
                    "scheme": overview.scheme,
                    "task": number,
                    "dark_queens": task.dark_queens,
                    "key": task.key,
                    "group_first_task": task.group.start,
                    "group_last_task": task.group.end - 1,
                    "units": Value::from_iter(task.units.iter().map(unit)),
                    "even_columns": Value::from_iter(halves),
                    "even_keys": even_keys,
                    "odd_keys": odd_keys,
                }))?;
            }
        }
        Ok(Exit::Done)
    }

    fn task_text(&self, number: u64, task: &TaskOverview) -> String {
        let mut table = Table::new(&["dark rows", "weight"]);
        task.units
            .iter()
            .for_each(|(rows, weight)| table.push(vec![format!("{rows:#x}"), weight.to_string()]));
        let halves: String = task.even_columns.iter().map(|half| format!(" {half:#x}")).collect();
        format!(
            "N = {}, task {number}: {} dark queens, key {}, in the group of tasks {}-{}\n\
             even halves of the dark columns:{halves}\n{}",
            self.n,
            task.dark_queens,
            task.key,
            task.group.start,
            task.group.end - 1,
            table.text()
        )
    }
}

fn text(overview: &Overview) -> String {
    let mut table = Table::new(&["dark queens", "light queens", "first task", "tasks", "groups"]);
    for layer in &overview.layers {
        let figures = [
            layer.dark_queens.into(),
            (overview.n - layer.dark_queens).into(),
            layer.first_task,
            layer.tasks,
            layer.groups as u64,
        ];
        table.push(figures.map(|figure| figure.to_string()).into());
    }
    format!(
        "N = {}: {} by the scheme {}\n{}",
        overview.n,
        plural(overview.tasks, "task"),
        overview.scheme,
        table.text()
    )
}
