//! One process's file. It is only ever appended to, so nothing relies on locks or renames.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use super::line::{FORMAT, Header, Record, seal};
use crate::engine::Resources;
use crate::engine::scheme::Scheme;
use crate::error::{Error, Result};
use crate::machine;

pub struct Writer {
    path: PathBuf,
    file: File,
    salt: String,
    /// False after a failed write, so that nothing is ever glued to a torn line.
    whole: Mutex<bool>,
}

impl Writer {
    pub fn create(
        folder: &Path,
        scheme: Scheme,
        tasks: u64,
        [shard, shards]: [u32; 2],
        resources: Resources,
    ) -> Result<Self> {
        let header = Header {
            queens_checkpoint: FORMAT,
            n: scheme.n(),
            engine: scheme.engine().to_string(),
            scheme: scheme.name(),
            tasks,
            shard,
            shards,
            writer: format!("{:016x}", fastrand::u64(..) ^ u64::from(std::process::id())),
            started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            program: machine::PROGRAM.into(),
            host: machine::host_name(),
            cpu: machine::cpu_model(),
            simd: resources.simd.to_string(),
            threads: resources.threads,
        };
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let time = header.started[..19].replace(['-', ':'], "");
        let path = folder.join(format!("{time}-shard{shard}of{shards}-{}.jsonl", header.writer));
        let file = File::options()
            .append(true)
            .create_new(true)
            .open(&path)
            .map_err(Error::file(&path))?;
        let writer = Self { path, file, salt: header.salt(), whole: Mutex::new(true) };
        writer.write(&seal("", &header))?;
        Ok(writer)
    }

    /// Hands the record to the system at once, so that it outlives a killed process.
    pub fn append(&self, record: &Record) -> Result<()> {
        self.write(&seal(&self.salt, record))
    }

    fn write(&self, line: &str) -> Result<()> {
        let mut whole = self.whole.lock().expect("nothing panics under this lock");
        if !*whole {
            return Err(Error::Stopped);
        }
        let written = (&self.file).write_all(line.as_bytes());
        *whole = written.is_ok();
        written.map_err(Error::file(&self.path))
    }

    /// Makes the records outlive the machine.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(Error::file(&self.path))
    }
}
