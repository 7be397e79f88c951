//! The emulator's part in the ROMs' routines: files, the console transcript, pasted text, the end of
//! the program, and calls that the built-in firmware cannot serve. It steps in between instructions,
//! when the processor reaches certain addresses, and works with a user's ROMs too.

mod basic;
mod console;
mod faults;
mod files;
mod variables;

use trap15_asm::format::prg::BASIC_START;
use trap15_cpu::mos6510::{Bus, Read, STACK_PAGE};
use trap15_machine::{Fault, Stop};

pub use console::PROMPT;

use crate::board::marks;
use crate::drive::{FILE_LIMIT, Interruption};
use crate::firmware::service::{FileCall, Service};
use crate::state::{C64, Ending, Halt};
use variables::*;

/// The services at the addresses that the vectors hold after a reset.
const VECTORED: [(u16, Service); 13] = [
    (IRQ_VECTOR, Service::Irq),
    (NMI_VECTOR, Service::Nmi),
    (0x031A, Service::File(FileCall::Open)),
    (0x031C, Service::File(FileCall::Close)),
    (0x031E, Service::File(FileCall::ChkIn)),
    (0x0320, Service::File(FileCall::ChkOut)),
    (0x0322, Service::File(FileCall::ClrChn)),
    (0x0324, Service::ChrIn),
    (0x0326, Service::ChrOut),
    (0x032A, Service::GetIn),
    (0x032C, Service::File(FileCall::ClAll)),
    (0x0330, Service::File(FileCall::Load)),
    (0x0332, Service::File(FileCall::Save)),
];

const SERIAL: [(u16, FileCall); 8] = [
    (0xFF93, FileCall::Second),
    (0xFF96, FileCall::Second),
    (0xFFA5, FileCall::Acptr),
    (0xFFA8, FileCall::Ciout),
    (0xFFAB, FileCall::Untalk),
    (0xFFAE, FileCall::Unlisten),
    (0xFFB1, FileCall::Address),
    (0xFFB4, FileCall::Address),
];

/// The services at entries of the built-in firmware that no vector leads to.
const INNER: [(u16, Service); 14] = [
    (0xA7AE, Service::NextStatement),
    (0xE716, Service::Print),
    (0xED09, Service::File(FileCall::Address)),
    (0xED0C, Service::File(FileCall::Address)),
    (0xEDB9, Service::File(FileCall::Second)),
    (0xEDC7, Service::File(FileCall::Second)),
    (0xEDDD, Service::File(FileCall::Ciout)),
    (0xEDEF, Service::File(FileCall::Untalk)),
    (0xEDFE, Service::File(FileCall::Unlisten)),
    (0xEE13, Service::File(FileCall::Acptr)),
    (0xF142, Service::GetIn),
    (0xF3D5, Service::File(FileCall::SendName)),
    (0xF642, Service::File(FileCall::CloseChannel)),
    (0xFE66, Service::Brk),
];

/// What a service leaves to do.
pub enum Served {
    /// The ROM's instruction is to run.
    Continue,
    /// The service has done the routine's work and returned from it, as one instruction.
    Returned,
    /// Nothing has happened, and the service is to be tried again after this.
    Stopped(Stop),
}

impl C64 {
    /// Finds the routines, once the ROMs have set their vectors.
    pub(crate) fn install_services(&mut self) {
        let vectored = VECTORED.map(|(vector, service)| (self.board.peek_word(vector), service));
        let serial = SERIAL.map(|(address, call)| (address, Service::File(call)));
        self.services = [&vectored[..], &serial].concat();
        self.mark_services();
    }

    /// Marks the addresses of the services, and those at which the built-in firmware has anything.
    pub(crate) fn mark_services(&mut self) {
        self.board.marks.clear(0..=u16::MAX, marks::SERVICE | marks::BUILT_IN);
        if self.board.firmware.is_built_in {
            for (address, _) in self.board.firmware.built_in.bytes() {
                self.board.marks.set(address..=address, marks::BUILT_IN);
            }
        }
        for address in Vec::from_iter(self.all_services().map(|(address, _)| address)) {
            self.board.marks.set(address..=address, marks::SERVICE);
        }
    }

    /// There are none until the ROMs have started.
    fn all_services(&self) -> impl Iterator<Item = (u16, Service)> {
        let built_in = &self.board.firmware.built_in;
        let has_inner = self.board.firmware.is_built_in && !self.services.is_empty();
        let labels = [
            (built_in.await_key, Service::AwaitKey),
            (built_in.key_loop, Service::KeyLoop),
            (built_in.finish, Service::Finish),
        ];
        let entries = INNER.into_iter().filter(|entry| built_in.is_entry(entry.0));
        let inner = labels.into_iter().chain(entries).filter(move |_| has_inner);
        self.services.iter().copied().chain(inner)
    }

    fn service_at(&self, address: u16) -> Option<Service> {
        self.all_services().find(|entry| entry.0 == address).map(|entry| entry.1)
    }

    /// Whether the program has left an interrupt handler of its own behind.
    pub(crate) fn has_own_handler(&self) -> bool {
        let [irq, nmi] = [IRQ_VECTOR, NMI_VECTOR]
            .map(|vector| u16::from_le_bytes([self.variable(vector), self.variable(vector + 1)]));
        let can_nmi = self.board.chips.cias[1].core.interrupt_mask() != 0;
        self.service_at(irq) != Some(Service::Irq)
            || (can_nmi && self.service_at(nmi) != Some(Service::Nmi))
    }

    /// Called before each instruction of the built-in firmware, and at the services of any.
    pub(crate) fn serve(&mut self) -> Served {
        let pc = self.state.cpu.pc;
        let marks = self.board.marks.at(pc);
        if self.board.firmware.is_built_in
            && (marks & marks::BUILT_IN == 0 || self.jumped_past_entries())
        {
            return self.fault(self.missing_routine());
        }
        if marks & marks::SERVICE == 0 {
            return Served::Continue;
        }
        let (input, output) = (self.variable(INPUT_DEVICE), self.variable(OUTPUT_DEVICE));
        match self.service_at(pc) {
            Some(Service::File(call)) => return self.serve_file(call),
            Some(Service::GetIn | Service::ChrIn) if input != KEYBOARD && input != SCREEN => {
                return self.serve_file(FileCall::Acptr);
            }
            Some(Service::ChrOut) if output != SCREEN => return self.serve_file(FileCall::Ciout),
            Some(Service::ChrOut | Service::Print) => self.transcribe(),
            Some(Service::GetIn) => {
                return self.offer_key(false).map_or(Served::Continue, Served::Stopped);
            }
            Some(Service::ChrIn) => self.state.is_reading_line = true,
            Some(Service::AwaitKey) => {
                return self.offer_key(true).map_or(Served::Continue, Served::Stopped);
            }
            // Another KERNAL's wait for a key cannot be found, but its cursor shows it.
            Some(Service::Irq) if !self.board.firmware.is_built_in && self.is_editing() => {
                if !self.is_at_prompt() {
                    return self.offer_key(true).map_or(Served::Continue, Served::Stopped);
                }
                self.note_return();
            }
            Some(Service::Irq | Service::KeyLoop) => self.feed_key(),
            Some(Service::Brk) if self.came_from_brk() => return self.fault(self.unexpected_brk()),
            Some(Service::NextStatement)
                if self.board.peek_word(BASIC_POSITION) == BASIC_START - 1 =>
            {
                return self.run_basic();
            }
            Some(Service::Finish) => return self.return_to_basic(),
            _ => {}
        }
        Served::Continue
    }

    fn note_return(&mut self) {
        if self.state.ending == Ending::Running {
            self.state.ending = Ending::Returned { frame: self.frames() };
        }
    }

    fn variable(&self, address: u16) -> u8 {
        self.board.ram[usize::from(address)]
    }

    fn serve_file(&mut self, call: FileCall) -> Served {
        self.state.drive.storage.replies_used = 0;
        let result = self.file_call(call);
        if !matches!(result, Err(Interruption::Host(_))) {
            self.state.drive.storage.replies.clear();
        }
        let (title, explanation) = match result {
            Ok(()) => return self.return_from_routine(),
            Err(Interruption::Host(request)) => {
                self.state.halt = Some(Halt::Host(request.clone()));
                return Served::Stopped(Stop::Host(request));
            }
            Err(Interruption::Damaged(error)) => {
                ("Damaged disk", format!("The disk cannot be read: {error}."))
            }
            Err(Interruption::TooLarge(name)) => (
                "File too large",
                format!("{name} is larger than the drive's limit of {} KB.", FILE_LIMIT >> 10),
            ),
            Err(Interruption::Unsupported(text)) => (
                "A 1541 is needed",
                format!(
                    "The program sent \"{text}\" to the drive, which needs a real 1541. Trap15 has none: \
                     it serves files, and the sectors of a D64, but runs no fast loader and has no \
                     relative files."
                ),
            ),
        };
        self.fault(Fault { pc: self.caller().into(), title: title.into(), explanation })
    }

    /// The cycles of an RTS.
    fn return_from_routine(&mut self) -> Served {
        let (pc, target) = (self.state.cpu.pc, self.stacked_word(1));
        for _ in 0..6 {
            self.board.read(pc, Read::Dummy);
        }
        self.state.cpu.sp = self.state.cpu.sp.wrapping_add(2);
        self.state.cpu.pc = target.wrapping_add(1);
        self.board.instruction = pc;
        Served::Returned
    }

    fn stacked(&self, depth: u8) -> u8 {
        self.variable(STACK_PAGE | u16::from(self.state.cpu.sp.wrapping_add(depth)))
    }

    fn stacked_word(&self, depth: u8) -> u16 {
        u16::from_le_bytes([self.stacked(depth), self.stacked(depth + 1)])
    }

    /// The JSR that the current routine returns to.
    fn caller(&self) -> u16 {
        self.stacked_word(1).wrapping_sub(2)
    }

    fn fault(&mut self, mut fault: Fault) -> Served {
        fault.pc = self.board.banks().resolve(fault.pc);
        self.state.halt = Some(Halt::Fault(fault.clone()));
        Served::Stopped(Stop::Fault(fault))
    }
}
