//! Random programs give the same state and cycles predecoded as on a bus.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_cpu::layout::{MemoryLayout, Part, Usage};
use trap15_cpu::m68000::{
    Activity, Breakpoints, Cpu, Direction, Exit, Flat, InstructionSet, Limit, PAGE_SIZE, StackedPc,
    disassemble,
};
use trap15_cpu::memory_checker::MemoryChecker;

use crate::support::Ram;

const PROGRAMS: u64 = 1500;
const SLICES: usize = 120;

/// Across a page boundary.
const CODE: u32 = PAGE_SIZE as u32 - 40;
const CODE_SIZE: u32 = 96;
const DATA: u32 = 0x9000;

/// An address that is mostly even, and often in the code, the vectors or the last bytes of memory.
fn address(rng: &mut Rng) -> u32 {
    let address = match rng.u8(..20) {
        0 => rng.u32(..16).wrapping_sub(8),
        1 => rng.u32(..0x100),
        2..9 => CODE + rng.u32(..CODE_SIZE),
        _ => DATA + rng.u32(..64),
    };
    if rng.u8(..16) == 0 { address } else { address & !1 }
}

fn instruction(rng: &mut Rng) -> Vec<u16> {
    match rng.u8(..24) {
        // LEA just ahead, and a store there: into the prefetch queue or beyond it.
        0 => {
            return vec![
                0x41FA,
                2 * rng.u16(1..6),
                [0x3080, 0x5250, 0x2081, 0x0A10][rng.usize(..4)],
            ];
        }
        // A short branch or call, mostly backwards.
        1..4 => return vec![0x6000 | rng.u16(..16) << 8 | u16::from((2 * rng.i8(-12..4)) as u8)],
        4 => return vec![0x51C8 | rng.u16(..8), (2 * rng.i16(-12..4)) as u16],
        5 => return vec![0x41FA, 6, 0x5250, [0x4E75, 0x6002][rng.usize(..2)], 0x4E71],
        _ => {}
    }
    loop {
        let mut extension = || [0, rng.u16(..12) * 2, address(rng) as u16][rng.usize(..3)];
        let mut words = [0, extension(), extension(), extension(), extension()];
        words[0] = rng.u16(..);
        let bytes = words.map(u16::to_be_bytes);
        let found = disassemble(0, bytes.as_flattened(), InstructionSet::WithBitFields, NO_SYMBOLS);
        let is_tame = found.cycles.is_some() && !matches!(found.flow, Flow::Branch { .. });
        if is_tame || rng.u8(..32) == 0 {
            return words[..found.length as usize / 2].to_vec();
        }
    }
}

struct Pair {
    flat: Flat,
    on_flat: Cpu,
    ram: Ram,
    on_bus: Cpu,
    breakpoints: Breakpoints,
    watches: Vec<(RangeInclusive<u32>, Direction)>,
}

impl Pair {
    fn new(rng: &mut Rng) -> Self {
        let (on_flat, on_bus, breakpoints, watches) = Default::default();
        let (flat, ram) = Default::default();
        let mut pair = Self { flat, on_flat, ram, on_bus, breakpoints, watches };
        let mut code = Vec::new();
        while code.len() < CODE_SIZE as usize / 2 {
            code.extend(instruction(rng));
        }
        code.extend([0x4EF8, CODE as u16]);
        pair.poke(CODE, &code);
        for vector in 2..48 {
            pair.poke(4 * vector, &[0, CODE as u16 + 2 * rng.u16(..24)]);
        }
        let data: Vec<_> = (0..20).flat_map(|_| [0, address(rng) as u16]).collect();
        pair.poke(DATA, &data);
        if rng.bool() {
            let code = Part { addresses: CODE..CODE + CODE_SIZE, usage: Usage::Code, name: None };
            pair.flat
                .set_checker(MemoryChecker::new(Arc::new(MemoryLayout::new(vec![code])), 1 << 24));
        }
        pair.restart(rng);
        pair
    }

    fn poke(&mut self, address: u32, words: &[u16]) {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        self.flat.write(address, &bytes);
        self.ram.set_words(address, words);
    }

    fn restart(&mut self, rng: &mut Rng) {
        let data: [u32; 8] = std::array::from_fn(|_| rng.u32(..) >> rng.u32(..32) & !1);
        let pointers: [u32; 8] = std::array::from_fn(|_| address(rng));
        let sr = rng.u16(..) & if rng.u8(..16) == 0 { 0xA71F } else { 0x271F };
        let bank = if rng.u8(..8) == 0 { 0xFF00_0000 } else { 0 };
        let (pc, ssp) = (bank | (CODE + 2 * rng.u32(..4)), address(rng) & !1);
        for cpu in [&mut self.on_flat, &mut self.on_bus] {
            (cpu.activity, cpu.instruction_set) =
                (Activity::Running, InstructionSet::WithBitFields);
            cpu.set_sr(sr);
            cpu.registers.copy_from_slice([data, pointers].as_flattened());
            cpu.set_ssp(ssp);
            cpu.set_pc(pc, |address| self.ram.word(address));
        }
    }

    fn disturb(&mut self, rng: &mut Rng) {
        match rng.u8(..40) {
            0..8 => self.restart(rng),
            8..12 => {
                let level = if rng.bool() { 0 } else { rng.u8(..8) };
                self.on_flat.set_interrupt_level(level);
                self.on_bus.set_interrupt_level(level);
            }
            12 => {
                self.breakpoints = (0..rng.u8(..3)).map(|_| address(rng)).collect();
                self.flat.set_breakpoints(self.breakpoints.clone());
            }
            13 => {
                let first = address(rng) & 0xFF_FFFF;
                let direction = if rng.bool() { Direction::Read } else { Direction::Write };
                self.watches = vec![(first..=first + rng.u32(..4), direction)];
                self.flat.set_watches(&self.watches);
            }
            14 => self.poke(CODE + 2 * rng.u32(..CODE_SIZE / 2), &instruction(rng)),
            15 => drop(self.flat.take_dirty_pages()),
            _ => {}
        }
    }

    /// Takes every exception, and goes on until the limit or another kind of exit.
    fn run_flat(&mut self, limit: Limit) -> Exit {
        loop {
            let cpu = &mut self.on_flat;
            let mut exit = self.flat.run(cpu, limit);
            if let Exit::Exception(_) = exit {
                exit = self.flat.take_exception(cpu, StackedPc::Exact);
            }
            self.flat.take_findings();
            if exit != Exit::Yield || is_reached(limit, cpu) {
                return exit;
            }
        }
    }

    /// The same, one step at a time.
    fn run_bus(&mut self, limit: Limit) -> Exit {
        let cpu = &mut self.on_bus;
        while !is_reached(limit, cpu) {
            let (mut before, pc) = (cpu.clone(), cpu.pc());
            self.ram.log.clear();
            let exit = cpu.run(&mut self.ram, cpu.cycles + 1, &self.breakpoints);
            if before.activity != Activity::Running
                && before.activity == cpu.activity
                && self.ram.log.is_empty()
            {
                // Only on a bus does waiting take time.
                std::mem::swap(cpu, &mut before);
                return exit;
            }
            if cpu.activity == Activity::Halted {
                return Exit::Halted;
            }
            if cpu.activity == Activity::Stopped {
                cpu.set_pc(cpu.pc(), |address| self.ram.word(address));
            }
            let watch = self.ram.operands.drain(..).find_map(|(address, direction)| {
                let hit = |(range, watched): &(RangeInclusive<u32>, _)| {
                    *watched == direction && range.contains(&address)
                };
                self.watches.iter().any(hit).then_some(Exit::Watch { pc, address, direction })
            });
            if let Some(exit) = watch.or((exit == Exit::Breakpoint).then_some(exit)) {
                return exit;
            }
        }
        Exit::Yield
    }
}

fn is_reached(limit: Limit, cpu: &Cpu) -> bool {
    cpu.instructions >= limit.instructions || cpu.cycles >= limit.cycles
}

fn state(cpu: &Cpu) -> impl PartialEq + std::fmt::Debug {
    let registers: [u32; 20] = std::array::from_fn(|index| cpu.register(index));
    // RTS and a short BRA never look at the queue's second word, and flat memory does not keep it.
    let [opcode, next] = cpu.prefetch_queue();
    let next = (!matches!(opcode, 0x4E75 | 0x6001..=0x60FF)).then_some(next);
    (registers, (opcode, next), cpu.activity, cpu.instructions, cpu.cycles)
}

#[test]
fn both_engines_agree_on_random_programs() {
    let mut instructions = 0;
    for seed in 0..PROGRAMS {
        let mut rng = Rng::with_seed(seed);
        let mut pair = Pair::new(&mut rng);
        for slice in 0..SLICES {
            pair.disturb(&mut rng);
            pair.ram.operands.clear();
            let Cpu { instructions, cycles, .. } = pair.on_bus;
            let limit = Limit {
                instructions: instructions + rng.u64(1..40),
                cycles: cycles + rng.u64(1..4000),
            };
            let (on_flat, on_bus) = (pair.run_flat(limit), pair.run_bus(limit));
            let (on_flat, on_bus) =
                ((on_flat, state(&pair.on_flat)), (on_bus, state(&pair.on_bus)));
            assert!(on_flat == on_bus, "seed {seed}, slice {slice}:\n{on_flat:X?}\n{on_bus:X?}");
        }
        for (&address, &byte) in &pair.ram.bytes {
            assert_eq!(pair.flat.byte(address), byte, "seed {seed}, address {address:X}");
        }
        instructions += pair.on_bus.instructions;
    }
    assert!(instructions > PROGRAMS * 500, "the programs hardly ran: {instructions}");
}
