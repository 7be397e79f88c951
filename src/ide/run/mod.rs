//! Starts, steps and stops the program, and keeps track of what it is doing. Nothing here draws.

mod events;
mod gif;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

pub use events::RunEvent;
pub use gif::GifRecording;
use trap15_debugger::{
    Command, Goal, HintSettings, Pending, ReloadMode, Runner, Setting, Speed, Start, View,
};
use trap15_host::Permission;
use trap15_project::Build;

use super::documents::{Document, Documents};
use super::host::{GuestDialog, GuestDialogs, IdeHost};
use super::panes::messages::Messages;
use super::preferences::Preferences;
use super::project::OpenProject;
use super::source::TrackedProgram;

pub const SPEEDS: [(Speed, &str); 9] = [
    (Speed::Times(0.01), "1%"),
    (Speed::Times(0.1), "10%"),
    (Speed::Times(0.25), "25%"),
    (Speed::Times(0.5), "50%"),
    (Speed::Times(1.0), "100%"),
    (Speed::Times(2.0), "200%"),
    (Speed::Times(4.0), "400%"),
    (Speed::Times(8.0), "800%"),
    (Speed::Turbo, "Turbo"),
];

/// What the user has asked of the program. [`View::status`] follows it a moment later.
enum RunState {
    /// There is no program, or it is paused or has ended.
    Stopped,
    /// The program is being built.
    Starting { build: Pending<Arc<Build>>, then: AfterStart },
    /// The program runs, and has the keyboard.
    Running,
    /// It heads for a goal. The editor keeps the keyboard, unless the program waits for a key.
    Stepping,
    /// It takes one step after another. Each step is like [`Self::Stepping`].
    Tracing { has_keyboard: bool },
}

/// What a program does once it has been built.
#[derive(Clone, Debug, PartialEq)]
pub enum AfterStart {
    /// It waits at its first instruction.
    Pause,
    Go(Goal),
    AutoTrace(Duration),
}

pub struct RunController {
    pub runner: Runner,
    pub view: Arc<View>,
    /// The running program, with its lines followed through the edits since it was built.
    pub tracked: Option<TrackedProgram>,
    pub messages: Messages,
    /// What the program was refused, and the user has not yet answered.
    pub refusals: Vec<Permission>,
    pub gif: Option<GifRecording>,
    state: RunState,
    /// The files whose unsaved text the runner builds from.
    drafts: BTreeSet<PathBuf>,
    dialogs: Receiver<GuestDialog>,
    /// What the runner was last told.
    preferences: Option<RunPreferences>,
}

#[derive(PartialEq)]
struct RunPreferences {
    muted: bool,
    reload: ReloadMode,
    hints: HintSettings,
}

impl RunState {
    fn heading_for(goal: &Goal) -> Self {
        if *goal == Goal::Run { Self::Running } else { Self::Stepping }
    }
}

impl RunController {
    pub fn new(host: &dyn IdeHost) -> Self {
        let (guest_dialogs, dialogs) = GuestDialogs::new(host);
        let runner = host.new_runner(guest_dialogs);
        let (view, tracked, messages, refusals, gif, drafts, preferences) = Default::default();
        let state = RunState::Stopped;
        Self { runner, view, tracked, messages, refusals, gif, state, drafts, dialogs, preferences }
    }

    /// While `holds_reload`, changes on disk wait.
    pub fn follow_preferences(&mut self, preferences: &Preferences, holds_reload: bool) {
        let Preferences { muted, hints, .. } = preferences;
        let reload = if holds_reload { ReloadMode::Off } else { preferences.reload };
        let now = Some(RunPreferences { muted: *muted, reload, hints: hints.clone() });
        if self.preferences != now {
            self.preferences = now;
            self.runner.set(Setting::Muted(*muted));
            self.runner.set(Setting::Hints(hints.clone()));
            self.runner.set(Setting::Reload(reload));
        }
    }

    /// Builds the text as it is on screen, and starts it.
    pub fn start(&mut self, open: &mut OpenProject, then: AfterStart) {
        open.breakpoints.send(&open.documents, &self.runner);
        let overlays = open.documents.drafts().into_overlays();
        self.drafts = overlays.keys().cloned().collect();
        let build = self.runner.start(Start {
            project: open.project.clone(),
            overlays,
            permissions: open.choices.permissions.clone(),
            goal: match &then {
                AfterStart::Go(goal) => Some(goal.clone()),
                AfterStart::Pause | AfterStart::AutoTrace(_) => None,
            },
        });
        self.state = RunState::Starting { build, then };
    }

    pub fn go(&mut self, goal: Goal) {
        self.enter(RunState::heading_for(&goal));
        self.runner.send(Command::Go(goal));
    }

    pub fn auto_trace(&mut self, interval: Duration) {
        self.enter(RunState::Tracing { has_keyboard: false });
        self.runner.send(Command::AutoTrace(interval));
    }

    pub fn pause(&mut self) {
        self.enter(RunState::Stopped);
        self.runner.send(Command::Pause);
    }

    pub fn stop(&mut self) {
        self.state = RunState::Stopped;
        self.runner.send(Command::Stop);
    }

    /// Only the end of its build leaves [`RunState::Starting`], so that no error goes unreported.
    fn enter(&mut self, state: RunState) {
        if !matches!(self.state, RunState::Starting { .. }) {
            self.state = state;
        }
    }

    /// From now on the program is built from the file on disk, and not from unsaved text.
    pub fn file_saved(&self, path: &Path) {
        self.runner.send(Command::Saved(path.to_owned()));
    }

    /// Keeps edits that the user has discarded or undone out of the next reload.
    pub fn forget_abandoned_drafts(&mut self, documents: &Documents) {
        let is_abandoned = |path: &PathBuf| !documents.get(path).is_some_and(Document::is_unsaved);
        for path in self.drafts.extract_if(.., is_abandoned) {
            self.runner.send(Command::ForgetDraft(path));
        }
    }

    /// The oldest file dialog that the program has asked for.
    pub fn take_dialog(&self) -> Option<GuestDialog> {
        self.dialogs.try_recv().ok()
    }

    pub fn is_tracing(&self) -> bool {
        matches!(self.state, RunState::Tracing { .. })
    }

    /// Whether the program is running and is told of keys going up and down.
    pub fn has_keyboard(&self) -> bool {
        let is_stepping =
            matches!(self.state, RunState::Stepping | RunState::Tracing { has_keyboard: false });
        self.view.is_running() && !is_stepping
    }

    /// Whether going on means starting again.
    pub fn is_over(&self) -> bool {
        self.view.program.is_none() || (self.view.has_ended() && !self.view.is_in_the_past())
    }

    /// Whether the text differs from what the running program was built from.
    pub fn is_older_than(&self, documents: &Documents) -> bool {
        self.tracked.as_ref().is_some_and(|it| documents.iter().any(|text| it.differs(text)))
    }

    /// Whether saving would change the running program.
    pub fn would_reload(&self, documents: &Documents) -> bool {
        let reloads = self.preferences.as_ref().is_some_and(|it| it.reload != ReloadMode::Off);
        let tracked = self.tracked.as_ref().filter(|_| reloads && !self.is_over());
        tracked.is_some_and(|it| documents.unsaved().any(|text| it.differs(text)))
    }
}
