//! Writing the built program, or its listing.

use std::path::PathBuf;

use anyhow::{Context, Result};
use trap15_project::{BuildOptions, Format, Overlays, Project};

use super::OpenProject;
use crate::ide::task::Task;

/// What to write of the built program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    Program(Format),
    Listing,
}

impl ExportKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Program(format) => format.extension(),
            Self::Listing => "L68",
        }
    }

    fn write(
        self,
        project: &Project,
        overlays: Overlays,
        path: PathBuf,
        time: &str,
    ) -> Result<Exported> {
        let listing = self == Self::Listing;
        let build =
            project.build(&BuildOptions { overlays, listing, ..BuildOptions::default() })?;
        let (bytes, contents, left_out) = match self {
            Self::Program(format) => {
                let export = build.export_with(format, &[])?;
                (export.bytes, export.contents, export.left_out)
            }
            Self::Listing => {
                let text = build.listing(time).context("only a source has a listing")?;
                (text.into_bytes(), Vec::new(), Vec::new())
            }
        };
        build.outputs().write(&path, &bytes)?;
        Ok(Exported { path, contents, left_out })
    }
}

/// A file that has been written.
pub struct Exported {
    pub path: PathBuf,
    contents: Vec<String>,
    left_out: Vec<String>,
}

impl Exported {
    /// For a disk: what it holds, which the user should know before passing it on, and what it lacks.
    pub fn description(&self) -> Option<String> {
        let holds =
            (!self.contents.is_empty()).then(|| format!("It holds {}.", self.contents.join(", ")));
        let lines: Vec<_> = holds.iter().chain(&self.left_out).map(String::as_str).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl OpenProject {
    /// Builds the text as it is on screen, and writes the result.
    pub fn export(&self, kind: ExportKind, path: PathBuf) -> Task<Result<Exported>> {
        let (project, drafts, time) =
            (self.project.clone(), self.documents.drafts(), self.host.timestamp());
        Task::new(&*self.host, move |_| kind.write(&project, drafts.into_overlays(), path, &time))
    }
}
