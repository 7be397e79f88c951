//! Finds where a ROM loads the program, so that the debugger can give its lines addresses.
//!
//! It only looks at memory and registers. Nothing here is state, and nothing changes a run.

use trap15_asm::{Contents, Program};
use trap15_cpu::m68000::Cpu;

use crate::memory::{ADDRESS_MASK, AmigaMemory};

/// The cycles between two looks. A system takes far longer than this from loading a program to
/// entering it, so the program is found before its first instruction.
pub const LOOK_INTERVAL: u64 = 256;

const EXEC_BASE_POINTER: u32 = 4;
const THIS_TASK: u32 = 276;
const LN_TYPE: u32 = 8;
const NT_PROCESS: u8 = 13;
const PR_CLI: u32 = 172;
const CLI_MODULE: u32 = 60;

/// A loader rounds a hunk up and adds a header, by no more than this.
const HUNK_OVERHEAD: u32 = 64;
const BOOT_BLOCK_SIZE: u32 = 1024;
/// A boot block's code follows `DOS`, the checksum and the number of the root block.
const BOOT_CODE_OFFSET: usize = 12;

pub struct ProgramFinder {
    program: Program,
    pub section_addresses: Option<Vec<u32>>,
    /// The cycle at which the addresses became certain.
    settled_at: Option<u64>,
}

impl ProgramFinder {
    /// `None` for a program at fixed addresses, and for a boot block that loads the rest of itself.
    pub fn new(program: &Program) -> Option<Self> {
        let first = program.sections().first()?;
        let size = program.sections().iter().map(|section| u64::from(section.size)).sum::<u64>();
        let is_loaded_whole = !first.bytes.starts_with(b"DOS") || size <= BOOT_BLOCK_SIZE.into();
        is_loaded_whole.then(|| {
            let contents = Contents::Relocatable(program.sections().to_vec());
            let program = Program { contents, ..Program::default() };
            Self { program, section_addresses: None, settled_at: None }
        })
    }

    fn first_bytes(&self) -> &[u8] {
        &self.program.sections()[0].bytes
    }

    pub fn is_searching(&self) -> bool {
        self.settled_at.is_none()
    }

    /// The built-in firmware knows where it put a boot block.
    pub fn place_boot_block(&mut self, address: u32) {
        (self.section_addresses, self.settled_at) =
            (Some(self.program.packed_bases(address)), Some(0));
    }

    /// Before the program was loaded, a run may go another way and load it elsewhere.
    pub fn restored(&mut self, cpu: &Cpu, memory: &AmigaMemory) {
        if self.settled_at.is_none_or(|settled_at| cpu.cycles < settled_at) {
            self.look(cpu, memory);
        }
    }

    /// Returns whether it has found new addresses.
    pub fn look(&mut self, cpu: &Cpu, memory: &AmigaMemory) -> bool {
        let (found, is_certain) = if self.first_bytes().starts_with(b"DOS") {
            // It may be seen in a disk buffer first. The copy that counts is the one that runs.
            let known = self.section_addresses.as_ref().map(|addresses| addresses[0]);
            let runs = known.is_some_and(|start| cpu.pc().wrapping_sub(start) < BOOT_BLOCK_SIZE);
            (self.find_boot_block(cpu, memory).filter(|_| !runs), runs)
        } else {
            let found = self.find_hunks(memory);
            let is_certain = found.is_some();
            (found, is_certain)
        };
        self.settled_at = is_certain.then_some(cpu.cycles);
        let is_new = found.is_some() && found != self.section_addresses;
        if is_new {
            self.section_addresses = found;
        }
        is_new
    }

    /// A shell keeps the segment list of the command that it is about to run in `cli_Module`.
    fn find_hunks(&self, memory: &AmigaMemory) -> Option<Vec<u32>> {
        let field = |base: u32, offset| memory.long(base.wrapping_add(offset));
        let from_bptr = |bptr: u32| (bptr != 0).then_some(bptr << 2 & ADDRESS_MASK);
        let task = field(memory.long(EXEC_BASE_POINTER), THIS_TASK);
        if memory.byte(task.wrapping_add(LN_TYPE)) != NT_PROCESS {
            return None;
        }
        let mut next = from_bptr(field(from_bptr(field(task, PR_CLI))?, CLI_MODULE));
        let mut addresses = Vec::new();
        for section in self.program.sections() {
            // A hunk's size lies before its link to the next, and its contents follow that.
            let link = next?;
            if memory.long(link.wrapping_sub(4)).wrapping_sub(section.size) > HUNK_OVERHEAD {
                return None;
            }
            addresses.push(link + 4);
            next = from_bptr(memory.long(link));
        }
        // The first word is an opcode, which no relocation changes.
        let opcode = self.first_bytes().get(..2).unwrap_or_default();
        (next.is_none() && holds(memory, addresses[0], opcode)).then_some(addresses)
    }

    /// While a ROM checks a boot block's sum, one of the registers points to the block.
    fn find_boot_block(&self, cpu: &Cpu, memory: &AmigaMemory) -> Option<Vec<u32>> {
        let code = self.first_bytes().get(BOOT_CODE_OFFSET..)?;
        let is_block = |&address: &u32| {
            holds(memory, address, b"DOS") && holds(memory, address + BOOT_CODE_OFFSET as u32, code)
        };
        let start = cpu.registers.iter().map(|value| value & ADDRESS_MASK).find(is_block)?;
        Some(self.program.packed_bases(start))
    }
}

fn holds(memory: &AmigaMemory, address: u32, bytes: &[u8]) -> bool {
    (address..).zip(bytes).all(|(address, &byte)| memory.byte(address) == byte)
}
