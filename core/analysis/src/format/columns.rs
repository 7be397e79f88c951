//! Chooses the columns of a file, and writes its lines in them.

use trap15_asm::{LineStyle, TokenKind};

use super::fields::Fields;
use super::nesting::{Place, PlacedLine};
use crate::TabStops;

/// How far a block is indented, in a file that is not indented with tabs.
const INDENT: usize = 4;
/// The distances from the margin that instructions may have, where nothing else decides.
const INSTRUCTION_OFFSETS: [usize; 6] = [4, 8, 12, 16, 20, 24];
/// A name longer than this, or a statement this far past the usual column of comments, does not
/// move its neighbours.
const LONGEST_ALIGNED_NAME: usize = 39;
const MOST_COMMENT_SHIFT: usize = 24;

pub struct Columns<'s> {
    style: &'s LineStyle,
    tab_stops: TabStops,
    uses_tabs: bool,
    indent: usize,
    instruction_offset: usize,
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn is_instruction(fields: &Fields) -> bool {
    matches!(fields.kind, Some(TokenKind::Instruction | TokenKind::MacroCall))
}

impl<'s> Columns<'s> {
    /// Keeps what most of the file's statements already do: tabs or spaces, and their column, if
    /// that leaves room for most labels. Otherwise they go where nine labels in ten fit.
    pub fn of_file(style: &'s LineStyle, tab_stops: TabStops, lines: &[PlacedLine]) -> Self {
        let instructions = lines.iter().filter(|line| line.place.is_with_instructions);
        let instructions =
            instructions.filter_map(|it| Some((it.place, it.fields.filter(is_instruction)?)));
        let (bare, labelled): (Vec<_>, Vec<_>) =
            instructions.partition(|(_, it)| it.label.is_empty());
        let with_tabs = bare.iter().filter(|(_, fields)| fields.indentation.starts_with('\t'));
        let uses_tabs = 2 * with_tabs.count() > bare.len();
        let indent = match tab_stops {
            TabStops::Every(size) if uses_tabs => usize::from(size.max(1)),
            _ => INDENT,
        };
        let columns = Self { style, tab_stops, uses_tabs, indent, instruction_offset: 0 };

        let fitting = |offset| labelled.iter().filter(|(_, it)| width(it.label) < offset).count();
        let is_habit = |&offset: &usize| {
            let is_there = |(place, fields): &&(Place, Fields)| {
                tab_stops.width(fields.indentation.chars()) == place.depth * indent + offset
            };
            2 * bare.iter().filter(is_there).count() > bare.len()
                && 2 * fitting(offset) >= labelled.len()
        };
        let is_roomy = |&offset: &usize| {
            offset >= style.instruction_offset && 10 * fitting(offset) >= 9 * labelled.len()
        };
        let offsets @ [.., furthest] = INSTRUCTION_OFFSETS.map(|offset| columns.round_up(offset));
        let offset = offsets.into_iter().find(is_habit).or(offsets.into_iter().find(is_roomy));
        Self { instruction_offset: offset.unwrap_or(furthest), ..columns }
    }

    /// The first column from `column` on at which a field may begin.
    fn round_up(&self, column: usize) -> usize {
        if self.uses_tabs {
            self.tab_stops.after(column.saturating_sub(1))
        } else {
            column.next_multiple_of(INDENT)
        }
    }

    fn column_of(&self, line: &PlacedLine) -> usize {
        line.place.depth * self.indent
            + if line.place.is_with_instructions { self.instruction_offset } else { 0 }
    }

    /// Adds space up to `column`, and after any text at least one.
    fn pad(&self, text: &mut String, column: usize) {
        let mut reached = self.tab_stops.width(text.chars());
        if reached >= column && !text.is_empty() {
            return text.push(' ');
        }
        while self.uses_tabs && self.tab_stops.after(reached) <= column {
            text.push('\t');
            reached = self.tab_stops.after(reached);
        }
        text.extend(std::iter::repeat_n(' ', column - reached));
    }

    /// The new text of each of some lines that have no blank one between them.
    pub fn write_paragraph(&self, lines: &[PlacedLine]) -> Vec<Option<String>> {
        let is_table = |line: &PlacedLine| {
            line.fields.is_none_or(|it| {
                it.kind == Some(TokenKind::Directive)
                    || it.label.is_empty() && it.operation.is_empty()
            })
        };
        let mut texts = Vec::new();
        for run in lines.chunk_by(|one, next| is_table(one) && is_table(next)) {
            let least = if is_table(&run[0]) { self.table_column(run) } else { 0 };
            texts.extend(run.iter().map(|line| Some(self.write_code(line, &line.fields?, least))));
        }
        self.add_comments(lines, &mut texts);
        texts
    }

    /// Constants and data line up after the longest of their names.
    fn table_column(&self, run: &[PlacedLine]) -> usize {
        let names = run.iter().filter_map(|line| Some((line.margin, width(line.fields?.label))));
        let names = names.filter(|(_, name)| (1..=LONGEST_ALIGNED_NAME).contains(name));
        names
            .map(|(margin, name)| self.round_up(margin * self.indent + name + 1))
            .max()
            .unwrap_or(0)
    }

    /// All of a line but its comment. Its statement begins no further left than `least`.
    fn write_code(&self, line: &PlacedLine, fields: &Fields, least: usize) -> String {
        let mut text = String::new();
        if !fields.label.is_empty() {
            self.pad(&mut text, line.margin * self.indent);
            text += fields.label;
        }
        if fields.operation.is_empty() {
            return text;
        }
        // Only data goes with the table around it: an unnamed `ENDM` or `ORG` keeps its own column.
        let is_in_table = !fields.label.is_empty() || self.is_data(fields);
        let column = self.column_of(line).max(if is_in_table && line.place.is_with_instructions {
            least
        } else {
            0
        });
        self.pad(&mut text, column);
        text += fields.operation;
        if !fields.operands.is_empty() {
            let offset = self.style.operand_offset.filter(|_| fields.operation != "=");
            self.pad(&mut text, offset.map_or(0, |offset| self.round_up(column + offset)));
            text += fields.operands;
        }
        text
    }

    fn is_data(&self, fields: &Fields) -> bool {
        trap15_asm::is_among(trap15_asm::without_size(fields.operation), self.style.data_words)
    }

    fn add_comments(&self, lines: &[PlacedLine], texts: &mut [Option<String>]) {
        let has_both = |line: &PlacedLine, code: &str| {
            !code.is_empty() && line.fields.is_some_and(|fields| !fields.comment.is_empty())
        };
        let commented = || {
            let written =
                lines.iter().zip(&*texts).filter_map(|(line, text)| Some((line, text.as_ref()?)));
            written.filter(|(line, code)| has_both(line, code))
        };
        let depth = commented().map(|(line, _)| line.place.depth).min().unwrap_or(0);
        let usual = self
            .round_up(depth * self.indent + self.instruction_offset + self.style.comment_offset);
        let ends =
            commented().map(|(_, code)| self.round_up(self.tab_stops.width(code.chars()) + 1));
        let column = ends.filter(|&end| end <= usual + MOST_COMMENT_SHIFT).fold(usual, usize::max);

        // Where the comment of the line above began, before and after, if there is code before it.
        let mut above: Option<(usize, usize)> = None;
        for (line, text) in lines.iter().zip(texts) {
            let continued = above.take();
            let (Some(fields), Some(text)) = (line.fields, text) else { continue };
            if fields.comment.is_empty() {
                continue;
            }
            let before = self.tab_stops.width(fields.before_comment.chars());
            let continued = continued.filter(|&(old, _)| old == before && text.is_empty());
            let follows_code = continued.is_some() || !text.is_empty();
            match continued {
                Some((_, new)) => self.pad(text, new),
                None if follows_code => self.pad(text, column),
                // A comment in the first column is a banner, or code that has been put aside.
                None if before == 0 => {}
                None => self.pad(text, self.column_of(line)),
            }
            above = follows_code.then(|| (before, self.tab_stops.width(text.chars())));
            *text += fields.comment;
        }
    }
}
