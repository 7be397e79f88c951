//! Keeps a guest from filling the disk.
//!
//! What counts is how much its files have grown in this run, so a game may save its state over and
//! over.

use trap15_machine::HostError;

use crate::HostFailure;

const USUAL_LIMIT: u64 = 256 << 20;
/// Empty files must not be a way to fill the disk.
const MOST_FILES: u32 = 10_000;

pub(super) struct Quota {
    most_bytes: u64,
    bytes: u64,
    files: u32,
}

impl Quota {
    pub fn new(most_bytes: Option<u64>) -> Self {
        Self { most_bytes: most_bytes.unwrap_or(USUAL_LIMIT), bytes: 0, files: 0 }
    }

    pub fn reset(&mut self) {
        *self = Self::new(Some(self.most_bytes));
    }

    /// Calls `change` to take a file from one length to another, if the limits allow that. `None`
    /// stands for no file.
    pub fn resize<T>(
        &mut self,
        old: Option<u64>,
        new: Option<u64>,
        change: impl FnOnce() -> Result<T, HostFailure>,
    ) -> Result<T, HostFailure> {
        let bytes = self.bytes.saturating_add(new.unwrap_or(0)).saturating_sub(old.unwrap_or(0));
        let files = (self.files + u32::from(new.is_some())).saturating_sub(old.is_some().into());
        if bytes > self.most_bytes {
            return Err(over_limit(&match self.most_bytes {
                limit if limit.is_multiple_of(1 << 20) => format!("{} MB", limit >> 20),
                limit => format!("{limit} bytes"),
            }));
        } else if files > MOST_FILES {
            return Err(over_limit(&format!("{MOST_FILES} files")));
        }
        let changed = change()?;
        (self.bytes, self.files) = (bytes, files);
        Ok(changed)
    }
}

fn over_limit(limit: &str) -> HostFailure {
    let text = format!("The program tried to write more than its limit of {limit}.");
    HostFailure::explained(HostError::Refused, text)
}
