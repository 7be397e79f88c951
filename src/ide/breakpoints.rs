//! The project's breakpoints, whose lines follow the text as it is edited.

use std::path::Path;

use super::documents::{Document, Documents, Drafts, Revisions};
use trap15_debugger::{Breakpoint, Place, Runner, Setting};

#[derive(Default)]
pub struct Breakpoints {
    pub list: Vec<Breakpoint>,
    /// The revisions that the lines of the list count in.
    followed: Revisions,
    /// The list as the runner has it, followed through the same edits: the runner needs no news
    /// of a breakpoint that has only moved with its line.
    sent: Vec<Breakpoint>,
}

/// The file and the line, counted from 0, of a breakpoint in a source.
fn line_of(breakpoint: &Breakpoint) -> Option<(&Path, usize)> {
    match &breakpoint.place {
        Place::Line { path, line } => Some((path, line.saturating_sub(1) as usize)),
        _ => None,
    }
}

impl Breakpoints {
    pub fn new(list: Vec<Breakpoint>) -> Self {
        Self { list, ..Self::default() }
    }

    pub fn on_line(path: &Path, line: usize) -> Breakpoint {
        Breakpoint::at(Place::Line { path: path.to_owned(), line: line as u32 + 1 })
    }

    pub fn index_at(&self, path: &Path, line: usize) -> Option<usize> {
        self.list.iter().position(|breakpoint| line_of(breakpoint) == Some((path, line)))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.list.iter().filter_map(|breakpoint| Some(line_of(breakpoint)?.0))
    }

    /// Takes the lines to count in the documents as they are now.
    pub fn take_as_current(&mut self, documents: &Documents) {
        self.followed = documents.revisions();
    }

    /// Moves the breakpoints of a file along with the edits made to it since this was last called.
    pub fn follow(&mut self, document: &Document) {
        let now = document.buffer.revision();
        let then = self.followed.insert(document.path.clone(), now).unwrap_or(0);
        for list in [&mut self.list, &mut self.sent].into_iter().filter(|_| then != now) {
            for breakpoint in list {
                if let Place::Line { path, line } = &mut breakpoint.place
                    && *path == document.path
                {
                    *line =
                        document.buffer.line_now(then, line.saturating_sub(1) as usize) as u32 + 1;
                }
            }
        }
        if then != now {
            // Deleting lines can bring two together.
            let mut places = Vec::new();
            self.list.retain(|b| {
                !places.contains(&b.place) && {
                    places.push(b.place.clone());
                    true
                }
            });
        }
    }

    /// Hands the breakpoints of a file to a copy of it.
    pub fn move_file(&mut self, old: &Path, new: &Document) {
        self.followed.insert(new.path.clone(), new.buffer.revision());
        for breakpoint in &mut self.list {
            if let Place::Line { path, .. } = &mut breakpoint.place
                && path == old
            {
                path.clone_from(&new.path);
            }
        }
    }

    pub fn send_if_changed(&mut self, documents: &Documents, runner: &Runner) {
        documents.iter().for_each(|document| self.follow(document));
        if self.list != self.sent {
            self.send(documents, runner);
        }
    }

    pub fn send(&mut self, documents: &Documents, runner: &Runner) {
        self.sent = self.list.clone();
        let marked =
            documents.iter().filter(|document| self.files().any(|path| path == document.path));
        let texts = Drafts::of(marked).into_overlays();
        runner.set(Setting::Breakpoints { breakpoints: self.list.clone(), texts });
    }
}
