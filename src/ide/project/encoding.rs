//! Choosing the encoding of the project's files that are not Unicode.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::Spanned;
use trap15_project::{BuildOptions, ConversionEffect, LegacyEncoding, PROJECT_FILE, TextFile};

use super::OpenProject;
use crate::ide::folders;
use crate::ide::task::Task;

impl OpenProject {
    /// Finds out, from the text on screen, what converting the file to UTF-8 does to its program.
    pub fn try_conversion(&self, path: &Path) -> Task<ConversionEffect> {
        let built = self.checker.status_of(Some(path)).built();
        let project = built.map_or(&self.project, |checked| &checked.build().project).clone();
        let (path, drafts) = (path.to_owned(), self.documents.drafts());
        Task::new(&*self.host, move |cancel| {
            let (overlays, cancel) = (drafts.into_overlays(), Some(cancel.clone()));
            project.conversion_effect(&path, &BuildOptions { overlays, cancel, ..<_>::default() })
        })
    }

    /// Writes the encoding into the project file. It takes effect when the project is read again.
    pub fn choose_encoding(&mut self, encoding: LegacyEncoding) -> Result<()> {
        let (files, path) = (&**self.host.files(), self.project.project_file());
        for document in self.documents.iter().filter(|document| document.has_tab) {
            let name = folders::file_name(&document.path);
            if document.has_legacy_encoding() || document.path == path {
                ensure!(
                    !document.is_unsaved(),
                    "{name} has unsaved edits. Save or undo them first."
                );
                TextFile::read(files, &document.path, encoding).context(name)?;
            }
        }
        let is_inside = files.confine(&self.project.root, &path).is_some();
        ensure!(is_inside, "{PROJECT_FILE} is a link that leads out of the project");
        // Windows-1252 gives back whatever bytes the file has.
        let TextFile { text, format } = match TextFile::read(files, &path, <_>::default()) {
            Err(error) if error.kind() == ErrorKind::NotFound => TextFile::decode(b"", encoding)?,
            read => read.context(PROJECT_FILE)?,
        };
        let text = with_encoding(text, encoding).context(PROJECT_FILE)?;
        format.write(files, &path, &text).context(PROJECT_FILE)?;
        self.choices.settings.encoding = None;
        Ok(())
    }
}

/// Replaces the value of `encoding`, or adds the key, and leaves every other character as it is.
fn with_encoding(mut text: String, encoding: LegacyEncoding) -> Result<String> {
    #[derive(Deserialize)]
    struct Keys {
        encoding: Option<Spanned<String>>,
    }
    let value = format!("\"{}\"", encoding.name());
    match toml::from_str::<Keys>(&text)?.encoding {
        Some(old) => text.replace_range(old.span(), &value),
        // At the top, it cannot fall into a table.
        None => text.insert_str(0, &format!("encoding = {value}\n")),
    }
    Ok(text)
}
