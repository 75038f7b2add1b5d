//! Arguments in, a command run, an exit code out.

mod commands;
mod exit;
mod options;
mod output;
mod process;
mod signals;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use commands::{
    audit, bench, check, cluster, count, estimate, list, merge, plan, report, score, sequence,
    solve, split, status, stress, trace, verify,
};
use exit::Exit;
use options::help;
use signals::Signals;

/// Counts the solutions of the N-queens problem, fast and exactly
#[derive(Parser)]
#[command(name = "queens", bin_name = "queens", version, arg_required_else_help = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Show no progress and no notes, only warnings and errors
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  queens 18                  the same as `queens count 18`
  queens list 6              draw every solution
  queens help count          a command's options and examples";

#[derive(Subcommand)]
enum Command {
    Count(count::Arguments),
    Estimate(estimate::Arguments),
    Status(status::Arguments),
    Split(split::Arguments),
    Merge(merge::Arguments),
    Audit(audit::Arguments),
    Report(report::Arguments),
    Plan(plan::Arguments),
    Cluster(cluster::Arguments),
    List(list::Arguments),
    Solve(solve::Arguments),
    Check(check::Arguments),
    Sequence(sequence::Arguments),
    Trace(trace::Arguments),
    Verify(verify::Arguments),
    Score(score::Arguments),
    Stress(stress::Arguments),
    Bench(bench::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  source <(queens completions bash)\n  \
        queens completions fish > ~/.config/fish/completions/queens.fish")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the program on its name and arguments, and returns its exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    process::spare_the_address_space();
    let matches = help::grouped(Arguments::command()).get_matches_from(with_command(words));
    let Arguments { command, quiet } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    exit::code(match command {
        Command::Count(arguments) => arguments.run(quiet),
        Command::Estimate(arguments) => Signals::around(|signals| arguments.run(signals, quiet)),
        Command::Status(arguments) => arguments.run(),
        Command::Split(arguments) => Signals::around(|signals| arguments.run(signals, quiet)),
        Command::Merge(arguments) => Signals::around(|signals| arguments.run(signals, quiet)),
        Command::Audit(arguments) => Signals::around(|signals| arguments.run(signals, quiet)),
        Command::Report(arguments) => Signals::around(|signals| arguments.run(signals, quiet)),
        Command::Plan(arguments) => arguments.run(),
        Command::Cluster(arguments) => arguments.run(),
        Command::List(arguments) => arguments.run(quiet),
        Command::Solve(arguments) => arguments.run(quiet),
        Command::Check(arguments) => arguments.run(quiet),
        Command::Sequence(arguments) => arguments.run(quiet),
        Command::Trace(arguments) => arguments.run(),
        Command::Verify(arguments) => arguments.run(),
        Command::Score(arguments) => Signals::around(|signals| arguments.run(signals, quiet)),
        Command::Stress(arguments) => arguments.run(quiet),
        Command::Bench(arguments) => arguments.run(quiet),
        Command::Completions { shell } => completions(shell),
    })
}

/// Makes `queens 18` mean `queens count 18`.
fn with_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let first = words
        .iter()
        .skip(1)
        .map(|word| word.to_string_lossy())
        .find(|word| !["-q", "--quiet"].contains(&word.as_ref()));
    let is_for_count = |word: &str| {
        let is_ours = ["-h", "--help", "-V", "--version"].contains(&word);
        !is_ours && word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    if first.is_some_and(|word| is_for_count(&word)) {
        words.insert(1, "count".into());
    }
    words
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Exit> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "queens", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}
