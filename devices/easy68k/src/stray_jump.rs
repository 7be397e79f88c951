//! Tells a crash from an ending. Empty memory reads as SIMHALT, so a program that returns to a wrong
//! address would otherwise seem to have finished.

use trap15_cpu::disassembly::NO_SYMBOLS;
use trap15_machine::{Fault, Processor};

use crate::exceptions::SIMHALT;
use crate::fault::{RTE, RTR, RTS};
use crate::state::Easy68k;

/// `JMP` or `JSR` to an address that a register gives.
fn is_computed_jump(opcode: u16) -> bool {
    let (mode, register) = (opcode >> 3 & 7, opcode & 7);
    opcode & 0xFF80 == 0x4E80 && matches!((mode, register), (2 | 5 | 6, _) | (7, 3))
}

impl Easy68k {
    /// The fault, if the instruction that has just run took the program into empty memory by mistake.
    #[inline]
    pub(crate) fn stray_jump(&self) -> Option<Fault> {
        if self.state.cpu.prefetch_queue() != [0xFFFF; 2] || self.state.simhalt_off {
            return None;
        }
        self.explain_arrival(self.flat.previous_pc()?, self.instruction_address())
    }

    #[cold]
    fn explain_arrival(&self, pc: u32, target: u32) -> Option<Fault> {
        if self.program.iter().any(|segment| segment.contains(&target)) {
            return None;
        }
        // The end of the code is reached by a return if its last instruction is a call, and by RTE
        // if an interrupt came there.
        let decode = |at| Some(Processor::M68000.disassemble(at, &self.code_at(at), NO_SYMBOLS));
        let follows_call = Processor::M68000.call_before(target, decode).is_some();
        let follows_program = target.checked_sub(4).is_some_and(|at| self.flat.long(at) != SIMHALT);
        let (title, cause) = match self.flat.word(pc) {
            RTS | RTR if !follows_call => (
                "Return to empty memory",
                "The stack is out of balance: a subroutine must pop just as many bytes as it \
                 pushed, and must be called with BSR or JSR.",
            ),
            RTE if !follows_program => (
                "Return to empty memory",
                "The stack is out of balance: a handler must pop just as many bytes as it pushed, \
                 and only a handler may end with RTE.",
            ),
            opcode if is_computed_jump(opcode) && !follows_program => {
                ("Jump to empty memory", "The register does not hold the address of any code.")
            }
            _ => return None,
        };
        let explanation = format!("This goes to ${target:06X}, where there is no program. {cause}");
        Some(Fault { pc, title: title.to_owned(), explanation })
    }
}
