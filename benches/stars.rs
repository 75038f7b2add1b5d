//! Times the stars on fixed jobs of real tasks, so that a change to them can be judged in a minute.

use queens::internal::star_times;

/// Boards, and a task of each of their costliest layers.
const TASKS: [(u32, u64); 6] =
    [(20, 2), (20, 10), (26, 1500), (26, 4000), (30, 111_638), (30, 700_000)];

const RUNS: usize = 3;

fn main() -> queens::Result<()> {
    // `cargo test` runs benchmarks without this flag, only to see that they work.
    let in_earnest = std::env::args().any(|argument| argument == "--bench");
    println!("| N | task | queens | ns for a cell | queens | ns for a cell |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for &(n, task) in &TASKS[..if in_earnest { TASKS.len() } else { 1 }] {
        let runs: Vec<_> = (0..RUNS).map(|_| star_times(n, task, 8e6)).collect::<Result<_, _>>()?;
        let [dark, light] = [0, 1].map(|colour| {
            let least = runs.iter().map(|run| run[colour].1).fold(f64::MAX, f64::min);
            format!("{} | {least:.2}", runs[0][colour].0)
        });
        println!("| {n} | {task} | {dark} | {light} |");
    }
    Ok(())
}
