//! How much one assembly may ask for. All of these lie far above real use.

use std::sync::atomic::{AtomicBool, Ordering};

use super::problem::{Problem, Result};
use crate::Files;

pub const INCLUDE_DEPTH: u32 = 64;
pub const MACRO_DEPTH: u32 = 256;
/// Brackets and unary operators in an expression, and blocks in one another.
pub const NESTING: u32 = 200;
pub const PASSES: u32 = 100;
/// Bytes of output, and of the memory that one section needs.
pub const OUTPUT_SIZE: u64 = 64 << 20;
/// Bytes of source text in all files together. Reading takes up to 35 times as much memory.
pub const SOURCE_SIZE: usize = 24 << 20;
/// Bytes in one line, after a macro's arguments are put in.
pub const LINE_LENGTH: usize = 4 << 20;
/// How many folders deep a project is searched for files.
pub const FOLDER_DEPTH: usize = 8;
/// Errors, and likewise other messages.
pub const MESSAGES: usize = 1000;
/// In the units of [`Budget::spend`]: about three million statements.
const WORK: u64 = 512 << 20;
const WORK_BETWEEN_CHECKS: u64 = 1 << 18;

/// Bounds the time and memory of an assembly, and notices when it is cancelled.
#[derive(Clone)]
pub struct Budget<'a> {
    spent: u64,
    next_check: u64,
    cancel: Option<&'a AtomicBool>,
    host: &'a dyn Files,
}

impl<'a> Budget<'a> {
    pub fn new(cancel: Option<&'a AtomicBool>, host: &'a dyn Files) -> Self {
        Self { spent: 0, next_check: 0, cancel, host }
    }

    /// A unit is a byte kept in memory, or about four nanoseconds of work.
    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(units as u64);
        if self.spent < self.next_check { Ok(()) } else { self.check() }
    }

    /// Takes on what a copy of this budget has spent.
    pub fn catch_up_with(&mut self, copy: &Budget) {
        self.spent = copy.spent;
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.host.pause();
        if self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            return Err(Problem::fatal("the assembly was cancelled"));
        }
        if self.spent > WORK {
            return Err(Problem::fatal(
                "the source expands to more than the limit of about 3 million statements",
            )
            .help("look for a loop that never ends, or for repeats or macros inside one another"));
        }
        self.next_check = self.spent + WORK_BETWEEN_CHECKS;
        Ok(())
    }
}

#[inline]
pub fn check_output_size(size: u64) -> Result<()> {
    if size > OUTPUT_SIZE {
        return Err(too_large());
    }
    Ok(())
}

#[cold]
fn too_large() -> Problem {
    Problem::fatal(format!("the program is over the limit of {} MB", OUTPUT_SIZE >> 20))
}

#[inline]
pub fn check_nesting(depth: u32) -> Result<()> {
    if depth > NESTING {
        return Err(too_deep());
    }
    Ok(())
}

#[cold]
fn too_deep() -> Problem {
    Problem::fatal(format!("this is nested deeper than the limit of {NESTING}"))
}
