//! A watch as rows: a number, a string, or an array or structure that opens into its parts.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use trap15_asm::{Line, MapKind, TokenKind};
use trap15_machine::Machine;

use super::structure::{Field, Structure};
use super::{Expression, LoadedProgram, NumberType, Radix, Reading, Session, quoted, read_bytes};

/// An array opens into at most this many rows.
const MOST_ITEMS: u32 = 256;
const PREVIEW_ITEMS: u32 = 8;
const QUOTED_BYTES: u32 = 80;
/// A table is followed through at most this many statements without labels.
const MOST_STATEMENTS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WatchRow {
    /// The watch itself, a field's name, or an index such as `[3]`.
    pub name: String,
    /// Tells it from every other row of every watch.
    pub path: String,
    /// 0 for the watch itself.
    pub depth: usize,
    pub content: WatchContent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchContent {
    Number {
        reading: Reading,
        /// What to give [`Session::assign`] to change it.
        target: String,
    },
    /// Its parts follow it if it is open.
    Group { address: u32, length: u32, preview: String },
    /// Why the watch cannot be read.
    Problem(String),
    /// As for the row that stands for the items that are left out.
    Nothing,
}

impl WatchRow {
    /// The row of the watch itself.
    pub fn whole(watch: &str, content: WatchContent) -> Self {
        Self { name: watch.trim().into(), path: watch.trim().into(), depth: 0, content }
    }
}

impl WatchContent {
    pub fn has_parts(&self) -> bool {
        matches!(self, Self::Group { .. })
    }

    /// Whether both are values, and different ones.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number { reading, .. }, Self::Number { reading: old, .. }) => {
                reading.value != old.value
            }
            (Self::Group { preview, .. }, Self::Group { preview: old, .. }) => preview != old,
            _ => false,
        }
    }
}

#[derive(Clone)]
enum Shape<'a> {
    Number(NumberType),
    /// So many bytes, which may hold a string.
    Text(u32),
    Array(Box<Self>, u32),
    Structure(&'a Structure),
}

impl Shape<'_> {
    fn repeated(self, count: u32) -> Self {
        if count > 1 { Self::Array(Box::new(self), count) } else { self }
    }

    fn size(&self) -> u32 {
        match self {
            Self::Number(number) => number.bytes.into(),
            Self::Text(length) => *length,
            Self::Array(item, count) => item.size().saturating_mul(*count),
            Self::Structure(structure) => structure.size(),
        }
    }
}

impl Session {
    /// The rows of a watch, with the parts of those whose paths are in `open`. A watch is an
    /// expression, the name of a variable, or `PLACE as TYPE`.
    pub fn watch(&mut self, text: &str, open: &BTreeSet<String>, radix: Radix) -> Vec<WatchRow> {
        self.watch_rows(text.trim(), open, radix).unwrap_or_else(|error| {
            vec![WatchRow::whole(text, WatchContent::Problem(error.to_string()))]
        })
    }

    fn watch_rows(
        &mut self,
        text: &str,
        open: &BTreeSet<String>,
        radix: Radix,
    ) -> Result<Vec<WatchRow>> {
        let program = self.program.clone();
        let (address, shape) = match (text.rsplit_once(" as "), program.compound_shape(text)) {
            (Some((place, kind)), _) => {
                (self.address_of(place)?, self.named_shape(&program, kind)?)
            }
            (None, Some(shape)) => (self.address_of(text)?, shape),
            (None, None) => {
                let content =
                    WatchContent::Number { reading: self.read(text)?, target: text.into() };
                return Ok(vec![WatchRow::whole(text, content)]);
            }
        };
        let (machine, program) = (self.machine(), &*program);
        let mut lister = Lister { machine, program, open, radix, rows: Vec::new() };
        lister.list(text.into(), text.into(), 0, address, &shape);
        Ok(lister.rows)
    }

    /// `word`, `string`, `bob`, or any of them with a count: `long[8]`.
    fn named_shape<'a>(&mut self, program: &'a LoadedProgram, text: &str) -> Result<Shape<'a>> {
        let (name, count) = match text.trim().strip_suffix(']').and_then(|it| it.split_once('[')) {
            Some((name, count)) => {
                let count = self.read(count)?.value;
                let most = program.processor().last_address();
                ensure!((1..=most).contains(&count), "the count is {count}, not from 1 to {most}");
                (name.trim(), Some(count))
            }
            None => (text.trim(), None),
        };
        let number = |bytes| Shape::Number(NumberType::native(bytes, program.processor()));
        let item = match (&*name.to_ascii_lowercase(), program.structures().named(name)) {
            ("string", _) => return Ok(Shape::Text(count.unwrap_or(QUOTED_BYTES + 1))),
            ("byte", _) => number(1),
            ("word", _) => number(2),
            ("long", _) => number(4),
            (_, Some(structure)) => Shape::Structure(structure),
            _ => bail!("`{name}` is not byte, word, long, string or a field of a structure"),
        };
        Ok(item.repeated(count.unwrap_or(1)))
    }
}

impl LoadedProgram {
    /// Whether a watch of this text is an array, a string or a structure.
    pub(super) fn is_compound(&self, text: &str) -> bool {
        self.compound_shape(text).is_some()
    }

    /// For a variable's name, or a field with its register, that is more than one number.
    fn compound_shape(&self, text: &str) -> Option<Shape<'_>> {
        let shape = match text.strip_suffix(')').and_then(|it| it.split_once('(')) {
            Some((name, _)) => {
                let is_operand = matches!(self.parse(text), Ok(Expression::Memory { .. }));
                self.field_shape(self.structures().field(name).filter(|_| is_operand)?)
            }
            None => self.variable_shape(text)?,
        };
        Some(shape).filter(|shape| !matches!(shape, Shape::Number(_)))
    }

    fn field_shape(&self, field: &Field) -> Shape<'_> {
        let size = field.count.saturating_mul(field.item.bytes.into());
        self.declared_shape(field.line, field.item, size, true)
    }

    /// A table goes on over the statements of the same kind that have no labels of their own.
    fn variable_shape(&self, name: &str) -> Option<Shape<'_>> {
        let symbol = self.symbol(name).filter(|symbol| symbol.section.is_none())?;
        let (variable, first) = (symbol.variable?, self.entry_at(symbol.value)?);
        let mut size = variable.size;
        for _ in 0..MOST_STATEMENTS {
            let end = symbol.value.wrapping_add(size);
            let goes_on = |entry: &&trap15_asm::MapEntry| {
                (entry.kind, entry.item, entry.address.offset) == (first.kind, first.item, end)
                    && self.label_at(end).is_none()
            };
            let Some(next) = self.entry_at(end).filter(goes_on) else { break };
            size += next.len;
        }
        Some(self.declared_shape(first.line, variable.item, size, first.kind == MapKind::Reserved))
    }

    /// What `size` bytes hold, going by the statement that declares them.
    fn declared_shape(&self, line: Line, item: NumberType, size: u32, is_blank: bool) -> Shape<'_> {
        let text = self.line_text(line);
        let tokens = self.build.project.dialect.tokens(text);
        let names = tokens.iter().filter(|token| is_blank && token.kind == TokenKind::Symbol);
        let mut structures = names.filter_map(|it| self.structures().sized_by(it.text(text)));
        let has_string = tokens.iter().any(|token| token.kind == TokenKind::String);
        match structures.find(|structure| structure.size() <= size) {
            Some(structure) => Shape::Structure(structure).repeated(size / structure.size()),
            None if item.bytes == 1 && size > 1 && (is_blank || has_string) => Shape::Text(size),
            None => Shape::Number(item).repeated(size / u32::from(item.bytes)),
        }
    }
}

struct Lister<'a> {
    machine: &'a mut dyn Machine,
    program: &'a LoadedProgram,
    open: &'a BTreeSet<String>,
    radix: Radix,
    rows: Vec<WatchRow>,
}

/// A part of a group: its name, its offset and its shape.
type Part<'a> = (String, u32, Shape<'a>);

impl<'a> Lister<'a> {
    fn list(&mut self, name: String, path: String, depth: usize, address: u32, shape: &Shape<'a>) {
        let processor = self.program.processor();
        let address = processor.wrap(address);
        let content = match *shape {
            Shape::Number(number) => {
                let (value, bits) = (number.read(self.machine, address), number.bits());
                let reading = Reading { value, bits, address: Some(address) };
                let target = format!("${address:X}{}", number.suffix(processor));
                WatchContent::Number { reading, target }
            }
            _ => {
                let preview = self.preview(address, shape, 0);
                WatchContent::Group { address, length: shape.size(), preview }
            }
        };
        self.rows.push(WatchRow { name, path: path.clone(), depth, content });
        if !self.open.contains(&path) {
            return;
        }
        let (parts, left_out) = self.parts(shape, MOST_ITEMS);
        for (name, offset, part) in parts {
            let path = format!("{path}/{name}");
            self.list(name, path, depth + 1, address.wrapping_add(offset), &part);
        }
        if left_out > 0 {
            let (name, path) = (format!("{left_out} more"), format!("{path}/…"));
            self.rows.push(WatchRow {
                name,
                path,
                depth: depth + 1,
                content: WatchContent::Nothing,
            });
        }
    }

    /// The first parts, and how many more there are.
    fn parts(&self, shape: &Shape<'a>, most: u32) -> (Vec<Part<'a>>, u32) {
        let items = |item: &Shape<'a>, count: u32| {
            let part = |at: u32| (format!("[{at}]"), at.wrapping_mul(item.size()), item.clone());
            ((0..count.min(most)).map(part).collect(), count.saturating_sub(most))
        };
        match shape {
            Shape::Number(_) => (Vec::new(), 0),
            Shape::Text(length) => {
                items(&Shape::Number(NumberType::native(1, self.program.processor())), *length)
            }
            Shape::Array(item, count) => items(item, *count),
            Shape::Structure(structure) => {
                let fields = structure.fields.iter().filter(|field| field.count > 0);
                let left_out = (fields.clone().count() as u32).saturating_sub(most);
                let part = |field: &Field| {
                    let shape = self.program.field_shape(field);
                    (field.name.clone(), field.offset.cast_unsigned(), shape)
                };
                (fields.take(most as usize).map(part).collect(), left_out)
            }
        }
    }

    fn preview(&mut self, address: u32, shape: &Shape<'a>, depth: usize) -> String {
        match *shape {
            Shape::Number(number) => {
                return self.radix.format(number.read(self.machine, address), number.bits());
            }
            Shape::Text(length) => {
                let bytes =
                    read_bytes(self.machine, address, length.min(QUOTED_BYTES + 1) as usize);
                if is_text(&bytes) {
                    return quoted(&bytes, QUOTED_BYTES as usize);
                }
            }
            _ => {}
        }
        if depth > 1 {
            return "{…}".into();
        }
        let (parts, left_out) = self.parts(shape, PREVIEW_ITEMS);
        let preview = |(_, offset, part): &Part<'a>| {
            self.preview(address.wrapping_add(*offset), part, depth + 1)
        };
        let parts: Vec<_> = parts.iter().map(preview).collect();
        format!("{{{}{}}}", parts.join(", "), if left_out > 0 { ", …" } else { "" })
    }
}

/// Whether there is something before the first zero, and most of it prints.
fn is_text(bytes: &[u8]) -> bool {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let printing = text.iter().filter(|it| it.is_ascii_graphic() || it.is_ascii_whitespace());
    2 * printing.count() > text.len()
}
