//! Simulates 128 threads from the real timings of one. `docs/performance.md` has the method.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use queens::Engine;
use queens::internal::Subtasks;

const THREADS: usize = 128;
const MEMORY: u64 = 64 << 30;

/// What it costs a thread to find a subtask, in nanoseconds: a generous figure for a steal.
const HANDOVER: u64 = 20_000;

struct Task {
    stages: VecDeque<VecDeque<u64>>,
    running: usize,
}

/// A free thread goes on with its own task, or else starts the next if the memory allows, or else
/// steals from another. A task's next stage waits for every subtask of the one before.
fn simulate(subtasks: &Subtasks) -> f64 {
    let nanos =
        |stage: &Vec<f64>| stage.iter().map(|seconds| (seconds * 1e9) as u64 + HANDOVER).collect();
    let with_work = subtasks.tasks.iter().filter(|stages| !stages.is_empty());
    let mut tasks: Vec<Task> = with_work
        .map(|stages| Task { stages: stages.iter().map(nanos).collect(), running: 0 })
        .collect();
    let mut started = 0;
    let mut finished = 0;
    let mut now = 0;
    // Each thread has the task that it last worked on, or none if it is new.
    let mut free: Vec<Option<usize>> = Vec::new();
    let mut busy: BinaryHeap<Reverse<(u64, Option<usize>)>> = subtasks
        .thread_seconds
        .iter()
        .map(|seconds| Reverse(((seconds * 1e9) as u64, None)))
        .collect();
    while finished < tasks.len() {
        while let Some(&own) = free.last() {
            let is_ready =
                |&task: &usize| tasks[task].stages.front().is_some_and(|stage| !stage.is_empty());
            let next = (started < tasks.len() && started - finished < subtasks.tasks_at_once)
                .then_some(started);
            let Some(task) = own.filter(is_ready).or(next).or_else(|| (0..started).find(is_ready))
            else {
                break;
            };
            started = started.max(task + 1);
            tasks[task].running += 1;
            busy.push(Reverse((now + tasks[task].stages[0].pop_front().unwrap(), Some(task))));
            free.pop();
        }
        let Reverse((end, number)) = busy.pop().expect("an unfinished task has a thread");
        now = end;
        free.push(number);
        if let Some(task) = number.map(|number| &mut tasks[number]) {
            task.running -= 1;
            if task.running == 0 && task.stages[0].is_empty() {
                task.stages.pop_front();
                finished += usize::from(task.stages.is_empty());
            }
        }
    }
    subtasks.serial_seconds + now as f64 / 1e9
}

fn main() -> queens::Result<()> {
    // `cargo test` runs benchmarks without this flag, only to see that they work.
    let in_earnest = std::env::args().any(|argument| argument == "--bench");
    let boards = if in_earnest { [18, 22] } else { [12, 14] };
    println!(
        "| engine | N | subtasks | work | serial start | starting threads | critical path | simulated on {THREADS} | efficiency |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    for (engine, n) in [Engine::Bitmask, Engine::Parity].into_iter().zip(boards) {
        let subtasks = Subtasks::time(n, engine, THREADS, MEMORY)?;
        let all = || subtasks.tasks.iter().flatten().flatten();
        let path = |stages: &Vec<Vec<f64>>| {
            stages.iter().map(|stage| stage.iter().copied().fold(0.0, f64::max)).sum()
        };
        let critical =
            subtasks.serial_seconds + subtasks.tasks.iter().map(path).fold(0.0, f64::max);
        let work = all().sum::<f64>();
        let simulated = simulate(&subtasks);
        println!(
            "| {engine} | {n} | {} | {work:.1} s | {:.1} ms | {:.1} ms | {:.1} ms | {simulated:.3} s | {:.1}% |",
            all().count(),
            1e3 * subtasks.serial_seconds,
            1e3 * subtasks.thread_seconds[THREADS - 1],
            1e3 * critical,
            100.0 * work / simulated / THREADS as f64
        );
    }
    Ok(())
}
