//! ld65's `--dbgfile`, for programs from ca65 and cc65.
//!
//! It has C lines and the names of globals. It gives every C variable the type `void`, and does not
//! say where the C stack pointer stands within a function, so locals cannot be shown.

mod records;

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use trap15_asm::format::prg::Prg;
use trap15_asm::{
    Address, Expansion, ExpansionId, ExpansionKind, FileId, ItemFormat, Line, MapEntry, MapKind,
};

use super::{are_few, instruction_length};
use crate::{Data, Imported, OtherBuild, Symbol};
use records::{LineKind, Records, Span};

const DEEPEST_SCOPE: usize = 16;

/// Bytes that one line made.
#[derive(Clone, Copy)]
struct Piece {
    span: Span,
    line: Line,
    kind: LineKind,
    depth: u32,
}

impl Piece {
    fn holds(&self, other: &Self) -> bool {
        let (own, other) = (self.span, other.span);
        own.segment == other.segment && other.start.wrapping_sub(own.start) < own.size
    }
}

/// A segment of this program.
struct Placed<'a> {
    address: u32,
    /// `None` if it only reserves space.
    bytes: Option<&'a [u8]>,
}

struct Reader<'a> {
    records: &'a Records<'a>,
    files: FxHashMap<u32, FileId>,
    segments: FxHashMap<u32, Placed<'a>>,
    imported: Imported,
    /// By address, what each line of data made.
    data: FxHashMap<u32, Data>,
    instructions: usize,
    misfits: usize,
}

pub(super) fn read(text: &str, program: &Prg) -> Result<Imported> {
    let (records, file) = (Records::parse(text)?, program.write());
    let mut outputs: Vec<_> =
        records.segments.values().filter_map(|segment| Some(segment.output?.0)).collect();
    outputs.sort_unstable();
    outputs.dedup();
    // One link may write several files, and the program may have been renamed since.
    for output in outputs {
        let Some(segments) = place_segments(&records, output, &file, program) else { continue };
        let mut reader = Reader {
            records: &records,
            files: FxHashMap::default(),
            segments,
            imported: Imported::default(),
            data: FxHashMap::default(),
            instructions: 0,
            misfits: 0,
        };
        reader.add_files();
        reader.add_rows();
        ensure!(are_few(reader.misfits, reader.instructions), OtherBuild);
        reader.add_symbols();
        return Ok(reader.imported);
    }
    Err(OtherBuild.into())
}

/// `None` unless the segments written to `output` make up `file`, apart from any padding.
fn place_segments<'a>(
    records: &Records,
    output: &str,
    file: &'a [u8],
    program: &Prg,
) -> Option<FxHashMap<u32, Placed<'a>>> {
    let relocated: FxHashSet<_> = records.symbols.values().filter_map(|it| it.segment).collect();
    let (mut placed, mut end) = (FxHashMap::default(), 0);
    for (&id, segment) in records.segments.iter().filter(|(_, segment)| segment.size > 0) {
        match segment.output {
            None => _ = placed.insert(id, Placed { address: segment.start, bytes: None }),
            Some((name, offset)) if name == output => {
                let bytes = file.get(offset as usize..)?.get(..segment.size as usize)?;
                end = end.max(offset as usize + bytes.len());
                // A source that places itself with `.org` leaves the linker's address unused.
                let loaded = (u32::from(program.load_address) + offset).wrapping_sub(2);
                let is_own_label = |symbol: &records::Symbol| {
                    let is_inside = |value: u32| value.wrapping_sub(loaded) < segment.size;
                    symbol.is_label && symbol.value.is_some_and(is_inside)
                };
                let has_org =
                    !relocated.contains(&id) && records.symbols.values().any(is_own_label);
                let address = if has_org { loaded } else { segment.start };
                placed.insert(id, Placed { address, bytes: Some(bytes) });
            }
            Some(_) => {}
        }
    }
    let padding = &file[end..];
    (end > 0 && (padding.is_empty() || padding.len() > 3 && is_fill(padding))).then_some(placed)
}

fn is_fill(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == bytes[0])
}

impl Reader<'_> {
    fn add_files(&mut self) {
        let libraries: FxHashSet<_> = self.records.library_modules.iter().copied().collect();
        for (&id, file) in &self.records.files {
            let own_id = self.imported.file_id(file.name);
            let recorded = &mut self.imported.files[own_id.index()];
            recorded.size = file.size.map(u64::from);
            recorded.is_library = file.modules.iter().all(|module| libraries.contains(&module));
            self.files.insert(id, own_id);
        }
    }

    fn line(&self, record: &records::SourceLine) -> Option<Line> {
        Some(Line { file: *self.files.get(&record.file)?, number: record.number })
    }

    /// In the order of their addresses, each before the pieces that it holds.
    fn pieces(&self) -> Vec<Piece> {
        let records = self.records;
        let labels = records.scopes.values().filter_map(|scope| records.symbols.get(&scope.label?));
        let function_segments: FxHashSet<_> = labels.filter_map(|label| label.segment).collect();
        let mut pieces = Vec::new();
        for record in records.lines.values() {
            let Some(line) = self.line(record).filter(|line| line.number > 0) else { continue };
            let spans = record.spans.iter().filter_map(|id| records.spans.get(&id).copied());
            // A C line also covers the strings and static variables that it gives rise to.
            let counts = |span: &Span| {
                span.size > 0
                    && (record.kind != LineKind::C || function_segments.contains(&span.segment))
            };
            let (kind, depth) = (record.kind, record.depth);
            pieces.extend(spans.filter(counts).map(|span| Piece { span, line, kind, depth }));
        }
        pieces.sort_unstable_by_key(|Piece { span, kind, depth, line }| {
            (span.segment, span.start, Reverse(span.size), *kind != LineKind::C, *depth, *line)
        });
        pieces
    }

    fn add_rows(&mut self) {
        let pieces = self.pieces();
        let mut c_files = FxHashSet::default();
        let (mut c_line, mut call) = (None::<Piece>, None::<(Piece, ExpansionId)>);
        for (index, piece) in pieces.iter().enumerate() {
            let Some(segment) = self.segments.get(&piece.span.segment) else { continue };
            let address = Address::absolute(segment.address.wrapping_add(piece.span.start));
            let (len, line) = (piece.span.size, piece.line);
            if piece.kind == LineKind::C {
                self.imported.add_row(address, len, MapKind::Code, line);
                c_files.insert(line.file);
                c_line = Some(*piece);
            } else if pieces.get(index + 1).is_some_and(|next| piece.holds(next)) {
                if piece.kind == LineKind::Assembler {
                    call = Some((*piece, ExpansionId::new(self.imported.expansions.len())));
                    let (kind, name) = (ExpansionKind::Macro, "a macro".into());
                    self.imported.expansions.push(Expansion { kind, name, line, parent: None });
                }
            } else {
                let (kind, item) = self.classify(piece.span);
                if kind != MapKind::Code {
                    self.data.insert(address.offset, Data { size: len, item });
                }
                if !c_line.is_some_and(|c_line| c_line.holds(piece)) {
                    let call = call.filter(|(call, _)| call.holds(piece));
                    let site = call.map_or(line, |(call, _)| call.line);
                    let expansion = call.map(|(_, id)| id);
                    let row = MapEntry { address, len, kind, item, line, site, expansion };
                    self.imported.rows.push(row);
                }
            }
        }
        self.imported.add_statements_of(|file| c_files.contains(&file));
    }

    /// Only `.byte`, `.word` and their like are marked as data. What is neither those nor space that
    /// was filled should be an instruction.
    fn classify(&mut self, span: Span) -> (MapKind, ItemFormat) {
        let item = |width| ItemFormat { width, big_endian: false };
        let whole = item(if matches!(span.size, 2 | 4) { span.size as u8 } else { 1 });
        let Some(bytes) = self.segments[&span.segment].bytes else {
            return (MapKind::Reserved, whole);
        };
        if let Some(&width) = span.data_type.and_then(|id| self.records.item_widths.get(&id)) {
            return (MapKind::Data, item(width));
        }
        let own = bytes.get(span.start as usize..).and_then(|rest| rest.get(..span.size as usize));
        match own.unwrap_or_default() {
            own @ [opcode, ..] if own.len() <= 3 && *opcode != 0 => {
                self.instructions += 1;
                if instruction_length(*opcode) == span.size {
                    return (MapKind::Code, ItemFormat::BYTES);
                }
                let is_short_text = own.last() == Some(&0);
                let is_padding = own.len() > 1 && is_fill(own);
                self.misfits += usize::from(!is_short_text && !is_padding);
                (MapKind::Data, ItemFormat::BYTES)
            }
            own => (MapKind::Data, if is_fill(own) { whole } else { ItemFormat::BYTES }),
        }
    }

    fn add_symbols(&mut self) {
        let mut records: Vec<_> = self.records.symbols.iter().collect();
        records.sort_unstable_by_key(|&(id, _)| id);
        for (_, record) in records {
            let Some(value) = record.value else { continue };
            let (name, is_label) = (self.full_name(record), record.is_label);
            let definition = record.definitions.iter().find_map(|id| self.records.lines.get(&id));
            self.imported.symbols.push(Symbol {
                is_local: name.len() > record.name.len(),
                name,
                is_label,
                address: Address::absolute(value),
                definition: definition.and_then(|record| self.line(record)),
                data: self.data.get(&value).copied().filter(|_| is_label),
            });
        }
    }

    fn full_name(&self, symbol: &records::Symbol) -> String {
        let Records { symbols, scopes, .. } = self.records;
        let parent = symbol.parent.and_then(|id| symbols.get(&id));
        let scope = parent.unwrap_or(symbol).scope.and_then(|id| scopes.get(&id));
        let scopes = std::iter::successors(scope, |scope| scopes.get(&scope.parent?));
        let mut parts = vec![symbol.name];
        parts.extend(parent.map(|parent| parent.name));
        parts.extend(scopes.take(DEEPEST_SCOPE).map(|it| it.name).filter(|it| !it.is_empty()));
        parts.reverse();
        parts.join(".")
    }
}
