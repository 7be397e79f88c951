//! Recognises loops that only pass the time, by trying them on a copy of the processor.

use trap15_cpu::m68000::{Breakpoints, Bus, Cpu, Exception, Exit, Flat, Pins};

const LONGEST_LOOP: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loop {
    /// Changes nothing, so only an interrupt or the user can end it.
    Idle,
    /// Counts in one register and touches no memory.
    Delay,
}

/// Memory for the trial run, which must not set off watchpoints or hints.
struct ReadOnly<'a>(&'a Flat);

impl Bus for ReadOnly<'_> {
    fn fetch(&mut self, _: &mut Pins, address: u32) -> u16 {
        self.0.word(address)
    }

    fn read_word(&mut self, _: &mut Pins, address: u32) -> u16 {
        self.0.word(address)
    }

    fn read_byte(&mut self, _: &mut Pins, address: u32) -> u8 {
        self.0.byte(address)
    }

    fn write_word(&mut self, _: &mut Pins, _address: u32, _value: u16) {}

    fn write_byte(&mut self, _: &mut Pins, _address: u32, _value: u8) {}

    fn intercepts(&mut self, _: &Exception) -> bool {
        true
    }
}

/// The kind of loop that the processor is in, if any. Neither it nor memory is changed.
pub fn recognise(cpu: &Cpu, flat: &Flat) -> Option<Loop> {
    let mut trial = cpu.clone();
    let mut only_counts = true;
    for _ in 0..LONGEST_LOOP {
        let opcode = trial.prefetch_queue()[0];
        only_counts &= is_counting(opcode);
        if !only_counts && !writes_no_memory(opcode) {
            return None;
        }
        if trial.run(&mut ReadOnly(flat), trial.cycles + 1, &Breakpoints::default()) != Exit::Yield
        {
            return None;
        }
        if trial.pc() == cpu.pc() {
            let changed =
                trial.registers.iter().zip(cpu.registers).filter(|(a, b)| *a != b).count();
            if changed == 0 && trial.sr() == cpu.sr() {
                return Some(Loop::Idle);
            } else if changed == 1 && only_counts {
                return Some(Loop::Delay);
            }
        }
    }
    None
}

fn is_branch_or_nop(opcode: u16) -> bool {
    let (is_bcc, is_bsr) = (opcode >> 12 == 6, opcode >> 8 == 0x61);
    let is_jmp = opcode & 0xFFC0 == 0x4EC0;
    is_bcc && !is_bsr || is_jmp || opcode == 0x4E71
}

fn is_counting(opcode: u16) -> bool {
    let is_on_register = opcode & 0x30 == 0;
    let is_immediate = opcode & 0x3F == 0x3C;
    match opcode >> 8 {
        // SUBI, ADDI, CMPI and TST
        0x04 | 0x06 | 0x0C | 0x4A => is_on_register,
        // ADDQ, SUBQ and DBcc
        0x50..=0x5F => is_on_register,
        // CMP, but not EOR
        0xB0..=0xBF => opcode & 0x100 == 0 && (is_on_register || is_immediate),
        _ => is_branch_or_nop(opcode),
    }
}

/// True for the instructions that waiting loops are made of; false where in doubt.
fn writes_no_memory(opcode: u16) -> bool {
    let is_on_data_register = opcode & 0x38 == 0;
    let is_address_form = opcode & 0xC0 == 0xC0;
    match opcode >> 12 {
        0 => {
            let is_btst = opcode & 0xFFC0 == 0x0800 || opcode & 0xF1C0 == 0x0100;
            is_btst || opcode >> 8 == 0x0C || is_on_data_register
        }
        // MOVE to a register
        1..=3 => opcode & 0x180 == 0,
        4 => {
            let is_tst = opcode >> 8 == 0x4A && !is_address_form;
            let is_clr_or_not = matches!(opcode >> 8, 0x42 | 0x46) && !is_address_form;
            let is_lea = opcode & 0x1C0 == 0x1C0;
            is_tst || is_lea || is_clr_or_not && is_on_data_register || is_branch_or_nop(opcode)
        }
        7 => true,
        // OR, SUB, CMP, AND and ADD into a register
        8 | 9 | 0xB | 0xC | 0xD => opcode & 0x100 == 0 || is_address_form,
        // Shifts of a register
        0xE => !is_address_form,
        _ => is_branch_or_nop(opcode),
    }
}
