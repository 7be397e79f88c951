//! Searching memory, and filling, copying and saving a block of it.

use anyhow::{Context, Result, ensure};
use egui::Ui;
use trap15_machine::Event;

use super::ByteSelection;
use crate::ide::debug::DebugContext;
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{LoadedProgram, Radix, Session, read_bytes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tool {
    Search,
    Block,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tools {
    open: Option<Tool>,
    sought: String,
    /// A search that is under way, from this address.
    searching: Option<u32>,
    not_found: bool,
    from: String,
    length: String,
    operand: String,
}

/// Hex bytes such as `4E 75`, or else text, which quotes make certain.
fn pattern(typed: &str) -> Vec<u8> {
    let digits = typed.replace([' ', ',', '$'], "");
    let pair = |pair: &[u8]| {
        u8::from_str_radix(str::from_utf8(pair).ok().filter(|p| p.len() == 2)?, 16).ok()
    };
    let hex: Option<Vec<u8>> = digits.as_bytes().chunks(2).map(pair).collect();
    hex.unwrap_or_else(|| {
        encoding_rs::WINDOWS_1252.encode(typed.trim_matches(['"', '\''])).0.into_owned()
    })
}

/// The next match at or after `from`, going round at the end of memory.
fn search(session: &mut Session, from: u32, pattern: &[u8]) -> Option<u32> {
    let processor = session.machine().processor();
    let last = processor.last_address();
    let memory = read_bytes(session.machine(), from, last as usize + pattern.len());
    let offset = memchr::memmem::find(&memory, pattern)?;
    Some(processor.base_of(from) | from.wrapping_add(offset as u32) & last)
}

impl Tools {
    pub fn buttons(&mut self, ui: &mut Ui, selection: ByteSelection) {
        for (tool, symbol, name) in [
            (Tool::Search, icon::SEARCH, "Search memory"),
            (Tool::Block, icon::EDIT, "Fill, copy or save a block"),
        ] {
            if widgets::icon_button(ui, symbol, name).clicked() {
                self.open = (self.open != Some(tool)).then_some(tool);
                (self.from, self.length) =
                    (format!("${:X}", selection.first()), selection.length().to_string());
            }
        }
    }

    /// Gives what a search has found.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
        selection: ByteSelection,
    ) -> Option<ByteSelection> {
        match self.open? {
            Tool::Search => {
                ui.horizontal_wrapped(|ui| self.search_bar(ui, context, program, selection)).inner
            }
            Tool::Block => {
                ui.horizontal_wrapped(|ui| self.block_bar(ui, context));
                None
            }
        }
    }

    fn search_bar(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
        selection: ByteSelection,
    ) -> Option<ByteSelection> {
        let field = widgets::text_field(ui, &mut self.sought, "Hex bytes or \"text\"", 170.0);
        let sought = pattern(&self.sought);
        if (widgets::submitted(&field) | ui.button("Find next").clicked()) && !sought.is_empty() {
            self.searching = Some(selection.first() + 1);
            field.request_focus();
        }
        if self.not_found && self.searching.is_none() {
            ui.colored_label(theme::palette(ui).warning, "Not in memory");
        }
        let (from, length) = (self.searching?, sought.len() as u32);
        let found = *context
            .runner
            .ask((from, sought.clone()), move |session| search(session, from, &sought))?;
        (self.searching, self.not_found) = (None, found.is_none());
        let last = program.processor().last_address();
        found.map(|anchor| ByteSelection {
            anchor,
            cursor: (anchor + length.saturating_sub(1)).min(anchor | last),
        })
    }

    fn block_bar(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        ui.weak("From");
        widgets::text_field(ui, &mut self.from, "Start", 70.0);
        ui.weak("bytes");
        widgets::text_field(ui, &mut self.length, "Length", 56.0);
        widgets::text_field(ui, &mut self.operand, "Pattern or destination", 140.0);
        let Self { from, length, operand, .. } = self.clone();
        let block = move |session: &mut Session| -> Result<(u32, u32)> {
            let (from, length) =
                (session.typed_address(&from)?, session.typed_value(&length, Radix::Unsigned)?);
            ensure!(
                length <= session.machine().processor().last_address() + 1,
                "That is more than all of memory"
            );
            Ok((from, length))
        };
        let [fill, copy, save] = ["Fill", "Copy to", "Save…"].map(|name| ui.button(name).clicked());
        if fill {
            context.runner.perform(move |session| {
                let ((address, length), pattern) = (block(session)?, pattern(&operand));
                ensure!(!pattern.is_empty(), "Type the bytes to fill with, such as 00 or DE AD");
                session.apply(Event::Poke {
                    address,
                    bytes: pattern.into_iter().cycle().take(length as usize).collect(),
                });
                Ok(format!("Filled {length} bytes"))
            });
        } else if copy {
            context.runner.perform(move |session| {
                let (from, length) = block(session)?;
                let address =
                    session.typed_address(&operand).context("Type the address to copy to")?;
                let bytes = read_bytes(session.machine(), from, length as usize);
                session.apply(Event::Poke { address, bytes });
                Ok(format!("Copied {length} bytes"))
            });
        } else if save {
            context.save_as("memory.bin", move |session| {
                block(session)
                    .map(|(from, length)| read_bytes(session.machine(), from, length as usize))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::pattern;

    #[test]
    fn a_pattern_is_hex_unless_it_cannot_be_or_is_quoted() {
        assert_eq!(pattern("4E 75"), [0x4E, 0x75]);
        assert_eq!(pattern("\"face\""), b"face");
        assert_eq!(pattern("hello"), b"hello");
    }
}
