//! Time, the cycle counter, the hardware window and the size of the output window.

use trap15_machine::{NoteKind, RequestedPane};

use super::arguments::{Pause, TaskResult};
use crate::screen;
use crate::state::Easy68k;
use crate::time::{HUNDREDTH, HUNDREDTHS_IN_A_DAY};

/// The version of EASy68K whose behaviour this follows, 5.16.1.
const VERSION: u32 = 0x0005_1001;

impl Easy68k {
    pub(super) fn read_clock(&mut self) -> TaskResult {
        let (now, pacing) = (self.moment(), &mut self.state.pacing);
        let skip = pacing.on_clock_read(now);
        // With one buffer, a game may have nothing else to mark the end of its frames.
        let ends_frame = !self.screen.settings.is_double_buffered && pacing.has_drawn();
        let held_until = if ends_frame { pacing.end_frame(now) } else { None };
        let elapsed = held_until.unwrap_or(now.clock) / HUNDREDTH;
        self.set_long(
            1,
            ((u64::from(self.state.time_of_day) + elapsed) % HUNDREDTHS_IN_A_DAY) as u32,
        );
        self.skip_until(skip);
        held_until.map_or(Ok(()), |until| Err(Pause::Until(until)))
    }

    pub(super) fn delay(&mut self) -> TaskResult {
        let (now, hundredths) = (self.moment(), u64::from(self.d(1)));
        if hundredths == 0 {
            return Ok(());
        }
        self.state.pacing.on_timed_wait(now);
        Err(Pause::Until(now.clock + hundredths * HUNDREDTH))
    }

    pub(super) fn read_cycles(&mut self) {
        let cycles = self.state.cpu.cycles.wrapping_sub(self.state.cycles_at_clear);
        self.set_long(1, cycles.try_into().unwrap_or(0));
    }

    pub(super) fn use_hardware(&mut self) {
        match self.d(1) as u8 {
            0 => self.show_pane(RequestedPane::Hardware),
            1 => self.set_long(1, self.hardware.digits),
            2 => self.set_long(1, self.hardware.leds),
            3 => self.set_long(1, self.hardware.switches),
            4 => self.set_long(1, VERSION),
            6 => self.set_timers(),
            7 => self.set_long(1, self.hardware.buttons),
            // 5 turns exception processing on, and it always is.
            _ => {}
        }
    }

    fn set_timers(&mut self) {
        let (levels, milliseconds) = match self.d(2) as u8 {
            0 => (1..=7, 0),
            start @ 0x80.. => (start - 0x80..=start - 0x80, self.d(3)),
            stop => (stop..=stop, 0),
        };
        for level in levels {
            self.state.interrupts.set_timer(level, milliseconds, self.state.clock);
        }
    }

    pub(super) fn size_window(&mut self) {
        let present = self.screen.settings.size;
        match self.halves(1) {
            (0, 0) => self.set_halves(1, present.0, present.1),
            (0, 1) => self.show_pane(RequestedPane::Screen),
            (0, 2) => self.show_pane(RequestedPane::FullScreen),
            (width, height) => {
                let (most_width, most_height) = screen::LARGEST;
                if width > most_width || height > most_height {
                    let text = format!(
                        "A window of {width}x{height} is cut to the limit of {most_width}x{most_height}."
                    );
                    self.note(NoteKind::Warning, text);
                }
                self.screen.resize(width, height, self.state.clock);
            }
        }
    }
}
