//! What a caller can choose about a run of a script.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use trap15_host::{Host, Permissions};
use trap15_project::{Overlays, Settings};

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

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For every program, unless the script's `load` says otherwise.
    pub settings: Settings,
    /// Unsaved text, from an editor.
    pub overlays: Overlays,
    pub permissions: Permissions,
    /// Without one, programs have files but no network or serial ports.
    pub host: Option<Arc<dyn Host>>,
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
