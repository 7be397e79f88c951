//! Counts what a guest writes against the limit of its run, if it has one.

use trap15_machine::HostError;

use super::failure::Failure;

/// Empty files must not be a way to fill the disk.
const MOST_FILES: u32 = 1000;

#[derive(Default)]
pub(super) struct Quota {
    most_bytes: Option<u64>,
    bytes: u64,
    files: u32,
    pub was_passed: bool,
}

impl Quota {
    pub fn new(most_bytes: Option<u64>) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    /// Call before the write is made.
    pub fn charge(&mut self, bytes: u64) -> Result<(), Failure> {
        let total = self.bytes.saturating_add(bytes);
        if let Some(limit) = self.most_bytes.filter(|limit| total > *limit) {
            return Err(self.refuse(&format!("{limit} bytes")));
        }
        self.bytes = total;
        Ok(())
    }

    pub fn charge_new_file(&mut self) -> Result<(), Failure> {
        self.files = self.files.saturating_add(1);
        if self.most_bytes.is_some() && self.files > MOST_FILES {
            return Err(self.refuse(&format!("{MOST_FILES} files")));
        }
        Ok(())
    }

    fn refuse(&mut self, limit: &str) -> Failure {
        self.was_passed = true;
        let text = format!("The program tried to write more than its limit of {limit}.");
        Failure::explained(HostError::Refused, text)
    }
}
