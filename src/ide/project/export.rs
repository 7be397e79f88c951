//! Writing the built program, its listing, a page that plays it, or the ZIP to hand in.

use std::path::PathBuf;
use std::task::{Poll, ready};

use anyhow::{Context, Result};
use trap15_files::Outputs;
use trap15_host::Reply;
use trap15_project::{BuildOptions, ExportOptions, Format, Overlays, Pack, Project};
use trap15_teaching::HandIn;

use super::OpenProject;
use crate::ide::task::Task;

/// What to write of the built program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    Program {
        format: Format,
        crunch: bool,
    },
    Listing,
    /// A web page that plays it.
    Page,
}

impl ExportKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Program { format, .. } => format.extension(),
            Self::Listing => "L68",
            Self::Page => "html",
        }
    }

    fn write(
        self,
        project: &Project,
        overlays: Overlays,
        path: PathBuf,
        time: &str,
        player: &[u8],
    ) -> Result<Exported> {
        let listing = matches!(self, Self::Listing | Self::Page);
        let build =
            project.build(&BuildOptions { overlays, listing, ..BuildOptions::default() })?;
        let (bytes, contents, left_out) = match self {
            Self::Program { format, crunch } => {
                let options = ExportOptions { crunch, ..ExportOptions::default() };
                let export = build.export_with(format, &options)?;
                (export.bytes, export.contents, export.left_out)
            }
            Self::Listing => {
                let text = build.listing(time).context("only a source has a listing")?;
                (text.into_bytes(), Vec::new(), Vec::new())
            }
            Self::Page => {
                build.boot()?;
                let (pack, left_out) = Pack::of(&build, &[])?;
                let contents = pack.names().map(|name| name.display().to_string()).collect();
                (trap15_share::game_page(player, &pack)?, contents, left_out)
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
    /// For a disk, a page or a ZIP: what it holds, which the user should know before passing it on, and what it lacks.
    pub fn description(&self) -> Option<String> {
        let holds =
            (!self.contents.is_empty()).then(|| format!("It holds {}.", self.contents.join(", ")));
        let lines: Vec<_> = holds.iter().chain(&self.left_out).map(String::as_str).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl OpenProject {
    /// Writes the bytes that `file` comes up with.
    pub fn save_when_made(
        &self,
        file: Task<Result<Vec<u8>>>,
        path: PathBuf,
    ) -> Task<Result<Exported>> {
        let outputs = match self.checker.main() {
            Some(checked) => checked.build().outputs(),
            None => Outputs::new(self.project.files.clone()),
        };
        Task::in_steps(&*self.host, move |_| {
            outputs.write(&path, &ready!(file.poll())??)?;
            Poll::Ready(Ok(Exported { path: path.clone(), contents: vec![], left_out: vec![] }))
        })
    }

    /// Builds the text as it is on screen, and writes the result.
    pub fn export(&self, kind: ExportKind, path: PathBuf) -> Task<Result<Exported>> {
        let (project, drafts, time) =
            (self.project.clone(), self.documents.drafts(), self.host.timestamp());
        let mut player = match kind {
            ExportKind::Page => self.host.page_player(),
            _ => Reply::ready(Ok(Vec::new())),
        };
        let overlays = drafts.into_overlays();
        Task::in_steps(&*self.host, move |_| {
            let player = ready!(player.poll()).context("the player did not arrive").flatten();
            let (overlays, path) = (overlays.clone(), path.clone());
            Poll::Ready(player.and_then(|it| kind.write(&project, overlays, path, &time, &it)))
        })
    }

    /// Also takes the text as it is on screen.
    pub fn hand_in(&self, path: PathBuf) -> Task<Result<Exported>> {
        let (project, time) = (self.project.clone(), self.host.timestamp());
        let overlays = self.documents.drafts().into_overlays();
        Task::new(&*self.host, move |_| {
            let hand_in = HandIn::make(&project, &overlays, &time)?;
            hand_in.write(&project, &path)?;
            let contents = hand_in.bundle.files().keys().cloned().collect();
            Ok(Exported { path, contents, left_out: hand_in.warnings })
        })
    }
}
