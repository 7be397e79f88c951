//! Records a row for each line read, and lays the rows out as EASy68K does.

use std::fmt::Write;

use crate::{Diagnostic, Line, Listing, Severity};

/// The width of the field for a row's code.
const CODE_WIDTH: usize = 22;

/// What a row shows in its code field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    Bytes,
    /// Words, with a bit for each that begins a long word.
    Instruction {
        long_words: u16,
    },
    /// Constants of this many bytes each.
    Data {
        unit: u32,
    },
    /// The same, but never more than fit on the row.
    Block {
        unit: u32,
    },
    Value(u32),
    Condition(bool),
    Offset,
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub visible: bool,
    pub shown: Shown,
    pub macro_depth: u32,
    /// Made by a structured statement.
    pub generated: bool,
    /// If absent, where the row before it ended.
    pub address: Option<u32>,
    line: Line,
    text: String,
    len: u32,
    bytes: Vec<u8>,
    all_constants: bool,
}

impl Row {
    pub(super) fn add(&mut self, address: u32, len: u32) {
        self.address = self.address.filter(|_| self.len > 0).or(Some(address));
        self.len = self.len.wrapping_add(len);
    }

    pub(super) fn add_bytes(&mut self, bytes: &[u8]) {
        let whole = self.all_constants && matches!(self.shown, Shown::Data { .. });
        self.bytes.extend(bytes.iter().take(if whole { usize::MAX } else { CODE_WIDTH }));
    }

    /// The code field, then any continuation lines.
    fn code(&self) -> Vec<String> {
        let hex =
            |unit: &[u8]| unit.iter().map(|byte| format!("{byte:02X}")).collect::<String>() + " ";
        let (unit, continues) = match self.shown {
            Shown::Value(value) => return vec![format!("={value:08X}")],
            Shown::Condition(holds) => {
                return vec![format!("{:15}{}", "", ["FALSE", "TRUE"][usize::from(holds)])];
            }
            Shown::Offset | Shown::Nothing => return Vec::new(),
            Shown::Instruction { long_words } => {
                let words = self.bytes.chunks(2).map(hex).enumerate();
                let joined = words.map(|(index, word)| {
                    if long_words >> index & 1 == 1 { word.trim_end().into() } else { word }
                });
                return vec![joined.collect()];
            }
            Shown::Bytes => (1, false),
            Shown::Block { unit } => (unit as usize, false),
            Shown::Data { unit } => (unit as usize, self.all_constants),
        };
        let per_line = CODE_WIDTH / (2 * unit + 1) * unit;
        let mut lines: Vec<String> =
            self.bytes.chunks(per_line).map(|line| line.chunks(unit).map(hex).collect()).collect();
        if lines.len() > 1 && !continues {
            lines.truncate(1);
            lines[0].replace_range(if unit == 2 { 16.. } else { 18.. }, "...");
        }
        lines
    }
}

pub struct Recorder {
    /// `LIST` and `NOLIST`.
    pub on: bool,
    pub macro_expansions: bool,
    pub structure_expansions: bool,
    pub all_constants: bool,
    rows: Vec<Row>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            on: true,
            macro_expansions: true,
            structure_expansions: false,
            all_constants: false,
            rows: Vec::new(),
        }
    }
}

impl Recorder {
    /// The memory that a row takes, for the budget.
    pub(super) const ROW_COST: usize = 128;

    pub(super) fn begin(&mut self, line: Line, text: &str, macro_depth: u32) {
        let visible = self.on && (macro_depth == 0 || self.macro_expansions);
        let text = if visible { expand_tabs(text) } else { String::new() };
        let all_constants = self.all_constants;
        self.rows.push(Row { visible, macro_depth, line, text, all_constants, ..Row::default() });
    }

    pub(super) fn row(&mut self, serial: u32) -> Option<&mut Row> {
        self.rows.get_mut((serial as usize).checked_sub(1)?)
    }

    pub(super) fn finish(self, diagnostics: &[(u32, Diagnostic)]) -> Listing {
        let mut body = String::new();
        let mut messages =
            diagnostics.iter().filter(|(_, said)| said.severity != Severity::Note).peekable();
        let (mut address, mut number, mut previous_line) = (0u32, 1, Line::default());
        for (row, serial) in self.rows.iter().zip(1..) {
            address = row.address.unwrap_or(address);
            let is_filler =
                row.line == previous_line && row.text.is_empty() && row.bytes.is_empty();
            while let Some((_, said)) = messages.next_if(|&&(at, _)| at <= serial) {
                let severity = if said.severity == Severity::Error { "ERROR" } else { "WARNING" };
                let _ = writeln!(body, "Line {number} {severity}: {}", said.message);
            }
            if row.visible && !is_filler {
                write_row(&mut body, row, address, number);
                number += 1;
            }
            address = address.wrapping_add(row.len);
            previous_line = row.line;
        }
        Listing { body }
    }
}

fn write_row(body: &mut String, row: &Row, address: u32, number: u32) {
    let is_data = matches!(row.shown, Shown::Data { .. } | Shown::Block { .. } | Shown::Offset);
    let equals = if is_data { '=' } else { ' ' };
    let marks = "m".repeat(row.macro_depth as usize) + if row.generated { "s" } else { "" };
    let code = row.code();
    let first = code.first().map_or("", |first| first.trim_end());
    let _ =
        writeln!(body, "{address:08X}{equals} {first:CODE_WIDTH$}{number:6}{marks:1} {}", row.text);
    for more in code.iter().skip(1) {
        let _ = writeln!(body, "{:10}{more}", "");
    }
}

fn expand_tabs(text: &str) -> String {
    const TAB: usize = 4;
    let mut expanded = String::with_capacity(text.len());
    let mut column = 0;
    for character in text.chars() {
        let (shown, width) =
            if character == '\t' { (' ', TAB - column % TAB) } else { (character, 1) };
        expanded.extend(std::iter::repeat_n(shown, width));
        column += width;
    }
    expanded
}
