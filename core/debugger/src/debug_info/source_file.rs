//! A source file that debug information refers to.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Another tool's debug information only names its sources. Their text may be read later, or never
/// be found, and lines and breakpoints work without it.
#[derive(Clone, Debug)]
pub struct DebugFile {
    pub path: PathBuf,
    text: OnceLock<Arc<str>>,
    /// The offset of each line in the text, worked out when a line is first asked for.
    line_starts: OnceLock<Vec<usize>>,
}

impl DebugFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, text: OnceLock::new(), line_starts: OnceLock::new() }
    }

    /// Gives the file the text that the program was built from, unless it has that already.
    pub fn supply_text(&self, text: Arc<str>) {
        self.text.get_or_init(|| text);
    }

    pub fn text(&self) -> Option<&str> {
        self.text.get().map(|text| &**text)
    }

    /// The line with this number, counted from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<&str> {
        let text = self.text()?;
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        text[*starts.get((number as usize).checked_sub(1)?)?..].lines().next()
    }
}
