//! Renaming a symbol in every file, once a task has found that the program stays the same.

use std::sync::Arc;
use std::task::Poll;

use egui::Context;
use trap15_asm::{Severity, Span};

use super::Workspace;
use crate::ide::dialogs::{self, Field};
use crate::ide::task::Task;
use crate::ide::text::Edit;
use crate::ide::{folders, theme, widgets};
use trap15_analysis::{Cursor, RenameError};
use trap15_debugger::{DebugFile, LoadedProgram};

pub(super) struct Rename {
    old: String,
    field: Field,
    progress: Renaming,
}

enum Renaming {
    Typing {
        refusal: Option<String>,
    },
    /// Waiting for a build of the present text.
    Waiting,
    /// The spans that the task finds count in this build.
    Trying(Arc<LoadedProgram>, Task<Result<Vec<Span>, RenameError>>),
}

impl Rename {
    pub fn new(old: String) -> Self {
        Self { field: Field::new(&old), old, progress: Renaming::Typing { refusal: None } }
    }
}

impl Workspace {
    pub(super) fn rename(&mut self, context: &Context, rename: &mut Rename) -> Poll<()> {
        let answer = dialogs::modal(context, &format!("Rename {}", rename.old), 420.0, |ui| {
            let is_typing = matches!(rename.progress, Renaming::Typing { .. });
            ui.add_enabled_ui(is_typing, |ui| rename.field.show(ui, "New name"));
            match &rename.progress {
                Renaming::Typing { refusal: Some(why) } => {
                    ui.colored_label(theme::palette(ui).error, format!("Not renamed: {why}."))
                }
                Renaming::Typing { .. } => ui.weak("It changes in every file of the program."),
                _ => ui.weak("Checking that the program stays the same…"),
            };
            dialogs::buttons(ui, &[("Rename", ())], Some("Cancel"))
        });
        let new = rename.field.text.trim().to_owned();
        match (answer, &rename.progress) {
            (Poll::Ready(None), _) => return Poll::Ready(()),
            (Poll::Ready(Some(())), Renaming::Typing { .. }) => {
                rename.progress = Renaming::Waiting;
                context.request_repaint();
            }
            (_, Renaming::Waiting) if !self.model.checker.is_busy() => {
                let Some(trying) = self.try_rename(new) else { return Poll::Ready(()) };
                rename.progress = trying;
            }
            (_, Renaming::Trying(program, outcome)) => match outcome.poll() {
                Poll::Ready(Ok(Ok(spans))) => {
                    self.apply_rename(program, &spans, &rename.old, &new);
                    return Poll::Ready(());
                }
                Poll::Ready(Ok(Err(why))) => {
                    (rename.progress, rename.field) =
                        (Renaming::Typing { refusal: Some(why.to_string()) }, Field::new(new));
                    context.request_repaint();
                }
                Poll::Ready(Err(_)) => return Poll::Ready(()),
                Poll::Pending => {}
            },
            _ => {}
        }
        Poll::Pending
    }

    fn try_rename(&self, new: String) -> Option<Renaming> {
        let program = self.check_status().built()?.tracked.program.clone();
        let build = program.build.clone();
        let (path, line, text, column) = self
            .at_caret(|_, at| Some((at.path.to_owned(), at.line, at.text.to_owned(), at.column)))?;
        let task = Task::new(&*self.host, move |_| {
            trap15_analysis::rename(
                &build,
                &Cursor { path: &path, line, text: &text, column },
                &new,
            )
        });
        Some(Renaming::Trying(program, task))
    }

    fn apply_rename(&mut self, program: &LoadedProgram, spans: &[Span], old: &str, new: &str) {
        let edited_files = spans.chunk_by(|one, other| one.line.file == other.line.file);
        let edited_files = edited_files.map(|spans| (program.info.file(spans[0].line.file), spans));
        // In any other text than was built, the edits would land on the wrong words.
        for (file, _) in edited_files.clone() {
            let document = self.model.documents.open(&file.path);
            if !document.is_ok_and(|it| file.text().is_some_and(|built| it.buffer.text() == built))
            {
                self.follow_disk(&[file.path.clone()].into());
                let name = folders::file_name(&file.path);
                let text = format!("Not renamed: {name} has just changed");
                return self.set_status(Severity::Warning, text);
            }
        }
        let active = self.tabs.active.clone();
        for (DebugFile { path, .. }, spans) in edited_files {
            if let Some(document) =
                self.show_file(path).and_then(|()| self.model.documents.get_mut(path))
            {
                let position = |span: &Span, byte: u32| {
                    document.buffer.position_in_line(span.line.number as usize - 1, byte as usize)
                };
                let edits = spans.iter().map(|span| {
                    Edit::new(position(span, span.start)..position(span, span.end), new)
                });
                let edits = edits.collect();
                document.buffer.edit(edits);
            }
        }
        active.inspect(|path| self.open_tab(path));
        self.set_status(
            Severity::Note,
            format!("Renamed {old} to {new} in {}", widgets::count(spans.len(), "place")),
        );
    }
}
