//! The exit codes.

use std::io::{self, ErrorKind};

use queens::Error;

use super::output::tell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// A verdict that has been given already.
    Failed,
    /// Sound, but not finished.
    Unfinished,
    Signalled(u8),
}

/// Bad arguments, or input past a limit.
pub fn refuse<T>(message: impl Into<String>) -> anyhow::Result<T> {
    Err(Error::Invalid(message.into()).into())
}

pub fn code(result: anyhow::Result<Exit>) -> u8 {
    match result {
        Ok(Exit::Done) => 0,
        Ok(Exit::Failed) => 1,
        Ok(Exit::Unfinished) => 3,
        Ok(Exit::Signalled(signal)) => 128 + signal,
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            if matches!(error.downcast_ref(), Some(Error::Invalid(_) | Error::Memory { .. })) {
                2
            } else {
                1
            }
        }
    }
}
