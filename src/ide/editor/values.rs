//! The values that names in the source have in the running program.

use super::Knowledge;
use crate::analysis::{TokenKind, tokens};
use crate::debugger::{Runner, Session, read_value, sign_extend};
use crate::ide::debug;
use crate::ide::documents::Document;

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
        let program = session.program().clone();
        let Some(symbol) = program.assembly.symbol(name) else {
            let register = program.parse(name).ok()?;
            let items = vec![register.evaluate(session.machine())? as u32];
            return Some(Self { bits: register.bits(), items });
        };
        let size = program.variable_size(name)?;
        let count = (program.entry_at(symbol.value)?.len / size).clamp(1, ITEMS);
        let item = |index| {
            read_value(session.machine(), symbol.value.wrapping_add(index * size), size as usize)
        };
        Some(Self { bits: size as u8 * 8, items: (0..count).map(item).collect() })
    }

    pub fn hex(&self, item: u32) -> String {
        format!("${item:0digits$X}", digits = usize::from(self.bits / 4))
    }

    pub fn signed(&self, item: u32) -> i64 {
        sign_extend(item.into(), self.bits)
    }
}

/// What to watch to follow the selection, or the register or symbol at the caret.
pub fn watch_expression(document: &Document, knowledge: Knowledge) -> Option<String> {
    let (buffer, caret) = (&document.buffer, document.buffer.selection().caret);
    let symbol = || {
        knowledge.analyse(document, caret, |analysis, cursor| {
            Some(analysis.symbol_at(cursor)?.0.name.clone())
        })
    };
    let symbol = || {
        let (name, program) = (symbol()?, &knowledge.checked?.tracked.program);
        // Whoever watches a variable wants its content, not its address.
        let program = knowledge.running.map_or(program, |running| &running.program);
        Some(format!("{name}{}", program.variable_size(&name).map_or("", debug::size_suffix)))
    };
    let selected =
        Some(buffer.selected_text()).filter(|text| !text.is_empty() && !text.contains('\n'));
    let text = selected
        .or_else(symbol)
        .unwrap_or_else(|| buffer.text().slice(buffer.word_at(caret)).to_string());
    (!text.is_empty()).then_some(text)
}

/// The registers and variables that a line names, with their values: `d1 = 42, a0 = $1032`.
pub(super) fn operands(session: &mut Session, text: &str) -> String {
    let all = tokens(session.program().assembly.dialect, text);
    let operation = all.iter().find(|token| token.kind == TokenKind::Instruction);
    let operation = operation.map_or("", |token| &text[token.bytes.clone()]).to_lowercase();
    let size = operation
        .rfind('.')
        .map(|dot| &operation[dot..])
        .filter(|size| matches!(*size, ".b" | ".w"));
    let mut shown = Vec::new();
    for token in
        all.iter().filter(|token| matches!(token.kind, TokenKind::Register | TokenKind::Symbol))
    {
        let name = &text[token.bytes.clone()];
        let is_register = token.kind == TokenKind::Register;
        let is_data = is_register && name.len() == 2 && name.starts_with(['d', 'D']);
        let is_address =
            is_register && !is_data && name.starts_with(['a', 'A', 's', 'S']) && name.len() == 2;
        let name = format!("{name}{}", size.filter(|_| is_data).unwrap_or_default());
        let is_taken_as_address =
            text[..token.bytes.start].ends_with('#') || matches!(&*operation, "lea" | "pea");
        let value = Value::of(session, &name).filter(|_| is_register || !is_taken_as_address);
        if let Some(value) = value.filter(|_| !name.eq_ignore_ascii_case("pc")) {
            let (item, signed) = (value.items[0], value.signed(value.items[0]));
            let entry = match value.bits {
                8 => format!("{name} = {item}"),
                _ if is_address || signed.abs() > 0xFFFF => format!("{name} = ${item:X}"),
                _ => format!("{name} = {signed}"),
            };
            shown.extend((!shown.contains(&entry)).then_some(entry));
        }
    }
    shown.join(",  ")
}
