//! The state of a run as the front end sees it.

use std::sync::Arc;

use trap15_machine::{
    Banks, Beam, Coordinate, Drive, Hidden, Pace, Panel, Picture, Progress, Ticks,
};

use crate::{BreakpointStatus, LoadedProgram, Location, Reason, Session};

/// How much of the end of the console transcript a view holds.
const CONSOLE_BYTES: usize = 256 << 10;
/// A game is said to be dropping frames for so long after an overrun.
const RECENT_FRAMES: Ticks = 150;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// There is no program.
    #[default]
    Idle,
    Running(Pace),
    Paused(Reason),
}

/// Long work that [`super::Runner::cancel`] can end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JobProgress {
    pub title: &'static str,
    pub fraction: f32,
}

/// A copy of [`trap15_machine::Picture`]. An unchanged picture keeps the same `Arc`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    pub pixel_aspect: f32,
    pub pixels: Vec<u32>,
}

/// The newest state of the run. Ask for anything else with [`super::Runner::ask`].
#[derive(Clone, Debug, Default)]
pub struct View {
    pub status: Status,
    pub job: Option<JobProgress>,
    pub program: Option<Arc<LoadedProgram>>,
    pub progress: Progress,
    /// The two ends of the history.
    pub start: Progress,
    pub head: Progress,
    pub history_size: usize,
    /// How many overruns the history holds, and whether one came just before the present.
    pub overruns: usize,
    pub is_dropping_frames: bool,
    pub ticks_per_second: Ticks,
    pub pc: u32,
    pub banks: Banks,
    /// The line of the next instruction, or of the fault, in the text of [`Self::program`].
    pub location: Option<Location>,
    pub registers: Vec<u32>,
    /// The registers at the stop before this one.
    pub previous_registers: Vec<u32>,
    pub frame: Arc<Frame>,
    /// What is left out of the picture and the sound.
    pub hidden: Hidden,
    pub beam: Option<Beam>,
    pub coordinates: Vec<Coordinate>,
    /// The end of the console transcript. An unchanged one keeps the same `Arc`.
    pub console: Arc<str>,
    /// The bytes of the whole transcript.
    pub console_length: usize,
    /// In the order of [`super::Setting::Breakpoints`].
    pub breakpoints: Vec<BreakpointStatus>,
    pub panels: Arc<[Panel]>,
    pub drives: Vec<Drive>,
    pub is_profiling: bool,
}

impl View {
    pub fn is_running(&self) -> bool {
        matches!(self.status, Status::Running(_))
    }

    pub fn is_in_the_past(&self) -> bool {
        self.progress.clock < self.head.clock
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status, Status::Paused(Reason::Halted | Reason::Fault(_)))
    }

    /// Brings the picture and the console up to date, and says whether either changed.
    pub(super) fn refresh_screen(&mut self, session: &mut Session) -> bool {
        let Picture { width, height, pixel_aspect, pixels } = session.picture_without(self.hidden);
        let is_new_picture = self.frame.width != width || self.frame.pixels != pixels;
        if is_new_picture {
            self.frame = Arc::new(Frame { width, height, pixel_aspect, pixels: pixels.to_vec() });
        }
        self.console_length = session.recording.transcript_length();
        let console = session.recording.transcript();
        let tail =
            &console[console.ceil_char_boundary(console.len().saturating_sub(CONSOLE_BYTES))..];
        let is_new_text = *self.console != *tail;
        if is_new_text {
            self.console = tail.into();
        }
        is_new_picture || is_new_text
    }

    pub(super) fn refresh(&mut self, session: &mut Session) {
        self.refresh_screen(session);
        let (program, recording) = (session.program().clone(), &session.recording);
        (self.progress, self.start, self.head) =
            (recording.progress(), recording.start(), recording.head());
        self.history_size = recording.size();
        let (loads, now) = (recording.frame_loads(), self.progress.clock);
        self.overruns = loads.overruns(self.start.clock..Ticks::MAX).len();
        let lately = now.saturating_sub(RECENT_FRAMES * loads.ticks_per_frame())..now;
        self.is_dropping_frames = loads.overruns(lately).len() > 0;
        self.breakpoints = session.breakpoint_statuses();
        self.registers = session.registers();
        let machine = session.machine();
        (self.pc, self.beam, self.drives) = (machine.pc(), machine.beam(), machine.drives());
        self.banks = machine.banks();
        self.coordinates = machine.coordinates();
        self.ticks_per_second = machine.ticks_per_second();
        self.location = match &self.status {
            Status::Paused(Reason::Hint { pc, .. }) => program.locate(*pc),
            Status::Paused(Reason::Coprocessor { address }) => {
                program.locate(*address).or_else(|| program.locate(self.pc))
            }
            Status::Paused(Reason::Fault(fault)) => program.locate(fault.pc),
            // After a halt the program counter is past the instruction that ended the run.
            Status::Paused(Reason::Halted) => program.locate(self.pc.wrapping_sub(1)),
            _ => session.location(),
        };
        self.program = Some(program);
    }
}
