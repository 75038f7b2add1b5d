//! The count that some files belong to.

use std::path::PathBuf;

use crate::engine::plan::Plan;
use crate::engine::scheme::Scheme;
use crate::error::{Error, Result};

pub struct Subject {
    pub scheme: Scheme,
    pub plan: Plan,
    pub first_file: PathBuf,
}

impl Subject {
    /// Refuses another count, naming the difference. `whose` is where `scheme` comes from.
    pub fn require(&self, scheme: Scheme, whose: &str) -> Result<()> {
        let describe = |scheme: Scheme| {
            [
                format!("N = {}", scheme.n()),
                format!("engine {}", scheme.engine()),
                format!("scheme {}", scheme.name()),
            ]
        };
        let remedy = match (self.scheme, scheme) {
            (Scheme::Parity { n, numbering }, Scheme::Parity { n: other, .. }) if n == other => {
                format!(
                    "their tasks differ, so count every part with `--scheme {}`, or every part with the other",
                    numbering.name()
                )
            }
            (ours, theirs) if ours.board().is_some() && ours.board() == theirs.board() => format!(
                "their tasks differ, so count every part with `--engine {}`, or every part with the other",
                ours.engine()
            ),
            _ => "give each count a folder of its own".into(),
        };
        match describe(self.scheme)
            .into_iter()
            .zip(describe(scheme))
            .find(|(ours, theirs)| ours != theirs)
        {
            Some((ours, theirs)) => Err(Error::Checkpoint(format!(
                "{} is for {ours}, but {whose} is for {theirs}: {remedy}",
                self.first_file.display()
            ))),
            None => Ok(()),
        }
    }
}
