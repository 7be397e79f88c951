//! Reading a call's arguments out of the guest, and giving it results.

use trap15_machine::{Fault, Processor};

use super::system::{Outcome, System};
use crate::memory::{ADDRESS_MASK, AmigaMemory, ROM_START};

/// The end of a message about something that the firmware cannot do.
pub const USE_A_ROM: &str =
    "A program that needs more of AmigaOS runs with a Kickstart or AROS ROM.";

/// Longer than any name that AmigaOS takes.
const NAME_LIMIT: u32 = 256;

/// Deeper than the firmware's own use of the stack.
const STACK_SEARCH: u32 = 64;

const LONGEST_INSTRUCTION: u32 = 10;

pub const JUMP_SIZE: u32 = 6;
const JSR_ABSOLUTE: u16 = 0x4EB9;
const JMP_ABSOLUTE: u16 = 0x4EF9;

/// Whether `word` begins an entry of a library's table of jumps.
pub fn is_jump(word: u16) -> bool {
    matches!(word, JSR_ABSOLUTE | JMP_ABSOLUTE)
}

pub fn is_in_rom(address: u32) -> bool {
    address & ADDRESS_MASK >= ROM_START
}

pub fn from_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn to_latin1(text: &str) -> impl Iterator<Item = u8> {
    text.chars().map(|character| u8::try_from(character).unwrap_or(b'?'))
}

impl AmigaMemory {
    pub(super) fn set_long(&mut self, address: u32, value: u32) {
        self.write(address, &value.to_be_bytes());
    }

    pub(super) fn set_word(&mut self, address: u32, value: u16) {
        self.write(address, &value.to_be_bytes());
    }

    pub(super) fn signed_word(&self, address: u32) -> i32 {
        self.word(address).cast_signed().into()
    }

    /// A long word as an address, to which a field's offset can be added without overflow.
    pub(super) fn pointer(&self, address: u32) -> u32 {
        self.long(address) & ADDRESS_MASK
    }

    /// Two signed words, X and then Y.
    pub(super) fn point(&self, address: u32) -> [i32; 2] {
        [address, address + 2].map(|address| self.signed_word(address))
    }

    pub(super) fn set_point(&mut self, address: u32, point: [i32; 2]) {
        self.write(address, point.map(|it| (it as u16).to_be_bytes()).as_flattened());
    }

    /// The nodes of a list that begins with the pointer at `head`. It may go round for ever.
    pub(super) fn chain(&self, head: u32, link: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.pointer(head)), move |node| Some(self.pointer(node + link)))
            .take_while(|&node| node != 0)
    }

    /// At most as many bytes as there are addresses.
    pub(super) fn bytes_at(&self, address: u32, length: u32) -> Vec<u8> {
        (0..length.min(ADDRESS_MASK))
            .map(|offset| self.byte(address.wrapping_add(offset)))
            .collect()
    }

    /// The text before the next zero byte.
    pub(super) fn name_at(&self, address: u32) -> String {
        let mut bytes = self.bytes_at(address, NAME_LIMIT);
        bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
        from_latin1(&bytes)
    }

    /// Whether this is an entry of a table of jumps, after another. A saved library base looks like
    /// the return address of the last entry.
    fn is_in_table(&self, address: u32) -> bool {
        [address, address.wrapping_sub(JUMP_SIZE)]
            .into_iter()
            .all(|entry| is_jump(self.word(entry)) && is_in_rom(self.long(entry.wrapping_add(2))))
    }

    /// The JSR or BSR that left this return address.
    pub(super) fn call_before(&self, return_address: u32) -> Option<u32> {
        let processor = Processor::M68000;
        processor.call_before(return_address, |start| {
            Some(
                processor.disassemble(start, &self.bytes_at(start, LONGEST_INSTRUCTION), &|_| None),
            )
        })
    }
}

impl System<'_> {
    pub(super) fn jump(&mut self, address: u32) {
        self.cpu.set_pc(address, |address| self.memory.word(address));
    }

    /// Gives the call its result in D0.
    pub(super) fn answer(&mut self, result: u32) -> Outcome {
        self.cpu.set_d(0, result);
        Outcome::Continue
    }

    /// Where the program called the firmware; failing that, the place in the firmware.
    pub(super) fn caller(&self) -> u32 {
        (0..STACK_SEARCH)
            .step_by(2)
            .map(|depth| self.memory.long(self.cpu.a(7).wrapping_add(depth)))
            .filter(|&address| address <= ADDRESS_MASK && !is_in_rom(address))
            .filter_map(|address| self.memory.call_before(address))
            .find(|&call| !self.memory.is_in_table(call))
            .unwrap_or(self.cpu.pc())
    }

    /// Ends the run. Resuming it asks for the same service again.
    pub(super) fn halt(&mut self) -> Outcome {
        self.jump(self.cpu.pc().wrapping_sub(2));
        Outcome::Halt
    }

    /// Stops the run, and blames the program's call.
    pub(super) fn refuse(&mut self, title: &str, explanation: String) -> Outcome {
        self.halt();
        Outcome::Fault(Fault { pc: self.caller(), title: title.into(), explanation })
    }
}
