//! Moving about the project: jumps, definitions and uses.

use std::path::Path;

use trap15_asm::Severity;

use super::Workspace;
use super::prompts::Prompt;
use super::rename::Rename;
use super::tabs::usual_layout;
use crate::ide::actions::GoAction;
use crate::ide::documents::{DiskState, Document};
use crate::ide::layout::Pane;
use crate::ide::manual::LookUp;
use crate::ide::panes::problems;
use crate::ide::panes::search::Hit;
use crate::ide::request::{Jump, TextVersion};
use crate::ide::source::TrackedProgram;
use crate::ide::text::Selection;
use trap15_debugger::Location;
use trap15_project::{TextFile, TextFormat};

impl Workspace {
    /// The build of the program that the file in front belongs to.
    fn checked_build(&self) -> Option<&TrackedProgram> {
        self.check_status().built().map(|checked| &checked.tracked)
    }

    /// Opens a file that exists only inside the assembler, such as a system include.
    fn open_built_in(&mut self, path: &Path) -> Option<()> {
        let text = self.checked_build()?.analysis().built_in_text(path)?;
        let text = TextFile { text: text.to_owned(), format: TextFormat::default() };
        self.model.documents.add(path, text, DiskState::Unrelated);
        Some(())
    }

    /// Shows a line without moving the caret or the keyboard, and returns where the line is now.
    pub(super) fn reveal(&mut self, Jump { version, location, .. }: &Jump) -> Option<usize> {
        if self.model.documents.get(&location.path).is_none() {
            self.open_built_in(&location.path);
        }
        // The line counts in the build of the file that the user comes from.
        let origin = self.tabs.active.clone();
        self.show_file(&location.path)?;
        let document = self.model.documents.get(&location.path)?;
        let tracked = match version {
            TextVersion::Edited => None,
            TextVersion::Checked => {
                self.model.checker.status_of(origin.as_deref()).built().map(|it| &it.tracked)
            }
            TextVersion::Running => self.run.tracked.as_ref(),
        };
        let line = match tracked {
            Some(tracked) => tracked.line_now(document, location.line),
            None => (location.line.max(1) as usize).min(document.buffer.line_count()) - 1,
        };
        self.tabs.editor(&location.path).reveal_line(line);
        Some(line)
    }

    pub(super) fn jump(&mut self, jump: &Jump) {
        if let Some(origin) = self.here() {
            self.tabs.push_jump_origin(origin);
        }
        self.go_to(jump);
    }

    fn go_to(&mut self, jump: &Jump) -> Option<()> {
        let line = self.reveal(jump)?;
        let buffer = &mut self.model.documents.get_mut(&jump.location.path)?.buffer;
        buffer.select(match &jump.bytes {
            Some(bytes) => (buffer.position_in_line(line, bytes.start)
                ..buffer.position_in_line(line, bytes.end))
                .into(),
            None => Selection::at(buffer.indentation(line).end),
        });
        self.tabs.editor(&jump.location.path).focus();
        Some(())
    }

    fn here(&self) -> Option<Jump> {
        let Document { path, buffer, .. } = self.active_document()?;
        let (line, byte) = buffer.line_and_byte(buffer.selection().caret);
        let location = Location { path: path.clone(), line: line as u32 + 1 };
        Some(Jump::new(TextVersion::Edited, location).selecting(byte..byte))
    }

    pub fn go_to_line(&mut self, line: usize) {
        if let Some(path) = self.tabs.active.clone() {
            self.jump(&Jump::new(
                TextVersion::Edited,
                Location { path, line: line.try_into().unwrap_or(u32::MAX) },
            ));
        }
    }

    pub(super) fn go_action(&mut self, action: GoAction) {
        let nothing_here =
            |found: Option<()>| found.is_none().then_some("There is no symbol at the cursor");
        let failure = match action {
            GoAction::Definition => nothing_here(self.go_to_definition()),
            GoAction::Uses => nothing_here(self.list_uses()),
            GoAction::Rename => nothing_here(self.ask_new_name()),
            GoAction::Repair => {
                self.repair_at_caret().is_none().then_some("There is no fix for this line")
            }
            GoAction::NextProblem => {
                self.go_to_next_problem().is_none().then_some("There are no problems")
            }
            GoAction::Back => {
                self.tabs.pop_jump_origin().and_then(|jump| self.go_to(&jump)).and(None)
            }
            other => {
                self.change_view(other);
                None
            }
        };
        failure.inspect(|text| self.set_status(Severity::Note, *text));
    }

    fn change_view(&mut self, action: GoAction) {
        match action {
            GoAction::Search => {
                self.panes.search.begin(
                    self.active_document().map(|d| d.buffer.selected_text()).unwrap_or_default(),
                );
                self.tabs.dock.show(Pane::Search);
            }
            GoAction::NextInstruction => self.show_next_instruction(),
            GoAction::NextTab | GoAction::PreviousTab => {
                let next = self.tabs.next_file(action == GoAction::PreviousTab);
                next.inspect(|path| self.open_tab(path));
            }
            GoAction::FullScreen => self.set_full_screen(!self.panes.screen.is_full),
            GoAction::Maximise => {
                let pointer = self.context.pointer_latest_pos();
                if let Some(number) = self.tabs.dock.tab_in_use(pointer) {
                    self.tabs.dock.toggle_maximised(number);
                }
            }
            GoAction::ResetLayout => {
                self.tabs.dock.rearrange(usual_layout(&self.model));
                self.tabs.active.clone().inspect(|path| self.open_tab(path));
            }
            _ => {}
        }
    }

    /// What F1 opens the manual at: what hovering would tell, or else a search for the word.
    pub(super) fn subject_at_caret(&self) -> LookUp {
        let topic = self.at_caret(|analysis, cursor| Some(analysis.hover(cursor)?.topic));
        let word = self.active_document().map(|Document { buffer, .. }| {
            buffer.text().slice(buffer.word_at(buffer.selection().caret)).to_string()
        });
        topic.map_or(LookUp::Words(word.unwrap_or_default()), |it| LookUp::Topic(Box::new(it)))
    }

    pub(super) fn at_caret<'a, T>(
        &'a self,
        ask: impl FnOnce(trap15_analysis::Analysis<'a>, &trap15_analysis::Cursor) -> Option<T>,
    ) -> Option<T> {
        let document = self.active_document()?;
        self.source_info().analyse(document, document.buffer.selection().caret, ask)
    }

    fn go_to_definition(&mut self) -> Option<()> {
        let span = self.at_caret(|analysis, cursor| analysis.definition(cursor))?;
        let location = self.checked_build()?.program.location(span.line);
        self.jump(
            &Jump::new(TextVersion::Checked, location)
                .selecting(span.start as usize..span.start as usize),
        );
        Some(())
    }

    fn list_uses(&mut self) -> Option<()> {
        let (name, spans) = self.at_caret(|analysis, cursor| {
            let (symbol, _) = analysis.symbol_at(cursor)?;
            Some((symbol.name.clone(), analysis.occurrences(symbol)))
        })?;
        let program = &self.checked_build()?.program;
        let hits = spans.iter().map(|span| {
            Hit::new(program.location(span.line), program.line_text(span.line), span.columns())
        });
        let hits = hits.collect();
        self.panes.search.show_uses(name, hits);
        self.tabs.dock.show(Pane::Search);
        Some(())
    }

    fn ask_new_name(&mut self) -> Option<()> {
        let name = self.at_caret(|analysis, cursor| {
            Some(analysis.symbol_at(cursor)?.0.written_name().to_owned())
        })?;
        self.prompt = Some(Prompt::Rename(Rename::new(name)));
        Some(())
    }

    fn go_to_next_problem(&mut self) -> Option<()> {
        let (checked, here) = (self.check_status().built()?, self.active_document());
        let caret = here
            .and_then(|document| checked.tracked.line_near(document, document.buffer.caret_line()));
        let later = checked.problems.iter().filter(|problem| Some(problem.line) > caret);
        let next = later
            .min_by_key(|problem| problem.line)
            .or(checked.problems.iter().min_by_key(|problem| problem.line))?;
        let (jump, severity, text) = (problems::jump_to(next), next.severity, next.message.clone());
        self.jump(&jump);
        self.set_status(severity, text);
        Some(())
    }
}
