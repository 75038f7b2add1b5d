//! The first page of help, with the commands grouped by job.

const GROUPS: [(&str, &[&str]); 5] = [
    ("Counting", &["count", "estimate", "sequence", "verify"]),
    ("Long runs", &["status", "split", "merge", "audit", "report", "plan", "cluster"]),
    ("Boards", &["list", "solve", "check", "trace"]),
    ("CPUs", &["score", "stress", "bench"]),
    ("Shells", &["completions"]),
];

pub fn grouped(program: clap::Command) -> clap::Command {
    let heading = *program.get_styles().get_header();
    let line = |name: &&str| {
        let about = program.find_subcommand(name)?.get_about()?;
        Some(format!("  {name:12} {about}\n"))
    };
    let group = |(title, names): (&str, &[&str])| {
        format!(
            "{heading}{title}:{heading:#}\n{}\n",
            names.iter().filter_map(line).collect::<String>()
        )
    };
    let commands: String = GROUPS.map(group).concat();
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    program.max_term_width(80).help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{commands}{options}{{after-help}}"
    ))
}
