//! `queens cluster`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::cli::exit::Exit;
use crate::cli::output::print;

/// `sbatch` refuses CRLF, so `.gitattributes` keeps it out of these on every system.
const SCRIPTS: [(&str, &str); 3] = [
    ("submit.sh", include_str!("../../../cluster/submit.sh")),
    ("count.sbatch", include_str!("../../../cluster/count.sbatch")),
    ("merge.sbatch", include_str!("../../../cluster/merge.sbatch")),
];

/// Write out the scripts that run a count or an audit on Slurm
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens cluster
  cluster/submit.sh 26 200 /shared/q26 --time=4:00:00 --cpus-per-task=32")]
pub struct Arguments {
    /// The folder to put them in. A script there that differs is never overwritten
    #[arg(value_name = "DIR", default_value = "cluster")]
    folder: PathBuf,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let scripts = SCRIPTS.map(|(name, text)| (self.folder.join(name), text));
        for (path, text) in &scripts {
            ensure!(
                fs::read(path).map_or(true, |there| there == text.as_bytes()),
                "{} is there already, and differs: move it away, or name another folder",
                path.display()
            );
        }
        for (path, text) in &scripts {
            write(&self.folder, path, text)
                .with_context(|| format!("cannot write {}", path.display()))?;
            print(path.display())?;
        }
        Ok(Exit::Done)
    }
}

fn write(folder: &Path, path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    options.write(true).create(true).truncate(true).open(path)?.write_all(text.as_bytes())
}
