//! Decides, from what a program has done so far, how fast virtual time passes for it.
//!
//! EASy68K has no speed setting; it is simply slow, and its programs were tuned to that. There are
//! three kinds:
//!
//! - One that keeps no time runs at the original's speed.
//! - One that reads the clock but never waits runs fast, and is then held at the end of each frame
//!   until the frame has taken what it would in the original, or 1/60 s if that is less.
//! - One that waits for each frame, or only computes, runs fast.
//!
//! An *interaction* is a poll for input, a frame or a use of the clock.

use serde::{Deserialize, Serialize};
use trap15_machine::Ticks;

use crate::PaceSetting;
use crate::time::{self, FRAME, HUNDREDTH, MICROSECOND, MILLISECOND};

/// What an instruction takes in EASy68K, which polls Windows twice for each.
const ORIGINAL_INSTRUCTION: Ticks = MICROSECOND / 2;

/// A program keeps no time once its interactions since it last used the clock weigh more than
/// this: three frames, or 33 polls.
const UNTIMED_WEIGHT: u32 = 32;
const POLL_WEIGHT: u32 = 1;
const FRAME_WEIGHT: u32 = 12;

/// With no interaction among them, this many instructions are computation, and this many pixels
/// are a picture loading. Nobody wants to wait for either.
const COMPUTATION_INSTRUCTIONS: u64 = 2_000_000;
const PICTURE_PIXELS: u32 = 20_000;

/// A game that keeps no time finishes drawing a frame quickly once it has taken this long. Its
/// author's PC drew pixels faster than we assume, or it would not have been playable.
const SLOWEST_FRAME: Ticks = 80 * MILLISECOND;

/// A loop is a busy-wait if it polls this often in a row, with at most this many instructions and
/// no other task between two polls.
const BUSY_WAIT_POLLS: u32 = 64;
const BUSY_WAIT_GAP: u64 = 500;

/// A program sets its own frame rate while it waits at least once in this many frames.
const MOST_FRAMES_PER_WAIT: u32 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Pacing {
    /// The user's choice, which a saved state does not bring with it.
    #[serde(skip)]
    pub setting: PaceSetting,
    is_computing: bool,
    keeps_no_time: bool,
    /// The frame in progress has taken more than [`SLOWEST_FRAME`].
    is_late: bool,
    /// The weight of the interactions since the program last used the clock.
    weight_since_time: u32,
    /// The instruction count at the last interaction.
    last_interaction: u64,
    pixels_since_interaction: u32,
    /// Polls in a row that may be a busy-wait, and whether task 8 is among them.
    polling_streak: u32,
    streak_reads_clock: bool,
    has_read_clock: bool,
    /// A busy-wait on the clock has been skipped since the last frame.
    has_awaited_clock: bool,
    frames_since_wait: u32,
    sets_own_rate: bool,
    /// When the last frame ended, plus the time spent waiting since then.
    last_frame: Ticks,
    instructions_at_last_frame: u64,
    /// What the tasks since the last frame take in EASy68K.
    task_time: Ticks,
}

/// The moment of an interaction.
#[derive(Clone, Copy)]
pub struct Moment {
    pub clock: Ticks,
    pub instructions: u64,
}

impl Default for Pacing {
    fn default() -> Self {
        Self::new(PaceSetting::Auto)
    }
}

impl Pacing {
    pub fn new(setting: PaceSetting) -> Self {
        Self {
            setting,
            is_computing: true,
            keeps_no_time: false,
            is_late: false,
            weight_since_time: 0,
            last_interaction: 0,
            pixels_since_interaction: 0,
            polling_streak: 0,
            streak_reads_clock: false,
            has_read_clock: false,
            has_awaited_clock: false,
            frames_since_wait: u32::MAX,
            sets_own_rate: false,
            last_frame: 0,
            instructions_at_last_frame: 0,
            task_time: 0,
        }
    }

    /// Whether the machine may run ahead of the wall clock, as nobody is watching time pass.
    pub fn is_computing(&self) -> bool {
        self.is_computing && self.setting != PaceSetting::Original
    }

    /// The present choice and its reason, for the user.
    pub fn description(&self) -> &'static str {
        match self.setting {
            PaceSetting::Original => "EASy68K's speed: set by the pace option",
            PaceSetting::Fast => "Fast: set by the pace option",
            _ if self.is_computing => "Fast: computing",
            _ if self.keeps_no_time => "EASy68K's speed: the program keeps no time",
            _ if self.holds_frames() => "Frames as long as in EASy68K, but at most 1/60 s",
            _ => "Fast: the program keeps time itself",
        }
    }

    #[inline]
    fn is_at_original_speed(&self) -> bool {
        match self.setting {
            PaceSetting::Auto => self.keeps_no_time && !self.is_computing && !self.is_late,
            PaceSetting::Original => true,
            PaceSetting::Fast => false,
        }
    }

    fn holds_frames(&self) -> bool {
        self.setting == PaceSetting::Auto
            && self.has_read_clock
            && !self.keeps_no_time
            && !self.sets_own_rate
    }

    #[inline]
    pub fn ticks_for(&self, instructions: u64) -> Ticks {
        if self.is_at_original_speed() { instructions * ORIGINAL_INSTRUCTION } else { instructions }
    }

    /// The fewest instructions that take this long.
    #[inline]
    pub fn instructions_in(&self, ticks: Ticks) -> u64 {
        if self.is_at_original_speed() { ticks.div_ceil(ORIGINAL_INSTRUCTION) } else { ticks }
    }

    /// Counts a task's time in EASy68K towards the frame, and gives the time that it takes here.
    #[inline]
    pub fn charge_task(&mut self, original_time: Ticks) -> Ticks {
        self.task_time = self.task_time.saturating_add(original_time);
        if self.is_at_original_speed() { original_time } else { 0 }
    }

    /// Whether anything has been drawn or printed since the last frame.
    pub fn has_drawn(&self) -> bool {
        self.task_time > 0
    }

    /// Time in which no instruction ran is not part of the frame.
    pub fn on_idle_time(&mut self, ticks: Ticks) {
        self.last_frame = self.last_frame.saturating_add(ticks);
    }

    /// The program called a task that is not a poll.
    #[inline]
    pub fn on_work(&mut self) {
        self.polling_streak = 0;
    }

    #[inline]
    pub fn on_pixel(&mut self) {
        self.on_work();
        self.pixels_since_interaction = self.pixels_since_interaction.saturating_add(1);
        self.is_computing |= self.pixels_since_interaction > PICTURE_PIXELS;
    }

    /// As [`Self::on_pixel`], for a pixel that is not seen until the frame is shown.
    #[inline]
    pub fn on_buffered_pixel(&mut self, clock: Ticks) {
        self.on_pixel();
        self.is_late |= clock.saturating_sub(self.last_frame) > SLOWEST_FRAME;
    }

    /// Called every so many instructions.
    pub fn on_sample(&mut self, instructions: u64) {
        self.is_computing |=
            instructions.saturating_sub(self.last_interaction) > COMPUTATION_INSTRUCTIONS;
    }

    /// The program looked at the keyboard, the mouse or a port. If it is in a busy-wait, returns
    /// the time to skip to.
    pub fn on_poll(&mut self, now: Moment) -> Option<Ticks> {
        let skip = self.detect_busy_wait(now);
        self.interact(POLL_WEIGHT, now);
        skip
    }

    /// As [`Self::on_poll`], for task 8.
    pub fn on_clock_read(&mut self, now: Moment) -> Option<Ticks> {
        let skip = self.detect_busy_wait(now);
        (self.has_read_clock, self.streak_reads_clock) = (true, true);
        self.use_clock(now);
        skip
    }

    /// The program slept, or took a timer's interrupt.
    pub fn on_timed_wait(&mut self, now: Moment) {
        self.count_wait();
        self.use_clock(now);
    }

    /// The program waits for a key. What follows may be another kind of program altogether.
    pub fn on_input_wait(&mut self, now: Moment) {
        *self = Self { last_interaction: now.instructions, ..Self::new(self.setting) };
        self.start_frame(now);
    }

    /// The program counts to pass the time, which only works at the original's speed.
    pub fn on_delay_loop(&mut self, now: Moment) {
        self.interact(UNTIMED_WEIGHT + 1, now);
    }

    /// The program spins until an interrupt or the user changes something.
    pub fn on_idle_loop(&mut self, now: Moment) {
        self.interact(0, now);
    }

    /// The program showed a new picture, in the output window or on the LEDs and digits.
    pub fn on_display_change(&mut self, now: Moment) {
        self.interact(FRAME_WEIGHT, now);
    }

    /// Returns when the program may go on, if it is held.
    pub fn end_frame(&mut self, now: Moment) -> Option<Ticks> {
        self.frames_since_wait = self.frames_since_wait.saturating_add(1);
        self.sets_own_rate &= self.frames_since_wait <= MOST_FRAMES_PER_WAIT;
        let instructions = now.instructions.saturating_sub(self.instructions_at_last_frame);
        let original_time =
            instructions.saturating_mul(ORIGINAL_INSTRUCTION).saturating_add(self.task_time);
        let due = self.last_frame.min(now.clock) + original_time.min(FRAME);
        self.start_frame(now);
        (self.holds_frames() && due > now.clock).then_some(due)
    }

    fn start_frame(&mut self, now: Moment) {
        (self.last_frame, self.instructions_at_last_frame) = (now.clock, now.instructions);
        (self.task_time, self.has_awaited_clock) = (0, false);
    }

    /// A single wait, as on a title screen, says nothing about the frames that follow it.
    fn count_wait(&mut self) {
        self.sets_own_rate |= (1..=MOST_FRAMES_PER_WAIT).contains(&self.frames_since_wait);
        self.frames_since_wait = 0;
    }

    fn interact(&mut self, weight: u32, now: Moment) {
        (self.is_computing, self.is_late) = (false, false);
        self.last_interaction = now.instructions;
        self.pixels_since_interaction = 0;
        self.weight_since_time = self.weight_since_time.saturating_add(weight);
        self.keeps_no_time |= self.weight_since_time > UNTIMED_WEIGHT;
    }

    /// One look at the clock may only seed a random number, so it takes two close together to show
    /// that a program keeps time.
    fn use_clock(&mut self, now: Moment) {
        self.keeps_no_time &= self.weight_since_time > UNTIMED_WEIGHT;
        self.weight_since_time = 0;
        self.interact(0, now);
    }

    fn detect_busy_wait(&mut self, now: Moment) -> Option<Ticks> {
        if self.polling_streak == 0
            || now.instructions.saturating_sub(self.last_interaction) > BUSY_WAIT_GAP
        {
            (self.polling_streak, self.streak_reads_clock) = (0, false);
        }
        self.polling_streak = self.polling_streak.saturating_add(1);
        // At the original's speed the loop may be a delay, and costs little to run.
        if self.polling_streak < BUSY_WAIT_POLLS || self.is_at_original_speed() {
            return None;
        }
        self.polling_streak = 0;
        if !self.streak_reads_clock {
            return Some(time::next_multiple(now.clock, MILLISECOND));
        }
        // A wait for the clock merely to change is a guard against a frame of no time, which a
        // heavy frame never met in EASy68K. Only a longer one sets a frame rate.
        if std::mem::replace(&mut self.has_awaited_clock, true) {
            self.count_wait();
        }
        // Never past a change of the clock: a program may wait for one exact value.
        Some(time::next_multiple(now.clock, HUNDREDTH))
    }
}
