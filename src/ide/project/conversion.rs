//! Finds out whether converting a file to UTF-8 would change the program.

use std::path::Path;

use encoding_rs::UTF_8;
use trap15_asm::{FileKind, Text};
use trap15_project::{BuildOptions, Overlays, Project};

use super::OpenProject;
use crate::ide::task::{CancelFlag, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConversionEffect {
    SameProgram,
    OtherBytes,
    /// The program has errors, or does not read the file as a source.
    Unknown,
}

impl OpenProject {
    /// Builds the file's program from the text on screen, once in each encoding.
    pub fn try_conversion(&self, path: &Path) -> Task<ConversionEffect> {
        let built = self.checker.status_of(Some(path)).built();
        let project = built.map_or(&self.project, |checked| &checked.build().project).clone();
        let (path, drafts) = (path.to_owned(), self.documents.drafts());
        Task::new(&*self.host, move |cancel| {
            compare(&project, drafts.into_overlays(), &path, cancel)
                .unwrap_or(ConversionEffect::Unknown)
        })
    }
}

fn compare(
    project: &Project,
    overlays: Overlays,
    path: &Path,
    cancel: &CancelFlag,
) -> Option<ConversionEffect> {
    let mut converted = overlays.clone();
    converted.insert(path.to_owned(), Text { encoding: UTF_8, ..overlays.get(path)?.clone() });
    let assemble = |overlays| {
        let options = BuildOptions { overlays, cancel: Some(cancel.clone()), ..<_>::default() };
        let assembly = project.build(&options).ok()?.assembly;
        let is_source = assembly.file(assembly.file_id(path)?).kind == FileKind::Source;
        (is_source && !assembly.has_errors()).then_some(assembly)
    };
    let is_same = assemble(overlays)?.program == assemble(converted)?.program;
    Some(if is_same { ConversionEffect::SameProgram } else { ConversionEffect::OtherBytes })
}
