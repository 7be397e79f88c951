//! The kinds of pane.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::ide::debug::DebugPane;
use crate::ide::folders;
use crate::ide::theme::icon;
use trap15_project::Target;

/// Layouts store it, so keep the names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Pane {
    File(PathBuf),
    /// Keeps the editor's place while no file is open.
    NoFile,
    Brief,
    Files,
    Outline,
    Problems,
    Messages,
    Search,
    /// Only in stored layouts, from which it is dropped. The manual holds the reference.
    Reference,
    Screen,
    Console,
    Hardware,
    SizeMap,
    Debug(DebugPane),
}

/// A part of the window. A new pane opens as a tab beside the others of its region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DockRegion {
    Editor,
    Side,
    Below,
    Screen,
    Machine,
}

impl Pane {
    /// Those that the View menu offers, apart from the machine's own panels.
    pub fn all(target: Target) -> Vec<Self> {
        let mut all =
            vec![Self::Files, Self::Outline, Self::Search, Self::Problems, Self::Messages];
        all.extend([Self::SizeMap, Self::Screen, Self::Console, Self::Brief]);
        all.extend(target.description().has_hardware_window.then_some(Self::Hardware));
        // The timeline is in the toolbar.
        let debug =
            DebugPane::common().into_iter().filter(|pane| !matches!(pane, DebugPane::Timeline));
        all.extend(debug.map(Self::Debug));
        all
    }

    pub fn title(&self) -> String {
        let title = match self {
            Self::File(path) => return folders::file_name(path),
            Self::NoFile => "Editor",
            Self::Brief => "Brief",
            Self::Files => "Files",
            Self::Outline => "Outline",
            Self::Problems => "Problems",
            Self::Messages => "Messages",
            Self::Search => "Search",
            Self::Reference => "Reference",
            Self::Screen => "Screen",
            Self::Console => "Console",
            Self::SizeMap => "Size map",
            Self::Hardware => "Hardware",
            Self::Debug(pane) => pane.title(),
        };
        title.to_owned()
    }

    pub fn icon(&self) -> &'static str {
        match self {
            Self::File(path) => folders::icon_of(path),
            Self::NoFile => icon::FILE,
            Self::Files => icon::FOLDER,
            Self::Outline => icon::OUTLINE,
            Self::Problems => icon::WARNING,
            Self::Messages => icon::HINT,
            Self::Search => icon::SEARCH,
            Self::Brief | Self::Reference => icon::REFERENCE,
            Self::Screen => icon::SCREEN,
            Self::Console => icon::CONSOLE,
            Self::SizeMap => icon::MEMORY,
            Self::Hardware => icon::HARDWARE,
            Self::Debug(pane) => pane.icon(),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.file() == other.file() && self.title() == other.title()
    }

    pub(super) fn region(&self) -> DockRegion {
        use DebugPane::{
            Breakpoints, Checks, Disassembly, Explanation, Frame, Log, Memory, Panel, Profiler,
        };
        match self {
            Self::File(_) | Self::NoFile => DockRegion::Editor,
            Self::Brief | Self::Files | Self::Outline => DockRegion::Side,
            Self::Problems
            | Self::Messages
            | Self::Search
            | Self::Console
            | Self::Hardware
            | Self::SizeMap => DockRegion::Below,
            Self::Debug(
                Memory(_) | Disassembly(_) | Breakpoints(_) | Profiler(_) | Checks(_) | Panel(_)
                | Log | Explanation | Frame(_),
            ) => DockRegion::Below,
            Self::Screen | Self::Reference => DockRegion::Screen,
            Self::Debug(_) => DockRegion::Machine,
        }
    }
}
