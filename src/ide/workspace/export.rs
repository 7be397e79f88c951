//! Writing the built program, or its listing.

use std::path::{Path, PathBuf};
use std::task::Poll;

use anyhow::{Context as _, Result};
use egui::Context;
use trap15_asm::Severity;

use super::Workspace;
use crate::ide::dialogs::{self, Answer};
use crate::ide::theme::{self, icon};
use crate::ide::widgets::ListRow;
use trap15_project::{BuildOptions, Format, Overlays, Project};

/// What to write of the built program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Export {
    Program(Format),
    Listing,
}

impl Export {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Program(format) => format.extension(),
            Self::Listing => "L68",
        }
    }

    fn write(self, project: &Project, overlays: Overlays, path: &Path) -> Result<()> {
        let listing = self == Self::Listing;
        let build =
            project.build(&BuildOptions { overlays, listing, ..BuildOptions::default() })?;
        build.outputs().check(path)?;
        let bytes = match self {
            Self::Program(format) => build.export(format)?,
            Self::Listing => build
                .listing(&crate::native::timestamp())
                .context("only a source has a listing")?
                .into_bytes(),
        };
        Ok(build.outputs().write(path, &bytes)?)
    }
}

impl Workspace {
    pub(super) fn choose_export(&self, context: &Context) -> Answer<Export> {
        dialogs::modal(context, "Export the program", 440.0, |ui| {
            let formats = self.project.target.formats().iter().copied().map(Export::Program);
            let mut chosen = None;
            ui.spacing_mut().item_spacing.y = 2.0;
            for export in formats.chain(self.project.format.is_none().then_some(Export::Listing)) {
                let title = match export {
                    Export::Program(Format::SRecords) => "Motorola S-records",
                    Export::Program(Format::Binary) => "Raw memory image",
                    Export::Program(Format::Executable) => "AmigaDOS executable",
                    Export::Program(Format::Adf) => "Bootable Amiga disk",
                    Export::Program(Format::Prg) => "Program file",
                    Export::Program(Format::D64) => "1541 disk",
                    Export::Listing => "Listing",
                };
                let extension = format!(".{}", export.extension());
                let row = ListRow::new(title)
                    .icon(icon::EXPORT, theme::palette(ui).accent)
                    .detail(&extension);
                chosen = row.height(30.0).show(ui).clicked().then_some(export).or(chosen);
            }
            let cancelled = dialogs::buttons(ui, &[], Some("Cancel"));
            chosen.map_or(cancelled, |export| Poll::Ready(Some(export)))
        })
    }

    /// Builds on another thread, and reports in the status bar.
    pub(super) fn export(&mut self, export: Export, path: PathBuf) {
        let (project, drafts, report) =
            (self.project.clone(), self.documents.drafts(), self.reporter());
        std::thread::spawn(move || match export.write(&project, drafts.into_overlays(), &path) {
            Ok(()) => report(Severity::Note, format!("Exported {}", path.display())),
            Err(error) => {
                report(Severity::Error, format!("Cannot export {}: {error:#}", path.display()))
            }
        });
    }
}
