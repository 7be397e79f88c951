//! Decides what runs: one given program, or a disk's boot block and then its startup-sequence.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf;

use super::dos::Dos;
use super::heap::{FIRST_FREE_ADDRESS, Heap, MEMF_CHIP, MEMF_REVERSE};
use super::loader::Loaded;
use super::rom::ROM;
use super::script::{self, Command};
use super::system::{Outcome, System};
use crate::config::{BootError, Video};
use crate::media::BootProgram;

const BOOT_CODE_OFFSET: u32 = 12;

/// How the usual boot code of Kickstart 1 and 2 goes on after its first instruction.
const PLAIN_BOOT_CODE: [u32; 2] = [0x4EAE_FFA0, 0x7025_4EAE];

/// A copper list that leaves sprite DMA on and sets no pointers makes them creep on by four bytes a
/// frame. These zeros after the empty sprite keep stray sprites away for the first minute.
const SPRITE_RUNWAY: u32 = 12 * 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Startup {
    pub exec_base: u32,
    chip_block: u32,
    /// The AllocMem flags for the firmware's own needs.
    placement: u32,
    has_reset: bool,
    pub boot_block: Option<u32>,
    /// The commands still to run, once the boot block has handed over.
    script: Option<VecDeque<Command>>,
    /// The program that is about to run, is running, or ran last.
    program: Option<Loaded>,
    has_entered: bool,
}

impl Startup {
    pub fn new(
        program: Option<BootProgram>,
        heap: &mut Heap,
        system: &mut System,
    ) -> Result<Self, BootError> {
        let mut startup = Self::default();
        match program {
            Some(BootProgram::Absolute { segments, start }) => {
                let loaded = Loaded::absolute(&segments, start, heap, system.memory);
                startup.program = Some(loaded.map_err(BootError::Program)?);
                // Such a program takes the memory after its bytes for its own.
                startup.placement = MEMF_REVERSE;
                startup.reserve_own_memory(heap, ROM.chip_size)?;
            }
            Some(BootProgram::Executable(executable)) => {
                startup.reserve_own_memory(heap, ROM.chip_size + SPRITE_RUNWAY)?;
                let loaded = Loaded::executable(&executable, heap, system.memory);
                startup.program = Some(loaded.map_err(BootError::Program)?);
            }
            None => {
                let disk =
                    system.disks.first().ok_or(BootError::Program("there is no disk".into()))?;
                let block = adf::boot_block(disk.image())?;
                heap.reserve(FIRST_FREE_ADDRESS, block.len() as u32);
                system.memory.write(FIRST_FREE_ADDRESS, block);
                startup.boot_block = Some(FIRST_FREE_ADDRESS);
                startup.reserve_own_memory(heap, ROM.chip_size + SPRITE_RUNWAY)?;
            }
        }
        if let Some(program) = &mut startup.program {
            (program.place_command(["program", ""], startup.placement, heap, system.memory))
                .map_err(BootError::Program)?;
        }
        Ok(startup)
    }

    fn reserve_own_memory(&mut self, heap: &mut Heap, chip_size: u32) -> Result<(), BootError> {
        let no_room = || BootError::Program("it leaves no memory for the firmware".into());
        self.chip_block = (heap.allocate_at(FIRST_FREE_ADDRESS, chip_size))
            .or_else(|| heap.allocate(chip_size, MEMF_CHIP | self.placement))
            .ok_or_else(no_room)?;
        let block = heap.allocate(ROM.below_exec + ROM.above_exec, self.placement);
        self.exec_base = block.ok_or_else(no_room)? + ROM.below_exec;
        Ok(())
    }

    pub fn section_addresses(&self) -> Option<Vec<u32>> {
        let sections = &self.program.as_ref()?.sections;
        (!sections.is_empty()).then(|| sections.clone())
    }

    /// Returns false if the machine has been reset before, which ends the run.
    pub fn reset(&mut self, system: &mut System) -> bool {
        if std::mem::replace(&mut self.has_reset, true) {
            return false;
        }
        system.cpu.set_a(6, self.exec_base);
        system.cpu.set_a(4, self.chip_block);
        system.cpu.set_d(7, if system.config.video == Video::Pal { 50 } else { 60 });
        true
    }

    pub fn load_boot_block(&self, system: &mut System) -> Outcome {
        let code = self.boot_block.map_or(0, |block| block.wrapping_add(BOOT_CODE_OFFSET));
        system.cpu.set_a(2, code);
        Outcome::Continue
    }

    /// Code that only starts AmigaDOS is not yet the program, whose first frame is still to come.
    pub fn enter_boot_block(&self, system: &mut System) -> Outcome {
        let code = system.cpu.a(2);
        system.jump(code);
        let is_plain = PLAIN_BOOT_CODE.contains(&system.memory.long(code.wrapping_add(4)));
        if is_plain { Outcome::Continue } else { Outcome::StartProgram }
    }

    pub fn leave_boot_block(&self, system: &mut System) -> Outcome {
        if system.cpu.d(0) == 0 {
            return Outcome::Continue;
        }
        let explanation = format!(
            "The boot block returned ${:X} in D0, which tells the system that it failed. To go on, \
             it must return 0 in D0 and the address of its next code in A0.",
            system.cpu.d(0)
        );
        system.refuse("Boot failed", explanation)
    }

    pub fn load_next_program(
        &mut self,
        heap: &mut Heap,
        dos: &mut Dos,
        system: &mut System,
    ) -> Outcome {
        if self.program.is_none() || self.has_entered {
            match self.next_from_script(heap, dos, system) {
                Ok(Some(program)) => (self.program, self.has_entered) = (Some(program), false),
                Ok(None) => return system.halt(),
                Err(reason) => return system.refuse("The disk cannot be started", reason),
            }
        }
        system.cpu.set_a(6, self.exec_base);
        if let Some(program) = &self.program {
            system.cpu.set_d(1, program.hunk_pointer(0));
            system.cpu.set_d(2, program.name);
        }
        Outcome::Continue
    }

    fn next_from_script(
        &mut self,
        heap: &mut Heap,
        dos: &mut Dos,
        system: &mut System,
    ) -> Result<Option<Loaded>, String> {
        let Some(disk) = system.disks.first().filter(|_| self.boot_block.is_some()) else {
            return Ok(None);
        };
        let script = match &mut self.script {
            Some(script) => script,
            none => none.insert(script::read(disk.image())?),
        };
        while let Some(command) = script.pop_front() {
            match command {
                Command::Echo(text) => system.output.console.extend([&text, "\n"]),
                Command::ChangeFolder(name) => dos.change_folder(&name, system),
                Command::Run { name, arguments } => {
                    if let Some(previous) = &mut self.program {
                        previous.unload(heap);
                    }
                    let mut program =
                        script::find_program(&name, |name| dos.read_from_disk(name, system))
                            .and_then(|executable| {
                                Loaded::executable(&executable, heap, system.memory)
                            })
                            .map_err(|reason| script::cannot_run(&name, &reason))?;
                    program.place_command([&name, &arguments], 0, heap, system.memory)?;
                    return Ok(Some(program));
                }
            }
        }
        Ok(None)
    }

    pub fn enter_program(&mut self, system: &mut System) -> Outcome {
        let Some(program) = &self.program else { return system.halt() };
        let (text, length) = program.arguments;
        system.cpu.registers[..14].fill(0);
        system.cpu.set_a(0, text);
        system.cpu.set_d(0, length);
        system.jump(program.start);
        self.has_entered = true;
        Outcome::StartProgram
    }
}
