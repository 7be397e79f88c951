//! The dialogs that choose what to export, and which disk to change.

use std::path::Path;
use std::task::Poll;

use egui::{Button, Context, Grid};
use trap15_machine::Drive;
use trap15_project::Project;

use crate::ide::dialogs::{self, Answer};
use crate::ide::folders;
use crate::ide::project::ExportKind;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::ListRow;

/// Each names a drive by its index.
#[derive(Clone, Copy)]
pub(super) enum DiskChange {
    Insert(u8),
    Eject(u8),
}

pub(super) fn choose_export(
    context: &Context,
    project: &Project,
    crunch: &mut bool,
) -> Answer<ExportKind> {
    dialogs::modal(context, "Export the program", 440.0, |ui| {
        let formats = project.target.formats().iter().map(|&format| ExportKind::Program {
            format,
            crunch: *crunch && format.can_be_crunched(),
        });
        let mut chosen = None;
        ui.spacing_mut().item_spacing.y = 2.0;
        let listing = project.format.is_none().then_some(ExportKind::Listing);
        for export in formats.chain(listing).chain([ExportKind::Page]) {
            let title = match export {
                ExportKind::Program { format, .. } => format.title(),
                ExportKind::Listing => "Listing",
                ExportKind::Page => "Web page that plays it",
            };
            let extension = format!(".{}", export.extension());
            let row = ListRow::new(title)
                .icon(icon::EXPORT, theme::palette(ui).accent)
                .detail(&extension);
            chosen = row.height(30.0).show(ui).clicked().then_some(export).or(chosen);
        }
        if project.target.formats().iter().any(|format| format.can_be_crunched()) {
            ui.add_space(6.0);
            ui.checkbox(crunch, "Crunch the program, so that it unpacks itself");
        }
        let cancelled = dialogs::buttons(ui, &[], Some("Cancel"));
        chosen.map_or(cancelled, |export| Poll::Ready(Some(export)))
    })
}

pub(super) fn choose_disk_change(context: &Context, drives: &[Drive]) -> Answer<DiskChange> {
    dialogs::modal(context, "Change a disk", 440.0, |ui| {
        let mut chosen = None;
        Grid::new("drives").spacing([12.0, 8.0]).show(ui, |ui| {
            for (index, Drive { name, disk }) in (0..).zip(drives) {
                ui.weak(*name);
                ui.label(
                    disk.as_ref().map_or("Empty".into(), |it| folders::file_name(Path::new(it))),
                );
                if ui.button("Insert…").accessible_name(format!("Insert in {name}")).clicked() {
                    chosen = Some(DiskChange::Insert(index));
                }
                let eject = ui.add_enabled(disk.is_some(), Button::new("Eject"));
                if eject.accessible_name(format!("Eject {name}")).clicked() {
                    chosen = Some(DiskChange::Eject(index));
                }
                ui.end_row();
            }
        });
        let cancelled = dialogs::buttons(ui, &[], Some("Cancel"));
        chosen.map_or(cancelled, |change| Poll::Ready(Some(change)))
    })
}
