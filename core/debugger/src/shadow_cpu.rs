//! A copy of the processor that tries out code on the machine's memory, and changes nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use trap15_cpu::m68000::{self, Activity, Breakpoints, Exception, Exit, InstructionSet, Pins};
use trap15_cpu::mos6510;
use trap15_machine::{Banks, Machine, Processor};

use super::code::{M68000_SR, M68000_SSP, M68000_USP};

#[derive(Clone)]
enum Cpu {
    M68000(Box<m68000::Cpu>),
    Mos6510(mos6510::Cpu),
}

#[derive(Clone)]
pub(super) struct ShadowCpu {
    cpu: Cpu,
    /// The bytes that it has written. They never reach the machine.
    stores: FxHashMap<u32, u8>,
    /// What the last step raised, and did not take.
    pub exception: Option<Exception>,
}

impl ShadowCpu {
    pub fn of(machine: &dyn Machine) -> Self {
        let cpu = match machine.processor() {
            Processor::M68000 => {
                let mut cpu = Box::<m68000::Cpu>::default();
                cpu.instruction_set = InstructionSet::WithBitFields;
                // The status is set before A7, because it decides which stack pointer A7 is.
                for index in [M68000_USP, M68000_SSP].into_iter().chain((0..=M68000_SR).rev()) {
                    cpu.set_register(index, machine.register(index), |_| 0);
                }
                Cpu::M68000(cpu)
            }
            Processor::Mos6510 => {
                let [a, x, y, sp, _, status] = std::array::from_fn(|at| machine.register(at) as u8);
                let mut cpu = mos6510::Cpu { a, x, y, sp, ..mos6510::Cpu::default() };
                cpu.set_status(status);
                Cpu::Mos6510(cpu)
            }
        };
        Self { cpu, stores: FxHashMap::default(), exception: None }
    }

    /// The address of the last byte pushed.
    pub fn stack_top(&self) -> u32 {
        match &self.cpu {
            Cpu::M68000(cpu) => cpu.a(7),
            Cpu::Mos6510(cpu) => u32::from(mos6510::STACK_PAGE) + u32::from(cpu.sp) + 1,
        }
    }

    pub fn set_stack_top(&mut self, top: u32) {
        match &mut self.cpu {
            Cpu::M68000(cpu) => cpu.set_a(7, top),
            Cpu::Mos6510(cpu) => cpu.sp = top.wrapping_sub(1) as u8,
        }
    }

    /// One of a 68000's data and address registers.
    pub fn register(&self, index: usize) -> u32 {
        match &self.cpu {
            Cpu::M68000(cpu) => cpu.registers[index],
            Cpu::Mos6510(_) => 0,
        }
    }

    pub fn set_register(&mut self, index: usize, value: u32) {
        if let Cpu::M68000(cpu) = &mut self.cpu {
            cpu.set_register(index, value, |_| 0);
        }
    }

    pub fn has_stored_to(&self, address: u32) -> bool {
        self.stores.contains_key(&address)
    }

    /// What it has written, in the order of the addresses.
    pub fn stores(&self) -> BTreeMap<u32, u8> {
        self.stores.iter().map(|(&address, &byte)| (address, byte)).collect()
    }

    /// In the order of [`Processor::registers`].
    pub fn registers(&self) -> Vec<u32> {
        match &self.cpu {
            Cpu::M68000(cpu) => (0..=M68000_SSP).map(|index| cpu.register(index)).collect(),
            Cpu::Mos6510(cpu) => {
                let [a, x, y, sp, status] =
                    [cpu.a, cpu.x, cpu.y, cpu.sp, cpu.status()].map(u32::from);
                vec![a, x, y, sp, cpu.pc.into(), status]
            }
        }
    }

    /// Runs the instruction at `pc`, and gives where it leads, unless that is an exception.
    pub fn step(&mut self, machine: &mut dyn Machine, pc: u32) -> Option<u32> {
        let mut memory =
            ShadowBus { banks: machine.banks(), pc, machine, stores: &mut self.stores };
        match &mut self.cpu {
            Cpu::M68000(cpu) => {
                cpu.activity = Activity::Running;
                cpu.set_pc(pc, |address| memory.word(address));
                cpu.dismiss_trace();
                let before = cpu.instructions;
                let exit = cpu.run(&mut memory, cpu.cycles + 1, &Breakpoints::default());
                self.exception = if let Exit::Exception(it) = exit { Some(it) } else { None };
                (cpu.instructions > before).then(|| cpu.pc() & m68000::ADDRESS_MASK)
            }
            Cpu::Mos6510(cpu) => {
                cpu.pc = pc as u16;
                (cpu.step(&mut memory) == mos6510::Step::Done)
                    .then(|| memory.banks.reached_from(pc, cpu.pc.into()))
            }
        }
    }
}

/// The machine's memory, overlaid with the shadow processor's own stores.
struct ShadowBus<'a> {
    machine: &'a mut dyn Machine,
    banks: Banks,
    /// The instruction that makes the accesses.
    pc: u32,
    stores: &'a mut FxHashMap<u32, u8>,
}

impl ShadowBus<'_> {
    fn byte(&mut self, address: u32) -> u8 {
        self.stores.get(&address).copied().unwrap_or_else(|| {
            let mut byte = [0];
            self.machine.peek(address, &mut byte);
            byte[0]
        })
    }

    fn word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }
}

impl m68000::Bus for ShadowBus<'_> {
    fn fetch(&mut self, _: &mut Pins, address: u32) -> u16 {
        self.word(address)
    }

    fn read_word(&mut self, _: &mut Pins, address: u32) -> u16 {
        self.word(address)
    }

    fn read_byte(&mut self, _: &mut Pins, address: u32) -> u8 {
        self.byte(address)
    }

    fn write_word(&mut self, _: &mut Pins, address: u32, value: u16) {
        self.stores.extend((address..).zip(value.to_be_bytes()));
    }

    fn write_byte(&mut self, _: &mut Pins, address: u32, value: u8) {
        self.stores.insert(address, value);
    }

    fn intercepts(&mut self, _: &Exception) -> bool {
        true
    }
}

impl mos6510::Bus for ShadowBus<'_> {
    fn read(&mut self, address: u16, _: mos6510::Read) -> u8 {
        self.byte(self.banks.reached_from(self.pc, address.into()))
    }

    fn write(&mut self, address: u16, value: u8) {
        self.stores.insert(address.into(), value);
    }
}
