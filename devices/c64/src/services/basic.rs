//! What stands in for BASIC: SYS, RUN, and saying so when a program needs more.

use trap15_asm::format::prg::{BASIC_START, Prg};
use trap15_cpu::mos6510::{Bus, Cpu, Read};
use trap15_machine::{Fault, Note, NoteKind};

use super::Served;
use super::variables::{BASIC_POSITION, KEY_BUFFER, KEY_COUNT, SYS_REGISTERS, SYS_TARGET};
use crate::firmware::petscii::RETURN;
use crate::state::{C64, Ending};

const NO_BASIC: &str = "The built-in firmware has no BASIC; give your own ROMs with --rom.";

impl C64 {
    /// As BASIC's SYS does.
    pub(crate) fn call(&mut self, start: u16) {
        let words = [
            (SYS_TARGET, start),
            (BASIC_POSITION, BASIC_START + 9),
            // The returns from SYS, and from the statement that it is part of.
            (0x01F7, 0xE146),
            (0x01F9, 0xA7E9),
        ];
        for (address, word) in words {
            (address..)
                .zip(word.to_le_bytes())
                .for_each(|(address, byte)| self.board.poke(address, byte));
        }
        let [a, x, y] = SYS_REGISTERS.map(|address| self.variable(address));
        self.state.cpu = Cpu { a, x, y, sp: 0xF6, pc: start, ..Cpu::default() };
    }

    pub(crate) fn warn_of_basic(&mut self, program: &Prg) {
        if let Some(line) = program.line_with_more_than_sys() {
            let text = format!(
                "Line {line} of the program's BASIC is not carried out: only its first SYS is. {NO_BASIC}"
            );
            self.remark(Note { kind: NoteKind::Warning, pc: None, text });
        }
    }

    /// An unpacker or loader starts the program that it has put in BASIC's place.
    pub(super) fn run_basic(&mut self) -> Served {
        let data = self.board.ram[BASIC_START.into()..].to_vec();
        let program = Prg { load_address: BASIC_START, data };
        let Some(start) = program.sys_address() else {
            // NEW has left no lines.
            if program.data[1] == 0 {
                return Served::Continue;
            }
            return self.needs_basic("asked BASIC to run the lines at $0801, which have no SYS");
        };
        self.warn_of_basic(&program);
        self.board.read(self.state.cpu.pc, Read::Dummy);
        self.board.instruction = self.state.cpu.pc;
        self.call(start);
        Served::Returned
    }

    /// A program may leave keys in the buffer, so that BASIC takes them as a command.
    pub(super) fn return_to_basic(&mut self) -> Served {
        let keys = &self.board.ram[KEY_BUFFER.into()..][..self.variable(KEY_COUNT).into()];
        let is_command = keys.contains(&RETURN)
            && !self.state.has_been_typed_on
            && self.state.ending == Ending::Running;
        match keys {
            b"RUN\r" | b"RUN:\r" | b"R\xD5\r" | b"R\xD5:\r" if is_command => {
                self.board.poke(KEY_COUNT, 0);
                self.run_basic()
            }
            _ if is_command => self.needs_basic("left a command for BASIC in the key buffer"),
            _ => {
                self.note_return();
                Served::Continue
            }
        }
    }

    fn needs_basic(&mut self, deed: &str) -> Served {
        self.fault(Fault {
            pc: self.board.instruction.into(),
            title: "BASIC is needed".into(),
            explanation: format!("The program {deed}. {NO_BASIC}"),
        })
    }
}
