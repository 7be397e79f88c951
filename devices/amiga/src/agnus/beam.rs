//! The beam counters.

use serde::{Deserialize, Serialize};
use trap15_machine::BeamPosition;

use super::Clock;
use crate::config::Video;
use crate::custom::DisplayMode;

/// The colour clocks in a line. Every other NTSC line has one more.
pub const SHORT_LINE: u8 = 227;
/// The slots by which the counters that a program reads run ahead.
pub const POSITION_LEAD: u8 = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Beam {
    pub video: Video,
    pub line: u16,
    pub line_start: Clock,
    pub is_long_line: bool,
    pub is_long_frame: bool,
    pub frames: u64,
    /// For how many lines' time the counters have stood still, waiting for an external sync.
    #[serde(default)]
    pub held_lines: u64,
}

impl Beam {
    pub fn new(video: Video) -> Self {
        Self {
            video,
            line: 0,
            line_start: 0,
            is_long_line: false,
            is_long_frame: true,
            frames: 0,
            held_lines: 0,
        }
    }

    pub fn is_plausible(&self, video: Video, now: Clock) -> bool {
        let column = now.checked_sub(self.line_start);
        self.video == video
            && self.line < 0x200
            && self.frames <= now
            && column.is_some_and(|column| column <= self.line_length().into())
    }

    #[inline]
    pub fn line_length(&self) -> u8 {
        SHORT_LINE + u8::from(self.is_long_line)
    }

    #[inline]
    pub fn line_end(&self) -> Clock {
        self.line_start + Clock::from(self.line_length())
    }

    /// The position in the line of a moment that lies in it.
    #[inline]
    pub fn column(&self, clock: Clock) -> u8 {
        clock.wrapping_sub(self.line_start) as u8
    }

    pub fn position(&self, clock: Clock) -> BeamPosition {
        BeamPosition { line: self.line, column: self.column(clock).into() }
    }

    pub fn lines(&self) -> u16 {
        self.video.lines() - u16::from(!self.is_long_frame)
    }

    pub fn is_last_line(&self) -> bool {
        self.line == self.lines() - 1
    }

    /// The first line after vertical blanking, in which sprites fetch their first control words.
    pub fn first_sprite_line(&self) -> u16 {
        match self.video {
            Video::Pal => 25,
            Video::Ntsc => 20,
        }
    }

    /// The counter has nine bits, so a line number written past the end of the frame wraps.
    fn following_line(&self) -> u16 {
        if self.is_last_line() { 0 } else { (self.line + 1) & 0x1FF }
    }

    pub fn next_line(&mut self, interlaced: bool) {
        self.line_start = self.line_end();
        self.is_long_line = self.video == Video::Ntsc && !self.is_long_line;
        self.line = self.following_line();
        self.held_lines = 0;
        if self.line == 0 {
            self.frames += 1;
            self.is_long_frame ^= interlaced;
        }
    }

    /// Lets a line's time pass. Frames are still counted, so that a run for some frames ends.
    pub fn hold(&mut self) {
        self.line_start = self.line_end();
        self.held_lines = self.held_lines.wrapping_add(1);
        self.frames += u64::from(self.held_lines.is_multiple_of(self.video.lines().into()));
    }

    pub fn is_held(&self) -> bool {
        self.held_lines != 0
    }

    /// The counters as they were one line ago, unless that is before power-on.
    pub fn on_previous_line(&self, interlaced: bool) -> Option<Self> {
        let mut beam = self.clone();
        beam.is_long_line = self.video == Video::Ntsc && !self.is_long_line;
        beam.line_start = self.line_start.checked_sub(beam.line_length().into())?;
        if self.line == 0 {
            beam.frames = self.frames.saturating_sub(1);
            beam.is_long_frame ^= interlaced;
        }
        beam.line = self.line.checked_sub(1).unwrap_or(beam.lines() - 1);
        Some(beam)
    }

    /// When this frame began, unless the counters have been written.
    pub fn frame_start(&self) -> Clock {
        let lines = Clock::from(self.line);
        let long_lines = match self.video {
            Video::Pal => 0,
            Video::Ntsc => (lines + Clock::from(!self.is_long_line)) / 2,
        };
        self.line_start.saturating_sub(lines * Clock::from(SHORT_LINE) + long_lines)
    }

    /// A moment that is not after the start of the next frame, unless the counters are written.
    pub fn earliest_frame_end(&self) -> Clock {
        let lines_left =
            if self.is_held() { 0 } else { self.lines().saturating_sub(self.line + 1) };
        self.line_end() + Clock::from(lines_left) * Clock::from(SHORT_LINE)
    }

    /// VPOSR and VHPOSR as one long word. The counters run ahead of the slots, and the line number
    /// changes only when the column has reached 2.
    pub fn position_register(&self, slot: Clock, mode: DisplayMode) -> u32 {
        let ahead = self.column(slot) + POSITION_LEAD;
        let (line, column) = match ahead.checked_sub(self.line_length()) {
            _ if self.is_held() => (self.line, 0),
            None => (self.line, ahead),
            Some(_) if mode.awaits_external_sync() => (self.line, 0),
            Some(column @ 0..2) => (self.line, column),
            Some(column) => (self.following_line(), column),
        };
        let long_frame = self.is_long_frame ^ (mode.is_interlaced() && line < self.line);
        let ntsc = self.video == Video::Ntsc;
        u32::from(long_frame) << 31
            | u32::from(ntsc) << 28
            | u32::from(line) << 8
            | u32::from(column)
    }

    pub fn write_vposw(&mut self, value: u16) {
        self.is_long_frame = value & 0x8000 != 0;
        self.line = self.line & 0xFF | (value & 1) << 8;
    }

    /// Moves the beam to another line. The column is not writable here.
    pub fn write_vhposw(&mut self, value: u16) {
        self.line = self.line & 0x100 | value >> 8;
    }
}
