//! A window on the whole address space: as numbers and text, or as a picture.

mod bitmap;
mod cells;
mod grid;
mod tools;
mod typing;

use egui::Ui;
use serde::{Deserialize, Serialize};

use super::value::Previous;
use super::{DebugContext, DebugRequest, bank_picker};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::LoadedProgram;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MemoryPane {
    /// What the user typed to get here. The pane goes wherever its value goes.
    follow: String,
    /// The first address on show; `None` until it has been anywhere.
    top: Option<u32>,
    cells: cells::CellFormat,
    /// An address at which a cell starts, since a table of longs need not lie at a multiple of 4.
    cell_start: u32,
    is_bitmap: bool,
    bitmap: bitmap::Bitmap,
    #[serde(skip)]
    followed: Option<u32>,
    /// An address to bring into view.
    #[serde(skip)]
    reveal: Option<u32>,
    #[serde(skip)]
    selection: ByteSelection,
    #[serde(skip)]
    typing: typing::Typing,
    #[serde(skip)]
    previous: Previous<(u32, Vec<u8>)>,
    #[serde(skip)]
    tools: tools::Tools,
}

#[derive(Clone, Copy, Debug, Default)]
struct ByteSelection {
    anchor: u32,
    cursor: u32,
}

impl ByteSelection {
    fn at(address: u32) -> Self {
        Self { anchor: address, cursor: address }
    }

    fn first(self) -> u32 {
        self.anchor.min(self.cursor)
    }

    fn length(self) -> u32 {
        self.anchor.abs_diff(self.cursor) + 1
    }

    fn contains(self, address: u32) -> bool {
        address.wrapping_sub(self.first()) < self.length()
    }
}

impl MemoryPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let processor = program.processor();
        if self.top.is_none() {
            self.jump_to(processor.wrap(program.first_variable().unwrap_or(context.view.pc)));
        }
        if let Some(address) = context.state.memory_jump.take() {
            self.follow.clear();
            self.jump_to(processor.wrap(address));
        }
        // The pane may have been left in a bank that this program does not have.
        let is_gone = |bank: u8| u16::from(bank) >= context.view.banks.count;
        if let Some(top) = self.top.filter(|&top| processor.bank_of(top).is_some_and(is_gone)) {
            self.jump_to(top & processor.last_address());
        }
        ui.horizontal(|ui| self.toolbar(ui, context, program));
        if let Some(found) = self.tools.show(ui, context, program, self.selection) {
            (self.selection, self.reveal) = (found, Some(found.first()));
        }
        if self.is_bitmap {
            let top = self.top.insert(self.reveal.take().or(self.top).unwrap_or(0));
            self.bitmap.show(ui, context, program, top);
        } else {
            self.show_grid(ui, context, program);
        }
    }

    fn go_to(&mut self, address: u32) {
        (self.selection, self.reveal) = (ByteSelection::at(address), Some(address));
    }

    /// Goes to an address that the user named, and starts a cell there.
    fn jump_to(&mut self, address: u32) {
        self.cell_start = address;
        self.go_to(address);
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
        let width = (ui.available_width()
            - if context.view.banks.count == 0 { 240.0 } else { 340.0 })
        .clamp(70.0, 220.0);
        let field = widgets::text_field(ui, &mut self.follow, "Address, symbol or register", width);
        if widgets::submitted(&field) {
            self.followed = None;
        }
        let target =
            (!self.follow.trim().is_empty()).then(|| context.address_of(&self.follow)).flatten();
        if let Some(&Ok(address)) = target.as_ref()
            && self.followed.replace(address) != Some(address)
        {
            self.jump_to(program.processor().wrap(address));
        }
        if let Some(address) = bank_picker::show(ui, context.view.banks, self.top.unwrap_or(0)) {
            self.follow.clear();
            self.jump_to(address);
        }
        if !self.is_bitmap {
            let bytes = self.cells.bytes();
            self.cells.picker(ui);
            if self.cells.bytes() != bytes {
                self.jump_to(self.selection.first());
            }
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        self.tools.buttons(ui, self.selection);
        let (symbol, name) = if self.is_bitmap {
            (icon::MEMORY, "View as numbers")
        } else {
            (icon::IMAGE, "View as a bitmap")
        };
        if widgets::icon_button(ui, symbol, name).clicked() {
            self.is_bitmap = !self.is_bitmap;
            self.reveal = Some(self.selection.first());
        }
        if widgets::icon_button(ui, icon::ADD, "Open another memory pane").clicked() {
            context.requests.push(DebugRequest::AddMemoryPane);
        }
        ui.add_space(6.0);
        let palette = theme::palette(ui);
        let (text, colour) = match target {
            Some(Err(problem)) if !field.has_focus() => (problem, palette.error),
            _ if self.selection.length() > 1 => {
                let place = program.describe(self.selection.first());
                (format!("{} bytes at {place}", self.selection.length()), palette.muted)
            }
            _ => {
                (program.describe(context.view.banks.resolve(self.selection.cursor)), palette.muted)
            }
        };
        ui.add(egui::Label::new(egui::RichText::new(text).color(colour)).truncate());
    }
}
