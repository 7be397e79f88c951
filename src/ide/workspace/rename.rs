//! Renaming a symbol in every file, once a task has found that the program stays the same.

use std::task::Poll;

use egui::Context;
use trap15_asm::{Severity, Span};

use super::Workspace;
use crate::ide::dialogs::{self, Field};
use crate::ide::task::Task;
use crate::ide::text::Edit;
use crate::ide::{theme, widgets};
use trap15_analysis::{Cursor, RenameError};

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
    Trying(Task<Result<Vec<Span>, RenameError>>),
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
                let Some(outcome) = self.try_rename(new) else { return Poll::Ready(()) };
                rename.progress = Renaming::Trying(outcome);
            }
            (_, Renaming::Trying(outcome)) => match outcome.poll() {
                Poll::Ready(Ok(Ok(spans))) => {
                    self.apply_rename(&spans, &rename.old, &new);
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

    fn try_rename(&self, new: String) -> Option<Task<Result<Vec<Span>, RenameError>>> {
        let build = self.check_status().built()?.build().clone();
        let (path, line, text, column) = self
            .at_caret(|_, at| Some((at.path.to_owned(), at.line, at.text.to_owned(), at.column)))?;
        Some(Task::new(&*self.host, move |_| {
            trap15_analysis::rename(
                &build,
                &Cursor { path: &path, line, text: &text, column },
                &new,
            )
        }))
    }

    fn apply_rename(&mut self, spans: &[Span], old: &str, new: &str) {
        // The spans would miss their words if a file had changed on disk meanwhile.
        let Some(checked) = self.check_status().built().filter(|_| !self.model.checker.is_busy())
        else {
            return self.set_status(Severity::Warning, "Not renamed: a file has just changed");
        };
        let (program, active) = (checked.tracked.program.clone(), self.tabs.active.clone());
        for spans in spans.chunk_by(|one, other| one.line.file == other.line.file) {
            let path = &program.build.assembly.file(spans[0].line.file).path;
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
