//! Formats the text in an editor, once a task has found that the program stays the same.

use trap15_analysis::{FormatError, LineChange, format_checked};
use trap15_asm::Severity;
use trap15_project::{Overlays, Project, TextFile};

use crate::ide::documents::Document;
use crate::ide::host::IdeHost;
use crate::ide::status::StatusMessage;
use crate::ide::task::Task;
use crate::ide::text::Revision;
use crate::ide::widgets;

pub struct Formatting {
    /// That of the text which is being formatted.
    revision: Revision,
    task: Task<Result<Vec<LineChange>, FormatError>>,
}

impl Formatting {
    /// Of the selected lines, or else of all. `drafts` are the project's unsaved texts.
    pub fn start(
        host: &dyn IdeHost,
        project: Project,
        drafts: Overlays,
        document: &Document,
    ) -> Self {
        let (path, buffer) = (document.path.clone(), &document.buffer);
        let file = TextFile { text: buffer.text().to_string(), format: document.format.clone() };
        let lines =
            if buffer.selection().is_empty() { 0..usize::MAX } else { buffer.selected_lines() };
        let task = Task::new(host, move |_| {
            let mut changes = format_checked(&project, &drafts, &path, &file)?;
            changes.retain(|change| lines.contains(&change.line));
            Ok(changes)
        });
        Self { revision: buffer.revision(), task }
    }

    /// Changes the text if the task is done, and says what came of it.
    pub fn finish(&self, document: &mut Document) -> Option<StatusMessage> {
        let std::task::Poll::Ready(outcome) = self.task.poll() else { return None };
        let refuse =
            |why: String| StatusMessage::new(Severity::Warning, format!("Not formatted: {why}"));
        Some(match outcome {
            Err(aborted) => refuse(aborted.to_string()),
            Ok(Err(why)) => refuse(why.to_string()),
            Ok(Ok(_)) if document.buffer.revision() != self.revision => {
                refuse("the text has just changed".into())
            }
            Ok(Ok(changes)) if changes.is_empty() => {
                StatusMessage::new(Severity::Note, "Already formatted")
            }
            Ok(Ok(changes)) => {
                document.buffer.replace_lines(&changes);
                StatusMessage::new(
                    Severity::Note,
                    format!("Formatted {}", widgets::count(changes.len(), "line")),
                )
            }
        })
    }
}
