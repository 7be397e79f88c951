//! An instruction's operands in the source's own words.

use trap15_asm::{Line, MapKind, TokenKind};
use trap15_machine::Machine;

use super::{LoadedProgram, instruction_at, read_bytes};

/// The one instruction or directive on a line.
pub(super) struct Statement<'a> {
    /// With its size, if it has one.
    pub operation: &'a str,
    pub is_instruction: bool,
    /// All of them, without the comment.
    pub operands: &'a str,
}

impl Statement<'_> {
    /// The size that follows the operation, in bytes.
    pub fn width(&self) -> Option<u8> {
        match self.operation.rsplit_once('.')?.1 {
            "b" | "B" => Some(1),
            "w" | "W" => Some(2),
            "l" | "L" => Some(4),
            _ => None,
        }
    }
}

impl LoadedProgram {
    /// The operands of the instruction at `address` as the source writes them, while memory still
    /// holds what was assembled from that. Otherwise as the disassembler does.
    pub(super) fn operands_at(&self, machine: &mut dyn Machine, address: u32) -> String {
        let found = instruction_at(machine, address, &|address| self.label_at(address));
        let instruction = found.text.rsplit_once("; ").map_or(&*found.text, |(_, after)| after);
        let disassembled = instruction.split_once(' ').map_or("", |(_, operands)| operands);
        let is_intact = self.holds(address, &read_bytes(machine, address, found.length as usize));
        let count = |operands| split_operands(operands).len();
        let written = self.written_operands(address, found.length);
        let written = written.filter(|it| is_intact && count(it) == count(disassembled));
        written.unwrap_or(disassembled).into()
    }

    /// `None` for a line with no operation, or with several.
    pub(super) fn statement(&self, line: Line) -> Option<Statement<'_>> {
        let text = self.line_text(line);
        let tokens = self.build.project.dialect.tokens(text);
        let mut operations = tokens.iter().filter(|token| {
            token.kind.is_built_in_operation() || token.kind == TokenKind::MacroCall
        });
        let operation = operations.next().filter(|_| operations.next().is_none())?;
        let ends_operands = |token: &&trap15_asm::Token| {
            token.kind == TokenKind::Comment && token.bytes.start >= operation.bytes.end
        };
        let end = tokens.iter().find(ends_operands).map_or(text.len(), |token| token.bytes.start);
        Some(Statement {
            operation: operation.text(text),
            is_instruction: operation.kind == TokenKind::Instruction,
            operands: text[operation.bytes.end..end].trim(),
        })
    }

    /// The operands of the instruction at `address`, if a line of source is that instruction alone.
    /// A macro's body may name its parameters instead, and so does not count.
    fn written_operands(&self, address: u32, length: u32) -> Option<&str> {
        let entry = self.entry_at(address).filter(|entry| {
            entry.kind == MapKind::Code
                && (entry.address.offset, entry.len) == (address, length)
                && entry.line == entry.site
        })?;
        let statement = self.statement(entry.line).filter(|it| it.is_instruction)?;
        Some(statement.operands)
    }
}

/// Splits at the commas that are outside brackets and quotes.
pub(super) fn split_operands(operands: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let separates = |character| {
        match (character, quote) {
            (_, Some(open)) => quote = (character != open).then_some(open),
            ('\'' | '"', _) => quote = Some(character),
            ('(' | '{', _) => depth += 1,
            (')' | '}', _) => depth -= 1,
            _ => return character == ',' && depth == 0,
        }
        false
    };
    operands.split(separates).map(str::trim).filter(|operand| !operand.is_empty()).collect()
}
