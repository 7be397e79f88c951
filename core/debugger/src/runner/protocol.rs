//! What a front end says to the machine's thread, and what it hears back.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use trap15_machine::{Event, Note, Ticks};

use crate::{
    Breakpoint, EventLog, Goal, HintSettings, Location, Reason, ReloadMode, Reloaded, Travel,
};
use trap15_host::{HostMessage, Permissions};
use trap15_project::{Build, Overlays, Project};

pub enum Command {
    /// Builds the project and boots it, then heads for `goal`, or else waits at the first
    /// instruction. If the build has errors it starts as soon as they are mended on disk.
    Start {
        project: Box<Project>,
        overlays: Overlays,
        permissions: Permissions,
        goal: Option<Goal>,
    },
    /// Boots a build, gives it exactly these events and pauses at `clock`, as for a failed check.
    Reenact {
        build: Arc<Build>,
        events: EventLog,
        clock: Ticks,
    },
    /// Ends the run and stops watching its files.
    Stop,
    Go(Goal),
    /// Steps into one instruction after each interval.
    AutoTrace(Duration),
    Pause,
    Travel(Travel),
    /// The user's input. While the past replays, only a press counts, and it takes over from there.
    Input(Event),
    /// A change to memory or a register.
    Edit(Event),
    /// The user gave up the unsaved text of this file, which the program may have been built from.
    ForgetDraft(PathBuf),
    Set(Setting),
    LoadState(PathBuf),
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
    /// The ids of the machine's panels that are showing.
    OpenPanels(BTreeSet<String>),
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
    /// A build for a start or a reload is done. It may have errors.
    Built(Arc<Build>),
    /// A program has been booted.
    Started,
    /// The run has come to rest, and [`super::View::location`] is the line to show.
    Stopped(Reason),
    Reloaded(Reloaded),
    /// The machine's remark, or a breakpoint's log message, and the line it is about.
    Note(Note, Option<Location>),
    Host(HostMessage),
    /// How something that the user asked for came out.
    Message(String),
    Error(String),
}
