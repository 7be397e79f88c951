//! Changing the disks of a running machine.

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::{Button, Context, Grid};
use trap15_machine::{Drive, Event};

use super::Workspace;
use crate::ide::dialogs::{self, Answer};
use crate::ide::folders;
use crate::native::disk;
use trap15_project::read_disk;

/// Each names a drive by its index.
#[derive(Clone, Copy)]
pub(super) enum DiskChange {
    Insert(u8),
    Eject(u8),
}

impl Workspace {
    pub(super) fn choose_disk_change(&self, context: &Context) -> Answer<DiskChange> {
        dialogs::modal(context, "Change a disk", 440.0, |ui| {
            let mut chosen = None;
            Grid::new("drives").spacing([12.0, 8.0]).show(ui, |ui| {
                for (index, Drive { name, disk }) in (0..).zip(&self.run.view.drives) {
                    ui.weak(*name);
                    ui.label(
                        disk.as_ref()
                            .map_or("Empty".into(), |it| folders::file_name(Path::new(it))),
                    );
                    if ui.button("Insert…").accessible_name(format!("Insert in {name}")).clicked()
                    {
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

    /// Without an image, the drive is emptied.
    pub(super) fn change_disk(&self, drive: u8, image: Option<PathBuf>) {
        self.run.runner.perform(move |session| {
            session.apply(Event::Disk {
                drive,
                disk: image.as_deref().map(|path| read_disk(&*disk(), path)).transpose()?,
            });
            let inserted = |path: PathBuf| format!("Inserted {}", folders::file_name(&path));
            Ok(image.map_or("Ejected the disk".into(), inserted))
        });
    }
}
