//! Explains why a program cannot go on.

use trap15_cpu::m68000::{Direction, Exception, Vector};
use trap15_machine::Fault;

use super::guest::{JUMP_SIZE, is_jump};
use super::rom::function_name;
use crate::system::{Outcome, System};

const LONGEST_TABLE: u32 = 0x1000;
const LN_NAME: u32 = 10;

pub const USE_A_ROM: &str =
    "A program that needs more of AmigaOS runs with a Kickstart or AROS ROM.";

/// The table's entry has left its own end on the stack, above it the program's return address.
pub fn missing_function(system: &mut System) -> Outcome {
    let stack = system.cpu.a(7);
    let entry = system.memory.long(stack).wrapping_sub(JUMP_SIZE);
    let distance = (0..LONGEST_TABLE)
        .step_by(JUMP_SIZE as usize)
        .find(|&distance| !is_jump(system.memory.word(entry.wrapping_add(distance))))
        .unwrap_or_default();
    let name = system.memory.long(entry.wrapping_add(distance + LN_NAME));
    let library = system.memory.name_at(name);
    let offset = -distance.cast_signed();
    let function = match function_name(&library, offset) {
        Some(name) => format!("{name} (offset {offset})"),
        None => format!("the function at offset {offset}"),
    };

    // Back out of the call, so that the debugger shows the program and its registers.
    let call = system.memory.call_before(system.memory.long(stack.wrapping_add(4)));
    system.cpu.set_a(7, stack.wrapping_add(if call.is_some() { 8 } else { 4 }));
    system.jump(call.unwrap_or(entry));
    Outcome::Fault(Fault {
        pc: system.cpu.pc(),
        title: "Unsupported system call".into(),
        explanation: format!(
            "The program called {function} of {library}, which the built-in firmware does not \
             have. Check that A6 holds the base of the library you mean. {USE_A_ROM}"
        ),
    })
}

/// The program has landed in the part of the ROM that holds no code.
pub fn stray_jump(system: &mut System) -> Outcome {
    let offset = system.cpu.pc().wrapping_sub(2).cast_signed();
    let explanation = if (-LONGEST_TABLE.cast_signed()..0).contains(&offset) {
        format!(
            "The program called offset {offset} of a library whose base is 0. The library did not \
             open, or its base was not loaded into A6."
        )
    } else {
        format!(
            "The program jumped to ${offset:X} in the ROM, where the built-in firmware has none of \
             Kickstart's routines. {USE_A_ROM}"
        )
    };
    system.refuse("Bad system call", explanation)
}

/// A handler has passed an exception on to the system. Its number is on the stack, then its frame.
pub fn passed_on(system: &mut System) -> Outcome {
    let stack = system.cpu.a(7);
    let vector = Vector(system.memory.long(stack) as u8);
    let long_frame = matches!(vector, Vector::BUS_ERROR | Vector::ADDRESS_ERROR);
    let pc = system.memory.long(stack.wrapping_add(if long_frame { 14 } else { 6 }));
    system.halt();
    Outcome::Fault(explain(&Exception { vector, pc, opcode: system.memory.word(pc), access: None }))
}

pub fn explain(exception: &Exception) -> Fault {
    let Exception { vector, pc, opcode, access } = *exception;
    let not_an_instruction = format!(
        "${opcode:04X} is not a 68000 instruction. The program has run into data, or was written \
         for a later processor."
    );
    let (title, explanation) = match (vector, access) {
        (Vector::ADDRESS_ERROR, Some(access)) if access.is_fetch => (
            "Address error",
            format!(
                "The program jumped to the odd address ${:X}. Instructions lie at even addresses: \
                 look for a damaged return address, or a missing EVEN after bytes of data.",
                access.address
            ),
        ),
        (Vector::ADDRESS_ERROR, Some(access)) => (
            "Address error",
            format!(
                "The program {} a word or long word at the odd address ${:X}, which a 68000 cannot \
                 do. Look for a missing EVEN after bytes of data, or a pointer that was never set.",
                if access.direction == Direction::Read { "read" } else { "wrote" },
                access.address
            ),
        ),
        (Vector::ADDRESS_ERROR, None) => (
            "Address error",
            "The program used a word or long word at an odd address, which a 68000 cannot do.".into(),
        ),
        (Vector::ILLEGAL_INSTRUCTION | Vector::LINE_A | Vector::LINE_F, _) => {
            ("Illegal instruction", not_an_instruction)
        }
        (Vector::DIVIDE_BY_ZERO, _) => {
            ("Division by zero", "The low word of the divisor is zero.".into())
        }
        (Vector::CHK, _) => ("CHK exception", "The register is below zero or above the bound.".into()),
        (Vector::TRAPV, _) => ("TRAPV exception", "The overflow flag is set.".into()),
        (Vector::PRIVILEGE_VIOLATION, _) => (
            "Privilege violation",
            "This instruction needs supervisor mode, and Amiga programs start in user mode. Run it \
             through exec's Supervisor function, or in a TRAP handler."
                .into(),
        ),
        (Vector::TRAP_15, _) => (
            "Unhandled exception",
            "TRAP #15 has no handler at vector $BC. Its tasks belong to EASy68K; the Amiga does not \
             have them."
                .into(),
        ),
        _ => {
            let cause = match vector.trap_number() {
                Some(number) => format!("TRAP #{number}"),
                None if vector == Vector::TRACE => "The trace exception".into(),
                None => format!("Exception {}", vector.0),
            };
            ("Unhandled exception", format!("{cause} has no handler at vector ${:X}.", vector.address()))
        }
    };
    Fault { pc, title: title.into(), explanation }
}
