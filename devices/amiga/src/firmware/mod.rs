//! The built-in firmware, which starts programs when the user gives no ROM.
//!
//! What the guest can see (library bases, interrupt handlers, copper lists) is made by the 68000
//! code in `firmware/`. That code asks for a [`Service`] where the work is bookkeeping, or lies
//! outside the machine.

mod audio;
mod devices;
mod dos;
mod faults;
mod graphics;
mod guest;
mod heap;
mod loader;
mod rom;
mod script;
mod shell;
mod startup;
pub mod system;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::{Exception, Vector};
use trap15_machine::{Fault, HostReply, MemoryPool, Note, NoteKind};

use self::audio::Audio;
use self::dos::Dos;
use self::graphics::Screens;
use self::guest::is_in_rom;
use self::heap::{Heap, MEMF_CLEAR};
pub use self::rom::Code;
use self::rom::{Display, Drawing, ROM, Service};
pub use self::script::first_program;
use self::startup::Startup;
use self::system::{Outcome, System};
use crate::config::BootError;
use crate::media::BootProgram;
use crate::memory::{ADDRESS_MASK, AmigaMemory};

/// Part of every snapshot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Firmware {
    pub code: Code,
    startup: Startup,
    heap: Heap,
    dos: Dos,
    audio: Audio,
    screens: Screens,
    drive_motor: bool,
    external_drive_motor: bool,
    /// The calls that have had their one note.
    noted: BTreeSet<u32>,
}

impl Firmware {
    /// Prepares to start `program`, or without one to boot the disk. RAM is visible at address 0,
    /// and zeroed unless there is an `untidy` seed; the processor is reset afterwards.
    pub fn new(
        program: Option<BootProgram>,
        untidy: Option<u64>,
        system: &mut System,
    ) -> Result<Self, BootError> {
        let mut dos = Dos::new(program.is_some());
        let mut heap = Heap::new(system.memory);
        let startup = Startup::new(program, untidy, &mut dos, &mut heap, system)?;
        Ok(Self { startup, heap, dos, ..Self::default() })
    }

    /// Serves a word of the form $Axxx that the processor met in the ROM.
    pub fn call(&mut self, word: u16, system: &mut System) -> Outcome {
        if let Some(call) = Drawing::from_word(word) {
            return graphics::draw(call, &mut self.screens, &mut self.heap, system);
        } else if let Some(call) = Display::from_word(word) {
            return graphics::display(call, &mut self.screens, &mut self.heap, system);
        }
        let Some(service) = Service::from_word(word) else { return faults::stray_jump(system) };
        let [d0, d1, a1] = [system.cpu.d(0), system.cpu.d(1), system.cpu.a(1)];
        let outcome = match service {
            Service::Reset if self.startup.reset(system) => Outcome::Continue,
            Service::Reset => {
                self.note(NoteKind::Information, "The program reset the machine.".into(), system);
                system.halt()
            }
            Service::DescribeRegion => {
                let region = &self.heap.0[system.cpu.d(3) as usize % self.heap.0.len()];
                system.cpu.set_d(1, region.addresses.end);
                system.cpu.set_d(2, region.attributes);
                system.answer(region.addresses.start)
            }
            Service::LoadBootBlock => self.startup.load_boot_block(system),
            Service::EnterBootBlock => self.startup.enter_boot_block(system),
            Service::LeaveBootBlock => self.startup.leave_boot_block(system),
            Service::LoadNextProgram => {
                self.heap.recall_loan();
                let outcome = self.startup.load_next_program(&mut self.heap, &mut self.dos, system);
                let room = self.startup.room_for_screen_list();
                if let Some(room) = room.filter(|_| outcome == Outcome::Continue) {
                    self.screens.lend_planes(room, &mut self.heap, system.memory);
                }
                if self.startup.is_untidy() {
                    self.screens.show_own(&mut self.heap, system.memory);
                }
                outcome
            }
            Service::EnterProgram => self.startup.enter_program(system),
            Service::Leftover => system.answer(self.startup.leftover().unwrap_or(d0)),
            Service::DescribeScreen => {
                self.screens =
                    Screens::new([0, 1, 2].map(|index| system.cpu.a(index) & ADDRESS_MASK));
                Outcome::Continue
            }
            Service::LookAtScreen => {
                self.screens.show_own_if_drawn_on(
                    system.copper_list,
                    &mut self.heap,
                    system.memory,
                );
                Outcome::Continue
            }

            Service::MissingFunction => faults::missing_function(system),
            Service::UnhandledException => faults::passed_on(system),
            Service::NoteNotFound => {
                let name = system.memory.name_at(a1);
                let text =
                    format!("The built-in firmware has no \"{name}\", so opening it failed.");
                self.note(NoteKind::Warning, text, system)
            }
            Service::NoteTooNew => {
                let (name, version) = (system.memory.name_at(a1), d1 as u16);
                let text = format!(
                    "Opening version {version} of {name} failed: the built-in firmware has version \
                     34, as Kickstart 1.3 does."
                );
                self.note(NoteKind::Warning, text, system)
            }

            Service::AllocMem if d1 & MEMF_CLEAR != 0 => {
                let address = self.heap.allocate_zeros(d0, d1, system.memory);
                system.answer(address.unwrap_or(0))
            }
            Service::AllocMem => system.answer(self.heap.allocate(d0, d1).unwrap_or(0)),
            Service::AllocAbs => system.answer(self.heap.allocate_at(a1, d0).unwrap_or(0)),
            Service::FreeMem if self.heap.free(a1, d0) => Outcome::Continue,
            Service::FreeMem => {
                let text = format!(
                    "FreeMem was given {d0} bytes at ${a1:X}, which are not allocated. This would \
                     crash a real Amiga."
                );
                self.note(NoteKind::Warning, text, system)
            }
            Service::AvailMem => system.answer(self.heap.available(d1)),
            Service::TypeOfMem => system.answer(self.heap.attributes_at(a1)),

            Service::CheckDevice => devices::check_device(system),
            Service::CheckDrive => system.answer(system.drives.get(d1 as usize).is_some().into()),
            Service::TrackdiskCommand => {
                devices::trackdisk(system, [&mut self.drive_motor, &mut self.external_drive_motor])
            }
            Service::InputCommand => devices::input(system),
            Service::AudioCommand => self.audio.command(system),
            Service::AudioOpen => self.audio.open(system),
            Service::AudioClose => self.audio.close(system),
            Service::AudioAbort => self.audio.abort(system),
            Service::AudioInterrupt => self.audio.interrupt(system),
            Service::NextAudioAction => self.audio.next_action(system),

            Service::Open => self.dos.open(system),
            Service::Close | Service::UnLock => self.dos.close(system),
            Service::Read => self.dos.read(system),
            Service::Write => self.dos.write(system),
            Service::Seek => self.dos.seek(system),
            Service::Lock => self.dos.lock(system),
            Service::Examine => self.dos.examine(system),
            Service::CurrentDir => self.dos.current_dir(system),
            Service::IoErr => self.dos.io_err(system),
            Service::DupLock => self.dos.dup_lock(system),
            Service::ParentDir => self.dos.parent_dir(system),
            Service::ExNext => self.dos.ex_next(system),
            Service::DeleteFile => self.dos.delete_file(system),
            Service::IsInteractive => self.dos.is_interactive(system),
            Service::DateStamp => dos::date_stamp(system),
            Service::LoadFile => self.dos.load_file(&mut self.heap, system),
            Service::UnLoadSeg => {
                let is_freed = loader::unload_hunks(d1, &mut self.heap, system.memory);
                system.answer(dos::boolean(is_freed))
            }
        };
        self.dos.serve_ram_disk(outcome, &mut self.heap, system)
    }

    /// Finishes the call that ended in [`Outcome::Host`].
    pub fn host_reply(&mut self, reply: &HostReply, system: &mut System) -> Outcome {
        self.dos.host_reply(reply, &mut self.heap, system)
    }

    pub fn awaits_character(&self) -> bool {
        self.dos.console.awaits_character()
    }

    /// Takes a character for the console.
    pub fn type_character(&mut self, character: char) {
        self.dos.console.type_character(character);
    }

    /// Explains an exception that is about to be taken, unless the program has a handler for it.
    pub fn fault(&self, exception: &Exception, memory: &AmigaMemory) -> Option<Fault> {
        let is_supervisor_call =
            exception.vector == Vector::PRIVILEGE_VIOLATION && is_in_rom(exception.pc);
        let trap_code = self.startup.exec_base.wrapping_add(ROM.trap_code);
        let is_unhandled = [exception.vector.address(), trap_code]
            .into_iter()
            .all(|at| is_in_rom(memory.long(at)));
        (is_unhandled && !is_supervisor_call).then(|| faults::explain(exception))
    }

    /// Whether a state from a file holds only addresses that a 68000 has.
    pub fn is_plausible(&self) -> bool {
        self.audio.requests().chain(self.screens.addresses()).all(|address| address <= ADDRESS_MASK)
    }

    /// Whether a real Amiga has something else at this address. Its reset vectors are as ours.
    pub fn is_peculiar(&self, address: u32) -> bool {
        const RESET_VECTORS: u16 = 8;
        (is_in_rom(address) && address as u16 >= RESET_VECTORS) || self.startup.owns(address)
    }

    /// Where the boot block lies, if a disk was booted.
    pub fn boot_block(&self) -> Option<u32> {
        self.startup.boot_block
    }

    pub fn memory_pools(&self) -> Vec<MemoryPool> {
        self.heap.pools()
    }

    pub fn free_memory(&self) -> Vec<Range<u32>> {
        self.heap.free_blocks()
    }

    /// Whether the loader took this memory for the program's hunks or its command line.
    pub fn was_loaded_into(&self, address: u32) -> bool {
        self.startup.program.as_ref().is_some_and(|program| program.holds(address))
    }

    pub fn section_addresses(&self) -> Option<Vec<u32>> {
        self.startup.section_addresses()
    }

    fn note(&mut self, kind: NoteKind, text: String, system: &mut System) -> Outcome {
        let pc = system.caller();
        if self.noted.insert(pc) {
            system.output.notes.push(Note { kind, pc: Some(pc), text });
        }
        Outcome::Continue
    }
}
