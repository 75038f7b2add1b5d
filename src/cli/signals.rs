//! Turns the signals that end a job into a clean stop.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use queens::{Cancel, Error};
use signal_hook::{consts, flag};

use super::exit::Exit;
use super::output::tell;
use super::process;

/// What terminals, shells, schedulers and resource limits send.
#[cfg(unix)]
const ENDING: &[c_int] = {
    use consts::*;
    &[SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ]
};
#[cfg(not(unix))]
const ENDING: &[c_int] = &[consts::SIGINT, consts::SIGTERM, consts::SIGBREAK];

pub struct Signals {
    pub cancel: Cancel,
    caught: Arc<AtomicUsize>,
}

impl Signals {
    /// It leaves every signal as it is.
    pub fn none() -> Self {
        Self { cancel: Cancel::new(), caught: Arc::default() }
    }

    /// A signal that was set to be ignored, as by `nohup`, stays ignored.
    pub fn catch() -> std::io::Result<Self> {
        let stop = Arc::<AtomicBool>::default();
        let caught = Arc::<AtomicUsize>::default();
        for &signal in ENDING.iter().filter(|&&signal| !process::ignores(signal)) {
            flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
            flag::register(signal, Arc::clone(&stop))?;
        }
        process::ask_for_notice_of_the_cpu_limit();
        Ok(Self { cancel: stop.into(), caught })
    }

    /// For a command whose work has no time limit of its own.
    pub fn with_time_limit(self, limit: Option<Duration>) -> std::io::Result<Self> {
        if let Some((limit, cancel)) = limit.zip(Some(self.cancel.clone())) {
            std::thread::Builder::new().spawn(move || {
                std::thread::sleep(limit);
                cancel.cancel();
            })?;
        }
        Ok(self)
    }

    /// The exit of a command that was cancelled.
    pub fn exit(&self) -> Exit {
        match self.caught.load(SeqCst) {
            0 => Exit::Unfinished,
            signal => Exit::Signalled(signal as u8),
        }
    }

    pub fn name(&self) -> &'static str {
        signal_hook::low_level::signal_name(self.caught.load(SeqCst) as c_int)
            .unwrap_or("its time limit")
    }

    /// Runs a command that has nothing to save when it is stopped.
    pub fn around(command: impl FnOnce(&Self) -> anyhow::Result<Exit>) -> anyhow::Result<Exit> {
        let signals = Self::catch()?;
        signals.finish(command(&signals))
    }

    /// For a command that has nothing to save when it is stopped.
    pub fn finish(&self, result: anyhow::Result<Exit>) -> anyhow::Result<Exit> {
        match result {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Stopped)) => {
                tell(format_args!("It was stopped by {}.", self.name()));
                Ok(self.exit())
            }
            result => result,
        }
    }
}
