//! How the memory pane groups bytes into numbers and writes them.

use egui::Ui;
use serde::{Deserialize, Serialize};
use trap15_debugger::Radix;

use crate::ide::theme::icon;

/// Layouts store it, so keep the names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum CellSize {
    #[default]
    Bytes,
    Words,
    Longs,
}

const SIZES: [(CellSize, &str, u32); 3] =
    [(CellSize::Bytes, "Bytes", 1), (CellSize::Words, "Words", 2), (CellSize::Longs, "Longs", 4)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct CellFormat {
    size: CellSize,
    pub radix: Radix,
    pub hides_labels: bool,
}

impl CellFormat {
    pub fn bytes(self) -> u32 {
        SIZES[self.size as usize].2
    }

    /// The characters of one cell, without the space after it.
    pub fn width(self) -> usize {
        self.radix.width(self.bytes() as u8 * 8)
    }

    pub fn write(self, value: u32) -> String {
        format!("{:>1$}", self.radix.format(value, self.bytes() as u8 * 8), self.width())
    }

    /// Only these are typed over digit by digit. Any other number is entered whole.
    pub fn is_hex_bytes(self) -> bool {
        (self.size, self.radix) == (CellSize::Bytes, Radix::Hex)
    }

    pub fn picker(&mut self, ui: &mut Ui) {
        let title =
            format!("{}, {}", SIZES[self.size as usize].1, self.radix.title().to_lowercase());
        let menu = ui.menu_button(format!("{title} {}", icon::DOWN), |ui| {
            for (size, name, _) in SIZES {
                ui.radio_value(&mut self.size, size, name);
            }
            ui.separator();
            for radix in Radix::ALL {
                ui.radio_value(&mut self.radix, radix, radix.title());
            }
            ui.separator();
            let mut shows_labels = !self.hides_labels;
            ui.checkbox(&mut shows_labels, "Labels");
            self.hides_labels = !shows_labels;
        });
        menu.response.on_hover_text("How memory is shown");
    }
}
