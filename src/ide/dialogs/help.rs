//! The list of keys, and what the program says of itself.

use egui::{Context, Grid, ScrollArea};

use super::{Answer, buttons, modal};
use crate::ide::actions::MENUS;
use crate::ide::theme;

pub fn shortcuts(context: &Context) -> Answer<()> {
    modal(context, "Keys", 980.0, |ui| {
        let height = context.content_rect().height() - 190.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(540.0)).show(
            ui,
            |ui| {
                let pages: [&[&str]; 3] = [&["Run", "Help"], &["Edit", "View"], &["File", "Go"]];
                ui.columns(pages.len(), |columns| {
                    for (ui, titles) in columns.iter_mut().zip(pages) {
                        for menu in MENUS.iter().filter(|menu| titles.contains(&menu.title)) {
                            ui.label(theme::bold(menu.title));
                            let grid =
                                Grid::new(menu.title).spacing([12.0, 0.0]).min_row_height(18.0);
                            grid.min_col_width(96.0).show(ui, |ui| {
                                let entries = menu.groups.iter().copied().flatten();
                                for entry in entries.filter(|entry| !entry.keys().is_empty()) {
                                    ui.weak(entry.shortcut(context));
                                    ui.label(entry.title.trim_end_matches('…'));
                                    ui.end_row();
                                }
                            });
                        }
                    }
                });
            },
        );
        buttons(ui, &[("Close", ())], None)
    })
}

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
