//! The values of the registers and variables that a line of source names.

use trap15_asm::{Token, TokenKind};
use trap15_machine::{Processor, RegisterRole};

use super::{LoadedProgram, Session, sign_extend, size_suffix};

impl Session {
    /// Each once, as an editor shows them beside the line: `d1.w = 42,  a0 = $1032`.
    pub fn operand_values(&mut self, line: &str) -> String {
        let program = self.program().clone();
        if program.steps_by_line(self.machine().pc()) {
            let values = self.values_in_line(line).into_iter();
            let shown: Vec<_> =
                values.map(|it| format!("{} = {}", it.expression, it.text)).collect();
            return shown.join(",  ");
        }
        let tokens = program.build.project.dialect.tokens(line);
        let mnemonic = tokens.iter().find(|token| token.kind == TokenKind::Instruction);
        let mnemonic = mnemonic.map_or("", |token| token.text(line)).to_lowercase();

        let mut shown = Vec::new();
        for token in &tokens {
            let entry = Operand::of(token, line, &mnemonic, &program)
                .and_then(|operand| self.describe_operand(&operand));
            shown.extend(entry.filter(|entry| !shown.contains(entry)));
        }
        shown.join(",  ")
    }

    fn describe_operand(&mut self, Operand { expression, is_address }: &Operand) -> Option<String> {
        let parsed = self.program().parse(expression).ok()?;
        let value = parsed.evaluate(self.machine())?;
        Some(match sign_extend(value, parsed.bits()) {
            _ if parsed.bits() == 8 => format!("{expression} = {value}"),
            signed if *is_address || signed.abs() > 0xFFFF => format!("{expression} = ${value:X}"),
            signed => format!("{expression} = {signed}"),
        })
    }
}

struct Operand {
    /// What reads it, in the size that the instruction uses.
    expression: String,
    is_address: bool,
}

impl Operand {
    fn of(token: &Token, line: &str, mnemonic: &str, program: &LoadedProgram) -> Option<Self> {
        let (name, processor) = (token.text(line), program.processor());
        let size = [".b", ".w", ".l"].into_iter().find(|size| mnemonic.ends_with(size));
        let data = |suffix: &str| Self { expression: format!("{name}{suffix}"), is_address: false };
        match token.kind {
            TokenKind::Register => {
                match processor.register_index(name).map(|it| processor.registers()[it].role) {
                    Some(RegisterRole::ProgramCounter) => None,
                    Some(RegisterRole::Data) => {
                        Some(data(size.filter(|&size| size != ".l").unwrap_or("")))
                    }
                    _ => Some(Self { expression: name.into(), is_address: true }),
                }
            }
            TokenKind::Symbol if is_used_directly(token, line, mnemonic, processor) => {
                let item = program.variable_size(name)?;
                let unsized_access = match processor {
                    Processor::M68000 => item,
                    Processor::Mos6510 => 1,
                };
                Some(data(size.unwrap_or(size_suffix(unsized_access))))
            }
            _ => None,
        }
    }
}

/// Whether the instruction uses the variable itself, and not its address or a place worked out from it.
fn is_used_directly(symbol: &Token, line: &str, mnemonic: &str, processor: Processor) -> bool {
    let (before, after) = (&line[..symbol.bytes.start], line[symbol.bytes.end..].to_lowercase());
    let after = after.strip_prefix("(pc)").unwrap_or(&after);
    let is_in_another_mode = match processor {
        Processor::M68000 => matches!(mnemonic, "lea" | "pea"),
        Processor::Mos6510 => after.starts_with([',', ')']),
    };
    !(before.ends_with(['#', '<', '>', '+', '-'])
        || after.starts_with(['(', '+', '-'])
        || is_in_another_mode)
}
