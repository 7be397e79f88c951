//! The picker of a colour that is written as a number.

use std::ops::Range;

use egui::{Id, Popup, PopupCloseBehavior, Pos2, Ui};
use trap15_analysis::{Swatch, with_colour};
use trap15_assets::Gamut;

use crate::ide::colour_picker;
use crate::ide::text::{Buffer, Revision};

pub(super) struct ColourMenu {
    gamut: Gamut,
    colour: u32,
    /// The number as it was first written, and its place in the text then.
    literal: String,
    place: Range<usize>,
    corner: Pos2,
    /// Of the text as the picker last left it. Any other edit closes the picker.
    revision: Revision,
    has_edited: bool,
    is_new: bool,
}

impl ColourMenu {
    pub fn new(buffer: &Buffer, line: usize, swatch: &Swatch, gamut: Gamut, corner: Pos2) -> Self {
        let [start, end] =
            [swatch.bytes.start, swatch.bytes.end].map(|byte| buffer.position_in_line(line, byte));
        Self {
            gamut,
            colour: swatch.value,
            literal: buffer.text().slice(start..end).to_string(),
            place: start..end,
            corner,
            revision: buffer.revision(),
            has_edited: false,
            is_new: true,
        }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, buffer: &mut Buffer) -> bool {
        let mut is_open = buffer.revision() == self.revision;
        // The click that opened it was outside it.
        let closing = match std::mem::take(&mut self.is_new) {
            true => PopupCloseBehavior::IgnoreClicks,
            false => PopupCloseBehavior::CloseOnClickOutside,
        };
        let popup =
            Popup::new(Id::unique("colour menu"), ui.ctx().clone(), self.corner, ui.layer_id());
        let popup = popup.close_behavior(closing).open_bool(&mut is_open);
        let picked = popup.show(|ui| colour_picker::show(ui, self.gamut, self.colour));
        if let Some(colour) = picked.and_then(|shown| shown.inner) {
            // All that is tried in one visit is undone in one step.
            if std::mem::replace(&mut self.has_edited, true) {
                buffer.undo();
            }
            buffer.replace(self.place.clone(), &with_colour(&self.literal, self.gamut, colour));
            (self.colour, self.revision) = (colour, buffer.revision());
            ui.ctx().request_repaint();
        }
        is_open
    }
}
