//! What a pane, a menu or a button asks for. It is done once the frame has been drawn.

use std::ops::Range;
use std::path::PathBuf;

use super::actions::{Action, RunAction};
use super::app::HostCommand;
use super::layout::Pane;
use super::manual::LookUp;
use super::source::Repair;
use super::status::StatusMessage;
use trap15_debugger::{Location, Speed};
use trap15_project::{LegacyEncoding, Target};
use trap15_teaching::Exercise;

#[derive(Clone, Debug)]
pub enum Request {
    Action(Action),
    /// Opens a file as what it is: a tab, or another project.
    Open(PathBuf),
    OpenProject(PathBuf),
    CloseFile(PathBuf),
    /// By its [`super::layout::Tab::number`].
    CloseTab(u64),
    ShowTab(u64),
    /// Gives this tab's group the whole window, or takes that back.
    Maximise(u64),
    MakeMain(PathBuf),
    /// To this folder of the project. The user is asked for a name or a file.
    Add(Addition, PathBuf),
    /// A file or folder of the tree. The user is asked first.
    RenameEntry(PathBuf),
    DeleteEntry(PathBuf),
    /// In the program that the system has for it.
    OpenExternally(PathBuf),
    Host(HostCommand),
    /// Reads the project's files that are not Unicode in this encoding from now on.
    SetEncoding(LegacyEncoding),
    LookUp(LookUp),
    /// Makes a project of a program in the manual, and runs it.
    RunExample {
        file_name: String,
        source: String,
        start: RunAction,
    },
    /// Copies an exercise of the course to the user's projects, and opens it.
    StartExercise(Exercise),
    Jump(Jump),
    Repair(Repair),
    Show(Pane),
    SetTarget(Target),
    SetSpeed(Speed),
    SetStatus(StatusMessage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    NewFile,
    NewPicture,
    NewFolder,
    ExistingFile,
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

/// Puts the caret somewhere.
#[derive(Clone, Debug)]
pub struct Jump {
    pub version: TextVersion,
    pub location: Location,
    /// What to select within the line; `None` goes to its first word.
    pub bytes: Option<Range<usize>>,
}

/// Which text of a file a line's number counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextVersion {
    Edited,
    Checked,
    Running,
}

impl Jump {
    pub fn new(version: TextVersion, location: Location) -> Self {
        Self { version, location, bytes: None }
    }

    pub fn selecting(self, bytes: Range<usize>) -> Self {
        Self { bytes: Some(bytes), ..self }
    }
}
