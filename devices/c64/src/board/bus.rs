//! The processor's cycles: the short way to RAM, waiting for the VIC-II, and the interrupt lines.

use trap15_asm::format::crt::Mode;
use trap15_cpu::mos6510::{Bus, Read};
use trap15_machine::{Access, Stop};

use super::{Board, BusCycle, marks};

impl Bus for Board {
    #[inline(always)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        if self.chips.clock < self.stall_due && self.marks.at(address) & self.read_marks == 0 {
            self.tick();
            self.ram[usize::from(address)]
        } else {
            self.read_slowly(address, purpose)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if self.chips.clock < self.stall_due
            && self.marks.at(address) & self.write_marks == 0
            && !self.patterns.contains(&address.into())
        {
            self.tick();
            let old = std::mem::replace(&mut self.ram[usize::from(address)], value);
            self.observer.loops.note_write(address.into(), old.into(), value.into());
        } else {
            self.write_slowly(address, value);
        }
    }

    #[inline(always)]
    fn was_held(&self) -> bool {
        self.held_until == self.chips.clock
    }

    #[inline(always)]
    fn irq(&mut self, cycles_ago: u64) -> bool {
        self.chips.clock > self.irq_due && self.irq_was_active(cycles_ago)
    }

    #[inline(always)]
    fn nmi(&mut self) -> bool {
        self.chips.clock > self.nmi_due && self.nmi_has_fallen()
    }

    fn serve_nmi(&mut self) {
        self.run_cia(1, self.chips.clock - 1);
        self.chips.nmi_edge = None;
    }
}

impl Board {
    #[inline(never)]
    fn read_slowly(&mut self, address: u16, purpose: Read) -> u8 {
        if self.chips.clock >= self.stall_due {
            self.wait_for_bus(address);
        }
        let marks = self.marks.at(address) & self.read_marks;
        let value = match marks & (marks::CHIPS | marks::OVERLAID) {
            0 => self.memory(address),
            marks::CHIPS => self.read_chip(address),
            _ => self.read_overlaid(address),
        };
        if address <= 1 {
            // The port's unconnected bits fade.
            self.observer.loops.disturb();
        }
        if marks & marks::WATCH_READ != 0 && purpose == Read::Data {
            self.report(address, Access::Read);
        }
        if marks & marks::CHECK_READ != 0 && purpose == Read::Data {
            self.checker_access(address, Access::Read);
        }
        self.end_cycle(address, value, Some(purpose));
        value
    }

    fn read_overlaid(&mut self, address: u16) -> u8 {
        if self.is_open(address) {
            return self.floating_byte(self.chips.clock);
        }
        let value = self.memory(address);
        if self.is_cartridge(address) {
            self.chips.cartridge.iter_mut().for_each(|cartridge| cartridge.touch_rom(address));
        }
        value
    }

    #[inline(never)]
    fn write_slowly(&mut self, address: u16, value: u8) {
        // BA does not stop a write. The VIC-II allows for that by asking three cycles early.
        if self.chips.clock >= self.stall_due {
            self.run_vic(self.chips.clock + 1, value);
            self.stall_due = self.chips.vic.next_stall();
        }
        let flipped = self.ram[usize::from(address)] ^ value;
        // Before the store, which may switch the instruction's own bank out.
        if self.marks.at(address) & marks::WATCH_WRITE != 0 {
            self.report_write(address, flipped, self.chips.clock + 1);
        }
        self.store(address, value, self.chips.clock);
        if self.marks.at(address) & marks::CHECK_WRITE != 0 {
            self.checker_access(address, Access::Write);
        }
        self.end_cycle(address, value, None);
    }

    #[inline]
    fn end_cycle(&mut self, address: u16, value: u8, read: Option<Read>) {
        if self.observer.cycles.is_some() || self.observer.trace.is_some() {
            let (clock, instruction) = (self.chips.clock, self.instruction);
            let cycle = BusCycle { clock, address, value, read, instruction };
            self.observer.cycles.iter_mut().for_each(|cycles| cycles.push(cycle));
            self.trace_cycle(Some(cycle));
            self.stall_due = 0;
        }
        self.tick();
    }

    /// An overflow check here would be compiled into every cycle of every opcode.
    #[inline(always)]
    fn tick(&mut self) {
        self.chips.clock = self.chips.clock.wrapping_add(1);
    }

    /// For a write to a watched address, which flipped these bits of RAM and is complete at `clock`.
    fn report_write(&mut self, address: u16, flipped: u8, clock: u64) {
        let mut watches = self.observer.display_writes.iter();
        let narrowed = watches.find(|watch| watch.address == address.into());
        if narrowed.is_none_or(|watch| watch.catches(address.into(), flipped, clock)) {
            self.report(address, Access::Write);
        }
    }

    fn report(&mut self, address: u16, access: Access) {
        let Some(address) = self.watched_as(address, access) else { return };
        let pc = self.banked(self.instruction);
        self.observer.hit.get_or_insert(Stop::Watch { pc, address, access });
        self.deadline = 0;
    }

    /// Moves the clock to the first cycle in which BA is high.
    fn wait_for_bus(&mut self, address: u16) {
        let byte = self.memory(address);
        loop {
            self.run_vic(self.chips.clock + 1, byte);
            let stall = self.chips.vic.stall();
            if stall == 0 {
                break;
            }
            self.observer.loops.disturb();
            if self.observer.trace.is_some() {
                self.trace_cycle(None);
                self.chips.clock += 1;
            } else {
                if self.observer.logs_stalls {
                    self.log_stall(stall);
                }
                self.chips.clock += stall;
            }
            self.held_until = self.chips.clock + 1;
        }
        self.stall_due = self.chips.vic.next_stall();
    }

    /// What is at an address, unless it is a chip.
    #[inline]
    pub fn memory(&self, address: u16) -> u8 {
        let marks = self.marks.at(address) & self.read_marks;
        if marks & (marks::BASIC | marks::KERNAL) != 0 {
            self.firmware.byte(address)
        } else if marks & marks::FONT != 0 {
            self.firmware.font[usize::from(address & 0xFFF)]
        } else if marks & marks::OVERLAID == 0 {
            self.ram[usize::from(address)]
        } else {
            match &self.chips.cartridge {
                _ if address <= 1 => self.chips.port.read(address, self.chips.clock),
                Some(cartridge) if self.is_cartridge(address) => {
                    cartridge.peek_rom(address, self.chips.clock)
                }
                _ if self.is_open(address) => 0xFF,
                _ => self.ram[usize::from(address)],
            }
        }
    }

    /// A write in `cycle`.
    #[inline]
    fn store(&mut self, address: u16, value: u8, cycle: u64) {
        let marks = self.marks.at(address) & self.write_marks;
        if marks & marks::UNWRITTEN != 0 {
            self.marks.clear(address..=address, marks::UNWRITTEN);
        }
        if marks & marks::CHIPS != 0 {
            self.note_chip_write(address);
            return self.write_chip(address, value, cycle);
        }
        let is_port = address <= 1;
        let old = if is_port { self.memory(address) } else { self.ram[usize::from(address)] };
        self.observer.loops.note_write(address.into(), old.into(), value.into());
        if marks & marks::OVERLAID != 0 && !is_port && self.marked_mode == Mode::Ultimax {
            return self.write_hidden(address, value, cycle);
        }
        if is_port || marks & marks::IDLE_BYTE != 0 || self.patterns.contains(&address.into()) {
            self.run_vic(cycle + 1, value);
        }
        self.ram[usize::from(address)] = if is_port {
            self.chips.port.write(address, value, cycle);
            self.map_memory();
            // The inner loop has to learn which ROMs it can now run into.
            self.deadline = 0;
            // The port is inside the processor, so the RAM takes what is left on the bus.
            self.chips.vic.floating_byte(&self.view())
        } else {
            value
        };
    }

    /// From now on, every cycle goes into the observer's log.
    pub fn log_cycles(&mut self) {
        self.observer.cycles = Some(Vec::new());
        self.stall_due = 0;
    }

    /// Repeats logged cycles up to and including `last`, which may be inside an instruction.
    pub fn replay(&mut self, cycles: &[BusCycle], last: u64) {
        for cycle in cycles.iter().take_while(|cycle| cycle.clock <= last) {
            match cycle.read {
                Some(purpose) => _ = self.read_slowly(cycle.address, purpose),
                None => self.write_slowly(cycle.address, cycle.value),
            }
        }
        self.run_vic(last + 1, 0xFF);
    }

    /// Between instructions, reads without any effect.
    pub fn peek(&mut self, address: u16) -> u8 {
        if self.marks.at(address) & self.read_marks & marks::CHIPS != 0 {
            self.peek_chip(address, self.chips.clock - 1)
        } else {
            self.memory(address)
        }
    }

    pub fn peek_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Between instructions, writes as if in the last cycle.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.catch_up_video();
        self.store(address, value, self.chips.clock - 1);
    }

    /// A write by the firmware that the emulator makes for it. It takes no time.
    pub fn poke_watched(&mut self, address: u16, value: u8) {
        let flipped = self.ram[usize::from(address)] ^ value;
        self.poke(address, value);
        if self.marks.at(address) & marks::WATCH_WRITE != 0 {
            self.report_write(address, flipped, self.chips.clock);
        }
    }

    #[inline(never)]
    fn irq_was_active(&mut self, cycles_ago: u64) -> bool {
        let cycle = self.chips.clock - cycles_ago;
        self.observer.loops.disturb();
        if self.chips.vic.next_interrupt() <= cycle {
            self.run_vic(cycle + 1, 0xFF);
        }
        self.run_cia(0, cycle);
        let (vic, cia) = (&self.chips.vic, &self.chips.cias[0]);
        let pins = [vic.pin, cia.core.interrupt_pin()];
        self.irq_due = if pins.iter().any(|pin| pin.until > cycle) {
            0
        } else {
            vic.next_interrupt().min(cia.next_interrupt())
        };
        pins.iter().any(|pin| pin.was_active_in(cycle))
    }

    #[inline(never)]
    fn nmi_has_fallen(&mut self) -> bool {
        self.observer.loops.disturb();
        self.run_cia(1, self.chips.clock - 1);
        self.nmi_due = self.chips.nmi_edge.unwrap_or_else(|| self.chips.cias[1].next_interrupt());
        self.chips.nmi_edge.is_some_and(|edge| edge + 2 <= self.chips.clock)
    }
}
