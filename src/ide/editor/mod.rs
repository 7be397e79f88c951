//! The source editor. `area` is the bare widget; [`Editor`] joins it to what the assembler and the
//! debugger know.

mod area;
mod breakpoint_menu;
mod colour_menu;
mod completion;
mod find_bar;
mod folds;
mod formatting;
mod grid;
mod gutter;
mod hover;
mod inset;
mod keys;
mod labels;
mod marks;
mod paint;
mod row;
mod source_info;
mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use area::{AreaOutput, Presentation, TextArea};
use breakpoint_menu::BreakpointMenu;
use colour_menu::ColourMenu;
use completion::CompletionList;
pub use completion::symbol_badge;
use egui::{Context, Id, Ui};
pub use find_bar::QueryFields;
use find_bar::{Direction, FindBar, FindOutcome};
pub use formatting::Formatting;
pub use hover::show_topic;
use source_info::RowMarker;
pub use source_info::SourceInfo;
pub use values::watch_expression;

use super::actions::{self, Action, AppAction, EditAction, GoAction, RunAction};
use super::breakpoints::Breakpoints;
use super::debug::next_instruction;
use super::documents::{DiskState, Document};
use super::preferences::Preferences;
use super::request::Request;
use super::text::{Indent, Selection, Vertical};
use super::{folders, theme, widgets};
use trap15_asm::Severity;
use trap15_debugger::{Location, Reason, Runner, Session, Status};

/// For this long after a keystroke, the line it was on shows no errors.
const TYPING_GRACE: f64 = 1.2;

/// A little less than one notch of a mouse's wheel zooms by.
const ZOOM_STEP: f32 = 1.15;

const MENU: &[&[Action]] = &[
    &[
        Action::Go(GoAction::Definition),
        Action::Go(GoAction::Uses),
        Action::Go(GoAction::Rename),
        Action::Go(GoAction::Repair),
        Action::Go(GoAction::Help),
    ],
    &[
        Action::Run(RunAction::ToCursor),
        Action::Run(RunAction::JumpToCursor),
        Action::Run(RunAction::Watch),
        Action::Run(RunAction::ShowInstructions),
    ],
    &[
        Action::Edit(EditAction::Cut),
        Action::Edit(EditAction::Copy),
        Action::Edit(EditAction::Paste),
        Action::Edit(EditAction::ToggleComment),
        Action::Edit(EditAction::Format),
    ],
];

pub struct EditorContext<'a> {
    pub source_info: SourceInfo<'a>,
    pub runner: &'a mut Runner,
    pub breakpoints: &'a mut Breakpoints,
    pub preferences: &'a Preferences,
    /// What the running program has been warned of.
    pub hints: &'a [(&'a Location, &'a str)],
    /// Whether the next instruction is marked although the program is not paused.
    pub is_tracing: bool,
    pub requests: &'a mut Vec<Request>,
}

pub struct Editor {
    area: TextArea,
    find: FindBar,
    completion: CompletionList,
    hover: hover::HoverTooltip,
    breakpoint_menu: Option<BreakpointMenu>,
    colour_menu: Option<ColourMenu>,
    caret_corner: egui::Pos2,
    /// The line last typed on, and when.
    typed: Option<(usize, f64)>,
    pub formatting: Option<Formatting>,
    /// How far Ctrl and the wheel have gone towards another size of text.
    zoom: f32,
}

impl Editor {
    pub fn new(path: &Path) -> Self {
        Self {
            area: TextArea::new(Id::unique(("editor", path))),
            find: FindBar::default(),
            completion: CompletionList::default(),
            hover: hover::HoverTooltip::default(),
            breakpoint_menu: None,
            colour_menu: None,
            caret_corner: egui::Pos2::ZERO,
            typed: None,
            formatting: None,
            zoom: 1.0,
        }
    }

    pub fn has_focus(&self, context: &Context) -> bool {
        self.area.has_focus(context)
    }

    pub fn focus(&mut self) {
        self.area.focus();
    }

    pub fn reveal_line(&mut self, line: usize) {
        self.area.reveal_line(line);
    }

    pub fn edit_breakpoint(&mut self, path: &Path, line: usize) {
        self.breakpoint_menu = Some(BreakpointMenu::new(path, line, self.caret_corner));
    }

    pub fn perform(
        &mut self,
        context: &Context,
        action: EditAction,
        document: &mut Document,
        source_info: SourceInfo,
    ) {
        let language = source_info.language_of(document);
        let marks = language.map_or(&[";"][..], |language| language.comment_marks());
        self.completion.close();
        if action == EditAction::Complete {
            self.completion.open_on_request(document, source_info);
        }
        let buffer = &mut document.buffer;
        match action {
            EditAction::Find | EditAction::Replace => {
                self.find.is_replacing = action == EditAction::Replace;
                return self.find.open(buffer);
            }
            EditAction::FindNext | EditAction::FindPrevious => {
                let is_next = action == EditAction::FindNext;
                self.find
                    .step(buffer, if is_next { Direction::Forward } else { Direction::Backward });
                return self.area.reveal_line(buffer.caret_line());
            }
            EditAction::SelectAll => {
                buffer.select(0..buffer.text().len_chars());
                return self.area.focus();
            }
            EditAction::Undo => drop(buffer.undo()),
            EditAction::Redo => drop(buffer.redo()),
            EditAction::Cut => keys::cut(context, buffer),
            EditAction::Copy => keys::copy(context, buffer),
            EditAction::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            EditAction::ToggleComment => buffer.toggle_comment(marks),
            EditAction::Comment => buffer.comment(marks[0]),
            EditAction::Uncomment => buffer.uncomment(marks),
            EditAction::Indent => buffer.indent(Indent::TabStop),
            EditAction::Outdent => buffer.outdent(Indent::TabStop),
            EditAction::NudgeRight => buffer.indent(Indent::Space),
            EditAction::NudgeLeft => buffer.outdent(Indent::Space),
            EditAction::Duplicate => buffer.duplicate_lines(),
            EditAction::MoveUp => buffer.move_lines(Vertical::Up),
            EditAction::MoveDown => buffer.move_lines(Vertical::Down),
            EditAction::Fold => {
                self.area.folds.fold_around(buffer.caret_line(), buffer, language);
                self.area.leave_folds(buffer);
            }
            EditAction::FoldAll => {
                self.area.folds.fold_all(buffer, language);
                self.area.leave_folds(buffer);
            }
            EditAction::Unfold => self.area.folds.unfold(buffer.selected_lines()),
            EditAction::UnfoldAll => self.area.folds.unfold(0..usize::MAX),
            EditAction::Complete | EditAction::Format => {}
        }
        self.area.reveal_caret();
        self.area.focus();
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, context: &mut EditorContext) {
        let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
        banner(ui, document, context);
        if self.find.is_open {
            let frame = egui::Frame::new().fill(theme::palette(ui).raised).inner_margin(5);
            let outcome = frame.show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = spacing;
                self.find.show(ui, &mut document.buffer)
            });
            match outcome.inner {
                Some(FindOutcome::Moved) => self.area.reveal_line(document.buffer.caret_line()),
                Some(FindOutcome::Closed) => self.area.focus(),
                None => {}
            }
        }
        if let Some(outcome) = self.formatting.as_ref().and_then(|it| it.finish(document)) {
            self.formatting = None;
            context.requests.push(Request::SetStatus(outcome));
        }
        self.take_keys(ui, document, context);
        context.breakpoints.follow(document);
        if !self.has_focus(ui.ctx()) || self.completion.is_left_behind(&document.buffer) {
            self.completion.close_unless_pointed_at();
        }

        let source_info = context.source_info;
        let on_own_line =
            |&(location, text)| Some((source_info.running_line(document, location)?, text));
        let hints: BTreeMap<usize, &str> = context.hints.iter().filter_map(on_own_line).collect();
        let output = self.show_area(ui, document, context, &hints);
        self.follow_gutter(&output, document, context);
        if output.text.hovered() {
            context.requests.extend(self.follow_zoom(ui).map(|action| Action::App(action).into()));
        }
        self.follow_swatches(ui, &output, document, source_info);
        let is_covered = self.completion.is_open() || self.colour_menu.is_some();
        if let Some(pointed) = output.pointed.as_ref().filter(|_| !is_covered) {
            self.hover.show(
                ui,
                pointed,
                document,
                context.source_info,
                context.runner,
                hints.get(&pointed.line).copied(),
            );
        }
        if output.text.clicked() && ui.input(|input| input.modifiers.command) {
            context.requests.push(Action::Go(GoAction::Definition).into());
        }
        output.text.context_menu(|ui| {
            context.requests.extend(actions::menu_items(ui, MENU, |_| true).map(Request::from));
        });
        if let Some(caret) = output.caret {
            self.caret_corner = caret.left_bottom();
            let font = theme::CodeFont::new(ui, context.preferences.font_size);
            if self.completion.show(ui, caret, font, &mut document.buffer) {
                self.area.focus();
            }
        }
        if let Some(menu) = &mut self.breakpoint_menu
            && !menu.show(ui, &document.path, context.breakpoints, source_info.view)
        {
            self.breakpoint_menu = None;
        }
    }

    fn follow_swatches(
        &mut self,
        ui: &Ui,
        output: &AreaOutput,
        document: &mut Document,
        source_info: SourceInfo,
    ) {
        let (buffer, gamut) = (&mut document.buffer, source_info.project.target.gamut());
        if let Some((line, swatch, rect)) = &output.swatch
            && output.text.clicked()
            && !buffer.read_only
        {
            self.colour_menu =
                Some(ColourMenu::new(buffer, *line, swatch, gamut, rect.left_bottom()));
        }
        self.colour_menu.take_if(|menu| !menu.show(ui, buffer));
    }

    fn follow_zoom(&mut self, ui: &Ui) -> Option<AppAction> {
        self.zoom *= ui.input(|input| input.zoom_delta());
        let action = match self.zoom {
            zoom if zoom > ZOOM_STEP => AppAction::LargerText,
            zoom if zoom < 1.0 / ZOOM_STEP => AppAction::SmallerText,
            _ => return None,
        };
        self.zoom = 1.0;
        Some(action)
    }

    fn take_keys(&mut self, ui: &Ui, document: &mut Document, context: &EditorContext) {
        for event in self.area.events(ui) {
            let revision = document.buffer.revision();
            let is_for_list = self.completion.handle(&event, &mut document.buffer);
            if !is_for_list {
                labels::outdent_before(&event, document, context.source_info);
            }
            if !is_for_list && self.area.handle(ui.ctx(), &event, &mut document.buffer) {
                self.completion.follow(
                    &event,
                    document,
                    context.source_info,
                    context.preferences.suggestions,
                );
            }
            if document.buffer.revision() != revision {
                self.typed = Some((document.buffer.caret_line(), ui.input(|input| input.time)));
            }
        }
        if let Some((line, time)) = self.typed {
            match Duration::try_from_secs_f64(time + TYPING_GRACE - ui.input(|input| input.time)) {
                Ok(left) if line == document.buffer.caret_line() => {
                    ui.ctx().request_repaint_after(left)
                }
                _ => self.typed = None,
            }
        }
    }

    fn show_area(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        context: &mut EditorContext,
        hints: &BTreeMap<usize, &str>,
    ) -> AreaOutput {
        let (source_info, view) = (context.source_info, context.source_info.view);
        let profile = context.runner.ask((), |session: &mut Session| session.profile());
        let is_marked = context.is_tracing
            || matches!(&view.status, Status::Paused(why) if *why != Reason::Halted);
        let next = view
            .location
            .as_ref()
            .filter(|_| is_marked)
            .and_then(|l| source_info.running_line(document, l));
        let next = next.map(|line| {
            let text = document.buffer.line(line).to_string();
            let values =
                context.runner.ask(text.clone(), move |session| session.operand_values(&text));
            (line, values.map(|values| values.to_string()).unwrap_or_default())
        });
        let is_explained = next.is_some() && context.preferences.explanations;
        let explanation = is_explained.then(|| next_instruction(context.runner, view)).flatten();
        let marker = RowMarker {
            palette: theme::palette(ui),
            source_info,
            breakpoints: context.breakpoints,
            profile: profile.as_deref().and_then(Option::as_ref),
            hints,
            next,
            explanation: explanation.as_deref(),
            unfinished: (self.typed.is_some() || self.completion.is_open())
                .then(|| document.buffer.caret_line()),
        };
        let is_listed = context.preferences.listing && source_info.has_listing(document);
        let presentation = Presentation {
            language: source_info.language_of(document),
            font: theme::CodeFont::new(ui, context.preferences.font_size),
            address_digits: is_listed.then(|| source_info.address_digits()),
            marks: &|document, line, hint_place| marker.marks(document, line, hint_place),
            insets: marker.insets(document),
            highlight: self.find.highlight(),
        };
        self.area.show(ui, document, &presentation)
    }

    fn follow_gutter(
        &mut self,
        output: &AreaOutput,
        document: &mut Document,
        context: &mut EditorContext,
    ) {
        let Some(line) = output.margin_line else { return };
        if output.gutter.clicked() {
            toggle_breakpoint(document, line, context.source_info, context.breakpoints);
        } else if let Some(place) =
            output.gutter.hover_pos().filter(|_| output.gutter.secondary_clicked())
        {
            document.buffer.select(Selection::at(document.buffer.indentation(line).end));
            self.breakpoint_menu = Some(BreakpointMenu::new(&document.path, line, place));
        }
    }
}

/// A breakpoint asked for on a line without code goes to the next that has some.
pub fn toggle_breakpoint(
    document: &Document,
    line: usize,
    source_info: SourceInfo,
    breakpoints: &mut Breakpoints,
) {
    let with_code = || {
        let tracked = &source_info.checked.filter(|it| it.count(Severity::Error) == 0)?.tracked;
        let built_line = tracked.line_then(document, line)?.number;
        let (code_line, _) = tracked.program.code_from(&document.path, built_line)?;
        Some(tracked.line_now(document, code_line))
    };
    let is_set = breakpoints.index_at(&document.path, line).is_some();
    let line = with_code().filter(|_| !is_set).unwrap_or(line);
    match breakpoints.index_at(&document.path, line) {
        Some(index) => drop(breakpoints.list.remove(index)),
        None => breakpoints.list.push(Breakpoints::on_line(&document.path, line)),
    }
}

/// Tells of anything about the file that the user may have to decide.
fn banner(ui: &mut Ui, document: &mut Document, context: &mut EditorContext) {
    let (palette, name) = (theme::palette(ui), folders::file_name(&document.path));
    match document.disk.clone() {
        DiskState::Changed(_) => {
            let text = format!("{name} has changed on disk, and you have unsaved edits.");
            widgets::banner(ui, palette.warning, &text, |ui| {
                if ui.button("Keep my edits").clicked() {
                    document.keep_own_version();
                }
                if ui
                    .button("Take the disk's")
                    .on_hover_text("Undo brings your edits back")
                    .clicked()
                {
                    document.take_disk_version();
                }
            });
        }
        DiskState::Gone(why) => {
            let text = format!("{name} is no longer on disk. {why} Its text is safe here.");
            widgets::banner(ui, palette.error, &text, |ui| {
                if ui.button("Save as…").clicked() {
                    context.requests.push(Request::Open(document.path.clone()));
                    context.requests.push(Action::File(actions::FileAction::SaveAs).into());
                }
            });
        }
        DiskState::Unrelated => {
            widgets::banner(
                ui,
                palette.accent,
                &format!("{name} is built into Trap15, and can only be read."),
                |_| (),
            );
        }
        DiskState::Unchanged => {}
    }
}
