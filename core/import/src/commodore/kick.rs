//! Kick Assembler's `-debugdump`: XML elements around rows of values with commas between.

use anyhow::{Context, Result, ensure};
use quick_xml::events::Event;
use rustc_hash::FxHashMap;
use trap15_asm::format::prg::Prg;
use trap15_asm::{Address, FileId, Line, MapKind, SourceBreakpoint};

use super::{are_few, bytes_from, instruction_length};
use crate::{Imported, OtherBuild, Symbol};

/// What one statement made.
struct Row {
    address: u32,
    length: u32,
    line: Line,
    is_instruction: bool,
}

#[derive(Default)]
struct Reader {
    imported: Imported,
    files: FxHashMap<u32, FileId>,
    /// The rows of each segment. A source may send its segments to several programs.
    segments: Vec<Vec<Row>>,
}

pub(super) fn read(text: &str, program: &Prg) -> Result<Imported> {
    let (mut reader, mut xml) = (Reader::default(), quick_xml::Reader::from_str(text));
    xml.config_mut().allow_dangling_amp = true;
    let mut is_whole = false;
    loop {
        match xml.read_event()? {
            Event::Start(element) => {
                let read_row = match element.name().as_ref() {
                    b"Sources" => Reader::source,
                    b"Block" => Reader::row,
                    b"Labels" => Reader::label,
                    b"Breakpoints" => Reader::breakpoint,
                    name => {
                        reader.segments.extend((name == b"Segment").then(Vec::new));
                        continue;
                    }
                };
                // Kick Assembler escapes nothing, so the rows are taken as they stand.
                let rest = text.get(xml.buffer_position() as usize..).unwrap_or_default();
                let rows = rest.split('<').next().unwrap_or_default().lines().map(str::trim);
                for row in rows.filter(|row| !row.is_empty()) {
                    read_row(&mut reader, row)
                        .with_context(|| format!("it has the damaged row `{row:.60}`"))?;
                }
            }
            Event::End(element) => is_whole |= element.name().as_ref() == b"C64debugger",
            Event::Eof => break,
            _ => {}
        }
    }
    ensure!(is_whole, "it is cut short, or not Kick Assembler's");

    let Reader { mut imported, mut segments, .. } = reader;
    // `.by` and `.wo` look like mnemonics, so a few rows may seem not to fit.
    segments.retain(|rows| {
        rows.iter().all(|row| bytes_from(program, row.address).is_some())
            && are_few(rows.iter().filter(|row| !row.fits(program)).count(), rows.len())
    });
    let end = segments.iter().flatten().map(|row| row.address + row.length).max();
    ensure!(end == Some(u32::from(program.load_address) + program.data.len() as u32), OtherBuild);
    for row in segments.into_iter().flatten() {
        let kind =
            if row.is_instruction && row.fits(program) { MapKind::Code } else { MapKind::Data };
        imported.add_row(Address::absolute(row.address), row.length, kind, row.line);
    }
    Ok(imported)
}

impl Row {
    fn fits(&self, program: &Prg) -> bool {
        bytes_from(program, self.address).is_some_and(|bytes| {
            !self.is_instruction || instruction_length(bytes[0]) == self.length
        })
    }
}

impl Reader {
    fn source(&mut self, row: &str) -> Option<()> {
        let (index, path) = row.split_once(',')?;
        let file = self.imported.file_id(path);
        self.imported.files[file.index()].is_library = path.starts_with("KickAss.jar:");
        self.files.insert(index.parse().ok()?, file);
        Some(())
    }

    fn row(&mut self, row: &str) -> Option<()> {
        let mut values = row.split(',').map(number);
        let mut next = || values.next().flatten();
        let (address, last) = (next()?, next().filter(|&last| last <= 0xFFFF)?);
        let line = Line { file: *self.files.get(&next()?)?, number: next()? };
        let (first_column, _, last_column) = (next()?, next()?, next()?);
        let length = (last + 1).saturating_sub(address);
        // The columns are those of the mnemonic or the directive, and only the former is this short.
        let is_instruction = last_column.wrapping_sub(first_column) == 2 && length <= 3;
        if length > 0 {
            self.segments.last_mut()?.push(Row { address, length, line, is_instruction });
        }
        Some(())
    }

    fn label(&mut self, row: &str) -> Option<()> {
        let mut values = row.split(',').skip(1);
        let (address, name) = (number(values.next()?)?, values.next()?);
        let mut line = || {
            let file = *self.files.get(&number(values.next()?)?)?;
            Some(Line { file, number: number(values.next()?)? })
        };
        let label = Symbol::label(name.to_owned(), Address::absolute(address));
        self.imported.symbols.push(Symbol { definition: line(), ..label });
        Some(())
    }

    /// One with a condition, which is in the language of VICE's monitor, is left out.
    fn breakpoint(&mut self, row: &str) -> Option<()> {
        let mut values = row.splitn(3, ',').skip(1);
        let address = Address::absolute(number(values.next()?)?);
        if values.next().is_none_or(str::is_empty) {
            self.imported.breakpoints.push(SourceBreakpoint::before(address));
        }
        Some(())
    }
}

fn number(text: &str) -> Option<u32> {
    match text.strip_prefix('$') {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}
