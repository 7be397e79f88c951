//! The built-in firmware, which starts programs when the user gives no ROM.

use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::Exception;
use trap15_machine::{Fault, HostReply};

use crate::config::{BootError, Program};
use crate::memory::Memory;
use crate::system::{Outcome, System};

/// Part of every snapshot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Firmware {
    sections: Option<Vec<u32>>,
}

impl Firmware {
    /// The image for $F80000, which opens with the reset vectors.
    pub fn rom() -> &'static [u8] {
        const RESET_VECTORS_AND_CODE: &[u16] = &[
            0x0008, 0x0000, 0x00F8, 0x0008, // stack and start
            0x13FC, 0x0003, 0x00BF, 0xE201, // move.b #3,CIAA_DDRA: the overlay goes
            0xA000,
        ];
        static ROM: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
            RESET_VECTORS_AND_CODE.iter().flat_map(|word| word.to_be_bytes()).collect()
        });
        &ROM
    }

    /// Prepares to start `program`, or without one to boot the disk. RAM is zeroed and visible at
    /// address 0; the processor is reset afterwards.
    pub fn new(program: Option<Program>, system: &mut System) -> Result<Self, BootError> {
        let Some(Program::Executable(executable)) = program else {
            return Err(BootError::Program("the firmware starts only executables".into()));
        };
        let mut next = 0x1000;
        let sizes = executable.sections.iter().map(|hunk| hunk.size.next_multiple_of(8));
        let sections: Vec<u32> = sizes.map(|size| (next, next += size).0).collect();
        for segment in executable.relocate(&sections) {
            system.memory.write(segment.address, &segment.bytes);
        }
        Ok(Self { sections: Some(sections) })
    }

    /// Serves a word of the form $Axxx that the processor met in the ROM.
    pub fn call(&mut self, _word: u16, system: &mut System) -> Outcome {
        system.cpu.set_pc(0x1000, |address| system.memory.word(address));
        Outcome::StartProgram
    }

    /// Finishes the call that ended in [`Outcome::Host`].
    pub fn host_reply(&mut self, _reply: &HostReply, _system: &mut System) -> Outcome {
        Outcome::Continue
    }

    /// Why the run should stop instead of taking this exception, if it should.
    pub fn fault(&self, _exception: &Exception, _memory: &Memory) -> Option<Fault> {
        None
    }

    pub fn type_character(&mut self, _character: char) {}

    pub fn section_addresses(&self) -> Option<Vec<u32>> {
        self.sections.clone()
    }
}
