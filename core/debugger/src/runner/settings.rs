//! What the user has set. It outlasts any one program.

use trap15_project::Overlays;

use super::{Setting, Speed};
use crate::{Breakpoint, HintSettings, ReloadMode, Session};

#[derive(Default)]
pub(super) struct RunnerSettings {
    pub speed: Speed,
    pub muted: bool,
    pub reload: ReloadMode,
    pub profiling: bool,
    breakpoints: Vec<Breakpoint>,
    breakpoint_texts: Overlays,
    hints: HintSettings,
}

impl RunnerSettings {
    pub fn change(&mut self, setting: Setting, session: Option<&mut Session>) {
        let give: fn(&Self, &mut Session) = match setting {
            Setting::Speed(speed) => return self.speed = speed,
            Setting::Muted(muted) => return self.muted = muted,
            Setting::Reload(mode) => return self.reload = mode,
            Setting::Breakpoints { breakpoints, texts } => {
                (self.breakpoints, self.breakpoint_texts) = (breakpoints, texts);
                Self::give_breakpoints
            }
            Setting::Profiling(on) => {
                self.profiling = on;
                Self::give_profiling
            }
            Setting::Hints(hints) => {
                self.hints = hints;
                Self::give_hints
            }
        };
        if let Some(session) = session {
            give(self, session);
        }
    }

    pub fn give_all(&self, session: &mut Session) {
        self.give_breakpoints(session);
        self.give_profiling(session);
        self.give_hints(session);
    }

    fn give_breakpoints(&self, session: &mut Session) {
        session.set_breakpoints(&self.breakpoints, &self.breakpoint_texts);
    }

    fn give_profiling(&self, session: &mut Session) {
        session.set_profiling(self.profiling);
    }

    fn give_hints(&self, session: &mut Session) {
        session.set_hints(&self.hints);
    }
}
