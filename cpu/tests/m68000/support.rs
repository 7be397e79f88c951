//! A bus of plain memory that keeps a record.

use std::collections::BTreeMap;

use trap15_cpu::m68000::{Breakpoints, Bus, Cpu, Direction, Exception, Exit, Pins, Vector};

pub const START: u32 = 0x1000;
pub const STACK: u32 = 0x8000;

/// Where [`machine`] puts the handler of a vector.
pub fn handler(vector: Vector) -> u32 {
    0x2000 + vector.address()
}

/// A supervisor with interrupts enabled, about to run these words. Every handler is two NOPs.
pub fn machine(words: &[u16]) -> (Cpu, Ram) {
    let (mut cpu, mut ram) = (Cpu::default(), Ram::default());
    for vector in (2..80).map(Vector) {
        ram.set_words(vector.address(), &[0, handler(vector) as u16]);
        ram.set_words(handler(vector), &[0x4E71; 2]);
    }
    ram.set_words(START, words);
    cpu.set_sr(0x2000);
    cpu.set_a(7, STACK);
    cpu.set_pc(START, |address| ram.word(address));
    (cpu, ram)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub start: u64,
    pub direction: Direction,
    pub function_code: u8,
    pub address: u32,
    pub is_byte: bool,
    pub value: u16,
}

/// Memory that holds `$FF` until written.
#[derive(Default)]
pub struct Ram {
    pub bytes: BTreeMap<u32, u8>,
    pub log: Vec<Cycle>,
    /// Each byte that was written, or read for its value.
    pub operands: Vec<(u32, Direction)>,
    pub intercepts: bool,
    /// The answer to an interrupt acknowledge.
    pub vector: Option<u8>,
    pub bus_error_at: Option<u32>,
}

impl Ram {
    pub fn byte(&self, address: u32) -> u8 {
        self.bytes.get(&(address & 0xFF_FFFF)).copied().unwrap_or(0xFF)
    }

    pub fn word(&self, address: u32) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address + 1)])
    }

    pub fn long(&self, address: u32) -> u32 {
        u32::from(self.word(address)) << 16 | u32::from(self.word(address + 2))
    }

    pub fn set_words(&mut self, address: u32, words: &[u16]) {
        self.bytes.extend((address..).zip(words.iter().flat_map(|word| word.to_be_bytes())));
    }

    /// Runs one instruction, or enters one handler.
    pub fn step(&mut self, cpu: &mut Cpu) -> Exit {
        cpu.run(self, cpu.cycles + 1, &Breakpoints::default())
    }

    fn record(
        &mut self,
        pins: &mut Pins,
        direction: Direction,
        address: u32,
        is_byte: bool,
    ) -> u16 {
        let value = if is_byte { self.byte(address).into() } else { self.word(address) };
        let function_code = pins.function_code() as u8;
        self.log.push(Cycle {
            start: pins.cycles,
            direction,
            function_code,
            address,
            is_byte,
            value,
        });
        if !pins.is_unused_read() {
            self.operands
                .extend((address..=address + u32::from(!is_byte)).map(|at| (at, direction)));
        }
        if self.bus_error_at == Some(address) {
            pins.raise_bus_error();
        }
        value
    }
}

impl Bus for Ram {
    fn fetch(&mut self, pins: &mut Pins, address: u32) -> u16 {
        let word = self.read_word(pins, address);
        self.operands.truncate(self.operands.len() - 2);
        word
    }

    fn read_word(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.record(pins, Direction::Read, address, false)
    }

    fn read_byte(&mut self, pins: &mut Pins, address: u32) -> u8 {
        self.record(pins, Direction::Read, address, true) as u8
    }

    fn write_word(&mut self, pins: &mut Pins, address: u32, value: u16) {
        self.set_words(address, &[value]);
        self.record(pins, Direction::Write, address, false);
    }

    fn write_byte(&mut self, pins: &mut Pins, address: u32, value: u8) {
        self.bytes.insert(address, value);
        self.record(pins, Direction::Write, address, true);
    }

    fn acknowledge(&mut self, _: &mut Pins, _level: u8) -> Option<u8> {
        self.vector
    }

    fn intercepts(&mut self, _: &Exception) -> bool {
        self.intercepts
    }
}
