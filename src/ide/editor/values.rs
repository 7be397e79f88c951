//! The values that names in the source have in the running program.

use trap15_asm::TokenKind;
use trap15_machine::Processor;

use super::SourceInfo;
use crate::ide::documents::Document;
use trap15_debugger::{Runner, Session, c_expression_at, sign_extend, size_suffix};

/// How many items of a variable a tooltip shows.
const ITEMS: u32 = 8;

/// A register or a variable as it is now.
pub(super) struct Value {
    pub bits: u8,
    /// One for a register; for a variable, as many as follow it on its line.
    pub items: Vec<u32>,
}

impl Value {
    /// `name` is a register, perhaps with a size, or a symbol's full name.
    pub fn ask(runner: &mut Runner, name: &str) -> Option<std::sync::Arc<Option<Self>>> {
        let owned = name.to_owned();
        runner.ask(name, move |session| Self::of(session, &owned))
    }

    fn of(session: &mut Session, name: &str) -> Option<Self> {
        let readings = match session.program().symbol(name) {
            Some(_) => session.read_items(name, ITEMS)?,
            None => vec![session.read(name).ok()?],
        };
        let items = readings.iter().map(|reading| reading.value).collect();
        Some(Self { bits: readings.first()?.bits, items })
    }

    pub fn hex(&self, item: u32) -> String {
        format!("${item:0digits$X}", digits = usize::from(self.bits / 4))
    }

    pub fn signed(&self, item: u32) -> i64 {
        sign_extend(item.into(), self.bits)
    }
}

/// The name at a position in a compiled file, with the members and indexes that lead to it.
pub(super) fn c_expression(
    document: &Document,
    position: usize,
    source_info: SourceInfo,
) -> Option<String> {
    let (line, column) = document.buffer.line_and_byte(position);
    let text = source_info.is_compiled(document).then(|| document.buffer.line(line).to_string())?;
    // A caret may stand just after the name.
    let found = c_expression_at(&text, column);
    found.or_else(|| c_expression_at(&text, column.checked_sub(1)?)).map(str::to_owned)
}

/// What to watch to follow the selection, or the register or symbol at the caret.
pub fn watch_expression(document: &Document, source_info: SourceInfo) -> Option<String> {
    let (buffer, caret) = (&document.buffer, document.buffer.selection().caret);
    let symbol = || {
        source_info.analyse(document, caret, |analysis, cursor| {
            Some(analysis.symbol_at(cursor)?.0.name.clone())
        })
    };
    let symbol = || {
        let (name, program) = (symbol()?, &source_info.checked?.tracked.program);
        let program = source_info.running.map_or(program, |running| &running.program);
        Some(program.watch_expression(&name))
    };
    let selected =
        Some(buffer.selected_text()).filter(|text| !text.is_empty() && !text.contains('\n'));
    let in_c = || c_expression(document, caret, source_info);
    let text = selected
        .or_else(in_c)
        .or_else(symbol)
        .unwrap_or_else(|| buffer.text().slice(buffer.word_at(caret)).to_string());
    (!text.is_empty()).then_some(text)
}

/// The registers and variables that a line names, with their values: `d1.w = 42, a0 = $1032`.
pub(super) fn operands(session: &mut Session, text: &str) -> String {
    let program = session.program().clone();
    if program.steps_by_line(session.machine().pc()) {
        let values = session.values_in_line(text).into_iter();
        let shown: Vec<_> = values.map(|it| format!("{} = {}", it.expression, it.text)).collect();
        return shown.join(",  ");
    }
    let all = program.build.project.dialect.tokens(text);
    let operation = all.iter().find(|token| token.kind == TokenKind::Instruction);
    let operation = operation.map_or("", |token| &text[token.bytes.clone()]).to_lowercase();
    let is_68000 = program.processor() == Processor::M68000;
    let size = [".b", ".w", ".l"].into_iter().find(|size| operation.ends_with(size));

    let mut shown = Vec::new();
    for token in &all {
        let (name, after) = (&text[token.bytes.clone()], text[token.bytes.end..].to_lowercase());
        let is_numbered = |letters: [char; 2]| name.len() == 2 && name.starts_with(letters);
        let is_register = token.kind == TokenKind::Register;
        let is_address = is_register && is_68000 && !is_numbered(['d', 'D']);
        let expression = match token.kind {
            TokenKind::Register if name.eq_ignore_ascii_case("pc") => continue,
            TokenKind::Register if is_address => name.to_owned(),
            TokenKind::Register => {
                format!("{name}{}", size.filter(|&size| size != ".l").unwrap_or(""))
            }
            TokenKind::Symbol => {
                // Only where the instruction uses the variable itself, not a place worked out from it.
                let after = after.strip_prefix("(pc)").unwrap_or(&after);
                let is_computed = text[..token.bytes.start].ends_with(['#', '<', '>', '+', '-'])
                    || after.starts_with(['(', '+', '-'])
                    || (!is_68000 && after.starts_with([',', ')']))
                    || matches!(&*operation, "lea" | "pea");
                let Some(own) = program.variable_size(name).filter(|_| !is_computed) else {
                    continue;
                };
                format!("{name}{}", size.unwrap_or(size_suffix(if is_68000 { own } else { 1 })))
            }
            _ => continue,
        };
        let Ok(parsed) = program.parse(&expression) else { continue };
        let Some(value) = parsed.evaluate(session.machine()) else { continue };
        let entry = match sign_extend(value, parsed.bits()) {
            _ if parsed.bits() == 8 => format!("{expression} = {value}"),
            signed if is_address || signed.abs() > 0xFFFF => format!("{expression} = ${value:X}"),
            signed => format!("{expression} = {signed}"),
        };
        shown.extend((!shown.contains(&entry)).then_some(entry));
    }
    shown.join(",  ")
}
