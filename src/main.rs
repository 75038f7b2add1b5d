//! The `queens` command line.

fn main() -> std::process::ExitCode {
    queens::cli::run(std::env::args_os().collect()).into()
}
