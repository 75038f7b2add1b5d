//! Turns SIGINT and SIGTERM into a clean stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use queens::{Cancel, Error};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;

pub struct Signals {
    pub cancel: Cancel,
    caught: Arc<AtomicUsize>,
}

impl Signals {
    pub fn catch() -> std::io::Result<Self> {
        let (stop, caught) = (Arc::<AtomicBool>::default(), Arc::<AtomicUsize>::default());
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
            flag::register(signal, Arc::clone(&stop))?;
        }
        Ok(Self { cancel: stop.into(), caught })
    }

    /// The exit of a command that was cancelled.
    pub fn exit(&self) -> Exit {
        Exit::Signalled(self.caught.load(SeqCst) as u8)
    }

    /// For a command that has nothing to say when it is stopped.
    pub fn finish(&self, result: anyhow::Result<Exit>) -> anyhow::Result<Exit> {
        match result {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Stopped)) => Ok(self.exit()),
            result => result,
        }
    }
}
