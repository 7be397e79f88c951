//! The application: the start page or a project, the dialogs over them, and one frame's work.

mod hosting;
mod opening;
mod questions;
mod reading;
mod window;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Context, Frame, Margin, Panel, Ui};
use hosting::HostCommands;
pub use hosting::{HostCommand, ProjectOnShow};
use opening::{MainFileSearch, Opening};
use questions::{Dialog, Leaving};

use super::actions::{self, Action, AppAction, EditAction, GoAction, RunAction, Scope};
use super::chrome::{menus, status_bar, toolbar};
use super::dialogs::{CommandPalette, Field, Item, Picker};
use super::documents::Backups;
use super::gallery::{Gallery, GalleryChoice, Starter};
use super::host::{FileRequest, SharedHost};
use super::manual::{LookUp, Manual, pages};
use super::preferences::Preferences;
use super::request::Request;
use super::shortcuts::Shortcuts;
use super::store::Store;
use super::workspace::Workspace;
use super::{theme, widgets};
use trap15_project::Settings;

pub struct Ide {
    context: Context,
    store: Rc<Store>,
    host: SharedHost,
    preferences: Preferences,
    stored_preferences: Preferences,
    workspace: Option<Workspace>,
    /// Shown in place of the workspace while it exists.
    gallery: Option<Gallery>,
    manual: Manual,
    /// The main file of an example from the manual, which runs once it is open.
    example_to_run: Option<(PathBuf, RunAction)>,
    dialog: Option<Dialog>,
    main_file_search: Option<MainFileSearch>,
    shortcuts: Shortcuts,
    /// When something was first done that may not have been stored.
    changed_at: Option<f64>,
    title: String,
    is_quitting: bool,
    /// Whether the window's first size has been compared with the monitor's.
    is_fitted: bool,
    /// In a course page, which has no room for the menus.
    is_embedded: bool,
    host_commands: HostCommands,
}

impl Ide {
    /// Opens `file`, or else the last project, or else the start page. Any `settings` that are
    /// given replace those stored for the project.
    pub fn new(
        context: &Context,
        host: SharedHost,
        file: Option<PathBuf>,
        settings: Settings,
    ) -> Self {
        theme::install(context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let preferences = Preferences::load(&**host.files(), &host.folders().data);
        let last = preferences.recent.first().filter(|main| host.files().exists(main)).cloned();
        let mut ide = Self {
            context: context.clone(),
            store: Rc::new(Store::new(host.clone())),
            host,
            stored_preferences: preferences.clone(),
            preferences,
            workspace: None,
            gallery: None,
            manual: Manual::default(),
            example_to_run: None,
            dialog: None,
            main_file_search: None,
            shortcuts: Shortcuts::default(),
            changed_at: Some(0.0),
            title: String::new(),
            is_quitting: false,
            is_fitted: false,
            is_embedded: false,
            host_commands: HostCommands::default(),
        };
        match (file, last) {
            (Some(file), _) => ide.open_file(file, settings),
            (None, Some(main)) => ide.open_project(&Opening { main, in_front: None, settings }),
            (None, None) => ide.tell_of_orphans(),
        }
        ide
    }

    fn show_message(&mut self, title: String, text: String) {
        self.dialog = Some(Dialog::Message { title, text });
    }

    fn store_changes(&mut self) {
        self.changed_at = None;
        if let Some(workspace) = &mut self.workspace {
            workspace.store();
            self.preferences.note_recent(&workspace.model.project.main);
        }
        if self.preferences != self.stored_preferences {
            self.preferences.save_changes(&self.stored_preferences, &self.store);
            self.stored_preferences = self.preferences.clone();
        }
    }

    fn take_recent_of_other_windows(&mut self) {
        self.store_now();
        let stored = Preferences::load(&**self.host.files(), &self.host.folders().data);
        if !stored.recent.is_empty() {
            self.preferences.recent.clone_from(&stored.recent);
            self.stored_preferences.recent = stored.recent;
        }
    }

    /// Draws one frame and does what the user asked for in it.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        context.set_theme(self.preferences.theme);
        self.preferences.keys.install(&context);
        context.set_zoom_factor(self.preferences.zoom);
        if !context.fonts(|fonts| fonts.families().contains(&theme::bold_font(0.0).family)) {
            // Fonts that were installed during a frame come with the next.
            return context.request_repaint();
        }
        self.finish_main_file_search();
        if let Some(workspace) = &mut self.workspace {
            workspace.begin_frame(&self.preferences);
        }
        let mut requests: Vec<Request> =
            self.take_shortcut().map(Request::from).into_iter().collect();
        requests.extend(context.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| Request::Open(file.path().to_owned()))
                .collect::<Vec<_>>()
        }));
        requests.extend(self.start_example());
        self.show_store_failure(ui);
        if !self.is_full_screen() {
            if let Some(workspace) = self.workspace.as_mut().filter(|_| self.gallery.is_none()) {
                show_bars(ui, workspace, &self.preferences, !self.is_embedded, &mut requests);
            }
            self.show_manual(ui, &mut requests);
        }
        match &mut self.workspace {
            Some(workspace) if self.gallery.is_none() => {
                egui::CentralPanel::default()
                    .frame(Frame::new().fill(theme::palette(ui).chrome))
                    .show(ui, |ui| workspace.show(ui, &self.preferences, &mut requests));
            }
            None if self.gallery.is_none() && self.main_file_search.is_some() => {
                egui::CentralPanel::default()
                    .show(ui, |ui| widgets::placeholder(ui, theme::icon::FILE, "Opening…"));
            }
            _ => self.show_gallery(ui, &mut requests),
        }
        self.show_dialog(&mut requests);
        for request in requests {
            self.handle(request);
            context.request_repaint();
        }
        if let Some(workspace) = &mut self.workspace {
            workspace.end_frame();
        }
        self.follow_window();
    }

    /// A strip, since a line in the status bar would soon be replaced.
    fn show_store_failure(&self, ui: &mut Ui) {
        let (palette, failure) = (theme::palette(ui), self.store.failure());
        let strip = Panel::bottom("store failure").frame(Frame::new().fill(palette.chrome));
        match failure {
            Some(failure) => {
                let text = format!(
                    "Settings and the safety copy of unsaved text cannot be written. {failure}. \
                     Trap15 keeps trying."
                );
                strip.show(ui, |ui| widgets::banner(ui, palette.error, &text, |_| ()));
            }
            // The widgets after it keep their identities, and so the keyboard.
            None => ui.skip_ahead_auto_ids(1),
        }
    }

    /// Unsaved text comes back with a project, so without one the user is told where it is.
    fn tell_of_orphans(&mut self) {
        let orphans = Backups::new(self.host.clone(), self.store.clone()).orphans();
        let names: Vec<_> = orphans.iter().map(|path| path.display().to_string()).collect();
        if !names.is_empty() {
            let text = format!(
                "The project has been moved or deleted, but Trap15 has kept the text of {}. It \
                 comes back in a tab when you open any project.",
                names.join(", ")
            );
            self.show_message("Unsaved text is waiting".into(), text);
        }
    }

    fn take_shortcut(&mut self) -> Option<Action> {
        if self.dialog.is_some() || self.workspace.as_ref().is_some_and(Workspace::is_asking) {
            return self.shortcuts.take(&self.context, |_| false);
        }
        let Some(workspace) = self.workspace.as_mut().filter(|_| self.gallery.is_none()) else {
            let is_general = |action| matches!(action, Action::App(_) | Action::Go(GoAction::Help));
            return self.shortcuts.take(&self.context, is_general);
        };
        let (is_captured, is_editing) =
            (workspace.guest_has_every_key(), workspace.tabs.editor_has_focus(&self.context));
        let is_painting = workspace.active_drawing().is_some() && !self.context.text_edit_focused();
        self.shortcuts.take(&self.context, |action| match action {
            Action::Go(GoAction::FullScreen) => true,
            _ if is_captured => false,
            Action::Edit(
                EditAction::Find
                | EditAction::Replace
                | EditAction::FindNext
                | EditAction::FindPrevious,
            ) => true,
            Action::Edit(EditAction::Undo | EditAction::Redo) if is_painting => true,
            // Elsewhere these keys belong to the text field that has the keyboard.
            Action::Edit(_) => is_editing,
            _ => true,
        })
    }

    fn show_gallery(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let gallery = self.gallery.get_or_insert_with(Gallery::new);
        let (files, projects) = (&**self.host.files(), &self.host.folders().projects);
        let open = self.workspace.as_ref().map(|workspace| workspace.model.project.name());
        match gallery.show(ui, &*self.host, &self.preferences.recent, open.as_deref()) {
            Some(GalleryChoice::Start(Starter::Example(example))) => {
                match example.install(files, &projects.join("examples")) {
                    Ok(main) => requests.push(Request::OpenProject(main)),
                    Err(error) => {
                        let text = format!("{}: {error}", projects.display());
                        self.show_message("Cannot copy the example".into(), text);
                    }
                }
            }
            Some(GalleryChoice::Start(Starter::Template(template))) => {
                let names = (1..).map(|number| format!("program{number}"));
                let name = names.into_iter().find(|name| !files.exists(&projects.join(name)));
                let (name, folder) =
                    (Field::new(name.unwrap_or_default()), projects.display().to_string());
                self.dialog = Some(Dialog::NewProject { template, name, folder, problem: None });
            }
            Some(GalleryChoice::Exercise(it)) => requests.push(Request::StartExercise(it)),
            Some(GalleryChoice::Open) => requests.push(Action::App(AppAction::Open).into()),
            Some(GalleryChoice::Tutorial) => self.perform(AppAction::Tutorial),
            Some(GalleryChoice::Manual) => self.perform(AppAction::ToggleManual),
            Some(GalleryChoice::Recent(path)) => requests.push(Request::OpenProject(path)),
            Some(GalleryChoice::Back) => self.gallery = None,
            None => {}
        }
    }

    fn handle(&mut self, request: Request) {
        let is_file = matches!(request, Request::Open(_));
        let request = match &mut self.workspace {
            Some(workspace) if self.gallery.is_none() || !is_file => {
                workspace.handle(request, &self.preferences)
            }
            _ => Some(request),
        };
        match request {
            Some(Request::Action(Action::App(action))) => self.perform(action),
            Some(Request::Open(path)) => self.open_file(path, Settings::default()),
            Some(Request::OpenProject(main)) => {
                self.ask_to_open(Opening { main, in_front: None, settings: Settings::default() });
            }
            Some(Request::StartExercise(exercise)) => self.start_exercise(exercise),
            Some(Request::LookUp(subject)) => self.manual.look_up(subject),
            Some(Request::RunExample { file_name, source, start }) => {
                self.run_example(&file_name, &source, start)
            }
            Some(Request::Action(Action::Go(GoAction::Help))) => {
                self.manual.look_up(LookUp::Words(String::new()));
            }
            Some(Request::OpenExternally(path)) => self.host.open_externally(&path),
            Some(Request::Host(command)) => self.host_commands.chosen = Some(command),
            _ => {}
        }
    }

    fn perform(&mut self, action: AppAction) {
        let preferences = &mut self.preferences;
        match action {
            AppAction::Gallery => {
                self.take_recent_of_other_windows();
                self.gallery = Some(Gallery::new());
            }
            AppAction::Open | AppAction::OpenPath => {
                let open = self
                    .workspace
                    .as_ref()
                    .map(|workspace| workspace.model.project.source_folder());
                let folder = open.or(self
                    .host
                    .folders()
                    .projects
                    .ancestors()
                    .find(|it| self.host.files().is_folder(it)));
                let folder = folder.unwrap_or(Path::new("."));
                let request =
                    FileRequest { is_project: true, ..FileRequest::open("Open a file", folder) };
                self.dialog = Some(Dialog::Open(Picker::new(
                    &self.host,
                    request,
                    action == AppAction::Open && preferences.system_dialogs,
                )));
            }
            AppAction::Settings => {
                self.dialog = Some(Dialog::Settings(
                    self.workspace.as_ref().map(|open| Box::new(open.model.choices.clone())),
                ));
            }
            AppAction::Quit => self.ask_to_leave(Leaving::Quit),
            AppAction::Palette(scope) => {
                self.dialog = Some(Dialog::Palette(CommandPalette::new(scope)))
            }
            AppAction::SwitchTheme => {
                let is_dark = self.context.theme() == egui::Theme::Dark;
                preferences.theme =
                    if is_dark { egui::Theme::Light } else { egui::Theme::Dark }.into();
            }
            AppAction::ZoomIn => preferences.set_zoom(preferences.zoom + 0.1),
            AppAction::ZoomOut => preferences.set_zoom(preferences.zoom - 0.1),
            AppAction::ZoomReset => preferences.set_zoom(1.0),
            AppAction::LargerText => preferences.set_font_size(preferences.font_size + 1.0),
            AppAction::SmallerText => preferences.set_font_size(preferences.font_size - 1.0),
            AppAction::ToggleListing => preferences.listing ^= true,
            AppAction::ToggleSound => preferences.muted ^= true,
            AppAction::ToggleManual => self.manual.is_open ^= true,
            AppAction::Tutorial => self.manual.look_up(LookUp::Link(pages::TUTORIAL)),
            AppAction::ScriptFunctions => {
                self.manual.look_up(LookUp::Link(pages::SCRIPT_FUNCTIONS))
            }
            AppAction::Shortcuts => self.dialog = Some(Dialog::Keys(Default::default())),
            AppAction::About => self.dialog = Some(Dialog::About),
        }
    }

    fn palette_items(&self, scope: Scope) -> Vec<Item<Request>> {
        let workspace = self.workspace.as_ref().filter(|_| self.gallery.is_none());
        let can =
            |action| workspace.map_or(matches!(action, Action::App(_)), |open| open.can(action));
        let offered =
            actions::entries().filter(|entry| scope == Scope::Commands && can(entry.action));
        let commands = offered.map(|entry| Item {
            icon: entry.icon,
            title: entry.title.to_owned(),
            detail: entry.shortcut(&self.context),
            value: entry.action.into(),
        });
        let commands =
            commands.chain(self.host_commands.items().filter(|_| scope == Scope::Commands));
        commands.chain(workspace.into_iter().flat_map(|open| open.palette_items(scope))).collect()
    }
}

fn show_bars(
    ui: &mut Ui,
    workspace: &mut Workspace,
    preferences: &Preferences,
    has_menus: bool,
    requests: &mut Vec<Request>,
) {
    let chrome = Frame::new().fill(theme::palette(ui).chrome);
    let bars = chrome.inner_margin(Margin { left: 6, right: 8, top: 3, bottom: 6 });
    Panel::top("bars").frame(bars).show_separator_line(false).show(ui, |ui| {
        if has_menus {
            menus::show(ui, workspace, requests);
        }
        toolbar::show(ui, workspace, preferences, requests);
    });
    let status = Panel::bottom("status").frame(chrome.inner_margin(Margin::symmetric(8, 0)));
    status
        .exact_size(28.0)
        .show_separator_line(false)
        .show(ui, |ui| status_bar::show(ui, workspace, requests));
}

impl eframe::App for Ide {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Drop for Ide {
    fn drop(&mut self) {
        self.store_changes();
    }
}
