//! Explains why a program cannot go on.

use trap15_cpu::m68000::{Exception, Vector};
use trap15_machine::Fault;

use super::guest::{JUMP_SIZE, USE_A_ROM, is_jump};
use super::rom::function_name;
use super::system::{Outcome, System};

const LONGEST_TABLE: u32 = 0x1000;
const LN_NAME: u32 = 10;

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
    let fault = Fault::of_exception(exception);
    match exception.vector {
        Vector::PRIVILEGE_VIOLATION => fault.with_advice(
            "Amiga programs start in user mode. Run it through exec's Supervisor function, or in a \
             TRAP handler.",
        ),
        Vector::TRAP_15 => {
            fault.with_advice("Its tasks belong to EASy68K; the Amiga does not have them.")
        }
        _ => fault,
    }
}
