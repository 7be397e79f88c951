//! What a caller chooses about a run of a script, and what it lends to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use trap15_files::SharedFiles;
use trap15_host::{Host, Permissions};
use trap15_project::{Overlays, Settings};

/// Which checks run. The rest of the script always does, and the others are reported as skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    #[default]
    All,
    /// For listing them.
    None,
    Named(String),
    Containing(String),
}

impl Selection {
    pub(crate) fn includes(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::None => false,
            Self::Named(wanted) => name == wanted,
            Self::Containing(part) => name.contains(part),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// For every program, unless the script's `load` says otherwise.
    pub settings: Settings,
    /// Unsaved text, from an editor.
    #[serde(with = "overlays_by_label")]
    pub overlays: Overlays,
    /// Submissions get none of these.
    pub permissions: Permissions,
    pub selection: Selection,
    /// The script may load programs from under this folder, as well as from under its own.
    pub root: Option<PathBuf>,
    /// Where pictures of failures go, in place of the script's folder.
    pub pictures: Option<PathBuf>,
    /// Writes each reference picture instead of comparing with it.
    pub update_pictures: bool,
    /// Changes every random input.
    pub seed: u64,
    /// Fills [`crate::Report::programs`].
    pub record: bool,
}

/// The world as a running script sees it.
#[derive(Clone)]
pub struct Environment {
    pub files: SharedFiles,
    /// Sockets and serial ports, for programs that are not submissions.
    pub host: Arc<dyn Host>,
    /// The time that the calling thread has worked, from any fixed start. Time limits use it so that
    /// a busy computer costs no marks. It is read every few microseconds, so it must be cheap.
    pub processor_time: fn() -> Duration,
    /// Lets a moment pass while the host has yet to answer a program.
    pub idle: fn(),
    /// Setting the flag ends the run promptly, with a failure.
    pub cancel: Arc<AtomicBool>,
}

impl Environment {
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

/// Stores each text with the name of its encoding.
pub(crate) mod overlays_by_label {
    use std::path::PathBuf;
    use std::sync::Arc;

    use encoding_rs::Encoding;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use trap15_asm::Text;
    use trap15_project::Overlays;

    pub fn serialize<S: Serializer>(overlays: &Overlays, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = overlays.iter().map(|(path, it)| (path, &it.text, it.encoding.name()));
        serializer.collect_seq(entries)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Overlays, D::Error> {
        let overlay = |(path, text, label): (PathBuf, Arc<str>, String)| {
            let encoding = Encoding::for_label(label.as_bytes());
            let encoding = encoding.ok_or_else(|| D::Error::custom("unknown encoding"))?;
            Ok((path, Text { text, encoding }))
        };
        Vec::deserialize(deserializer)?.into_iter().map(overlay).collect()
    }
}
