//! How a command ends.

use std::path::Path;

pub const EXIT_STATUS_HELP: &str = "Exit status: 0 done; 1 a bad source or file, or a failed check; \
    2 bad usage; 3 the program faulted; 4 it reached a limit or ran out of input.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// A bad or oversized source or file, or a failed check.
    Failed = 1,
    Usage = 2,
    Fault = 3,
    /// The guest reached a run limit or ran out of input.
    Limit = 4,
}

/// A mistake in the arguments that shows only once the program is known.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
