//! Draws the dock and the pane in each of its tabs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::text::LayoutJob;
use egui::{Color32, FontId, Id, Key, Margin, Modifiers, TextFormat, Ui, WidgetText};
use egui_dock::tab_viewer::OnCloseResponse;
use egui_dock::{DockArea, TabStyle, TabViewer};
use trap15_asm::Severity;

use super::prompts::Purpose;
use super::{Workspace, source_info_of};
use crate::ide::actions::{Action, AppAction, FileAction, Scope};
use crate::ide::debug::{self, DebugContext, DebugPane, DebugState};
use crate::ide::editor::EditorContext;
use crate::ide::host::FileRequest;
use crate::ide::layout::{Pane, Tab, TabBars, dock_style};
use crate::ide::panes::brief::Brief;
use crate::ide::panes::console::Console;
use crate::ide::panes::files::FileTree;
use crate::ide::panes::guest_keys::GuestKeys;
use crate::ide::panes::guest_pads::GuestPads;
use crate::ide::panes::hardware::Hardware;
use crate::ide::panes::outline::Outline;
use crate::ide::panes::problems;
use crate::ide::panes::screen::{Screen, ScreenContext};
use crate::ide::panes::search::{ReplaceAll, Search};
use crate::ide::panes::size_map::SizeMapPane;
use crate::ide::preferences::Preferences;
use crate::ide::project::OpenProject;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::theme::{self, Palette, icon};
use crate::ide::{folders, widgets};
use trap15_project::is_source;

/// What the panes keep from frame to frame.
#[derive(Default)]
pub(super) struct Panes {
    pub brief: Brief,
    pub files: FileTree,
    pub search: Search,
    pub screen: Screen,
    pub debug: DebugState,
    pub keys: GuestKeys,
    pub pads: GuestPads,
    /// The binary includes that the user would not allow, and is not asked about again.
    pub declined_includes: BTreeSet<PathBuf>,
    tab_bars: TabBars,
    outline: Outline,
    size_map: SizeMapPane,
    console: Console,
    hardware: Hardware,
    /// What panes have asked for that waits until the dock has been drawn.
    debug_requests: Vec<debug::DebugRequest>,
    replace_all: Option<ReplaceAll>,
}

impl Panes {
    pub fn new(debug: DebugState) -> Self {
        Self { debug, ..Self::default() }
    }
}

impl Workspace {
    pub fn is_full_screen(&self) -> bool {
        self.panes.screen.is_full
    }

    /// Whether the IDE's shortcuts are the guest's for now. Shift+Escape ends that.
    pub fn guest_has_every_key(&mut self) -> bool {
        let has_keys = Screen::has_focus(&self.context) || Console::has_focus(&self.context);
        if (has_keys || self.is_full_screen())
            && self.context.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::Escape))
        {
            self.set_full_screen(false);
            self.panes.screen.release(&self.context);
            self.tabs.focus_editor();
        }
        self.panes.screen.has_every_key(&self.context, &self.run.view)
    }

    pub fn show(&mut self, ui: &mut Ui, preferences: &Preferences, requests: &mut Vec<Request>) {
        if self.is_full_screen() {
            return self.show_screen(ui, preferences, requests);
        }
        self.ask_permission(ui);
        self.ask_about_include(ui);
        self.ask_about_build_command(ui);
        let palette = theme::palette(ui);
        let is_maximised = self.tabs.dock.maximised_tab().is_some();
        let mut state = self.tabs.dock.lend();
        let mut viewer = Viewer { workspace: self, preferences, palette, is_maximised, requests };
        DockArea::new(&mut state)
            .style(dock_style(ui, palette))
            .show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .draggable_tabs(!is_maximised)
            .show_inside(ui, &mut viewer);
        self.panes.tab_bars.end_frame(ui, &mut state);
        self.tabs.dock.take_back(state);
        if let Some(replace) = self.panes.replace_all.take() {
            self.replace_all(replace);
        }
        for request in std::mem::take(&mut self.panes.debug_requests) {
            self.serve_debug_pane(request, preferences);
        }
    }

    pub fn show_debug_pane(&mut self, ui: &mut Ui, pane: &mut DebugPane) {
        let mut context = DebugContext {
            host: &*self.host,
            runner: &mut self.run.runner,
            view: &self.run.view,
            project: &self.model.project,
            assignment: self.model.assignment.as_ref(),
            documents: &self.model.documents,
            permissions: &self.model.choices.permissions,
            state: &mut self.panes.debug,
            breakpoints: &self.model.breakpoints.list,
            requests: &mut self.panes.debug_requests,
        };
        pane.show(ui, &mut context);
    }

    fn serve_debug_pane(&mut self, request: debug::DebugRequest, preferences: &Preferences) {
        let list = &mut self.model.breakpoints.list;
        match request {
            debug::DebugRequest::GoToSource(location) => {
                self.jump(&Jump::new(TextVersion::Running, location))
            }
            debug::DebugRequest::ShowPane(pane) => self.tabs.dock.show(Pane::Debug(pane)),
            debug::DebugRequest::Save(name, content) => {
                let request =
                    FileRequest::save("Save", self.model.project.folder(), name.to_owned());
                self.pick(request, Purpose::FromSession(content), preferences);
            }
            debug::DebugRequest::HandIn => self.file_action(FileAction::HandIn, preferences),
            debug::DebugRequest::ShowError(text) => self.set_status(Severity::Error, text),
            debug::DebugRequest::AddMemoryPane => {
                self.tabs.dock.add(Pane::Debug(DebugPane::memory()))
            }
            debug::DebugRequest::AddBreakpoint(breakpoint) => list.push(breakpoint),
            debug::DebugRequest::ChangeBreakpoint(index, new) if index < list.len() => {
                list[index] = new
            }
            debug::DebugRequest::RemoveBreakpoint(index) if index < list.len() => {
                drop(list.remove(index))
            }
            debug::DebugRequest::ChangeBreakpoint(..)
            | debug::DebugRequest::RemoveBreakpoint(_) => {}
        }
    }

    fn show_screen(&mut self, ui: &mut Ui, preferences: &Preferences, requests: &mut Vec<Request>) {
        let context = ScreenContext {
            view: &self.run.view,
            runner: &self.run.runner,
            keys: &mut self.panes.keys,
            joystick: self
                .model
                .project
                .target
                .description()
                .has_joysticks
                .then_some(&mut self.model.choices.joystick),
            whole_pixels: preferences.whole_pixels,
        };
        requests.extend(self.panes.screen.show(ui, context).map(Request::from));
    }

    fn show_file_pane(
        &mut self,
        ui: &mut Ui,
        path: &Path,
        preferences: &Preferences,
        requests: &mut Vec<Request>,
    ) {
        if ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.any_pressed())
        {
            self.tabs.active = Some(path.to_owned());
        }
        let (model, run) = (&mut self.model, &mut self.run);
        let Some(document) = model.documents.get_mut(path) else {
            return self.assets.show(ui, path, &model.project, preferences.muted, requests);
        };
        let checked = model.checker.status_of(Some(path)).built();
        let mut context = EditorContext {
            is_tracing: run.is_tracing(),
            source_info: source_info_of(&model.project, checked, run.tracked.as_ref(), &run.view),
            runner: &mut run.runner,
            breakpoints: &mut model.breakpoints,
            preferences,
            hints: &run.messages.hints().collect::<Vec<_>>(),
            requests,
        };
        self.tabs.editor(path).show(ui, document, &mut context);
    }
}

struct Viewer<'a> {
    workspace: &'a mut Workspace,
    preferences: &'a Preferences,
    palette: &'a Palette,
    is_maximised: bool,
    requests: &'a mut Vec<Request>,
}

impl Viewer<'_> {
    /// What follows a tab's title.
    fn badge(&self, pane: &Pane) -> Option<(String, Color32)> {
        let counted = |count: usize, colour| (count > 0).then(|| (count.to_string(), colour));
        match pane {
            Pane::File(path) => {
                self.workspace.is_unsaved(path).then(|| ("●".into(), self.palette.accent))
            }
            Pane::Problems => {
                let checked = self.workspace.check_status().built()?;
                counted(checked.count(Severity::Error), self.palette.error)
                    .or(counted(checked.count(Severity::Warning), self.palette.warning))
            }
            Pane::Messages => counted(self.workspace.run.messages.unread, self.palette.warning),
            _ => None,
        }
    }
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(("tab", tab.number))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let format = |colour| TextFormat::simple(FontId::proportional(12.5), colour);
        let mut job = LayoutJob::default();
        if tab.pane.file() == Some(&self.workspace.model.project.main) {
            job.append(&format!("{} ", icon::MAIN_FILE), 0.0, format(self.palette.warning));
        }
        job.append(&tab.pane.title(), 0.0, format(Color32::PLACEHOLDER));
        if let Some((text, colour)) = self.badge(&tab.pane) {
            job.append(&format!(" {text}"), 2.0, format(colour));
        }
        job.into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (workspace, requests) = (&mut *self.workspace, &mut *self.requests);
        let Workspace { model, run, panes, tabs, host, .. } = workspace;
        let (OpenProject { project, documents, checker, .. }, active) = (&*model, &tabs.active);
        let status = checker.status_of(active.as_deref());
        requests.extend(panes.tab_bars.show_buttons(ui, tab, self.is_maximised));
        match &mut tab.pane {
            Pane::File(path) => workspace.show_file_pane(ui, path, self.preferences, requests),
            Pane::NoFile => {
                let key = Action::App(AppAction::Palette(Scope::Files)).key_name(ui.ctx());
                widgets::placeholder(
                    ui,
                    icon::FILE,
                    &format!("Choose a file on the left, or press {key}."),
                )
            }
            Pane::Brief => {
                requests.extend(panes.brief.show(ui, project, model.assignment.as_ref()))
            }
            Pane::Files => panes.files.show(ui, project, documents, active.as_deref(), requests),
            Pane::Outline => {
                let document = active.as_ref().and_then(|path| documents.get(path));
                panes.outline.show(
                    ui,
                    status.built().map(|checked| &checked.tracked).zip(document),
                    requests,
                );
            }
            Pane::Problems => problems::show(ui, status, requests),
            Pane::SizeMap => panes.size_map.show(ui, &**host, status.built(), requests),
            Pane::Messages => run.messages.show(ui, requests),
            Pane::Search => {
                panes.replace_all = panes.search.show(ui, &**host, project, documents, requests)
            }
            Pane::Reference => {}
            Pane::Screen => workspace.show_screen(ui, self.preferences, requests),
            Pane::Console => panes.console.show(ui, &run.view, &run.runner, &mut panes.keys),
            Pane::Hardware => panes.hardware.show(ui, &run.view, &mut run.runner),
            Pane::Debug(pane) => workspace.show_debug_pane(ui, pane),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Tab, true, format!("{} tab", tab.pane.title()))
        });
        self.workspace.panes.tab_bars.note_tab(tab, response.rect);
        self.requests.extend(response.double_clicked().then_some(Request::Maximise(tab.number)));
        if let Some(path) = tab.pane.file() {
            let response = response.clone().on_hover_text(path.display().to_string());
            self.requests.extend(response.clicked().then(|| Request::Open(path.to_owned())));
        }
    }

    fn context_menu(&mut self, ui: &mut Ui, tab: &mut Tab, _: egui_dock::NodePath) {
        if ui.button(if self.is_maximised { "Restore" } else { "Maximise" }).clicked() {
            self.requests.push(Request::Maximise(tab.number));
        }
        match tab.pane.file() {
            Some(path) if is_source(path) && ui.button("Make this the main file").clicked() => {
                self.requests.push(Request::MakeMain(path.to_owned()));
            }
            None if ui.button("Close").clicked() => {
                self.requests.push(Request::CloseTab(tab.number))
            }
            _ => {}
        }
    }

    /// Only a file has a close button: other panes are seldom closed, and their tabs are many.
    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.pane.file().is_some()
    }

    fn on_close(&mut self, tab: &mut Tab) -> OnCloseResponse {
        self.requests.extend(tab.pane.file().map(|path| Request::CloseFile(path.to_owned())));
        OnCloseResponse::Ignore
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        !self.is_maximised
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }

    fn tab_style_override(&self, tab: &Tab, style: &TabStyle) -> Option<TabStyle> {
        let is_text = tab.pane.file().is_some_and(|path| !folders::is_asset(path));
        (is_text || matches!(tab.pane, Pane::Screen)).then(|| {
            let mut style = style.clone();
            style.tab_body.inner_margin = Margin::ZERO;
            style
        })
    }
}
