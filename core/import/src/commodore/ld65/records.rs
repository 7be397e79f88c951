//! The text of ld65's debug file: one record to a line, such as `span id=3,seg=0,start=2,size=1`.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

type Id = u32;

/// Each kind of record, by its id.
#[derive(Default)]
pub(super) struct Records<'a> {
    pub files: FxHashMap<Id, File<'a>>,
    pub lines: FxHashMap<Id, SourceLine<'a>>,
    pub segments: FxHashMap<Id, Segment<'a>>,
    pub spans: FxHashMap<Id, Span>,
    pub scopes: FxHashMap<Id, Scope<'a>>,
    pub symbols: FxHashMap<Id, Symbol<'a>>,
    /// The width of one item of each type of data.
    pub item_widths: FxHashMap<Id, u8>,
    pub library_modules: Vec<Id>,
}

pub(super) struct File<'a> {
    pub name: &'a str,
    pub size: Option<u32>,
    pub modules: Ids<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LineKind {
    Assembler,
    C,
    MacroBody,
}

pub(super) struct SourceLine<'a> {
    pub file: Id,
    pub number: u32,
    pub kind: LineKind,
    /// How many macro calls deep it is.
    pub depth: u32,
    pub spans: Ids<'a>,
}

pub(super) struct Segment<'a> {
    /// Where it runs.
    pub start: u32,
    pub size: u32,
    /// The file that it was written to, and where in that.
    pub output: Option<(&'a str, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub segment: Id,
    pub start: u32,
    pub size: u32,
    pub data_type: Option<Id>,
}

pub(super) struct Scope<'a> {
    pub name: &'a str,
    pub parent: Option<Id>,
    /// The label of a `.proc`, which is what a C function becomes.
    pub label: Option<Id>,
}

pub(super) struct Symbol<'a> {
    pub name: &'a str,
    /// `None` for an import.
    pub value: Option<u32>,
    pub is_label: bool,
    pub segment: Option<Id>,
    pub scope: Option<Id>,
    /// The label that a cheap local one, such as `@loop`, follows.
    pub parent: Option<Id>,
    pub definitions: Ids<'a>,
}

/// Written as `3+7+8`.
#[derive(Clone, Copy)]
pub(super) struct Ids<'a>(&'a str);

impl Ids<'_> {
    pub fn iter(self) -> impl Iterator<Item = Id> {
        self.0.split('+').filter_map(|id| id.parse().ok())
    }
}

/// The keys and values of one record.
#[derive(Default)]
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    fn parse(&mut self, mut rest: &'a str) -> Option<()> {
        self.0.clear();
        while !rest.is_empty() {
            let (key, after) = split_at_byte(rest, b'=')?;
            let (value, after) = match after.strip_prefix('"') {
                Some(quoted) => split_at_byte(quoted, b'"')?,
                None => split_at_byte(after, b',').unwrap_or((after, "")),
            };
            self.0.push((key, value));
            rest = after.strip_prefix(',').unwrap_or(after);
        }
        Some(())
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(own, _)| *own == key).map(|&(_, value)| value)
    }

    fn number(&self, key: &str) -> Option<u32> {
        let text = self.text(key)?;
        match text.strip_prefix("0x") {
            // A negative constant has as many digits as the linker's own numbers.
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|value| value as u32),
            None => text.parse().ok(),
        }
    }

    fn ids(&self, key: &str) -> Ids<'a> {
        Ids(self.text(key).unwrap_or_default())
    }
}

/// Fields are so short that a plain search is several times as fast as `split_once`.
fn split_at_byte(text: &str, mark: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == mark)?;
    Some((&text[..at], &text[at + 1..]))
}

impl<'a> Records<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let (mut records, mut fields) = (Self::default(), Fields::default());
        let mut promised_symbols = None;
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let damaged = || format!("line {number} is damaged");
            let (kind, rest) = line.trim().split_once(['\t', ' ']).with_context(damaged)?;
            fields.parse(rest.trim_start()).with_context(damaged)?;
            match kind {
                "version" => ensure!(fields.number("major") == Some(2), "its version is not 2"),
                "info" => promised_symbols = fields.number("sym"),
                _ => records.add(kind, &fields).with_context(damaged)?,
            }
        }
        // Symbols come nearly last.
        let is_whole =
            promised_symbols.is_some_and(|count| records.symbols.len() >= count as usize);
        ensure!(is_whole && !records.segments.is_empty(), "it is cut short");
        Ok(records)
    }

    fn add(&mut self, kind: &str, fields: &Fields<'a>) -> Option<()> {
        let (id, name) = (fields.number("id")?, || fields.text("name"));
        match kind {
            "file" => {
                let (size, modules) = (fields.number("size"), fields.ids("mod"));
                self.files.insert(id, File { name: name()?, size, modules });
            }
            "line" => {
                let line = SourceLine {
                    file: fields.number("file")?,
                    number: fields.number("line")?,
                    kind: match fields.number("type") {
                        None | Some(0) => LineKind::Assembler,
                        Some(1) => LineKind::C,
                        Some(_) => LineKind::MacroBody,
                    },
                    depth: fields.number("count").unwrap_or(0),
                    spans: fields.ids("span"),
                };
                self.lines.insert(id, line);
            }
            "mod" => self.library_modules.extend(fields.text("lib").map(|_| id)),
            "seg" => {
                let (start, size) = (fields.number("start")?, fields.number("size")?);
                let output = fields.text("oname").zip(fields.number("ooffs"));
                self.segments.insert(id, Segment { start, size, output });
            }
            "span" => {
                let span = Span {
                    segment: fields.number("seg")?,
                    start: fields.number("start")?,
                    size: fields.number("size")?,
                    data_type: fields.number("type"),
                };
                self.spans.insert(id, span);
            }
            "scope" => {
                let (parent, label) = (fields.number("parent"), fields.number("sym"));
                self.scopes.insert(id, Scope { name: name()?, parent, label });
            }
            "sym" => {
                let symbol = Symbol {
                    name: name()?,
                    value: fields.number("val").filter(|_| fields.text("type") != Some("imp")),
                    is_label: fields.text("type") == Some("lab"),
                    segment: fields.number("seg"),
                    scope: fields.number("scope"),
                    parent: fields.number("parent"),
                    definitions: fields.ids("def"),
                };
                self.symbols.insert(id, symbol);
            }
            "type" => {
                // The last byte is the item's type, whose low bits are its size less one.
                let last_digit = fields.text("val")?.chars().next_back()?.to_digit(16)?;
                self.item_widths.insert(id, (last_digit as u8 & 3) + 1);
            }
            _ => {}
        }
        Some(())
    }
}
