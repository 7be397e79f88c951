//! What a line assembled to: its address, bytes and cycles.

use trap15_asm::{Address, Line, MapEntry, MapKind};
use trap15_cpu::disassembly::{Cycles, NO_SYMBOLS};

use crate::debugger::{Program, disassemble};

/// How many of a line's bytes are kept to show.
const SHOWN_BYTES: usize = 32;

#[derive(Clone, Debug)]
pub struct Statement {
    pub address: Address,
    /// At most [`SHOWN_BYTES`]; none for reserved space.
    pub first_bytes: Vec<u8>,
    pub size: Size,
}

/// The room and the time that some lines take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub bytes: u64,
    least_cycles: u64,
    most_cycles: u64,
}

impl Size {
    pub fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            least_cycles: self.least_cycles + other.least_cycles,
            most_cycles: self.most_cycles + other.most_cycles,
        }
    }

    /// `12` or `8–10`, if there are instructions.
    pub fn cycles(&self) -> Option<String> {
        match (self.least_cycles, self.most_cycles) {
            (_, 0) => None,
            (least, most) if least == most => Some(least.to_string()),
            (least, most) => Some(format!("{least}–{most}")),
        }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} byte{}", self.bytes, if self.bytes == 1 { "" } else { "s" })?;
        self.cycles().map_or(Ok(()), |cycles| write!(formatter, ", {cycles} cycles"))
    }
}

impl Statement {
    /// A macro call is all that it expands to; a line of a macro is its first expansion.
    pub(super) fn on(program: &Program, line: Line) -> Option<Self> {
        let first = program.assembly.map.on_line(line).next()?;
        let mut statement = Self { address: first.address, first_bytes: Vec::new(), size: Size::default() };
        for entry in program.assembly.map.on_line(line) {
            let end = u64::from(first.address.offset) + statement.size.bytes;
            let is_repetition = entry.line == line && entry.expansion != first.expansion;
            if is_repetition || u64::from(entry.address.offset) != end {
                break;
            }
            let bytes = bytes_of(program, entry).unwrap_or_default();
            let decode = || disassemble(program.processor(), entry.address.offset, bytes, NO_SYMBOLS).cycles;
            let cycles = (entry.kind == MapKind::Code && !bytes.is_empty()).then(decode).flatten();
            let Cycles { least, most } = cycles.unwrap_or(Cycles { least: 0, most: 0 });
            let size = Size { bytes: entry.len.into(), least_cycles: least.into(), most_cycles: most.into() };
            statement.size = statement.size.plus(size);
            let room = SHOWN_BYTES - statement.first_bytes.len();
            statement.first_bytes.extend(bytes.iter().take(room));
        }
        Some(statement)
    }
}

fn bytes_of<'a>(program: &'a Program, entry: &MapEntry) -> Option<&'a [u8]> {
    let (built, Address { section, offset }) = (&program.assembly.program, entry.address);
    let (bytes, start) = match section {
        _ if entry.kind == MapKind::Reserved => return None,
        Some(section) => (&built.sections().get(usize::from(section))?.bytes, offset),
        None => {
            let holds = |segment: &&trap15_asm::Segment| segment.address <= offset && segment.end() > offset.into();
            built.segments().iter().rfind(holds).map(|segment| (&segment.bytes, offset - segment.address))?
        }
    };
    bytes.get(start as usize..)?.get(..entry.len as usize)
}
