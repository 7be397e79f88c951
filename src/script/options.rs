//! What a caller can choose about a run of a script.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::host::Permissions;
use crate::project::{Overlays, Settings};

/// Which checks run. The rest of the script always does, and the others are reported as skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    All,
    /// For listing them.
    None,
    Named(String),
    Containing(String),
}

impl Selection {
    pub(super) fn includes(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::None => false,
            Self::Named(wanted) => name == wanted,
            Self::Containing(part) => name.contains(part),
        }
    }
}

/// What a submission may use. Passing one fails the check in which that happens.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Limits {
    /// The processor cycles that a submission may use in one check
    #[arg(long = "max-cycles", value_name = "N", default_value_t = Self::USUAL.cycles)]
    pub cycles: u64,
    /// The bytes that a submission may print in one check
    #[arg(long = "max-output", value_name = "BYTES", default_value_t = Self::USUAL.output)]
    pub output: u64,
    /// The bytes that a submission may write to files
    #[arg(long = "max-disk", value_name = "BYTES", default_value_t = Self::USUAL.disk)]
    pub disk: u64,
    /// The file and device operations that a submission may ask for in one check
    #[arg(long = "max-requests", value_name = "N", default_value_t = Self::USUAL.requests)]
    pub requests: u64,
    /// The real time that all of a submission's checks may take
    #[arg(long = "max-seconds", value_name = "N", default_value_t = Self::USUAL.seconds)]
    pub seconds: u32,
}

impl Limits {
    pub const USUAL: Self = Self {
        cycles: 2_000_000_000,
        output: 1 << 20,
        disk: 16 << 20,
        requests: 250_000,
        seconds: 120,
    };
}

/// A scratch folder from which a submission's programs come, and which they cannot leave.
#[derive(Clone, Debug)]
pub(super) struct Confinement {
    pub folder: PathBuf,
    pub limits: Limits,
    pub began: Instant,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For every program, unless the script's `load` says otherwise.
    pub settings: Settings,
    /// Unsaved text, from an editor.
    pub overlays: Overlays,
    pub permissions: Permissions,
    pub selection: Selection,
    /// The script may load programs from under this folder, as well as from under its own.
    pub root: Option<PathBuf>,
    /// Where pictures of failures go, in place of the script's folder.
    pub pictures: Option<PathBuf>,
    /// Writes each reference picture instead of comparing with it.
    pub update_pictures: bool,
    /// Fills [`super::Report::programs`].
    pub record: bool,
    /// Setting the flag ends the run promptly, with a failure.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Options {
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}
