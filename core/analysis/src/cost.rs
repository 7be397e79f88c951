//! The bytes and cycles of a line.

use trap15_asm::{Address, Line, MapEntry, MapKind, ProcessorFamily};
use trap15_cpu::disassembly::{Cycles, Disassembly, NO_SYMBOLS};

use super::Analysis;

/// Of a line that makes more, such as a large macro call, the cycles are not summed.
const MOST_STATEMENTS: usize = 2000;
const BYTES_KEPT: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    pub address: Address,
    /// Reserved space included.
    pub length: u32,
    /// The first sixteen at most.
    pub bytes: Vec<u8>,
    /// With no wait states; `None` if the line has no instructions.
    pub cycles: Option<Cycles>,
}

impl<'a> Analysis<'a> {
    /// What a line makes, the macros it calls included. One that is assembled many times, in a
    /// macro or a loop, is counted once.
    pub fn cost(&self, line: Line) -> Option<Cost> {
        let mut entries = self.assembly.map.on_line(line).peekable();
        let first = *entries.peek()?;
        let mut cost = Cost { address: first.address, length: 0, bytes: Vec::new(), cycles: None };
        let mut count = 0;
        while let Some(stored) = entries.next() {
            let end = first.address.offset.wrapping_add(cost.length);
            let is_same_visit =
                stored.line != line || first.line != line || stored.expansion == first.expansion;
            // The 68000 skips a byte to reach an even address.
            let padding = end & u32::from(self.description().processor == ProcessorFamily::M68000);
            if stored.address.offset.wrapping_sub(end) > padding || !is_same_visit {
                break;
            }
            let entry = entries.next_if(|next| self.is_copy_of(stored, next)).unwrap_or(stored);
            let bytes = self.bytes_of(stored);
            cost.length =
                stored.address.offset.wrapping_sub(first.address.offset).wrapping_add(stored.len);
            cost.bytes.extend(bytes.iter().take(BYTES_KEPT - cost.bytes.len()));
            count += 1;
            if count > MOST_STATEMENTS {
                cost.cycles = None;
            } else if let Some(more) = self.decode(entry, bytes).and_then(|it| it.cycles) {
                let sum = cost.cycles.get_or_insert(Cycles { least: 0, most: 0 });
                (sum.least, sum.most) = (sum.least + more.least, sum.most + more.most);
            }
        }
        Some(cost)
    }

    /// In a pseudo-PC block a 6502 instruction is mapped twice: where it is stored, and where it runs.
    fn is_copy_of(&self, stored: &MapEntry, next: &MapEntry) -> bool {
        self.description().processor == ProcessorFamily::Mos6502
            && (stored.kind, next.kind) == (MapKind::Data, MapKind::Code)
            && (stored.line, stored.len) == (next.line, next.len)
            && next.address.offset != stored.address.offset + stored.len
    }

    /// Empty for reserved space.
    pub(super) fn bytes_of(&self, entry: &MapEntry) -> &'a [u8] {
        let program = &self.assembly.program;
        let within = |bytes: &'a [u8], base: u32| {
            bytes.get(entry.address.offset.checked_sub(base)? as usize..)?.get(..entry.len as usize)
        };
        let bytes = match entry.address.section {
            _ if entry.kind == MapKind::Reserved => None,
            Some(index) => {
                program.sections().get(usize::from(index)).and_then(|it| within(&it.bytes, 0))
            }
            None => program.segments().iter().rev().find_map(|it| within(&it.bytes, it.address)),
        };
        bytes.unwrap_or_default()
    }

    pub(super) fn decode(&self, entry: &MapEntry, bytes: &[u8]) -> Option<Disassembly> {
        let mut instruction = (entry.kind == MapKind::Code && !bytes.is_empty()).then(|| {
            self.target.processor().disassemble(entry.address.offset, bytes, NO_SYMBOLS)
        })?;
        // The simulator serves its tasks itself, for no cycles.
        if self.target.description().reference.tasks.is_some_and(|tasks| bytes == tasks.code) {
            instruction.cycles = Some(Cycles { least: 0, most: 0 });
        }
        Some(instruction)
    }
}
