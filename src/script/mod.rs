//! Scripted checks: Rhai scripts that drive a program and judge what it does.
//!
//! A [`Script`] is run with [`Options`] and gives a [`Report`]; [`grade`] does that for each of a
//! folder of submissions. Nothing here prints: [`output`] turns reports into text.

mod bench;
mod functions;
mod grading;
mod guest;
mod load;
mod options;
pub mod output;
mod picture;
mod play;
mod report;
mod sound;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

pub use grading::{Grade, Submission, grade};
pub use options::{Limits, Options, Selection};
pub use play::write_play;
pub use report::{Check, Failure, Outcome, Reenactment, Report};

use crate::paths::{files_under, has_extension};
use crate::project::TextFile;
use bench::Bench;
use options::Confinement;

pub const EXTENSION: &str = "rhai";
/// How far below a folder its scripts are looked for.
const SEARCH_DEPTH: u32 = 4;

#[derive(Clone, Debug)]
pub struct Script {
    /// Absolute.
    pub path: PathBuf,
    pub text: String,
    /// Of the file's bytes.
    pub sha256: String,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let bytes = crate::project::read_limited(path)?;
            let (text, sha256) = (TextFile::decode(&bytes)?.text, load::sha256(&bytes));
            std::io::Result::Ok(Self { path: crate::paths::canonical(path)?, text, sha256 })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The scripts in a folder and in those below it, in order. Hidden folders are left out.
    pub fn find(folder: &Path) -> Vec<PathBuf> {
        let mut files = files_under(folder, SEARCH_DEPTH).unwrap_or_default();
        files.retain(|path| has_extension(path, &[EXTENSION]));
        files
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Runs the script. It can take seconds, and needs a stack of a few megabytes.
    pub fn run(&self, options: &Options) -> Report {
        self.run_confined(options, None)
    }

    fn run_confined(&self, options: &Options, confinement: Option<Confinement>) -> Report {
        let bench = Rc::new(RefCell::new(Bench::new(self.clone(), options.clone(), confinement)));
        let result = functions::engine(&bench).run(&self.text);
        bench.borrow_mut().finish(result)
    }
}
