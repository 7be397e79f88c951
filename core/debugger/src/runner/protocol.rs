//! What a front end says to the engine, and what it hears back.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use trap15_files::SharedFiles;
use trap15_host::{HostMessage, Permissions};
use trap15_machine::{Event, Hidden, Note, Ticks};
use trap15_project::{Build, Overlays, Project};

use super::pending::{Delivery, Responder};
use crate::{
    Breakpoint, EventLog, Goal, HintSettings, Location, Reason, ReloadMode, Reloaded, Session,
    Travel,
};

/// What [`super::Runner::start`] runs.
pub struct Start {
    pub project: Project,
    /// Unsaved text, which is built in place of its file until that changes on disk.
    pub overlays: Overlays,
    pub permissions: Permissions,
    /// Without one, the program waits at its first instruction.
    pub goal: Option<Goal>,
}

/// Commands that cannot fail and have no answer. Requests that have one are methods of
/// [`super::Runner`].
pub enum Command {
    /// Ends the run and stops watching its files.
    Stop,
    Go(Goal),
    /// Steps into one instruction after each interval.
    AutoTrace(Duration),
    Pause,
    /// The user's input. While the past replays, only a press counts, and it takes over from there.
    Input(Event),
    /// A change to memory or a register.
    Edit(Event),
    /// The user gave up the unsaved text of this file, which the program may have been built from.
    ForgetDraft(PathBuf),
    /// The user saved this file. It takes the place of any unsaved text that the program was built
    /// from, even if the file's bytes are as they were.
    Saved(PathBuf),
    /// Leaves layers out of the picture and voices out of the sound, until the next start.
    Hide(Hidden),
    Set(Setting),
}

/// These outlast a restart.
pub enum Setting {
    /// `texts` holds the editor's text of each open file that has a breakpoint: lines refer to it.
    Breakpoints {
        breakpoints: Vec<Breakpoint>,
        texts: Overlays,
    },
    Speed(Speed),
    Muted(bool),
    Reload(ReloadMode),
    /// On begins a new profile.
    Profiling(bool),
    Hints(HintSettings),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speed {
    /// Virtual time to wall time.
    Times(f32),
    Turbo,
}

impl Default for Speed {
    fn default() -> Self {
        Self::Times(1.0)
    }
}

/// Things that happen once. They queue, so that none is missed.
#[derive(Clone, Debug)]
pub enum Notice {
    /// A program has been booted.
    Started,
    /// The run has paused, and [`super::View::location`] is the line to show.
    Stopped {
        reason: Reason,
        cause: StopCause,
    },
    /// The notes that follow it are about the new build.
    Reloaded(Reloaded),
    /// The machine's remark, or a breakpoint's log message, and the line it is about.
    Note(Note, Option<Location>),
    Host(HostMessage),
    /// How something that the user asked for came out.
    Message(String),
    Error(String),
}

/// What brought the run to the moment at which it has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    /// Running or stepping.
    Run,
    Start,
    /// A move through time, a loaded state or a replay of given events.
    Travel,
    /// A change to memory or a register, after which a run that had ended can go on.
    Edit,
    /// A saved file, so the user is probably still editing.
    Reload,
}

/// Work on the session, if there is one.
pub(super) type Call = Box<dyn FnOnce(Option<&mut Session>) -> Delivery + Send>;

/// All that waits in the mailbox for the engine.
pub(super) enum Message {
    Command(Command),
    Start(Box<Start>, Responder<Arc<Build>>),
    ReplayEvents {
        build: Arc<Build>,
        events: EventLog,
        clock: Ticks,
        responder: Responder<()>,
    },
    Travel(Travel, Responder<Option<Reason>>),
    LoadState {
        files: SharedFiles,
        path: PathBuf,
        responder: Responder<bool>,
    },
    Call(Call),
    /// There is a new question.
    Asked,
    FilesTouched,
}
