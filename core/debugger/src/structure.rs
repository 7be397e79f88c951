//! The structures that a source lays out with `RS`, `OFFSET` or the Amiga's `STRUCTURE` macros.
//!
//! To an assembler their fields are only constants, so they are read from the defining lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use trap15_asm::{Line, MapKind, without_size};

use super::statement::{Statement, split_operands};
use super::{DebugSymbol, DebugSymbolKind, Expression, LoadedProgram, Names, NumberType};

/// The directives that define a field with a size and a count.
const FIELD_DIRECTIVES: [&str; 4] = ["rs", "so", "fo", "ds"];
/// Those that begin the next structure.
const STARTERS: [&str; 8] =
    ["rsreset", "rsset", "clrso", "setso", "clrfo", "setfo", "offset", "structure"];
/// The macros of `exec/types.i` that define one number, by its bytes.
const FIELD_MACROS: [(u8, &[&str]); 3] = [
    (1, &["byte", "ubyte"]),
    (2, &["word", "uword", "short", "ushort", "bool", "rptr"]),
    (4, &["long", "ulong", "aptr", "bptr", "bstr", "cptr", "float"]),
];
/// A label on a line of its own belongs to a directive within this many lines.
const LINES_TO_DIRECTIVE: u32 = 3;

#[derive(Debug)]
pub(super) struct Field {
    pub name: String,
    pub offset: i32,
    pub item: NumberType,
    /// 0 for a name that only marks a place, such as the structure's end.
    pub count: u32,
    /// The statement that defines it.
    pub line: Line,
}

impl Field {
    fn end(&self) -> i64 {
        i64::from(self.offset) + i64::from(self.count) * i64::from(self.item.bytes)
    }
}

#[derive(Debug)]
pub(super) struct Structure {
    /// In the order of the source. There is at least one.
    pub fields: Vec<Field>,
}

impl Structure {
    /// In bytes, from offset 0.
    pub fn size(&self) -> u32 {
        self.fields.iter().map(Field::end).max().unwrap_or(0).clamp(0, u32::MAX.into()) as u32
    }
}

#[derive(Debug, Default)]
pub(super) struct Structures {
    all: Vec<Structure>,
    /// The indexes of a structure and of its field, by the field's name in lower case.
    by_field: FxHashMap<String, (usize, usize)>,
    /// The width with which the program first uses each constant as a displacement.
    used_widths: FxHashMap<String, u8>,
}

impl Structures {
    pub fn of(program: &LoadedProgram) -> Self {
        let constants = program.info.symbols.all().iter();
        let constants = constants.filter(|symbol| symbol.kind == DebugSymbolKind::Constant);
        let fields: BTreeMap<_, _> = constants
            .filter_map(|symbol| Some((symbol.definition?, field(program, symbol)?)))
            .collect();
        let mut found = Self { used_widths: used_widths(program), ..Self::default() };
        for field in fields.into_values() {
            let last = found.all.last().and_then(|structure| structure.fields.last());
            if last.is_none_or(|last| starts_between(program, last.line, field.line)) {
                found.all.push(Structure { fields: Vec::new() });
            }
            let index = found.all.len() - 1;
            let fields = &mut found.all[index].fields;
            found.by_field.insert(field.name.to_ascii_lowercase(), (index, fields.len()));
            fields.push(field);
        }
        found
    }

    fn with_field(&self, name: &str) -> Option<(&Structure, &Field)> {
        let &(structure, field) = self.by_field.get(&name.to_ascii_lowercase())?;
        Some((&self.all[structure], &self.all[structure].fields[field]))
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.with_field(name).map(|(_, field)| field)
    }

    /// By any of its fields, or by what comes before the `_` in them: `bob` for `bob_x`.
    pub fn named(&self, name: &str) -> Option<&Structure> {
        let has_prefix = |field: &Field| {
            field.name.split_once('_').is_some_and(|(own, _)| own.eq_ignore_ascii_case(name))
        };
        let by_prefix = || self.all.iter().find(|it| it.fields.iter().any(has_prefix));
        self.with_field(name).map(|(structure, _)| structure).or_else(by_prefix)
    }

    /// The structure whose size this name gives, as `bob_SIZEOF rs.b 0` does.
    pub fn sized_by(&self, name: &str) -> Option<&Structure> {
        let (structure, field) = self.with_field(name)?;
        let is_end = field.count == 0 && field.offset.cast_unsigned() == structure.size();
        (is_end && field.offset > 0).then_some(structure)
    }

    /// In bytes, for a constant that the program uses as a displacement.
    pub fn used_width(&self, name: &str) -> Option<u8> {
        self.used_widths.get(&name.to_ascii_lowercase()).copied()
    }
}

fn is_among(statement: &Statement, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(without_size(statement.operation)))
}

fn field(program: &LoadedProgram, symbol: &DebugSymbol) -> Option<Field> {
    let Line { file, number } = symbol.definition?;
    let mut lines = (number..number + LINES_TO_DIRECTIVE).map(|number| Line { file, number });
    let (line, statement) = lines.find_map(|line| Some((line, program.statement(line)?)))?;
    let operands = split_operands(statement.operands);
    let count = |text: Option<&&str>| match text {
        Some(text) => {
            // Only values: asking for the width of a name would ask for the structures again.
            let values = |name: &str| program.value(name);
            let count = Expression::parse(text, program.processor(), &values).ok()?;
            u32::try_from(count.constant()?).ok()
        }
        None => Some(0),
    };
    let (bytes, count) = match () {
        () if is_among(&statement, &FIELD_DIRECTIVES) => {
            (statement.width().unwrap_or(2), count(operands.first())?)
        }
        // A macro is given the name.
        () if operands.first().is_some_and(|name| name.eq_ignore_ascii_case(&symbol.name)) => {
            match FIELD_MACROS.iter().find(|(_, names)| is_among(&statement, names)) {
                Some(&(bytes, _)) => (bytes, 1),
                None if is_among(&statement, &["struct"]) => (1, count(operands.get(1))?),
                None => is_among(&statement, &["structure", "label"]).then_some((1, 0))?,
            }
        }
        () if matches!(statement.operands, "*" | "__RS" | "__SO") => (1, 0),
        () => return None,
    };
    let (name, item) = (symbol.name.clone(), NumberType::native(bytes, program.processor()));
    Some(Field { name, offset: symbol.value.cast_signed(), item, count, line })
}

/// Whether a new structure begins after one line, up to another.
fn starts_between(program: &LoadedProgram, after: Line, last: Line) -> bool {
    let statement = |number| program.statement(Line { number, ..last });
    let mut statements = (after.number + 1..=last.number).filter_map(statement);
    after.file != last.file || statements.any(|it| is_among(&it, &STARTERS))
}

fn used_widths(program: &LoadedProgram) -> FxHashMap<String, u8> {
    let mut widths = FxHashMap::default();
    let code = program.info.lines.entries().iter().filter(|entry| entry.kind == MapKind::Code);
    let lines = code.map(|entry| entry.line).filter(|&line| program.line_text(line).contains('('));
    for statement in lines.filter_map(|line| program.statement(line)) {
        let Some(width) = statement.width().filter(|_| !is_among(&statement, &["lea", "pea"]))
        else {
            continue;
        };
        for (name, _) in
            split_operands(statement.operands).iter().filter_map(|it| it.split_once('('))
        {
            if program.symbol(name).is_some() {
                widths.entry(name.to_ascii_lowercase()).or_insert(width);
            }
        }
    }
    widths
}
