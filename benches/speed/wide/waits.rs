//! What the measurements share: a working folder, and one form of line in the table.

use std::path::Path;

use anyhow::Result;

use crate::measure::{child_seconds, trap15};
use crate::table::{Line, Table};

/// On the large input. A longer wait breaks a train of thought.
const MOST_SECONDS: f64 = 1.0;

pub struct Waits<'a> {
    pub table: &'a mut Table,
    pub folder: &'a Path,
}

impl Waits<'_> {
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        Ok(std::fs::write(self.folder.join(name), bytes)?)
    }

    /// The processor time of `trap15` with these arguments.
    pub fn seconds(&self, arguments: &str) -> Result<f64> {
        child_seconds(trap15().args(arguments.split(' ')).current_dir(self.folder))
    }

    /// Adds a line with the seconds that `measure` gives for each size, which is in `unit`s.
    pub fn add(
        &mut self,
        work: &str,
        [small, large]: [usize; 2],
        unit: &str,
        mut measure: impl FnMut(&Self, usize) -> Result<f64>,
    ) -> Result<()> {
        let (short, long) = (measure(self, small)?, measure(self, large)?);
        self.table.add(Line {
            work: format!("{work}: {small} / {large} {unit}"),
            ours: format!("{:.1} / {:.1} ms", short * 1e3, long * 1e3),
            target: format!("under {MOST_SECONDS} s"),
            is_met: long < MOST_SECONDS,
            ..Line::default()
        });
        Ok(())
    }
}
