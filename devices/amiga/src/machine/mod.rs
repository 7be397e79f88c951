//! The whole computer: a processor, the board, and the firmware if the user gave no ROM.

mod hints;
mod program_finder;
mod start;
mod state;

use serde::{Deserialize, Serialize};
use trap15_cpu::footprint::Footprint;
use trap15_cpu::m68000::{Activity, Breakpoints, Cpu, Exception, Exit};
use trap15_cpu::memory_checker::MemoryChecker;
use trap15_machine::{
    Beam, BeamPosition, Block, Coordinate, Description, Drive, Event, Fault, HostRequest,
    LoopWatch, Machine, MemoryAccess, MemoryArea, MemoryPool, Output, Picture, Probes, Progress,
    Raster, Snapshot, SnapshotError, Stop, Ticks, Until, Watch,
};

use self::program_finder::{LOOK_INTERVAL, ProgramFinder};
use crate::agnus::Clock;
use crate::agnus::beam::SHORT_LINE;
use crate::board::{Board, is_firmware_call};
use crate::config::Video;
use crate::denise::screen::{Screen, VISIBLE};
use crate::firmware::Firmware;
use crate::firmware::system::{Outcome, System};
use crate::floppy::DRIVE_NAMES;
use crate::floppy::disk::Disk;
use crate::inspect;
use crate::memory::ADDRESS_MASK;

/// No instruction is shorter, and a call to the firmware is given as long.
const SHORTEST_INSTRUCTION: u64 = 4;
/// A stopped processor stands after its STOP, which has this many bytes.
const STOP_LENGTH: u32 = 4;

/// Why the machine stands still until an event comes.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Standstill {
    Halted,
    Fault(Fault),
    Host(HostRequest),
}

pub struct Amiga {
    cpu: Cpu,
    board: Box<Board>,
    standstill: Option<Standstill>,
    /// The totals at the program's first instruction. `None` while the firmware is starting.
    origin: Option<Progress>,
    breakpoints: Breakpoints,
    reports_character_requests: bool,
    /// The cycle at which the picture was last put together.
    woven_at: Option<u64>,
    checker: Option<MemoryChecker>,
    /// The instruction that the checker last saw fetch.
    last_fetched: u32,
    program_finder: Option<ProgramFinder>,
}

impl Amiga {
    /// Says which relocatable program is on the boot disk, so that [`Machine::section_addresses`]
    /// can tell where it was loaded.
    pub fn expect_program(&mut self, program: &trap15_asm::Program) {
        let finder = ProgramFinder::new(program);
        self.program_finder = match &self.board.firmware {
            None => finder,
            Some(firmware) => firmware.boot_block().zip(finder).map(|(address, mut finder)| {
                finder.place_boot_block(address);
                finder
            }),
        };
    }

    /// The cycle since power-on at which the machine's clock was 0.
    fn origin_cycle(&self) -> u64 {
        self.origin.unwrap_or_default().cycles
    }

    fn ticks_at(&self, slot: Clock) -> Ticks {
        (2 * slot).saturating_sub(self.origin_cycle())
    }

    fn ticks_per_line(&self) -> Ticks {
        2 * Ticks::from(SHORT_LINE) + Ticks::from(self.video() == Video::Ntsc)
    }

    /// Since power-on.
    fn totals(&self) -> Progress {
        let Cpu { cycles, instructions, .. } = self.cpu;
        Progress { clock: cycles, instructions, cycles, frames: self.board.chips.beam.frames }
    }

    /// A cycle up to which the processor can run without passing `until` or a probe on the chips.
    fn deadline(&self, until: Until, progress: Progress) -> u64 {
        let instructions = until.instructions - progress.instructions - 1;
        let mut most = (until.clock - progress.clock)
            .min(until.cycles - progress.cycles)
            .min(instructions.saturating_mul(SHORTEST_INSTRUCTION).saturating_add(1));
        let mut slot = self.board.chips.beam.earliest_frame_end();
        if self.board.hooks.can_stop() {
            slot = slot.min(self.board.earliest_interruption());
        }
        if self.program_finder.as_ref().is_some_and(ProgramFinder::is_searching)
            && self.cpu.activity != Activity::Stopped
        {
            most = most.min(LOOK_INTERVAL);
        }
        self.cpu.cycles.saturating_add(most).min(2 * slot + 2).max(self.cpu.cycles + 1)
    }

    /// Runs the processor until about `deadline`, and the board after it.
    fn run_processor(&mut self, mut deadline: u64) -> Option<Stop> {
        if self.cpu.activity == Activity::Stopped {
            deadline = self.await_interrupt(deadline);
        }
        self.board.hooks.note_reached(self.cpu.pc());
        let exit = self.run_monitored(deadline);
        self.board.hooks.note_reached(self.cpu.pc());
        self.board.run_to(self.cpu.cycles / 2);
        match exit {
            Exit::Breakpoint => return Some(Stop::Breakpoint),
            Exit::Exception(call) if is_firmware_call(&call) => {
                let is_at_breakpoint = |amiga: &Self| amiga.breakpoints.contains(amiga.cpu.pc());
                let stop = self.call_firmware(call);
                return stop.or(is_at_breakpoint(self).then_some(Stop::Breakpoint));
            }
            Exit::Exception(exception) => {
                let firmware = self.board.firmware.as_ref()?;
                self.standstill =
                    firmware.fault(&exception, &self.board.memory).map(Standstill::Fault);
            }
            Exit::Halted => self.standstill = Some(Standstill::Fault(double_fault(self.cpu.pc()))),
            _ => {}
        }
        None
    }

    /// A stopped processor makes no accesses, so the board runs first. Gives the cycle to which the
    /// processor can then follow.
    fn await_interrupt(&mut self, deadline: u64) -> u64 {
        let cycles = self.cpu.cycles;
        self.pass_interrupts();
        let is_asleep = self.board.chips.interrupts.arrived <= self.cpu.interrupt_mask()
            && self.cpu.run(&mut *self.board, cycles, &self.breakpoints) == Exit::Stopped;
        let wake = if is_asleep { 2 * self.board.idle_to(deadline.div_ceil(2)) } else { 0 };
        if is_asleep {
            let hooks = &mut self.board.hooks;
            // The processor wakes only at the end of a bus cycle's time.
            let slept = wake.saturating_sub(cycles).next_multiple_of(SHORTEST_INSTRUCTION);
            hooks.loops.note_sleep(
                cycles..cycles + slept,
                self.cpu.pc().wrapping_sub(STOP_LENGTH) & ADDRESS_MASK,
                &mut hooks.activity,
            );
        }
        wake.max(cycles + 1)
    }

    fn pass_interrupts(&mut self) {
        while let Some((arrival, level)) =
            self.board.chips.interrupts.take_arrived(self.cpu.cycles / 2)
        {
            self.cpu.set_interrupt_level_at(level, 2 * arrival);
        }
    }

    fn call_firmware(&mut self, call: Exception) -> Option<Stop> {
        let memory = &self.board.memory;
        self.cpu.complete_instruction(call.pc.wrapping_add(2), |address| memory.word(address));
        self.cpu.cycles += SHORTEST_INSTRUCTION;
        self.board.run_to(self.cpu.cycles / 2);
        self.with_firmware(|firmware, system| firmware.call(call.opcode, system))
    }

    fn with_firmware(
        &mut self,
        serve: impl FnOnce(&mut Firmware, &mut System) -> Outcome,
    ) -> Option<Stop> {
        self.board.settle();
        let mut firmware = self.board.firmware.take()?;
        let outcome = serve(&mut firmware, &mut lend(&mut self.cpu, &mut self.board));
        self.board.firmware = Some(firmware);
        self.refill_queue();
        if outcome != Outcome::WantsCharacter {
            self.board.hooks.loops.note_action();
        }
        let wants_character = outcome == Outcome::WantsCharacter && self.reports_character_requests;
        self.standstill = match outcome {
            Outcome::StartProgram if self.origin.is_none() => {
                self.begin_program();
                None
            }
            Outcome::Continue | Outcome::WantsCharacter | Outcome::StartProgram => None,
            Outcome::Halt => Some(Standstill::Halted),
            Outcome::Fault(fault) => Some(Standstill::Fault(fault)),
            Outcome::Host(request) => Some(Standstill::Host(request)),
        };
        if matches!(self.standstill, Some(Standstill::Halted | Standstill::Fault(_))) {
            self.cpu.instructions = self.cpu.instructions.saturating_sub(1);
        }
        wants_character.then_some(Stop::WantsCharacter { blocking: true })
    }

    fn refill_queue(&mut self) {
        self.cpu.set_pc(self.cpu.pc(), |address| self.board.memory.word(address));
    }

    fn video(&self) -> Video {
        self.board.config.video
    }
}

fn lend<'a>(cpu: &'a mut Cpu, board: &'a mut Board) -> System<'a> {
    let Board { config, chips, memory, disks, output, .. } = board;
    System {
        config,
        cpu,
        memory,
        copper_list: chips.copper.locations[0],
        drives: &chips.drives,
        disks,
        output,
    }
}

fn double_fault(pc: u32) -> Fault {
    Fault {
        pc,
        title: "Double bus fault".into(),
        explanation: "The processor met an address error while it was entering an exception \
                      handler, and has halted. The usual cause is an odd supervisor stack pointer \
                      or an odd address in an exception vector."
            .into(),
    }
}

impl Machine for Amiga {
    fn description(&self) -> &'static Description {
        &crate::DESCRIPTION
    }

    fn ticks_per_second(&self) -> Ticks {
        2 * Ticks::from(self.video().colour_clocks_per_second())
    }

    fn ticks_per_frame(&self) -> Ticks {
        self.ticks_per_line() * Ticks::from(self.video().lines())
    }

    fn frame_start(&self) -> Ticks {
        self.ticks_at(self.board.chips.beam.frame_start())
    }

    fn raster(&self) -> Option<Raster> {
        Some(Raster {
            ticks_per_line: self.ticks_per_line(),
            ticks_per_column: 2,
            lines: self.video().lines(),
            first: BeamPosition { line: 0, column: 0 },
        })
    }

    fn awaits_character(&self) -> bool {
        self.board.firmware.as_ref().is_some_and(|firmware| firmware.awaits_character())
    }

    fn progress(&self) -> Progress {
        let (totals, origin) = (self.totals(), self.origin.unwrap_or_default());
        let cycles = totals.cycles.saturating_sub(origin.cycles);
        Progress {
            clock: cycles,
            instructions: totals.instructions.saturating_sub(origin.instructions),
            cycles,
            frames: totals.frames.saturating_sub(origin.frames),
        }
    }

    fn run(&mut self, until: Until) -> Stop {
        self.board.hooks.copper_stop = None;
        self.board.hooks.loops.disturb();
        let mut stop = None;
        loop {
            let hit = self.board.hooks.hit.take();
            match &self.standstill {
                Some(Standstill::Halted) => return Stop::Halted,
                Some(Standstill::Fault(fault)) => return Stop::Fault(fault.clone()),
                Some(Standstill::Host(request)) => return Stop::Host(request.clone()),
                None => {}
            }
            let progress = self.progress();
            if let Some(stop) =
                hit.or(stop).or(until.is_reached(&progress).then_some(Stop::Reached))
            {
                return stop;
            }
            stop = self.run_processor(self.deadline(until, progress));
            if let Some(finder) = self.program_finder.as_mut().filter(|it| it.is_searching())
                && finder.look(&self.cpu, &self.board.memory)
            {
                stop.get_or_insert(Stop::ProgramLoaded);
            }
        }
    }

    fn apply(&mut self, event: &Event) {
        self.woven_at = None;
        match (event, &self.standstill) {
            (Event::HostReply(reply), Some(Standstill::Host(_))) => {
                self.with_firmware(|firmware, system| firmware.host_reply(reply, system));
            }
            (Event::Resume, Some(Standstill::Halted | Standstill::Fault(_))) => {
                self.standstill = None;
                self.cpu.activity = Activity::Running;
            }
            (Event::Poke { address, bytes }, _) => {
                self.board.poke(*address, bytes);
                self.refill_queue();
            }
            (&Event::SetRegister { index, value }, _) => {
                self.cpu.set_register(index, value, |address| self.board.memory.word(address));
            }
            _ => self.board.apply_input(event),
        }
    }

    fn set_probes(&mut self, probes: &Probes) {
        self.breakpoints = probes.breakpoints.iter().copied().collect();
        self.reports_character_requests = probes.character_requests;
        let (lines, origin) = (self.video().lines(), self.origin_cycle());
        self.board.hooks.set_probes(probes, lines, origin);
        self.renew_checker(self.progress().instructions > 0);
        self.board.refresh();
    }

    fn set_unseen(&mut self, is_unseen: bool) {
        // The second field keeps what it was last given, even after interlace has ended.
        self.board.screen.is_unseen = is_unseen && !self.board.chips.is_interlaced;
    }

    fn picture(&mut self) -> Picture<'_> {
        if self.woven_at.replace(self.cpu.cycles) != Some(self.cpu.cycles) {
            self.board.settle();
            self.board.screen.weave(self.board.chips.is_interlaced);
        }
        self.board.screen.picture()
    }

    fn take_output(&mut self, output: &mut Output) {
        self.board.finish_sound();
        self.board.chips.audio.mixer.take(&mut output.sound);
        output.append(&mut self.board.output);
        self.board.hooks.hints.take_notes(output);
    }

    fn take_activity(&mut self, activity: &mut Vec<trap15_machine::Activity>) {
        self.board.hooks.activity.take(self.origin_cycle(), activity);
    }

    fn take_footprint(&mut self) -> Option<Footprint> {
        let taken = self.board.hooks.footprint.as_mut().map(|tracker| tracker.take());
        self.board.hooks.footprint.get_or_insert_default();
        taken
    }

    fn pc(&self) -> u32 {
        self.cpu.pc() & ADDRESS_MASK
    }

    fn register(&self, index: usize) -> u32 {
        self.cpu.register(index)
    }

    fn peek(&mut self, address: u32, bytes: &mut [u8]) {
        self.board.settle();
        for (offset, byte) in (0..).zip(bytes) {
            let address = address.wrapping_add(offset) & ADDRESS_MASK;
            *byte = self.board.peek_word(address & !1).to_be_bytes()[address as usize % 2];
        }
    }

    fn snapshot(&mut self, previous: Option<&Snapshot>) -> Snapshot {
        let snapshot = self.save(previous);
        self.board.hooks.hints.saved(snapshot)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.load(snapshot)?;
        self.last_fetched = self.pc();
        self.board.hooks.loops = LoopWatch::default();
        self.board.hooks.activity.clear();
        if let Some(finder) = &mut self.program_finder {
            finder.restored(&self.cpu, &self.board.memory);
        }
        if !self.board.hooks.hints.restored(snapshot) {
            self.checker.iter_mut().for_each(MemoryChecker::forget_stores);
        }
        Ok(())
    }

    fn section_addresses(&self) -> Option<Vec<u32>> {
        match &self.program_finder {
            Some(finder) => finder.section_addresses.clone(),
            None => self.board.firmware.as_ref()?.section_addresses(),
        }
    }

    fn memory_pools(&self) -> Vec<MemoryPool> {
        self.board.firmware.as_ref().map(|firmware| firmware.memory_pools()).unwrap_or_default()
    }

    fn memory_areas(&self) -> Vec<MemoryArea> {
        self.board.memory_areas()
    }

    fn take_accesses(&mut self) -> Vec<MemoryAccess> {
        self.board.hooks.trace.as_mut().map(|trace| trace.take_accesses()).unwrap_or_default()
    }

    fn disk_image(&self) -> Option<&[u8]> {
        self.board.disks.first().map(Disk::image)
    }

    fn disk_image_omissions(&self) -> Vec<String> {
        let Some((first, others)) = self.board.disks.split_first() else { return Vec::new() };
        let raw_tracks = first.raw_tracks.keys().next().map(|track| {
            format!("the program wrote track {track} in a format of its own, which no ADF can hold")
        });
        let written = others.iter().filter(|disk| disk.is_written);
        let others = written.map(|disk| format!("the program also wrote to {}", disk.path));
        raw_tracks.into_iter().chain(others).collect()
    }

    fn drives(&self) -> Vec<Drive> {
        let describe = |(unit, name)| {
            let disk = self.board.chips.drives.get(unit).and_then(|drive| drive.given_disk());
            Drive { name, disk: disk.map(|disk| self.board.disks[disk].path.clone()) }
        };
        DRIVE_NAMES.into_iter().enumerate().map(describe).collect()
    }

    fn pixel_shown_at(&mut self, x: u32, y: u32) -> Ticks {
        let slot = inspect::Pixel::at(&self.board, x, y).and_then(|it| it.shown_at(&self.board));
        self.ticks_at(slot.unwrap_or(0))
    }

    fn pixel_sources(&mut self, x: u32, y: u32) -> Vec<Vec<Watch>> {
        self.board.settle();
        let pixel = inspect::Pixel::at(&self.board, x, y);
        pixel
            .map(|pixel| pixel.sources(&self.board, |slot| self.ticks_at(slot)))
            .unwrap_or_default()
    }

    fn coordinates(&self) -> Vec<Coordinate> {
        inspect::coordinates(&self.board)
    }

    fn beam(&mut self) -> Option<Beam> {
        let chips = &self.board.chips;
        let BeamPosition { line, column } = chips.beam.position(chips.now - 1);
        let first_line = Screen::visible_lines(self.video()).start;
        Some(Beam {
            position: BeamPosition { line, column },
            lines: chips.beam.lines(),
            x: 2 * (2 * i32::from(column + 1) - i32::from(VISIBLE.start)),
            y: 2 * (i32::from(line) - i32::from(first_line)),
        })
    }

    fn inspect(&mut self, panel: &str, controls: &[u32]) -> Vec<Block> {
        self.board.settle();
        inspect::content(&self.board, panel, controls)
    }
}
