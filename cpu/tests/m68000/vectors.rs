//! The SingleStepTests/m68000 vectors: one instruction each, with its bus cycles.

use std::io::Read;
use std::path::{Path, PathBuf};

use trap15_cpu::m68000::{Activity, Cpu, Direction, Exit, Flat, Limit, StackedPc};

use crate::support::{Cycle, Ram};

#[derive(Debug, PartialEq, Eq)]
struct Registers {
    /// D0-D7 and A0-A6.
    general: [u32; 15],
    usp: u32,
    ssp: u32,
    sr: u32,
    pc: u32,
    queue: [u16; 2],
}

struct State {
    registers: Registers,
    memory: Vec<(u32, u16)>,
}

struct Case {
    name: String,
    before: State,
    after: State,
    cycles: u64,
    /// Without idle cycles, which the starting times imply, and without those that an address
    /// error keeps off the bus.
    log: Vec<Cycle>,
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        self.0.split_off(..N).unwrap().try_into().unwrap()
    }

    fn long(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    fn header(&mut self, tag: u32) {
        self.long();
        assert_eq!(self.long(), tag);
    }

    fn state(&mut self) -> State {
        self.header(0x0123_4567);
        let registers = Registers {
            general: std::array::from_fn(|_| self.long()),
            usp: self.long(),
            ssp: self.long(),
            sr: self.long(),
            pc: self.long().wrapping_sub(4),
            queue: std::array::from_fn(|_| self.long() as u16),
        };
        let memory = (0..self.long()).map(|_| (self.long(), u16::from_le_bytes(self.take())));
        State { registers, memory: memory.collect() }
    }

    fn case(&mut self) -> Case {
        self.header(0xABC1_2367);
        self.header(0x89AB_CDEF);
        let length = self.long() as usize;
        let name = String::from_utf8(self.0.split_off(..length).unwrap().to_vec()).unwrap();
        let (before, after) = (self.state(), self.state());
        self.header(0x4567_89AB);
        let cycles = self.long().into();
        let (mut log, mut start) = (Vec::new(), 0);
        for _ in 0..self.long() {
            let ([kind], length) = (self.take(), self.long());
            if kind != 0 {
                let [function_code, address, data, upper, lower] =
                    std::array::from_fn(|_| self.long());
                let cycle = Cycle {
                    start,
                    direction: if kind == 1 { Direction::Write } else { Direction::Read },
                    function_code: function_code as u8,
                    address: address | u32::from(upper == 0),
                    is_byte: upper != lower,
                    value: if lower == 0 { data >> 8 } else { data } as u16,
                };
                log.extend((kind < 4).then_some(cycle));
            }
            start += u64::from(length);
        }
        Case { name, before, after, cycles, log }
    }
}

fn read_cases(path: &Path) -> Vec<Case> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&std::fs::read(path).unwrap()[..])
        .read_to_end(&mut bytes)
        .unwrap();
    let mut reader = Reader(&bytes);
    assert_eq!(reader.long(), 0x1A3F_5D71);
    (0..reader.long()).map(|_| reader.case()).collect()
}

fn cpu_with(registers: &Registers) -> Cpu {
    let mut cpu = Cpu::default();
    cpu.set_sr(registers.sr as u16);
    cpu.registers[..15].copy_from_slice(&registers.general);
    cpu.set_usp(registers.usp);
    cpu.set_ssp(registers.ssp);
    let mut queue = registers.queue.into_iter();
    cpu.set_pc(registers.pc, |_| queue.next().unwrap());
    cpu
}

fn registers_of(cpu: &Cpu) -> Registers {
    Registers {
        general: cpu.registers[..15].try_into().unwrap(),
        usp: cpu.usp(),
        ssp: cpu.ssp(),
        sr: cpu.sr().into(),
        // The vectors show a stopped processor at its STOP, where ours shows the address it stacks.
        pc: cpu.pc().wrapping_sub(if cpu.activity == Activity::Stopped { 4 } else { 0 }),
        queue: cpu.prefetch_queue(),
    }
}

fn compare<T: PartialEq + std::fmt::Debug>(
    what: &str,
    actual: T,
    expected: T,
) -> Result<(), String> {
    if actual == expected {
        return Ok(());
    }
    Err(format!("{what}\n  actual   {actual:X?}\n  expected {expected:X?}"))
}

fn check_on_bus(case: &Case) -> Result<(), String> {
    let mut cpu = cpu_with(&case.before.registers);
    let mut ram = Ram::default();
    for &(address, word) in &case.before.memory {
        ram.set_words(address, &[word]);
    }
    ram.step(&mut cpu);
    compare("registers", &registers_of(&cpu), &case.after.registers)?;
    for (&actual, &expected) in ram.log.iter().zip(&case.log) {
        compare("bus cycle", actual, expected)?;
    }
    compare("number of bus cycles", ram.log.len(), case.log.len())?;
    compare("cycles", cpu.cycles, case.cycles)?;
    case.after.memory.iter().try_for_each(|&(address, word)| {
        // The vectors give the untouched half of a word as zero.
        let byte = |address| ram.bytes.get(&address).copied().unwrap_or(0);
        compare(
            "memory",
            (address, [byte(address), byte(address + 1)]),
            (address, word.to_be_bytes()),
        )
    })
}

/// The first run makes memory ready for predecoded instructions, which the second then uses.
fn check_on_flat(flat: &mut Flat, case: &Case) -> Result<(), String> {
    let Registers { pc, queue, .. } = case.before.registers;
    for _ in 0..2 {
        for &(address, _) in &case.after.memory {
            flat.write(address, &[0; 2]);
        }
        flat.write(pc, queue.map(u16::to_be_bytes).as_flattened());
        for &(address, word) in &case.before.memory {
            flat.write(address, &word.to_be_bytes());
        }
        let mut cpu = cpu_with(&case.before.registers);
        if let Exit::Exception(_) = flat.run(&mut cpu, Limit { instructions: 1, cycles: u64::MAX })
        {
            flat.take_exception(&mut cpu, StackedPc::Exact);
        }
        let mut registers = registers_of(&cpu);
        if cpu.activity == Activity::Stopped {
            registers.queue = queue;
        }
        compare("flat registers", &registers, &case.after.registers)?;
        compare("flat cycles", cpu.cycles, case.cycles)?;
        for &(address, word) in &case.after.memory {
            compare("flat memory", (address, flat.word(address)), (address, word))?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn every_vector_passes() {
    let folder = PathBuf::from(std::env::var_os("TRAP15_SHARED").unwrap()).join("vectors/m68000");
    let (mut total, mut report) = (0, String::new());
    let mut flat = Flat::default();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "gz") {
            continue;
        }
        let cases = read_cases(&path);
        total += cases.len();
        let failures: Vec<_> = cases
            .iter()
            .filter_map(|case| {
                Some((
                    case,
                    check_on_bus(case).and_then(|()| check_on_flat(&mut flat, case)).err()?,
                ))
            })
            .collect();
        if let Some((case, difference)) = failures.first() {
            let (count, name, before) = (failures.len(), &case.name, &case.before.registers);
            report += &format!("{count} like {name}: {difference}\n  before   {before:X?}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
    assert_eq!(total, 317_500);
}
