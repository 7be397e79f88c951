//! Explains the calls that the built-in firmware cannot serve.

use trap15_cpu::mos6510::{Mnemonic, OPCODES};
use trap15_machine::Fault;

use crate::firmware::{self, names};
use crate::state::{C64, Halt};

const JMP_INDIRECT: u8 = 0x6C;

impl C64 {
    /// Whether the program has jumped to where our code has nothing to do with the original's.
    pub(super) fn jumped_past_entries(&self) -> bool {
        let from = self.board.instruction;
        let opcode = self.board.memory(from);
        // The firmware's own jumps stray only through a vector that the program has set.
        let is_chosen_by_program = if self.board.is_rom(from) {
            opcode == JMP_INDIRECT
        } else {
            matches!(OPCODES[usize::from(opcode)].mnemonic, Mnemonic::Jsr | Mnemonic::Jmp)
        };
        is_chosen_by_program && !self.board.firmware.built_in.is_entry(self.state.cpu.pc)
    }

    pub(super) fn missing_routine(&self) -> Fault {
        let address = self.state.cpu.pc;
        let rom = if firmware::BASIC.contains(&address) { "BASIC" } else { "KERNAL" };
        let (title, what) = match names::missing_routine(address) {
            Some((name, purpose)) => (
                format!("ROM routine {name} called"),
                format!("{name} at ${address:04X} ({purpose})"),
            ),
            None => (format!("Unknown {rom} ROM address called"), format!("${address:04X}")),
        };
        let explanation = format!(
            "The program went to {what} in Commodore's {rom} ROM, which the built-in firmware does not \
             have. If that is meant, give your own ROMs with --rom. If the program has its own code \
             there, it has to switch the ROM out through $01 first."
        );
        let from = self.board.instruction;
        let is_called =
            OPCODES[usize::from(self.board.memory(self.caller()))].mnemonic == Mnemonic::Jsr;
        let pc = if self.board.is_rom(from) && is_called { self.caller() } else { from };
        Fault { pc: pc.into(), title, explanation }
    }

    pub(crate) fn stop_waiting_for_drive(&mut self) {
        self.board.chips.serial_wait = Default::default();
        self.state.halt = Some(Halt::Fault(Fault {
            pc: self.board.instruction.into(),
            title: "A 1541 is needed".into(),
            explanation:
                "The program is waiting for a drive to answer on the serial lines at $DD00, \
                          as a fast loader does. Trap15 has no 1541, and serves files only through \
                          the KERNAL's calls."
                    .into(),
        }));
    }

    /// Programs also jump to the BRK handler on purpose, for its warm start.
    pub(super) fn came_from_brk(&self) -> bool {
        self.board.is_rom(self.board.instruction) && self.stacked(4) & 0x10 != 0
    }

    pub(super) fn unexpected_brk(&self) -> Fault {
        Fault {
            pc: self.stacked_word(5).wrapping_sub(2).into(),
            title: "BRK instruction".into(),
            explanation: "The processor met the opcode $00, and the program has no handler for it at \
                          $0316. Usually it has run past its end or into data; a program ends with RTS."
                .into(),
        }
    }
}
