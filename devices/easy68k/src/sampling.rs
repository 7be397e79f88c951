//! Samples the running program every so many instructions, to tell the pacing what no task reveals:
//! waiting loops, and changes to the LEDs and digits.

use trap15_machine::RequestedPane;

use crate::hardware::Addresses;
use crate::loops::{self, Loop};
use crate::state::{Easy68k, RunState};
use crate::time::FRAME;

impl Easy68k {
    pub(crate) fn sample(&mut self) {
        let now = self.moment();
        self.state.pacing.on_sample(now.instructions);
        self.sample_hardware();
        if self.state.activity != RunState::Running {
            return;
        }
        match loops::recognise(&self.state.cpu, &self.flat) {
            Some(Loop::Idle) => {
                self.state.pacing.on_idle_loop(now);
                // The loop still runs now and then, so that breakpoints and limits are met.
                self.state.activity = RunState::Resting { until: now.clock + FRAME };
            }
            Some(Loop::Delay) if self.state.has_run_task || self.state.hardware_shown.is_some() => {
                self.state.pacing.on_delay_loop(now);
            }
            Some(Loop::Delay) | None => {}
        }
    }

    pub(crate) fn sample_hardware(&mut self) {
        let mut shown = [0; 17];
        self.flat.read(self.hardware.digits, &mut shown[..16]);
        shown[16] = self.flat.byte(self.hardware.leds);
        if shown == self.state.hardware_shown.unwrap_or([0xFF; 17]) {
            return;
        }
        // A large array may happen to cover the usual addresses. It then covers their neighbours too.
        let beside = [Addresses::USUAL.digits - 4, Addresses::USUAL.buttons + 4];
        if self.hardware != Addresses::USUAL
            || beside.iter().all(|address| self.flat.long(*address) == u32::MAX)
        {
            if self.state.hardware_shown.replace(shown).is_none() {
                self.show_pane(RequestedPane::Hardware);
            }
            let now = self.moment();
            self.state.pacing.on_display_change(now);
        }
    }
}
