//! Reads a source line by line, and decides at what depth and in which column each line begins.

use trap15_asm::{Dialect, TokenKind, is_among};

use super::fields::Fields;
use crate::blocks::{self, BlockEdge, BlockKind};
use crate::{Language, ScanState};

/// Blocks within this many others are not indented further.
const DEEPEST: usize = 16;

/// A column, before it is known how wide a block's indentation and the margin are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// How many blocks it is indented by.
    pub depth: usize,
    pub is_with_instructions: bool,
}

#[derive(Clone, Copy)]
pub struct PlacedLine<'a> {
    /// `None` for a line that stays as it is.
    pub fields: Option<Fields<'a>>,
    /// The depth of its label.
    pub margin: usize,
    /// Where its statement begins.
    pub place: Place,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth of its labels.
    margin: usize,
    /// That of its instructions.
    depth: usize,
    /// Whether the latest statement was a label or stood with the instructions.
    is_in_code: bool,
    /// Where the line that opened it began, and so where the one that closes it does.
    opened_at: Place,
}

struct Nesting {
    dialect: Dialect,
    level: Level,
    outer: Vec<(BlockKind, Level)>,
    /// The round and square brackets that earlier lines left open.
    brackets: usize,
    previous: Place,
}

pub fn place_lines<'a>(dialect: Dialect, lines: &[&'a str]) -> Vec<PlacedLine<'a>> {
    let (level, outer, brackets, previous) = Default::default();
    let (mut nesting, mut state) =
        (Nesting { dialect, level, outer, brackets, previous }, ScanState::default());
    lines.iter().map(|line| nesting.read(line, &mut state)).collect()
}

impl Nesting {
    fn read<'a>(&mut self, line: &'a str, state: &mut ScanState) -> PlacedLine<'a> {
        let structure = &self.dialect.description().structure;
        let (has_ended, was_in_comment) = (state.has_ended(), state.is_in_comment());
        let tokens = Language::Assembly(self.dialect).scan_line(line, state);
        let is_fixed = has_ended || was_in_comment || state.is_in_comment() || self.brackets > 0;
        let fields = Fields::split(self.dialect, line, &tokens).filter(|_| !is_fixed);
        if structure.has_braces && self.dialect.description().style.indents_labels {
            for (_, sign) in blocks::punctuation(line, &tokens) {
                let opened = self.brackets + usize::from(matches!(sign, b'(' | b'['));
                self.brackets = opened.saturating_sub(usize::from(matches!(sign, b')' | b']')));
            }
        }

        let mut edges = blocks::edges(structure, line, &tokens);
        edges.retain(|(BlockEdge::Open(kind) | BlockEdge::Close(kind))| match kind {
            BlockKind::Braces => true,
            BlockKind::Words(index) => structure.blocks[*index].is_indented,
        });
        let statement = fields.unwrap_or_default();
        let closes_first = match edges.first() {
            Some(BlockEdge::Close(BlockKind::Braces)) => statement.operation.starts_with('}'),
            first => matches!(first, Some(BlockEdge::Close(_))),
        };
        let closed = closes_first.then(|| self.close(edges[0])).flatten();
        let place =
            closed.unwrap_or_else(|| self.place_of(&statement, blocks::operation(line, &tokens)));
        let placed = PlacedLine { fields, margin: self.level.margin, place };
        if !statement.operation.is_empty() || !statement.label.is_empty() {
            self.previous = if statement.operation.is_empty() { self.at_margin() } else { place };
            self.level.is_in_code = place.is_with_instructions
                || !statement.label.is_empty() && statement.operation.is_empty();
        }
        for &edge in &edges[usize::from(closes_first)..] {
            match edge {
                BlockEdge::Open(kind) => self.open(kind, place),
                BlockEdge::Close(_) => drop(self.close(edge)),
            }
        }
        placed
    }

    fn at_margin(&self) -> Place {
        Place { depth: self.level.margin, is_with_instructions: false }
    }

    fn place_of(&self, fields: &Fields, directive: &str) -> Place {
        let style = &self.dialect.description().style;
        let is_with_instructions = match () {
            () if fields.operation.starts_with('{') && fields.label.is_empty() => {
                return self.previous;
            }
            () if fields.operation.starts_with('{') || is_among(directive, style.margin_words) => {
                false
            }
            () if fields.operation.is_empty() => self.level.is_in_code || !style.indents_labels,
            () if is_among(directive, style.script_words) => {
                self.level.is_in_code || !fields.label.is_empty()
            }
            // The members of an enumeration, and the entries of a disk.
            () if !matches!(
                fields.kind,
                Some(TokenKind::Instruction | TokenKind::Directive | TokenKind::MacroCall)
            ) =>
            {
                fields.operation.starts_with(':') || self.level.is_in_code || !style.indents_labels
            }
            () => true,
        };
        if is_with_instructions {
            Place { depth: self.level.depth, is_with_instructions }
        } else {
            self.at_margin()
        }
    }

    fn open(&mut self, kind: BlockKind, opened_at: Place) {
        let indents_labels = self.dialect.description().style.indents_labels;
        let step = |moves: bool| usize::from(moves && self.outer.len() < DEEPEST);
        let inner = Level {
            margin: self.level.margin + step(indents_labels),
            depth: self.level.depth + step(indents_labels || opened_at.is_with_instructions),
            is_in_code: opened_at.is_with_instructions,
            opened_at,
        };
        self.outer.push((kind, std::mem::replace(&mut self.level, inner)));
    }

    /// Returns where the block began, if it is the innermost one.
    fn close(&mut self, edge: BlockEdge) -> Option<Place> {
        let (_, outer) = self.outer.pop_if(|(kind, _)| BlockEdge::Close(*kind) == edge)?;
        Some(std::mem::replace(&mut self.level, outer).opened_at)
    }
}
