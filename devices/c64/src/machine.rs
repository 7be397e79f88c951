//! The C64 as a [`Machine`].

use trap15_asm::bank::bank_of;
use trap15_asm::format::d64::Disk;
use trap15_cpu::footprint::Footprint;
use trap15_machine::{
    Access, Activity, Banks, Beam, BeamPosition, Block, Coordinate, Description, DisplayWrite,
    Event, LoopWatch, Machine, MemoryAccess, MemoryArea, Output, Pace, Picture, Probes, Progress,
    Raster, Snapshot, SnapshotError, Stop, Ticks, Until, Watch,
};

use crate::board::marks;
use crate::cartridge::Cartridge;
use crate::state::{C64, Ending, Halt};
use crate::vic::screen::{self, VISIBLE, WIDTH};
use crate::{input, panels};

impl Machine for C64 {
    fn description(&self) -> &'static Description {
        &crate::DESCRIPTION
    }

    fn ticks_per_second(&self) -> Ticks {
        self.board.standard.cycles_per_second()
    }

    fn ticks_per_frame(&self) -> Ticks {
        self.board.standard.cycles_per_frame()
    }

    fn progress(&self) -> Progress {
        self.current_progress()
    }

    fn raster(&self) -> Option<Raster> {
        let standard = self.board.standard;
        Some(Raster {
            ticks_per_line: standard.cycles_per_line().into(),
            ticks_per_column: 1,
            lines: standard.lines(),
            first: BeamPosition { line: standard.first_line(), column: 1 },
        })
    }

    fn pace(&self) -> Pace {
        if self.awaits_typing() && !self.has_own_handler() {
            Pace::AwaitingInput
        } else {
            Pace::RealTime
        }
    }

    fn run(&mut self, until: Until) -> Stop {
        self.run_until(until)
    }

    fn apply(&mut self, event: &Event) {
        self.board.catch_up();
        let (now, frame) = (self.board.chips.clock, self.ticks_per_frame());
        self.state.has_been_typed_on |= matches!(event, Event::Key { .. } | Event::Character(_));
        let input = &mut self.board.chips.input;
        match *event {
            Event::Key { key: input::RESTORE, down: true } => self.board.press_restore(),
            Event::Key { key, down: true } => input.press(key, now),
            Event::Key { key, down: false } => input.release(key, now, frame),
            Event::Character(character) => input.type_character(character, now),
            Event::ReleaseAll => input.release_all(),
            Event::Joystick { port, input: switch, down } => {
                input.move_joystick(port, switch, down)
            }
            Event::HostReply(ref reply) if matches!(self.state.halt, Some(Halt::Host(_))) => {
                self.state.halt = None;
                self.state.drive.storage.replies.push(reply.clone());
            }
            Event::Poke { address, ref bytes } => {
                for (offset, &byte) in bytes.iter().enumerate() {
                    let address = moved(address, offset);
                    match self.board.rom_byte(address) {
                        Some(stored) => *stored = byte,
                        None => self.board.poke(address as u16, byte),
                    }
                }
            }
            Event::SetRegister { index, value } => self.set_register(index, value),
            Event::Resume => {
                if let Some(Halt::Ended) =
                    self.state.halt.take_if(|halt| !matches!(halt, Halt::Host(_)))
                {
                    self.state.ending = Ending::Resumed;
                }
            }
            _ => {}
        }
        self.board.wire_pen(now - 1);
    }

    fn set_probes(&mut self, probes: &Probes) {
        let marks = &mut self.board.marks;
        probe_marks(&self.probes).for_each(|(addresses, mark)| marks.clear(addresses, mark));
        probe_marks(probes).for_each(|(addresses, mark)| marks.set(addresses, mark));
        let since_power_on = |watch: &Watch| {
            let Watch::DisplayWrite(write) = *watch else { return None };
            Some(DisplayWrite {
                deadline: write.deadline.saturating_add(self.state.origin),
                ..write
            })
        };
        self.board.observer.display_writes =
            probes.watches.iter().filter_map(since_power_on).collect();
        self.board.observer.watches.clone_from(&probes.watches);
        self.board.observer.logs_stalls = probes.chip_activity;
        self.board.set_tracing(probes);
        self.board.hide(probes.hidden);
        self.set_hint_probes(probes);
        self.probes = probes.clone();
    }

    fn set_unseen(&mut self, is_unseen: bool) {
        self.board.screen.is_unseen = is_unseen;
    }

    fn picture(&mut self) -> Picture<'_> {
        self.board.catch_up_video();
        self.pixels.clear();
        self.pixels.extend(self.board.screen.pixels.iter().map(|&number| screen::colour(number)));
        let standard = self.board.standard;
        Picture {
            width: WIDTH as u32,
            height: standard.picture_height() as u32,
            pixel_aspect: standard.choose(0.9365, 0.75),
            pixels: &self.pixels,
        }
    }

    fn take_output(&mut self, output: &mut Output) {
        self.board.catch_up_sound();
        output.append(&mut self.board.output);
        self.board.hints.take_notes(output);
    }

    fn take_activity(&mut self, activity: &mut Vec<Activity>) {
        self.board.observer.activity.take(self.state.origin, activity);
    }

    fn pc(&self) -> u32 {
        self.board.banked(self.state.cpu.pc)
    }

    fn register(&self, index: usize) -> u32 {
        let cpu = &self.state.cpu;
        match index {
            0 => cpu.a.into(),
            1 => cpu.x.into(),
            2 => cpu.y.into(),
            3 => cpu.sp.into(),
            4 => cpu.pc.into(),
            5 => cpu.status().into(),
            _ => 0,
        }
    }

    fn peek(&mut self, address: u32, bytes: &mut [u8]) {
        for (offset, byte) in bytes.iter_mut().enumerate() {
            let address = moved(address, offset);
            let stored = self.board.rom_byte(address).copied();
            *byte = stored.unwrap_or_else(|| self.board.peek(address as u16));
        }
    }

    fn snapshot(&mut self, previous: Option<&Snapshot>) -> Snapshot {
        self.save_state(previous)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.load_state(snapshot)?;
        self.board.observer.loops = LoopWatch::default();
        self.board.observer.activity.clear();
        Ok(())
    }

    fn take_footprint(&mut self) -> Option<Footprint> {
        let [written, reached] =
            [marks::UNWRITTEN, marks::UNREACHED].map(|flag| self.board.marks.renew(flag));
        std::mem::replace(&mut self.board.observer.keeps_footprint, true)
            .then_some(Footprint { written, reached })
    }

    fn memory_areas(&self) -> Vec<MemoryArea> {
        self.board.memory_areas()
    }

    fn take_accesses(&mut self) -> Vec<MemoryAccess> {
        self.board.observer.trace.as_mut().map(|trace| trace.take_accesses()).unwrap_or_default()
    }

    fn disk_image(&self) -> Option<&[u8]> {
        self.state.drive.storage.disk.as_ref().map(Disk::image)
    }

    fn disk_image_omissions(&self) -> Vec<String> {
        let names = self.state.drive.unclosed_files().into_iter();
        names.map(|name| format!("the program has not closed \"{name}\"")).collect()
    }

    fn banks(&self) -> Banks {
        self.board.banks()
    }

    fn cartridge_image(&self) -> Option<Vec<u8>> {
        self.board.chips.cartridge.as_ref().map(Cartridge::file)
    }

    fn pixel_shown_at(&mut self, x: u32, y: u32) -> Ticks {
        let cycle = panels::pixel_cycle(&self.board, x, y);
        cycle.map_or(0, |cycle| (cycle + 1).saturating_sub(self.state.origin))
    }

    fn pixel_sources(&mut self, x: u32, y: u32) -> Vec<Vec<Watch>> {
        self.board.catch_up_video();
        panels::pixel_sources(&self.board, x, y, self.state.origin)
    }

    fn inspect(&mut self, panel: &str, controls: &[u32]) -> Vec<Block> {
        panels::inspect(self, panel, controls)
    }

    fn coordinates(&self) -> Vec<Coordinate> {
        panels::coordinates(&self.board)
    }

    fn beam(&mut self) -> Option<Beam> {
        let standard = self.board.standard;
        let position = standard.position_at(self.board.chips.clock);
        let x = 8 * i32::from(position.column) - VISIBLE.start as i32;
        Some(Beam { position, lines: standard.lines(), x, y: standard.row_of(position.line) })
    }
}

impl C64 {
    fn set_register(&mut self, index: usize, value: u32) {
        let cpu = &mut self.state.cpu;
        match index {
            0 => cpu.a = value as u8,
            1 => cpu.x = value as u8,
            2 => cpu.y = value as u8,
            3 => cpu.sp = value as u8,
            4 => {
                cpu.pc = value as u16;
                self.board.instruction = cpu.pc;
                self.state.ending = Ending::Running;
            }
            5 => cpu.set_status(value as u8),
            _ => {}
        }
    }
}

/// Wraps at the end of the address space, and keeps any bank.
fn moved(address: u32, offset: usize) -> u32 {
    address & !0xFFFF | u32::from((address as u16).wrapping_add(offset as u16))
}

/// An address without its bank, unless it lies beyond the 6510's reach.
fn plain(address: u32) -> Option<u16> {
    (address <= 0xFFFF || bank_of(address).is_some()).then_some(address as u16)
}

/// The marks that stand for the probes.
fn probe_marks(probes: &Probes) -> impl Iterator<Item = (std::ops::RangeInclusive<u16>, u16)> {
    let breakpoints = probes.breakpoints.iter().filter_map(|&address| {
        let address = plain(address)?;
        Some((address..=address, marks::BREAKPOINT))
    });
    let watches = probes.watches.iter().filter_map(|watch| {
        let (addresses, access) = match watch {
            Watch::Memory { addresses, access } => (addresses.clone(), *access),
            Watch::DisplayWrite(write) => (write.address..=write.address, Access::Write),
            Watch::Pixel { .. } => return None,
        };
        let (first, last) =
            (plain(*addresses.start())?, (*addresses.end()).min(addresses.start() | 0xFFFF) as u16);
        Some((
            first..=last,
            if access == Access::Read { marks::WATCH_READ } else { marks::WATCH_WRITE },
        ))
    });
    breakpoints.chain(watches)
}
