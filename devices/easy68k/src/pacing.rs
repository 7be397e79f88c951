//! Decides, from what a program has done so far, how fast virtual time passes for it.
//!
//! EASy68K has no speed setting; it is simply slow, and programs that keep no time of their own
//! were tuned to that. Those run at its speed. All others run as fast as the clock allows.

use serde::{Deserialize, Serialize};
use trap15_machine::Ticks;

use crate::time::{self, FRAME, HUNDREDTH, MICROSECOND, MILLISECOND};

/// What an instruction takes in EASy68K, which polls Windows twice for each.
const ORIGINAL_INSTRUCTION: Ticks = MICROSECOND / 2;

/// A program keeps no time if its interactions since it last did so weigh more than this: three
/// frames, or 33 polls.
const PATIENCE: u32 = 32;
const POLL_WEIGHT: u32 = 1;
const FRAME_WEIGHT: u32 = 12;

/// With no interaction among them, this many instructions are computation, and this many pixels
/// are a picture loading. Nobody wants to wait for either.
const COMPUTATION: u64 = 2_000_000;
const PICTURE_LOADING: u32 = 20_000;

/// A game that keeps no time finishes drawing a frame quickly once it has taken this long. Its
/// author's PC drew pixels faster than we assume, or it would not have been playable.
const SLOWEST_FRAME: Ticks = 80 * MILLISECOND;

/// A frame of fewer instructions than this took EASy68K less than a hundredth of a second.
const LIGHT_FRAME: u64 = (HUNDREDTH - MILLISECOND) / ORIGINAL_INSTRUCTION;

/// A loop only polls if it does so this often in a row, with at most this many instructions and no
/// other task between.
const POLLING_STREAK: u32 = 64;
const POLLING_GAP: u64 = 500;

/// A program that has waited within this many frames sets its own frame rate.
const FRAMES_SINCE_WAIT: u32 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Pacing {
    is_computing: bool,
    keeps_no_time: bool,
    is_late: bool,
    weight_since_time: u32,
    /// The instruction count at the last interaction.
    last_interaction: u64,
    pixels_since_interaction: u32,
    polling_streak: u32,
    streak_reads_clock: bool,
    has_read_clock: bool,
    frames_since_wait: u32,
    last_frame: Ticks,
    instructions_at_last_frame: u64,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            is_computing: true,
            keeps_no_time: false,
            is_late: false,
            weight_since_time: 0,
            last_interaction: 0,
            pixels_since_interaction: 0,
            polling_streak: 0,
            streak_reads_clock: false,
            has_read_clock: false,
            frames_since_wait: 0,
            last_frame: 0,
            instructions_at_last_frame: 0,
        }
    }
}

/// The moment of an interaction.
#[derive(Clone, Copy)]
pub struct Moment {
    pub clock: Ticks,
    pub instructions: u64,
}

impl Pacing {
    /// Whether nobody is watching time pass.
    pub fn is_computing(&self) -> bool {
        self.is_computing
    }

    pub fn keeps_no_time(&self) -> bool {
        self.keeps_no_time
    }

    #[inline]
    pub fn is_at_original_speed(&self) -> bool {
        self.keeps_no_time && !self.is_computing && !self.is_late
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

    /// A task that is not a poll.
    #[inline]
    pub fn worked(&mut self) {
        self.polling_streak = 0;
    }

    #[inline]
    pub fn plotted(&mut self) {
        self.worked();
        self.pixels_since_interaction = self.pixels_since_interaction.saturating_add(1);
        self.is_computing |= self.pixels_since_interaction > PICTURE_LOADING;
    }

    /// As [`Self::plotted`], for a pixel that is not seen until the frame is shown.
    #[inline]
    pub fn plotted_in_frame(&mut self, clock: Ticks) {
        self.plotted();
        self.is_late |= clock.saturating_sub(self.last_frame) > SLOWEST_FRAME;
    }

    /// Called every so many instructions.
    pub fn review(&mut self, instructions: u64) {
        self.is_computing |= instructions.saturating_sub(self.last_interaction) > COMPUTATION;
    }

    /// The program looked at the keyboard, the mouse or a port. Returns when to go on, if it does
    /// nothing else.
    pub fn polled(&mut self, now: Moment) -> Option<Ticks> {
        let rest = self.extend_streak(now);
        self.interact(POLL_WEIGHT, now);
        rest
    }

    /// As [`Self::polled`], for task 8.
    pub fn read_clock(&mut self, now: Moment) -> Option<Ticks> {
        let rest = self.extend_streak(now);
        (self.has_read_clock, self.streak_reads_clock) = (true, true);
        self.kept_time(now);
        rest
    }

    /// The program slept, or took a timer's interrupt.
    pub fn waited(&mut self, now: Moment) {
        self.frames_since_wait = 0;
        self.kept_time(now);
    }

    /// The program waits for a key. What follows is judged afresh.
    pub fn asked(&mut self, now: Moment) {
        *self = Self { last_interaction: now.instructions, ..Self::default() };
    }

    /// The program did what only makes sense at the original's speed.
    pub fn relied_on_speed(&mut self, now: Moment) {
        self.interact(PATIENCE + 1, now);
    }

    /// The program spins until an interrupt or the user changes something.
    pub fn idled(&mut self, now: Moment) {
        self.interact(0, now);
    }

    /// The program showed a frame. Returns when it may go on, if it is held: one that scales its
    /// movement by the clock counts whole hundredths, and would mostly see none pass.
    pub fn showed_frame(&mut self, now: Moment) -> Option<Ticks> {
        self.interact(FRAME_WEIGHT, now);
        self.frames_since_wait = self.frames_since_wait.saturating_add(1);
        let is_held = self.has_read_clock
            && !self.keeps_no_time
            && self.frames_since_wait > FRAMES_SINCE_WAIT;
        let before = std::mem::replace(&mut self.instructions_at_last_frame, now.instructions);
        // A game that never saw two hundredths pass in a frame may erase too little if they do.
        let due = if now.instructions.saturating_sub(before) < LIGHT_FRAME {
            time::next_multiple(self.last_frame.min(time::END), HUNDREDTH)
        } else {
            self.last_frame.saturating_add(FRAME)
        };
        let held_until = (is_held && due > now.clock).then_some(due);
        self.last_frame = held_until.unwrap_or(now.clock);
        held_until
    }

    fn interact(&mut self, weight: u32, now: Moment) {
        (self.is_computing, self.is_late) = (false, false);
        self.last_interaction = now.instructions;
        self.pixels_since_interaction = 0;
        self.weight_since_time = self.weight_since_time.saturating_add(weight);
        self.keeps_no_time |= self.weight_since_time > PATIENCE;
    }

    /// One look at the clock may only seed a random number; it takes two close together.
    fn kept_time(&mut self, now: Moment) {
        self.keeps_no_time &= self.weight_since_time > PATIENCE;
        self.weight_since_time = 0;
        self.interact(0, now);
    }

    fn extend_streak(&mut self, now: Moment) -> Option<Ticks> {
        if self.polling_streak == 0
            || now.instructions.saturating_sub(self.last_interaction) > POLLING_GAP
        {
            (self.polling_streak, self.streak_reads_clock) = (0, false);
        }
        self.polling_streak = self.polling_streak.saturating_add(1);
        // At the original's speed the loop may be a delay, and costs little to run.
        if self.polling_streak < POLLING_STREAK || self.keeps_no_time {
            return None;
        }
        (self.polling_streak, self.frames_since_wait) = (0, 0);
        // Never past a change of the clock: a program may wait for one exact value.
        let step = if self.streak_reads_clock { HUNDREDTH } else { MILLISECOND };
        Some(time::next_multiple(now.clock, step))
    }
}
