//! Which numbers in the source are colours.
//!
//! A number is one if the program gives it to a colour register or a task, if it defines a constant
//! that is used so or is named after a colour, or if it is in a table whose label says so.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use trap15_asm::{Address, FileId, Line, MapKind, Symbol, SymbolKind, Token, TokenKind};
use trap15_assets::Gamut;

use super::Analysis;

const TABLE_WORDS: &[&str] = &[
    "pal",
    "palette",
    "palettes",
    "cmap",
    "cols",
    "color",
    "colors",
    "colortable",
    "colour",
    "colours",
    "colourtable",
    "coltab",
    "gradient",
];
const COLOUR_WORDS: &[&str] = &[
    "aqua", "black", "blue", "brown", "cyan", "fuchsia", "gray", "green", "grey", "lime",
    "magenta", "maroon", "navy", "olive", "orange", "pink", "purple", "red", "silver", "teal",
    "violet", "white", "yellow",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Swatch {
    /// The number or name in its line.
    pub bytes: Range<usize>,
    /// With any bits that the machine ignores.
    pub value: u32,
    /// Only a number can be rewritten.
    pub is_literal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// This value is a colour: that item of data, or else the first number that has it.
    Value { value: u32, item: Option<usize> },
    /// A constant, whose name begins at that byte.
    Name { value: u32, start: usize },
    /// Every number that could be a colour is one.
    Table,
}

/// The colours of a whole build. Making it takes a pass over the program, so keep it.
pub struct Colours {
    pub gamut: Gamut,
    by_line: BTreeMap<Line, BTreeSet<Evidence>>,
}

impl Colours {
    pub fn of(analysis: Analysis) -> Self {
        let mut colours = Self { gamut: analysis.target.gamut(), by_line: BTreeMap::new() };
        for write in analysis.chip_writes().into_iter().filter(|write| write.is_colour) {
            for line in analysis.lines_of(write.source) {
                let item = write.item.filter(|_| line == write.source.line);
                colours.add(line, Evidence::Value { value: write.value, item });
            }
        }
        colours.add_tables(analysis);
        let constants = analysis.symbols().iter().filter(|it| it.kind == SymbolKind::Constant);
        constants.for_each(|constant| colours.add_constant(constant));
        colours
    }

    fn add(&mut self, line: Line, evidence: Evidence) {
        self.by_line.entry(line).or_default().insert(evidence);
    }

    /// A table runs from its label to the next label or instruction.
    fn add_tables(&mut self, analysis: Analysis) {
        let labels = analysis.symbols().iter().filter(|it| it.kind == SymbolKind::Label);
        let is_table = |label: &&Symbol| words(label).any(|word| TABLE_WORDS.contains(&&*word));
        let starts: BTreeSet<Address> =
            labels.clone().filter(is_table).map(Symbol::address).collect();
        if starts.is_empty() {
            return;
        }
        let labelled: BTreeSet<Address> = labels.map(Symbol::address).collect();
        let mut is_in_table = false;
        for entry in analysis.assembly.map.entries() {
            is_in_table = entry.kind == MapKind::Data
                && (starts.contains(&entry.address)
                    || is_in_table && !labelled.contains(&entry.address));
            // Where the moves of a copper list were found, its registers are no colours.
            let fits = u32::from(entry.item.width) == self.gamut.size();
            if is_in_table && fits && !self.by_line.contains_key(&entry.line) {
                self.add(entry.line, Evidence::Table);
            }
        }
    }

    fn add_constant(&mut self, constant: &Symbol) {
        let value = constant.value;
        if value & !self.gamut.mask() != 0 {
            return;
        }
        let is_used_as_colour = constant.uses.iter().any(|span| {
            self.by_line.get(&span.line).into_iter().flatten().any(|evidence| match *evidence {
                Evidence::Value { value: own, .. } => own == value,
                Evidence::Table => true,
                Evidence::Name { .. } => false,
            })
        });
        let is_named = || words(constant).last().is_some_and(|it| COLOUR_WORDS.contains(&&*it));
        if is_used_as_colour || is_named() {
            if let Some(span) = constant.definition {
                self.add(span.line, Evidence::Value { value, item: None });
            }
            for span in &constant.uses {
                self.add(span.line, Evidence::Name { value, start: span.start as usize });
            }
        }
    }

    /// The lines of a file that may have swatches.
    pub fn lines_in(&self, file: FileId) -> impl Iterator<Item = Line> {
        self.by_line.keys().copied().filter(move |line| line.file == file)
    }

    /// `text` is what the line was built from.
    pub fn on_line(&self, analysis: Analysis, line: Line, text: &str) -> Vec<Swatch> {
        let Some(all) = self.by_line.get(&line) else { return Vec::new() };
        let mut unplaced = all.clone();
        let mut swatch = |Token { bytes, kind }: Token| {
            let is_literal = kind == TokenKind::Number;
            let written = &text[bytes.clone()];
            let value = if is_literal {
                let value = u32::try_from(analysis.description().number(written)?).ok()?;
                let item = Some(item_at(text, bytes.start));
                let is_listed = all.contains(&Evidence::Table) && self.could_be(value, written);
                let mut places = [item, None].into_iter();
                let is_given = places.any(|item| unplaced.remove(&Evidence::Value { value, item }));
                (is_listed || is_given).then_some(value)?
            } else {
                all.iter().find_map(|evidence| match *evidence {
                    Evidence::Name { value, start } if start == bytes.start => Some(value),
                    _ => None,
                })?
            };
            Some(Swatch { bytes, value, is_literal })
        };
        analysis.assembly.dialect.tokens(text).into_iter().filter_map(&mut swatch).collect()
    }

    /// Where a colour has channels, it is not written in decimal, as a count beside it would be.
    fn could_be(&self, value: u32, written: &str) -> bool {
        let is_decimal = written.bytes().all(|byte| byte.is_ascii_digit());
        value & !self.gamut.mask() == 0
            && (self.gamut == Gamut::Sixteen || !is_decimal || value == 0)
    }
}

/// The number of the item of data that this byte of a line is in.
pub(super) fn item_at(text: &str, byte: usize) -> usize {
    text[..byte].matches(',').count()
}

/// The words of a name such as `sky_palette2` or `SkyPalette`, in lower case.
fn words(symbol: &Symbol) -> impl Iterator<Item = String> {
    let joins = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && (b.is_ascii_lowercase() || a.is_ascii_uppercase() && b.is_ascii_uppercase())
    };
    let words = symbol.written_name().as_bytes().chunk_by(joins);
    let words = words.filter(|word| word[0].is_ascii_alphabetic());
    words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase())
}

/// A `literal` with another colour in it, written in the same way. The bits that the machine
/// ignores are kept.
pub fn with_colour(literal: &str, gamut: Gamut, colour: u32) -> String {
    let old = trap15_asm::parse_number(literal).unwrap_or(0) as u32;
    let value = old & !gamut.mask() | colour & gamut.mask();
    let channels = gamut.mask().count_ones() as usize / 4;
    let hexadecimal = |prefix: &str, digits: &str| {
        let width = digits.len().max(channels);
        match digits.bytes().any(|digit| digit.is_ascii_uppercase()) {
            true => format!("{prefix}{value:0width$X}"),
            false => format!("{prefix}{value:0width$x}"),
        }
    };
    match ["$", "0x", "0X", "%"].iter().find_map(|it| Some((*it, literal.strip_prefix(it)?))) {
        Some(("%", digits)) => format!("%{value:0width$b}", width = digits.len()),
        Some((prefix, digits)) => hexadecimal(prefix, digits),
        None if gamut == Gamut::Sixteen => value.to_string(),
        None => hexadecimal("$", ""),
    }
}
