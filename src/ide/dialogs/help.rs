//! What the program says of itself.

use egui::{Context, ScrollArea};

use super::{Answer, buttons, modal};

pub fn about(context: &Context) -> Answer<()> {
    modal(context, concat!("Trap15 ", env!("CARGO_PKG_VERSION")), 440.0, |ui| {
        ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
        ui.weak(concat!("Licence: ", env!("CARGO_PKG_LICENSE"), "."));
        ui.collapsing("The licences of the fonts", |ui| {
            ScrollArea::vertical().max_height(220.0).min_scrolled_height(220.0).show(ui, |ui| {
                ui.small(include_str!("../fonts/OFL.txt"));
                ui.small(include_str!("../fonts/Phosphor-LICENSE.txt"));
                ui.small(include_str!("../../../devices/easy68k/fonts/LICENSE.txt"));
                ui.small(include_str!("../../../packaging/licences/Hack-LICENSE.txt"));
                ui.small(include_str!("../../../packaging/licences/Ubuntu-Light-LICENSE.txt"));
                ui.small(include_str!("../../../packaging/licences/egui-icons-LICENSE.txt"));
            });
        });
        buttons(ui, &[("Close", ())], None)
    })
}
