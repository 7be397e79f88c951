//! The 6510 against published vectors, and what those leave out.

mod disassembly;
mod interrupts;
mod undocumented;
mod vectors;

use trap15_cpu::mos6510::{Bus, Cpu, Read, Step};

const START: u16 = 0x0200;

/// Plain RAM that logs every cycle, with interrupt lines that become active at given cycles.
struct Memory {
    bytes: Vec<u8>,
    /// Address, value and direction.
    log: Vec<(u16, u8, &'static str)>,
    irq_from: Option<usize>,
    nmi_from: Option<usize>,
}

impl Memory {
    fn with_code(code: &[u8]) -> (Cpu, Self) {
        let mut bytes = vec![0; 0x10000];
        bytes[START.into()..][..code.len()].copy_from_slice(code);
        let cpu = Cpu { pc: START, sp: 0xFF, ..Cpu::default() };
        (cpu, Self { bytes, log: Vec::new(), irq_from: None, nmi_from: None })
    }

    /// The one instance of the processor's code in these tests.
    fn step(&mut self, cpu: &mut Cpu) -> Step {
        cpu.step(self)
    }
}

impl Bus for Memory {
    fn read(&mut self, address: u16, _purpose: Read) -> u8 {
        let value = self.bytes[usize::from(address)];
        self.log.push((address, value, "read"));
        value
    }

    fn write(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address)] = value;
        self.log.push((address, value, "write"));
    }

    fn irq(&mut self, cycles_ago: u64) -> bool {
        self.irq_from.is_some_and(|from| from + cycles_ago as usize <= self.log.len())
    }

    fn nmi(&mut self) -> bool {
        self.nmi_from.is_some_and(|from| from + 2 <= self.log.len())
    }

    fn serve_nmi(&mut self) {
        self.nmi_from = None;
    }
}
