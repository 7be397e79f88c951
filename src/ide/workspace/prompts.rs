//! The questions that a project puts to the user, and what follows from each answer.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::Poll;

use anyhow::Context as _;
use egui::Context;
use trap15_asm::{Severity, Span};

use super::files::Export;
use super::{Workspace, waker};
use crate::analysis::{self, Cursor, RenameError};
use crate::debugger::{Command, Goal};
use crate::ide::dialogs::{self, Answer, Field, Picker, on};
use crate::ide::folders;
use crate::ide::preferences::Preferences;
use crate::ide::text::Edit;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use crate::project::Format;

pub(super) enum Prompt {
    Message { title: String, text: String },
    CloseUnsaved(PathBuf),
    Overwrite(PathBuf),
    Unencodable { path: PathBuf, problem: String },
    NotSaved { path: PathBuf, problem: String },
    WhichProgram { path: PathBuf, goal: Option<Goal> },
    NewFile(Field),
    Rename(Rename),
    Export,
    Pick(Picker, Purpose),
}

/// What a file is being picked for.
pub(super) enum Purpose {
    SaveAs(PathBuf),
    Export(Export),
    LoadState,
    FromSession(crate::ide::debug::Content),
    /// The program asked. Dropping the sender tells it that the user cancelled.
    Guest(Sender<PathBuf>),
}

pub(super) struct Rename {
    old: String,
    field: Field,
    progress: Renaming,
}

enum Renaming {
    Typing {
        refusal: Option<String>,
    },
    /// For a build of the present text.
    Waiting,
    Trying(Receiver<Result<Vec<Span>, RenameError>>),
}

impl Rename {
    pub fn new(old: String) -> Self {
        Self { field: Field::new(&old), old, progress: Renaming::Typing { refusal: None } }
    }
}

impl Workspace {
    pub fn is_asking(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn show_prompt(&mut self, context: &Context, preferences: &Preferences) {
        let Some(mut prompt) = self.prompt.take() else { return };
        if self.ask(context, &mut prompt, preferences).is_pending() {
            self.prompt.get_or_insert(prompt);
        } else if matches!(prompt, Prompt::Pick(_, Purpose::Guest(_))) {
            self.panes.screen.focus();
        } else if self.prompt.is_none() && !matches!(prompt, Prompt::WhichProgram { .. }) {
            self.focus_editor();
        }
    }

    fn ask(
        &mut self,
        context: &Context,
        prompt: &mut Prompt,
        preferences: &Preferences,
    ) -> Poll<()> {
        let titled = |verb: &str, path: &Path| format!("{verb} {}", folders::file_name(path));
        match prompt {
            Prompt::Message { title, text } => on(dialogs::tell(context, title, text), |()| ()),
            Prompt::CloseUnsaved(path) => {
                let (title, text) =
                    (titled("Save", path) + "?", "It has text that is not on disk.");
                on(
                    dialogs::ask(context, &title, text, &[("Save", true), ("Don't save", false)]),
                    |saves| {
                        if !saves {
                            self.documents.discard(path);
                            self.run.runner.send(Command::ForgetDraft(path.clone()));
                        }
                        if !saves || self.save(path) {
                            self.close_file(path);
                        }
                    },
                )
            }
            Prompt::Overwrite(path) => {
                let text = "Something else changed it on disk while you were editing it.";
                let choices = [("Save mine as…", false), ("Overwrite it", true)];
                on(
                    dialogs::ask(
                        context,
                        &titled("There are two versions of", path),
                        text,
                        &choices,
                    ),
                    |overwrites| match self.documents.get_mut(path).filter(|_| overwrites) {
                        Some(document) => {
                            document.keep_own_version();
                            self.save(path);
                        }
                        None => self.pick_new_name(path, preferences),
                    },
                )
            }
            Prompt::Unencodable { path, problem } => {
                let text = format!(
                    "Nothing was written, because {problem}. Remove it, or change the file to UTF-8."
                );
                on(
                    dialogs::ask(
                        context,
                        &titled("Cannot save", path),
                        &text,
                        &[("Save as UTF-8", ())],
                    ),
                    |()| {
                        if let Some(document) = self.documents.get_mut(path) {
                            document.format.encoding = encoding_rs::UTF_8;
                        }
                        self.save(path);
                    },
                )
            }
            Prompt::NotSaved { path, problem } => {
                let text = format!(
                    "{}: {problem}.\nNothing on disk was changed, and your text is still here.",
                    path.display()
                );
                let answer = dialogs::ask(
                    context,
                    &titled("Cannot save", path),
                    &text,
                    &[("Save elsewhere…", ())],
                );
                on(answer, |()| self.pick_new_name(path, preferences))
            }
            Prompt::WhichProgram { path, goal } => {
                let (this, main) = (titled("Run", path), titled("Run", &self.project.main));
                let text = format!("{} is not part of the main program.", folders::file_name(path));
                on(
                    dialogs::ask(
                        context,
                        "Which program?",
                        &text,
                        &[(&this, true), (&main, false)],
                    ),
                    |switches| {
                        if switches {
                            self.switch_main(path);
                        }
                        self.start(goal.take());
                    },
                )
            }
            Prompt::NewFile(field) => {
                let answer = dialogs::modal(context, "New file", 420.0, |ui| {
                    ui.weak(format!("In {}", self.project.folder().display()));
                    field.show(ui, "File name");
                    dialogs::buttons(ui, &[("Create", ())], Some("Cancel"))
                });
                on(answer, |()| {
                    if let Err(error) = self.create_file(field.text.trim()) {
                        self.complain(
                            format!("Cannot create {}", field.text),
                            format!("{error:#}"),
                        );
                    }
                })
            }
            Prompt::Rename(rename) => self.rename(context, rename),
            Prompt::Export => on(self.choose_export(context), |export| {
                self.pick_output(
                    "Export",
                    export.extension(),
                    Purpose::Export(export),
                    preferences,
                );
            }),
            Prompt::Pick(picker, purpose) => on(picker.show(context), |path| {
                self.use_picked(purpose, crate::paths::real_path(&path))
            }),
        }
    }

    fn use_picked(&mut self, purpose: &Purpose, path: PathBuf) {
        match purpose {
            Purpose::SaveAs(old) => {
                if let Err(error) = self.save_as(old, &path) {
                    self.complain(
                        format!("Cannot save {}", folders::file_name(&path)),
                        format!("{error:#}"),
                    );
                }
            }
            Purpose::Export(export) => self.export(*export, path),
            Purpose::FromSession(content) => {
                let content = content.clone();
                self.run.runner.perform(move |session| {
                    let saved = crate::paths::write_atomically(&path, &content(session)?);
                    saved.with_context(|| format!("Cannot save {}", path.display()))?;
                    Ok(format!("Saved {}", path.display()))
                });
            }
            Purpose::LoadState => self.load_state(path),
            Purpose::Guest(reply) => drop(reply.send(path)),
        }
    }

    fn choose_export(&self, context: &Context) -> Answer<Export> {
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

    fn rename(&mut self, context: &Context, rename: &mut Rename) -> Poll<()> {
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
            (_, Renaming::Waiting) if !self.checker.is_busy() => {
                let Some(outcome) = self.try_rename(new) else { return Poll::Ready(()) };
                rename.progress = Renaming::Trying(outcome);
            }
            (_, Renaming::Trying(outcome)) => match outcome.try_recv() {
                Ok(Ok(spans)) => {
                    self.apply_rename(&spans, &rename.old, &new);
                    return Poll::Ready(());
                }
                Ok(Err(why)) => {
                    (rename.progress, rename.field) =
                        (Renaming::Typing { refusal: Some(why.to_string()) }, Field::new(new));
                    context.request_repaint();
                }
                Err(_) => {}
            },
            _ => {}
        }
        Poll::Pending
    }

    fn try_rename(&self, new: String) -> Option<Receiver<Result<Vec<Span>, RenameError>>> {
        let build = self.checker.latest.as_ref()?.tracked.program.build.clone();
        let (path, line, text, column) = self
            .at_caret(|_, at| Some((at.path.to_owned(), at.line, at.text.to_owned(), at.column)))?;
        let ((reply, outcome), wake) = (mpsc::channel(), waker(&self.context));
        std::thread::spawn(move || {
            let _ = reply.send(analysis::rename(
                &build,
                &Cursor { path: &path, line, text: &text, column },
                &new,
            ));
            wake();
        });
        Some(outcome)
    }

    fn apply_rename(&mut self, spans: &[Span], old: &str, new: &str) {
        // The spans would miss their words if a file had changed on disk meanwhile.
        let Some(checked) = self.checker.latest.as_ref().filter(|_| !self.checker.is_busy()) else {
            return self.say(Severity::Warning, "Not renamed: a file has just changed");
        };
        let (program, active) = (checked.tracked.program.clone(), self.active.clone());
        for spans in spans.chunk_by(|one, other| one.line.file == other.line.file) {
            let path = &program.assembly.file(spans[0].line.file).path;
            if let Some(document) = self.show_file(path).and_then(|()| self.documents.get_mut(path))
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
        self.say(
            Severity::Note,
            format!("Renamed {old} to {new} in {}", widgets::count(spans.len(), "place")),
        );
    }
}
