//! Moving about the project: jumps, definitions, uses, and what the palette can go to.

use std::path::{Path, PathBuf};

use trap15_asm::{FileKind, Severity, Symbol};

use super::Workspace;
use super::prompts::Prompt;
use super::rename::Rename;
use crate::ide::actions::{GoAction, Scope};
use crate::ide::dialogs::Item;
use crate::ide::documents::{Disk, Document};
use crate::ide::folders;
use crate::ide::layout::{Layout, Pane};
use crate::ide::panes::problems;
use crate::ide::panes::search::Hit;
use crate::ide::request::{Jump, Request, Version};
use crate::ide::source::Tracked;
use crate::ide::text::Selection;
use crate::ide::theme::icon;
use crate::native::disk;
use trap15_debugger::Location;
use trap15_project::{TextFile, TextFormat, is_source};

/// How many jumps Go back can undo.
const TRAIL_LENGTH: usize = 100;

impl Workspace {
    fn tracked(&self, version: Version) -> Option<&Tracked> {
        match version {
            Version::Edited => None,
            Version::Checked => self.checker.latest.as_ref().map(|checked| &checked.tracked),
            Version::Running => self.run.tracked.as_ref(),
        }
    }

    /// Opens a file that exists only inside the assembler, such as a system include.
    fn open_built_in(&mut self, path: &Path) -> Option<()> {
        let assembly = &self.tracked(Version::Checked)?.program.assembly;
        let file = Some(assembly.file(assembly.file_id(path)?))
            .filter(|file| file.kind == FileKind::BuiltIn)?;
        let text = TextFile { text: file.text.to_string(), format: TextFormat::default() };
        self.documents.insert(Document::new(path, text, Disk::Unrelated));
        Some(())
    }

    /// Shows a line without moving the caret or the keyboard, and returns where the line is now.
    pub(super) fn reveal(&mut self, Jump { version, location, .. }: &Jump) -> Option<usize> {
        if self.documents.get(&location.path).is_none() {
            self.open_built_in(&location.path);
        }
        self.show_file(&location.path)?;
        let document = self.documents.get(&location.path)?;
        let line = match self.tracked(*version) {
            Some(tracked) => tracked.line_now(document, location.line),
            None => (location.line.max(1) as usize).min(document.buffer.line_count()) - 1,
        };
        self.editor(&location.path).reveal_line(line);
        Some(line)
    }

    pub(super) fn jump(&mut self, jump: &Jump) {
        self.trail.extend(self.here());
        self.trail.drain(..self.trail.len().saturating_sub(TRAIL_LENGTH));
        self.go_to(jump);
    }

    fn go_to(&mut self, jump: &Jump) -> Option<()> {
        let line = self.reveal(jump)?;
        let buffer = &mut self.documents.get_mut(&jump.location.path)?.buffer;
        buffer.select(match &jump.bytes {
            Some(bytes) => (buffer.position_in_line(line, bytes.start)
                ..buffer.position_in_line(line, bytes.end))
                .into(),
            None => Selection::at(buffer.indentation(line).end),
        });
        self.editor(&jump.location.path).focus();
        Some(())
    }

    fn here(&self) -> Option<Jump> {
        let Document { path, buffer, .. } = self.active_document()?;
        let (line, byte) = buffer.line_and_byte(buffer.selection().caret);
        let location = Location { path: path.clone(), line: line as u32 + 1 };
        Some(Jump::new(Version::Edited, location).selecting(byte..byte))
    }

    pub fn go_to_line(&mut self, line: usize) {
        if let Some(path) = self.active.clone() {
            self.jump(&Jump::new(
                Version::Edited,
                Location { path, line: line.try_into().unwrap_or(u32::MAX) },
            ));
        }
    }

    pub fn focus_editor(&mut self) {
        if let Some(path) = self.active.clone() {
            self.editor(&path).focus();
        }
    }

    pub(super) fn go_action(&mut self, action: GoAction) {
        let nothing_here =
            |found: Option<()>| found.is_none().then_some("There is no symbol at the cursor");
        let complaint = match action {
            GoAction::Definition => nothing_here(self.go_to_definition()),
            GoAction::Uses => nothing_here(self.list_uses()),
            GoAction::Rename => nothing_here(self.ask_new_name()),
            GoAction::NextProblem => {
                self.go_to_next_problem().is_none().then_some("There are no problems")
            }
            GoAction::Back => self.trail.pop().and_then(|jump| self.go_to(&jump)).and(None),
            other => {
                self.change_view(other);
                None
            }
        };
        complaint.inspect(|text| self.say(Severity::Note, *text));
    }

    fn change_view(&mut self, action: GoAction) {
        match action {
            GoAction::Search => {
                self.panes.search.begin(
                    self.active_document().map(|d| d.buffer.selected_text()).unwrap_or_default(),
                );
                self.dock.show(Pane::Search);
            }
            GoAction::NextInstruction => self.show_next_instruction(),
            GoAction::NextTab | GoAction::PreviousTab => {
                let mut files: Vec<_> = self.dock.files().map(Path::to_owned).collect();
                if action == GoAction::PreviousTab {
                    files.reverse();
                }
                let mut later = files.iter().skip_while(|path| Some(*path) != self.active.as_ref());
                later.nth(1).or(files.first()).inspect(|path| self.open_tab(path));
            }
            GoAction::Help => {
                let topic = self.at_caret(|analysis, cursor| Some(analysis.hover(cursor)?.topic));
                self.panes.reference.show_topic(topic);
                self.dock.show(Pane::Reference);
            }
            GoAction::FullScreen => self.set_full_screen(!self.panes.screen.is_full),
            GoAction::ResetLayout => {
                self.dock.rearrange(Layout::usual(self.project.target));
                self.active.clone().inspect(|path| self.open_tab(path));
            }
            _ => {}
        }
    }

    pub(super) fn at_caret<'a, T>(
        &'a self,
        ask: impl FnOnce(trap15_analysis::Analysis<'a>, &trap15_analysis::Cursor) -> Option<T>,
    ) -> Option<T> {
        let document = self.active_document()?;
        self.knowledge().analyse(document, document.buffer.selection().caret, ask)
    }

    fn go_to_definition(&mut self) -> Option<()> {
        let span = self.at_caret(|analysis, cursor| analysis.definition(cursor))?;
        let location = self.tracked(Version::Checked)?.program.location(span.line);
        self.jump(
            &Jump::new(Version::Checked, location)
                .selecting(span.start as usize..span.start as usize),
        );
        Some(())
    }

    fn list_uses(&mut self) -> Option<()> {
        let (name, spans) = self.at_caret(|analysis, cursor| {
            let (symbol, _) = analysis.symbol_at(cursor)?;
            Some((symbol.name.clone(), analysis.occurrences(symbol)))
        })?;
        let program = &self.tracked(Version::Checked)?.program;
        let hits = spans.iter().map(|span| {
            Hit::new(program.location(span.line), program.line_text(span.line), span.columns())
        });
        let hits = hits.collect();
        self.panes.search.show_uses(name, hits);
        self.dock.show(Pane::Search);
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
        let (checked, here) = (self.checker.latest.as_ref()?, self.active_document());
        let caret = here
            .and_then(|document| checked.tracked.line_near(document, document.buffer.caret_line()));
        let later = checked.problems.iter().filter(|problem| Some(problem.line) > caret);
        let next = later
            .min_by_key(|problem| problem.line)
            .or(checked.problems.iter().min_by_key(|problem| problem.line))?;
        let (jump, severity, text) = (problems::jump_to(next), next.severity, next.message.clone());
        self.jump(&jump);
        self.say(severity, text);
        Some(())
    }

    /// The files, symbols or panes that the command palette offers.
    pub fn palette_items(&self, scope: Scope) -> Vec<Item<Request>> {
        match scope {
            Scope::Files => self.file_items(),
            Scope::Commands => self.pane_items(),
            Scope::Symbols => self.symbol_items().unwrap_or_default(),
            Scope::Line => Vec::new(),
        }
    }

    fn file_items(&self) -> Vec<Item<Request>> {
        let folder = self.project.folder();
        let mut paths = disk().nearest_files(folder);
        paths.sort_by_cached_key(|path| !is_source(path));
        let item = |path: PathBuf| Item {
            icon: folders::icon_of(&path),
            title: folders::relative(&path, folder),
            detail: String::new(),
            value: Request::Open(path),
        };
        paths.into_iter().map(item).collect()
    }

    fn pane_items(&self) -> Vec<Item<Request>> {
        let (common, panels) = self.available_panes();
        let item = |pane: Pane| Item {
            icon: pane.icon(),
            title: format!("Show {}", pane.title()),
            detail: "Pane".into(),
            value: Request::Show(pane),
        };
        common.into_iter().chain(panels).map(item).collect()
    }

    fn symbol_items(&self) -> Option<Vec<Item<Request>>> {
        let program = &self.tracked(Version::Checked)?.program;
        let item = |symbol: &Symbol| {
            let location = program.location(symbol.definition?.line);
            Some(Item {
                icon: icon::SYMBOL,
                title: symbol.name.clone(),
                detail: location.to_string(),
                value: Request::Jump(Jump::new(Version::Checked, location)),
            })
        };
        Some(program.assembly.symbols.iter().filter_map(item).collect())
    }
}
