//! Decides what runs: one given program, or a disk's boot block and then its startup-sequence.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf;
use trap15_machine::SplitMix;

use super::dos::Dos;
use super::graphics::Screens;
use super::guest::USE_A_ROM;
use super::heap::{FIRST_FREE_ADDRESS, Heap, MEMF_CHIP, MEMF_REVERSE};
use super::loader::Loaded;
use super::rom::ROM;
use super::script::{self, Command};
use super::shell::{self, Start};
use super::system::{Outcome, System};
use crate::config::{BootError, Video};
use crate::media::BootProgram;
use crate::memory::AmigaMemory;

const BOOT_CODE_OFFSET: u32 = 12;

/// How the usual boot code of Kickstart 1 and 2 goes on after its first instruction.
const PLAIN_BOOT_CODE: [u32; 2] = [0x4EAE_FFA0, 0x7025_4EAE];

/// A copper list that leaves sprite DMA on and sets no pointers makes them creep on by four bytes a
/// frame. These zeros after the empty sprite keep stray sprites away for the first minute.
const SPRITE_RUNWAY: u32 = 12 * 1024;

/// In an untidy start, up to this much memory is taken before any other, so that addresses vary.
const LARGEST_GAP: u32 = 8 * 1024;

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
    pub program: Option<Loaded>,
    has_entered: bool,
    /// In an untidy start, the state of what draws the leftovers.
    untidy: Option<u64>,
}

impl Startup {
    pub fn new(
        program: Option<BootProgram>,
        untidy: Option<u64>,
        dos: &mut Dos,
        heap: &mut Heap,
        system: &mut System,
    ) -> Result<Self, BootError> {
        let mut startup = Self { untidy, ..Self::default() };
        match program {
            Some(BootProgram::Absolute { segments, start }) => {
                let loaded = Loaded::absolute(&segments, start, heap, system.memory);
                startup.program = Some(loaded.map_err(BootError::Program)?);
                // Such a program takes the memory after its bytes for its own.
                startup.placement = MEMF_REVERSE;
                startup.reserve_own_memory(heap, ROM.chip_size, system.memory)?;
            }
            Some(BootProgram::Executable(executable)) => {
                if script::is_bcpl(&executable) {
                    return Err(BootError::Program(format!("{} {USE_A_ROM}", script::IS_BCPL)));
                }
                startup.leave_gap(heap, MEMF_CHIP);
                startup.reserve_own_memory(heap, ROM.chip_size + SPRITE_RUNWAY, system.memory)?;
                let loaded = dos.load_program(&executable, heap, system.memory);
                startup.program = Some(loaded.map_err(BootError::Program)?);
            }
            None => {
                let disk =
                    system.disks.first().ok_or(BootError::Program("there is no disk".into()))?;
                let block = adf::boot_block(disk.image())?;
                startup.leave_gap(heap, MEMF_CHIP);
                let address =
                    heap.allocate(block.len() as u32, MEMF_CHIP).unwrap_or(FIRST_FREE_ADDRESS);
                system.memory.write(address, block);
                startup.boot_block = Some(address);
                startup.reserve_own_memory(heap, ROM.chip_size + SPRITE_RUNWAY, system.memory)?;
            }
        }
        if let Some(program) = &mut startup.program {
            (program.place_command(["program", ""], startup.placement, heap, system.memory))
                .map_err(BootError::Program)?;
        }
        Ok(startup)
    }

    fn reserve_own_memory(
        &mut self,
        heap: &mut Heap,
        chip_size: u32,
        memory: &mut AmigaMemory,
    ) -> Result<(), BootError> {
        let no_room = || BootError::Program("it leaves no memory for the firmware".into());
        self.chip_block = (heap.allocate_at(FIRST_FREE_ADDRESS, chip_size))
            .or_else(|| heap.allocate(chip_size, MEMF_CHIP | self.placement))
            .ok_or_else(no_room)?;
        self.leave_gap(heap, self.placement);
        let size = ROM.below_exec + ROM.above_exec;
        let block = heap.allocate(size, self.placement).ok_or_else(no_room)?;
        self.exec_base = block + ROM.below_exec;
        for (address, size) in [(self.chip_block, ROM.chip_size), (block, size - ROM.stack_size)] {
            memory.write(address, &vec![0; size as usize]);
        }
        Ok(())
    }

    fn leave_gap(&mut self, heap: &mut Heap, requirements: u32) {
        if let Some(number) = self.leftover() {
            heap.allocate(1 + number % LARGEST_GAP, requirements);
        }
    }

    pub fn is_untidy(&self) -> bool {
        self.untidy.is_some()
    }

    /// A number that an earlier program might have left, in an untidy start.
    pub fn leftover(&mut self) -> Option<u32> {
        let state = self.untidy.as_mut()?;
        *state = SplitMix(*state).draw();
        Some(*state as u32)
    }

    /// The end of the sprites' runway. A program at a fixed address has neither that nor a screen.
    pub fn room_for_screen_list(&self) -> Option<u32> {
        let offset = ROM.chip_size + SPRITE_RUNWAY - Screens::LIST_SIZE;
        (self.placement != MEMF_REVERSE).then(|| self.chip_block.wrapping_add(offset))
    }

    /// Whether the firmware keeps something at this address.
    pub fn owns(&self, address: u32) -> bool {
        let block = self.exec_base.wrapping_sub(ROM.below_exec);
        address.wrapping_sub(block) < ROM.below_exec + ROM.above_exec
            || address.wrapping_sub(self.chip_block) < ROM.chip_size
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
        if let Some(previous) = &mut self.program {
            previous.unload(heap);
        }
        let Some(Start { executable, name, arguments }) = shell::next_program(script, dos, system)?
        else {
            return Ok(None);
        };
        let mut program = dos
            .load_program(&executable, heap, system.memory)
            .map_err(|reason| script::cannot_run(&name, &reason))?;
        program.place_command([&name, &arguments], 0, heap, system.memory)?;
        Ok(Some(program))
    }

    pub fn enter_program(&mut self, system: &mut System) -> Outcome {
        let Some(program) = &self.program else { return system.halt() };
        let ((text, length), start, globals) = (program.arguments, program.start, system.cpu.a(2));
        let hunks = program.hunk_pointer(0).wrapping_mul(4);
        for register in &mut system.cpu.registers[..15] {
            *register = self.leftover().unwrap_or(0);
        }
        // What the shell of Kickstart 1.3 happens to leave, and packers and small intros use.
        for (index, value) in [(0, text), (2, globals), (3, hunks), (4, start)] {
            system.cpu.set_a(index, value);
        }
        system.cpu.set_d(0, length);
        match self.untidy {
            Some(_) => system.cpu.set_d(4, 1),
            None => system.cpu.set_a(6, self.exec_base),
        }
        system.jump(start);
        self.has_entered = true;
        Outcome::StartProgram
    }
}
