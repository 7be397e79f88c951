//! The simulator as a [`Machine`].

use trap15_cpu::footprint::Footprint;
use trap15_cpu::m68000::Direction;
use trap15_machine::{
    Access, Activity, Block, Description, Event, HardwareWindow, Machine, MemoryAccess, MemoryArea,
    Output, Pace, Picture, Probes, Progress, Snapshot, SnapshotError, Stop, Ticks, Until, Watch,
};

use crate::state::{Easy68k, RunState, Wait};
use crate::time;

impl Machine for Easy68k {
    fn description(&self) -> &'static Description {
        &crate::DESCRIPTION
    }

    fn ticks_per_second(&self) -> Ticks {
        time::SECOND
    }

    fn ticks_per_frame(&self) -> Ticks {
        time::FRAME
    }

    fn progress(&self) -> Progress {
        self.totals()
    }

    fn awaits_character(&self) -> bool {
        self.state.activity == RunState::InTask(Wait::Character)
            && !self.state.keyboard.has_character()
    }

    fn pace(&self) -> Pace {
        let state = &self.state;
        match state.activity {
            _ if self.awaits_character() => Pace::AwaitingInput,
            RunState::Stopped if !self.can_wake() => Pace::AwaitingInput,
            RunState::Running | RunState::InTask(Wait::Host | Wait::Character)
                if state.pacing.is_computing()
                    && state.interrupts.next_timer().is_none()
                    && self.mixer.endings().all(|end| end <= state.clock) =>
            {
                Pace::Computing
            }
            _ => Pace::RealTime,
        }
    }

    fn run(&mut self, until: Until) -> Stop {
        self.run_until(until)
    }

    fn apply(&mut self, event: &Event) {
        self.take_event(event);
    }

    fn set_probes(&mut self, probes: &Probes) {
        let (mut memory, mut pixels) = (Vec::new(), Vec::new());
        for watch in &probes.watches {
            match watch {
                Watch::Memory { addresses, access: Access::Read } => {
                    memory.push((addresses.clone(), Direction::Read));
                }
                Watch::Memory { addresses, access: Access::Write } => {
                    memory.push((addresses.clone(), Direction::Write));
                }
                Watch::Pixel { x, y } => pixels.push((*x as i32, *y as i32)),
                Watch::DisplayWrite(_) => {}
            }
        }
        if probes.watches != self.probes.watches {
            self.flat.set_watches(&memory);
            self.screen.canvas.watched = pixels;
            self.screen.canvas.touched_watched = false;
            self.watch_hit = None;
        }
        if probes.breakpoints != self.probes.breakpoints {
            self.flat.set_breakpoints(probes.breakpoints.iter().copied().collect());
        }
        self.flat.log_accesses(probes.logs_accesses);
        self.set_hint_probes(probes);
        self.probes = probes.clone();
    }

    fn picture(&mut self) -> Picture<'_> {
        let is_asking = self.state.activity == RunState::InTask(Wait::Character);
        self.screen.picture(is_asking && !self.state.input.prompt_off)
    }

    fn take_output(&mut self, output: &mut Output) {
        output.append(&mut self.output);
        output.notes.append(&mut self.notes);
        self.hints.take_notes(output);
        self.mixer.take(self.state.clock, &mut output.sound);
    }

    fn take_activity(&mut self, activity: &mut Vec<Activity>) {
        self.waits.take(0, activity);
    }

    fn pc(&self) -> u32 {
        self.instruction_address()
    }

    fn register(&self, index: usize) -> u32 {
        self.state.cpu.register(index)
    }

    fn peek(&mut self, address: u32, bytes: &mut [u8]) {
        self.flat.read(address, bytes);
    }

    fn snapshot(&mut self, previous: Option<&Snapshot>) -> Snapshot {
        let snapshot = self.save(previous);
        self.hints.saved(snapshot)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.load(snapshot)?;
        self.waits.clear();
        if !self.hints.restored(snapshot) {
            self.forget_stores();
            self.partial_loads.clear();
        }
        Ok(())
    }

    fn take_footprint(&mut self) -> Option<Footprint> {
        self.flat.take_footprint(&self.state.cpu)
    }

    fn memory_areas(&self) -> Vec<MemoryArea> {
        self.state.memory_map.areas(&self.hardware)
    }

    fn take_accesses(&mut self) -> Vec<MemoryAccess> {
        let accesses = self.flat.take_accesses().into_iter();
        accesses
            .map(|(bytes, direction)| MemoryAccess {
                address: bytes.start,
                bytes: bytes.len() as u8,
                access: direction.into(),
            })
            .collect()
    }

    fn pixel_shown_at(&mut self, _x: u32, _y: u32) -> Ticks {
        let (settings, now) = (&self.screen.settings, self.state.clock);
        // A tick later, the task that showed the buffer has done all its drawing.
        if settings.is_double_buffered {
            now.min(settings.flipped_at.saturating_add(1))
        } else {
            now
        }
    }

    fn pixel_sources(&mut self, x: u32, y: u32) -> Vec<Vec<Watch>> {
        vec![vec![Watch::Pixel { x, y }]]
    }

    fn hardware_window(&mut self) -> Option<HardwareWindow> {
        Some(self.read_hardware())
    }

    fn inspect(&mut self, panel: &str, _controls: &[u32]) -> Vec<Block> {
        self.describe(panel)
    }
}
