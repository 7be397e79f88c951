//! Undo and redo.

use super::Selection;
use super::lines::LineMove;

/// A replacement as it was made, with enough to take it back.
#[derive(Clone, Debug)]
pub(super) struct Splice {
    pub start: usize,
    pub removed: String,
    pub inserted: String,
}

/// What one undo takes back.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// In the order they were made.
    pub splices: Vec<Splice>,
    /// What the splices cannot show: that lines have changed places.
    pub moved: Option<LineMove>,
    pub before: Selection,
    pub after: Selection,
}

/// A kind of edit. Consecutive edits of the same kind are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EditRun {
    Typing,
    Deleting,
}

#[derive(Debug)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    open_run: Option<EditRun>,
    /// The length of `done` at which the text is what was saved, while that can still be reached.
    saved_at: Option<usize>,
}

impl History {
    pub fn new() -> Self {
        Self { done: Vec::new(), undone: Vec::new(), open_run: None, saved_at: Some(0) }
    }

    pub fn record(&mut self, step: Step, run: Option<EditRun>) {
        self.undone.clear();
        self.saved_at = self.saved_at.filter(|&length| length <= self.done.len());
        match self.done.last_mut() {
            Some(last) if run.is_some() && run == self.open_run && last.after == step.before => {
                last.splices.extend(step.splices);
                last.after = step.after;
            }
            _ => self.done.push(step),
        }
        self.open_run = run;
    }

    pub fn end_run(&mut self) {
        self.open_run = None;
    }

    pub fn undo(&mut self) -> Option<Step> {
        self.end_run();
        self.done.pop().inspect(|step| self.undone.push(step.clone()))
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.end_run();
        self.undone.pop().inspect(|step| self.done.push(step.clone()))
    }

    pub fn set_saved(&mut self, saved: bool) {
        self.end_run();
        self.saved_at = saved.then_some(self.done.len());
    }

    pub fn is_saved(&self) -> bool {
        self.saved_at == Some(self.done.len())
    }
}
