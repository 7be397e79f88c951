//! `MOVE` of a constant, at once or through a data register, and the tasks that take a colour.

use trap15_asm::MapEntry;

use super::{Analysis, ChipWrite, Lines, Loaded};

const ADDRESS_MASK: u32 = 0xFF_FFFF;
const IMMEDIATE: u16 = 0o74;
/// From A4 up, registers tend to keep a base all through a program, and to get it back after use.
const FIRST_BASE_REGISTER: usize = 4;

pub(super) fn writes<'a>(analysis: &Analysis<'a>) -> Vec<ChipWrite<'a>> {
    let mut reader = Reader {
        analysis: *analysis,
        writes: Vec::new(),
        data: [None; 8],
        addresses: [None; 8],
        lines: Lines::default(),
    };
    // Routines often lie above the code that sets their base.
    for (_, bytes) in analysis.instructions() {
        if let Some((register @ FIRST_BASE_REGISTER.., address)) = address_loaded_by(bytes) {
            reader.addresses[register] = reader.addresses[register].or(address);
        }
    }
    analysis.instructions().for_each(|(entry, bytes)| reader.follow(entry, bytes));
    reader.writes
}

struct Reader<'a> {
    analysis: Analysis<'a>,
    writes: Vec<ChipWrite<'a>>,
    data: [Option<Loaded<'a>>; 8],
    addresses: [Option<u32>; 8],
    lines: Lines<'a>,
}

fn number(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// The address register that a `LEA` or `MOVEA` sets, and its value if that is a constant.
fn address_loaded_by(bytes: &[u8]) -> Option<(usize, Option<u32>)> {
    let (opcode, rest) = bytes.split_first_chunk()?;
    let opcode = u16::from_be_bytes(*opcode);
    let register = usize::from(opcode >> 9 & 7);
    match (opcode & 0xF1C0, opcode & 0o77) {
        (0x41C0, 0o71) | (0x2040, IMMEDIATE) => Some((register, Some(number(rest)))),
        (0x41C0, 0o70 | 0o72) => Some((register, None)),
        (0x41C0 | 0x2040 | 0x3040, _) if register < FIRST_BASE_REGISTER => Some((register, None)),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    fn follow(&mut self, source: &'a MapEntry, bytes: &[u8]) {
        let Some((opcode, rest)) = bytes.split_first_chunk() else { return };
        let opcode = u16::from_be_bytes(*opcode);
        let (mode, register) = (opcode >> 6 & 7, usize::from(opcode >> 9 & 7));
        let constant = |value| Some(Loaded { source, value, is_mask: false });
        if let Some((register, address)) = address_loaded_by(bytes) {
            self.addresses[register] = address;
            return;
        }
        match opcode >> 12 {
            // MOVE, of a byte, a long word or a word.
            line @ 1..=3 => {
                let size = [1, 4, 2][usize::from(line) - 1];
                let (loaded, rest) = match (opcode & 0o77, rest.split_at_checked(size.max(2))) {
                    (IMMEDIATE, Some((value, rest))) => (constant(number(value)), rest),
                    (from @ 0..8, _) => (self.data[usize::from(from)], rest),
                    _ => (None, rest),
                };
                if mode == 0 {
                    self.data[register] = loaded;
                } else if let Some(loaded) = loaded {
                    self.store(source, loaded, size, (mode, register), rest);
                }
            }
            7 => self.data[register] = constant(i32::from(opcode as i8).cast_unsigned()), // MOVEQ
            // A conditional branch, or a LEA.
            6 if opcode >= 0x6200 => {}
            4 if opcode & 0x01C0 == 0x01C0 => {}
            _ => {
                _ = self.call_task(bytes);
                self.data = [None; 8];
            }
        }
    }

    fn store(
        &mut self,
        instruction: &MapEntry,
        loaded: Loaded<'a>,
        size: usize,
        (mode, register): (u16, usize),
        extension: &[u8],
    ) {
        let analysis = self.analysis;
        let is_chip = |address: &u32| analysis.write_to(*address, loaded).is_some();
        let address = match (mode, register) {
            (7, 1) => Some(number(extension) & ADDRESS_MASK),
            (2 | 5, _) => {
                let offset = (number(extension) as i16).into();
                let from = |base: u32| base.wrapping_add_signed(offset) & ADDRESS_MASK;
                let usual = analysis.target.description().reference.register_base.map(from);
                let is_named =
                    |&at: &u32| analysis.names_register(instruction, at, &mut self.lines);
                self.addresses[register]
                    .map(from)
                    .filter(is_chip)
                    .or_else(|| usual.filter(is_named))
            }
            _ => None,
        };
        let Some(address) = address else { return };
        let pieces: &[(u32, u32)] = match size {
            1 => &[(0, loaded.value & 0xFF)],
            2 => &[(0, loaded.value & 0xFFFF)],
            _ => &[(0, loaded.value >> 16), (2, loaded.value & 0xFFFF)],
        };
        let writes = pieces.iter().filter_map(|&(offset, value)| {
            analysis.write_to(address + offset, Loaded { value, ..loaded })
        });
        let fits = |write: &ChipWrite| write.register.is_none_or(|it| it.bits <= 8 * size as u32);
        self.writes.extend(writes.filter(fits));
    }

    fn call_task(&mut self, bytes: &[u8]) -> Option<()> {
        let tasks = self.analysis.target.description().reference.tasks;
        let tasks = tasks.filter(|tasks| tasks.code == bytes)?;
        let register = (tasks.colour_argument)(self.data[0]?.value as u8)?;
        let Loaded { source, value, .. } = self.data[register]?;
        self.writes.push(ChipWrite { source, item: None, value, register: None, is_colour: true });
        Some(())
    }
}
