//! The application: the start page or a project, the dialogs over them, and one frame's work.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use egui::{Context, Frame, Margin, Panel, Ui, ViewportCommand};

use super::actions::{self, Action, AppAction, EditAction, GoAction, Scope, Shortcuts};
use super::chrome::{menus, status_bar, toolbar};
use super::dialogs::{
    self, Choice, Field, Item, Palette, Pick, Picker, ProjectSettings, SettingsRequest,
};
use super::gallery::{Gallery, GalleryChoice, Starter, Template};
use super::launch::{Folders, Launch};
use super::preferences::Preferences;
use super::request::Request;
use super::store::Store;
use super::workspace::{Choices, Workspace, waker};
use super::{folders, theme, widgets};
use crate::project::Settings;

/// How long a change to the layout, the tabs or the settings may wait to be stored.
const REMEMBER_AFTER: Duration = Duration::from_millis(400);

enum Dialog {
    Message {
        title: String,
        text: String,
    },
    Palette(Palette<Request>),
    Open(Picker),
    NewProject {
        template: Template,
        name: Field,
        folder: String,
        problem: Option<String>,
    },
    /// With the project's choices as they were when it opened.
    Settings(Option<Box<Choices>>),
    AddFile(Picker, SettingsRequest),
    Unsaved(Departure),
    Shortcuts,
    About,
}

/// A way of leaving the open project.
#[derive(Clone)]
enum Departure {
    Quit,
    Open(PathBuf),
}

pub struct Ide {
    context: Context,
    store: Rc<Store>,
    projects_folder: PathBuf,
    preferences: Preferences,
    stored_preferences: Preferences,
    workspace: Option<Workspace>,
    /// Shown in place of the workspace while it exists.
    gallery: Option<Gallery>,
    dialog: Option<Dialog>,
    shortcuts: Shortcuts,
    /// When something was first done that may not have been stored.
    changed_at: Option<f64>,
    title: String,
    is_quitting: bool,
}

impl Ide {
    pub fn new(context: &Context, launch: Launch) -> Self {
        theme::install(context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let Folders { data, projects } = launch.folders();
        let store = Rc::new(Store::new(data, waker(context)));
        let preferences = Preferences::load(&store);
        let last = preferences.recent.first().filter(|main| main.exists()).cloned();
        let mut ide = Self {
            context: context.clone(),
            store,
            projects_folder: projects,
            stored_preferences: preferences.clone(),
            preferences,
            workspace: None,
            gallery: None,
            dialog: None,
            shortcuts: Shortcuts::default(),
            changed_at: Some(0.0),
            title: String::new(),
            is_quitting: false,
        };
        if let Some(path) = launch.file.or(last) {
            ide.open_project(&path, &launch.settings);
        }
        ide
    }

    fn open_project(&mut self, path: &Path, settings: &Settings) {
        self.remember();
        match Workspace::open(&self.context, self.store.clone(), path, settings) {
            Ok(workspace) => (self.workspace, self.gallery) = (Some(workspace), None),
            Err(error) => self.complain(
                format!("Cannot open {}", folders::file_name(path)),
                format!("{error:#}"),
            ),
        }
    }

    fn complain(&mut self, title: String, text: String) {
        self.dialog = Some(Dialog::Message { title, text });
    }

    fn remember(&mut self) {
        self.changed_at = None;
        if let Some(workspace) = &mut self.workspace {
            workspace.remember();
            self.preferences.note_recent(&workspace.project.main);
        }
        if self.preferences != self.stored_preferences {
            self.preferences.save(&self.store);
            self.stored_preferences = self.preferences.clone();
        }
    }

    /// Draws one frame and does what the user asked for in it.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        context.set_theme(self.preferences.theme);
        context.set_zoom_factor(self.preferences.zoom);
        if !context.fonts(|fonts| fonts.families().contains(&theme::bold_font(0.0).family)) {
            // Fonts that were installed during a frame come with the next.
            return context.request_repaint();
        }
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
        match &mut self.workspace {
            Some(workspace) if self.gallery.is_none() => {
                show_workspace(ui, workspace, &self.preferences, &mut requests)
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

    fn take_shortcut(&mut self) -> Option<Action> {
        if self.dialog.is_some() || self.workspace.as_ref().is_some_and(Workspace::is_asking) {
            return self.shortcuts.take(&self.context, |_| false);
        }
        let Some(workspace) = self.workspace.as_mut().filter(|_| self.gallery.is_none()) else {
            return self.shortcuts.take(&self.context, |action| matches!(action, Action::App(_)));
        };
        let (is_captured, is_editing) =
            (workspace.guest_has_every_key(), workspace.editor_has_focus());
        self.shortcuts.take(&self.context, |action| match action {
            Action::Go(GoAction::FullScreen) => true,
            _ if is_captured => false,
            Action::Edit(
                EditAction::Find
                | EditAction::Replace
                | EditAction::FindNext
                | EditAction::FindPrevious,
            ) => true,
            // Elsewhere these keys belong to the text field that has the keyboard.
            Action::Edit(_) => is_editing,
            _ => true,
        })
    }

    fn show_gallery(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let gallery = self.gallery.get_or_insert_with(|| Gallery::new(waker(&self.context)));
        let open = self.workspace.as_ref().map(|workspace| workspace.project.name());
        match gallery.show(ui, &self.preferences.recent, open.as_deref()) {
            Some(GalleryChoice::Start(Starter::Example(example))) => {
                match example.install(&self.projects_folder.join("examples")) {
                    Ok(main) => requests.push(Request::OpenProject(main)),
                    Err(error) => {
                        let text = format!("{}: {error}", self.projects_folder.display());
                        self.complain("Cannot copy the example".into(), text);
                    }
                }
            }
            Some(GalleryChoice::Start(Starter::Template(template))) => {
                let names = (1..).map(|number| format!("program{number}"));
                let name = names.into_iter().find(|name| !self.projects_folder.join(name).exists());
                let (name, folder) = (
                    Field::new(name.unwrap_or_default()),
                    self.projects_folder.display().to_string(),
                );
                self.dialog = Some(Dialog::NewProject { template, name, folder, problem: None });
            }
            Some(GalleryChoice::Open) => requests.push(Action::App(AppAction::Open).into()),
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
            Some(Request::Open(path) | Request::OpenProject(path)) => {
                if self
                    .workspace
                    .as_ref()
                    .is_some_and(|open| open.project.main == crate::paths::real_path(&path))
                {
                    self.gallery = None;
                } else {
                    self.ask_to_leave(Departure::Open(path));
                }
            }
            _ => {}
        }
    }

    fn perform(&mut self, action: AppAction) {
        let preferences = &mut self.preferences;
        match action {
            AppAction::Gallery => {
                self.gallery = Some(Gallery::new(waker(&self.context)));
            }
            AppAction::Open | AppAction::OpenPath => {
                let open = self.workspace.as_ref().map(|workspace| workspace.project.folder());
                let folder =
                    open.or(self.projects_folder.ancestors().find(|folder| folder.is_dir()));
                let pick = Pick::open("Open a file", folder.unwrap_or(Path::new(".")));
                self.dialog = Some(Dialog::Open(Picker::new(
                    pick,
                    action == AppAction::Open && preferences.system_dialogs,
                )));
            }
            AppAction::Settings => {
                self.dialog = Some(Dialog::Settings(
                    self.workspace.as_ref().map(|open| Box::new(open.choices.clone())),
                ));
            }
            AppAction::Quit => self.ask_to_leave(Departure::Quit),
            AppAction::Palette(scope) => {
                self.dialog = Some(Dialog::Palette(Palette::new(scope, self.palette_items())))
            }
            AppAction::SwitchTheme => {
                let is_dark = self.context.theme() == egui::Theme::Dark;
                preferences.theme =
                    if is_dark { egui::Theme::Light } else { egui::Theme::Dark }.into();
            }
            AppAction::ZoomIn => preferences.set_zoom(preferences.zoom + 0.1),
            AppAction::ZoomOut => preferences.set_zoom(preferences.zoom - 0.1),
            AppAction::ZoomReset => preferences.set_zoom(1.0),
            AppAction::ToggleListing => preferences.listing ^= true,
            AppAction::ToggleSound => preferences.muted ^= true,
            AppAction::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            AppAction::About => self.dialog = Some(Dialog::About),
        }
    }

    fn palette_items(&self) -> Vec<Item<Request>> {
        let workspace = self.workspace.as_ref().filter(|_| self.gallery.is_none());
        let can =
            |action| workspace.map_or(matches!(action, Action::App(_)), |open| open.can(action));
        let commands = actions::entries().filter(|entry| can(entry.action)).map(|entry| Item {
            scope: Scope::Commands,
            icon: entry.icon,
            title: entry.title.to_owned(),
            detail: entry.shortcut(&self.context),
            value: entry.action.into(),
        });
        commands.chain(workspace.into_iter().flat_map(Workspace::palette_items)).collect()
    }

    fn ask_to_leave(&mut self, departure: Departure) {
        match &self.workspace {
            Some(workspace) if !workspace.unsaved_files().is_empty() => {
                self.dialog = Some(Dialog::Unsaved(departure))
            }
            _ => self.leave(departure),
        }
    }

    fn leave(&mut self, departure: Departure) {
        if let Some(workspace) = &mut self.workspace {
            workspace.end_frame();
        }
        match departure {
            Departure::Open(path) => self.open_project(&path, &Settings::default()),
            Departure::Quit => {
                self.is_quitting = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn show_dialog(&mut self, requests: &mut Vec<Request>) {
        let Some(mut dialog) = self.dialog.take() else {
            if let Some(workspace) = &mut self.workspace {
                workspace.show_prompt(&self.context, &self.preferences);
            }
            return;
        };
        if self.ask(&mut dialog, requests).is_pending() {
            self.dialog.get_or_insert(dialog);
        } else {
            self.context.request_repaint();
            self.workspace
                .iter_mut()
                .filter(|_| self.dialog.is_none() && requests.is_empty())
                .for_each(Workspace::focus_editor);
        }
    }

    fn ask(&mut self, dialog: &mut Dialog, requests: &mut Vec<Request>) -> Poll<()> {
        let context = &self.context.clone();
        match dialog {
            Dialog::Message { title, text } => dialogs::tell(context, title, text).map(drop),
            Dialog::Shortcuts => dialogs::shortcuts(context).map(drop),
            Dialog::About => dialogs::about(context).map(drop),
            Dialog::Open(picker) => {
                picker.show(context).map(|path| requests.extend(path.map(Request::Open)))
            }
            Dialog::Palette(palette) => dialogs::on(palette.show(context), |choice| match choice {
                Choice::Item(request) => requests.push(request),
                Choice::Line(line) => {
                    self.workspace.iter_mut().for_each(|open| open.go_to_line(line))
                }
            }),
            Dialog::NewProject { template, name, folder, problem } => {
                let answer = dialogs::modal(context, "New project", 460.0, |ui| {
                    ui.weak("Name");
                    name.show(ui, "Project name");
                    ui.weak("Its folder goes in");
                    widgets::text_field(ui, folder, "Parent folder", f32::INFINITY);
                    problem.as_ref().inspect(|problem| {
                        drop(ui.colored_label(theme::palette(ui).error, *problem))
                    });
                    dialogs::buttons(ui, &[("Create", ())], Some("Cancel"))
                });
                let Poll::Ready(Some(())) = answer else { return answer.map(drop) };
                match template.create(Path::new(folder.trim()), name.text.trim()) {
                    Ok(main) => requests.push(Request::OpenProject(main)),
                    Err(error) => *problem = Some(format!("Cannot create it: {error}.")),
                }
                if requests.is_empty() { Poll::Pending } else { Poll::Ready(()) }
            }
            Dialog::Settings(before) => self.ask_settings(before.as_deref()),
            Dialog::AddFile(picker, purpose) => picker.show(context).map(|path| {
                self.perform(AppAction::Settings);
                if let Some(Workspace { choices: Choices { settings, .. }, .. }) =
                    &mut self.workspace
                {
                    let files = if *purpose == SettingsRequest::AddRom {
                        &mut settings.roms
                    } else {
                        &mut settings.data
                    };
                    files.extend(path);
                }
            }),
            Dialog::Unsaved(departure) => self.ask_to_save(departure),
        }
    }

    fn ask_settings(&mut self, before: Option<&Choices>) -> Poll<()> {
        let project =
            self.workspace.as_mut().map(|Workspace { project, choices, .. }| ProjectSettings {
                project,
                chosen: &mut choices.settings,
                permissions: &mut choices.permissions,
            });
        dialogs::settings(&self.context, &mut self.preferences, project).map(|request| {
            let Some(workspace) = &mut self.workspace else { return };
            workspace.apply_settings();
            if before.is_some_and(|before| before.permissions != workspace.choices.permissions) {
                workspace.withdraw_permissions();
            }
            let pick = Pick::open("Add a file", workspace.project.folder());
            self.dialog = request.map(|purpose| {
                Dialog::AddFile(Picker::new(pick, self.preferences.system_dialogs), purpose)
            });
        })
    }

    fn ask_to_save(&mut self, departure: &Departure) -> Poll<()> {
        let Some(workspace) = &mut self.workspace else { return Poll::Ready(()) };
        let names: Vec<_> =
            workspace.unsaved_files().iter().map(|path| folders::file_name(path)).collect();
        let text = format!("There is unsaved text in {}.", names.join(", "));
        let answer = dialogs::ask(
            &self.context,
            "Save your changes?",
            &text,
            &[("Save", true), ("Don't save", false)],
        );
        let Poll::Ready(Some(saves)) = answer else { return answer.map(drop) };
        if !saves {
            workspace.discard_all();
        }
        if workspace.save_all() {
            self.leave(departure.clone());
        } else {
            self.gallery = None;
        }
        Poll::Ready(())
    }

    /// Keeps the window's title, answers its close button, and stores what has changed.
    fn follow_window(&mut self) {
        let context = self.context.clone();
        let title = match &self.workspace {
            Some(open) if open.documents.unsaved().next().is_some() => {
                format!("• {} – Trap15", open.project.name())
            }
            Some(open) => format!("{} – Trap15", open.project.name()),
            None => "Trap15".to_owned(),
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let (window, now, is_active) =
            context.input(|input| (input.viewport().clone(), input.time, !input.events.is_empty()));
        if window.close_requested() && !self.is_quitting {
            self.ask_to_leave(Departure::Quit);
            if !self.is_quitting {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.request_repaint();
            }
        }
        if window.fullscreen != Some(true) {
            self.preferences.maximized = window.maximized == Some(true);
            if let Some(rect) = window.inner_rect.filter(|_| !self.preferences.maximized) {
                self.preferences.window_size =
                    Some((rect.size() * context.zoom_factor()).round().into());
            }
        }
        if let Some(since) = self.changed_at.or(is_active.then_some(now)) {
            self.changed_at = Some(since);
            match REMEMBER_AFTER.checked_sub(Duration::from_secs_f64((now - since).max(0.0))) {
                Some(left) => context.request_repaint_after(left),
                None => self.remember(),
            }
        }
    }
}

fn show_workspace(
    ui: &mut Ui,
    workspace: &mut Workspace,
    preferences: &Preferences,
    requests: &mut Vec<Request>,
) {
    let chrome = Frame::new().fill(theme::palette(ui).chrome);
    if !workspace.is_full_screen() {
        let bars = chrome.inner_margin(Margin { left: 6, right: 8, top: 3, bottom: 6 });
        Panel::top("bars").frame(bars).show_separator_line(false).show(ui, |ui| {
            menus::show(ui, workspace, requests);
            toolbar::show(ui, workspace, preferences, requests);
        });
        let status = Panel::bottom("status").frame(chrome.inner_margin(Margin::symmetric(8, 0)));
        status
            .exact_size(28.0)
            .show_separator_line(false)
            .show(ui, |ui| status_bar::show(ui, workspace, requests));
    }
    egui::CentralPanel::default()
        .frame(chrome)
        .show(ui, |ui| workspace.show(ui, preferences, requests));
}

impl eframe::App for Ide {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Drop for Ide {
    fn drop(&mut self) {
        self.remember();
    }
}
