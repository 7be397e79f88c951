//! The values that names in the source have in the running program.

use super::SourceInfo;
use crate::ide::documents::Document;
use trap15_debugger::{Runner, Session, c_expression_at, sign_extend};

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
