//! The symbols and line numbers in an executable.
//!
//! A debug block begins with an offset into its hunk and a tag. `LINE` blocks, which vasm, vbcc and
//! SAS/C write, and Devpac's packed `HCLN` blocks are read. Blocks with other tags are passed over.

use super::{DEBUG, Error, Executable, Reader, SYMBOL, put};

const LINE: &[u8] = b"LINE";
const PACKED_LINES: &[u8] = b"HCLN";
/// SAS/C keeps flags above a line's number.
const LINE_NUMBER: u32 = 0x00FF_FFFF;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub hunk: u16,
    pub offset: u32,
}

/// The lines that one source file has in one hunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineBlock {
    pub hunk: u16,
    pub file: String,
    pub lines: Vec<LineStart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineStart {
    pub number: u32,
    pub offset: u32,
}

impl Executable {
    pub fn line_blocks(&self) -> Result<Vec<LineBlock>, Error> {
        let has_lines = |bytes: &[u8]| matches!(bytes.get(4..8), Some(LINE | PACKED_LINES));
        let blocks = self.debug_blocks.iter().filter(|(_, bytes)| has_lines(bytes));
        blocks.map(|(hunk, bytes)| LineBlock::read(*hunk, bytes)).collect()
    }
}

impl LineBlock {
    fn read(hunk: u16, bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader { bytes, position: 0, part: "a block of line numbers" };
        let (base, tag, file) = (reader.long()?, reader.take(4)?, text(reader.counted()?));
        let mut lines = Vec::new();
        if tag == LINE {
            while reader.position < bytes.len() {
                let number = reader.long()? & LINE_NUMBER;
                lines.push(LineStart { number, offset: base.wrapping_add(reader.long()?) });
            }
        } else {
            let mut start = LineStart { number: 0, offset: base };
            for _ in 0..reader.long()? {
                start.number = start.number.wrapping_add(reader.packed_step()?);
                start.offset = start.offset.wrapping_add(reader.packed_step()?);
                lines.push(start);
            }
        }
        Ok(Self { hunk, file, lines })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let longwords = 3 + self.file.len().div_ceil(4) + 2 * self.lines.len();
        put(out, [DEBUG, longwords as u32, 0]);
        out.extend(LINE);
        put_name(&self.file, out);
        put(out, self.lines.iter().flat_map(|start| [start.number, start.offset]));
    }
}

pub(super) fn write_symbols(symbols: &[Symbol], out: &mut Vec<u8>) {
    if symbols.is_empty() {
        return;
    }
    put(out, [SYMBOL]);
    for symbol in symbols.iter().filter(|symbol| !symbol.name.is_empty()) {
        put_name(&symbol.name, out);
        put(out, [symbol.offset]);
    }
    put(out, [0]);
}

fn put_name(name: &str, out: &mut Vec<u8>) {
    put(out, [name.len().div_ceil(4) as u32]);
    out.extend(name.as_bytes());
    out.resize(out.len().next_multiple_of(4), 0);
}

/// A name is padded with zeros. It is UTF-8 from today's tools, and Latin-1 from an Amiga's.
fn text(padded: &[u8]) -> String {
    let bytes = &padded[..memchr::memchr(0, padded).unwrap_or(padded.len())];
    let latin_1 = |_| bytes.iter().copied().map(char::from).collect();
    str::from_utf8(bytes).map_or_else(latin_1, str::to_owned)
}

impl Reader<'_> {
    pub(super) fn symbols(&mut self, hunk: usize) -> Result<Vec<Symbol>, Error> {
        self.part = "a symbol table";
        let mut symbols = Vec::new();
        // The top byte is the symbol's type.
        while let name_longwords @ 1.. = self.long()? & 0x00FF_FFFF {
            let name = text(self.take(name_longwords as usize * 4)?);
            symbols.push(Symbol { name, hunk: hunk as u16, offset: self.long()? });
        }
        Ok(symbols)
    }

    /// A byte; or if that is zero, a word; or if that is zero too, a longword.
    fn packed_step(&mut self) -> Result<u32, Error> {
        for width in [1, 2] {
            if let step @ 1.. = self.number(width)? {
                return Ok(step);
            }
        }
        self.long()
    }
}
