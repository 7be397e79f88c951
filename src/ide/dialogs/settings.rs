//! The settings of the IDE and of the open project.

use std::path::PathBuf;
use std::task::Poll;

use egui::PopupCloseBehavior;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{ComboBox, Context, DragValue, Grid, ScrollArea, ThemePreference, Ui};
use trap15_asm::Dialect;
use trap15_machine::{HintKind, MachineOption, OptionKind, OptionValue};

use super::{Answer, buttons, modal};
use crate::ide::preferences::Preferences;
use crate::ide::theme::{self, icon};
use crate::ide::{folders, widgets};
use trap15_debugger::ReloadMode;
use trap15_host::Permissions;
use trap15_project::{Project, Settings};

const SECTION_WIDTH: f32 = 560.0;

pub struct ProjectSettings<'a> {
    pub project: &'a Project,
    pub chosen: &'a mut Settings,
    pub permissions: &'a mut Permissions,
    pub allowed_command: &'a mut Option<String>,
}

/// A change for which the user must first choose a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsRequest {
    AddData,
    /// A file for this option of the machine.
    AddFile(&'static MachineOption),
}

impl SettingsRequest {
    pub fn fulfil(self, settings: &mut Settings, file: PathBuf) {
        match self {
            Self::AddData => settings.data.push(file),
            Self::AddFile(option) => {
                if let OptionKind::File(kind) = option.kind {
                    let paths = [settings.machine.paths(option), &[file]].concat();
                    settings.machine.set(option, kind.value(paths));
                }
            }
        }
    }
}

pub fn settings(
    context: &Context,
    preferences: &mut Preferences,
    project: Option<ProjectSettings>,
) -> Answer<SettingsRequest> {
    // A laptop's screen has the width for both sections, but not the height.
    let is_wide = project.is_some() && context.content_rect().width() > 2.2 * SECTION_WIDTH;
    let columns: u8 = if is_wide { 2 } else { 1 };
    modal(context, "Settings", SECTION_WIDTH * f32::from(columns), |ui| {
        let height = context.content_rect().height() - 190.0;
        let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let request = scroll.auto_shrink([false, true]).show(ui, |ui| {
            ui.columns(columns.into(), |columns| {
                section(&mut columns[0], "Every project", |ui| general(ui, preferences));
                let project = project?;
                let title = format!("This project ({})", project.project.target.title());
                section(columns.last_mut()?, &title, |ui| machine(ui, project))
            })
        });
        let closed = buttons(ui, &[("Done", ())], None).map(|_| None);
        request.inner.map_or(closed, |request| Poll::Ready(Some(request)))
    })
}

fn section<T>(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(4.0);
    ui.label(theme::bold(title));
    Grid::new(title).num_columns(2).min_col_width(150.0).spacing([12.0, 7.0]).show(ui, rows).inner
}

fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    ui.weak(label);
    let result = ui.horizontal(content).inner;
    ui.end_row();
    result
}

fn choice<T: PartialEq + Clone>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, &str)]) {
    row(ui, label, |ui| {
        let current =
            choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, title)| title);
        let list =
            ComboBox::from_id_salt(label).selected_text(current).width(300.0).show_ui(ui, |ui| {
                for (choice, title) in choices {
                    ui.selectable_value(value, choice.clone(), *title);
                }
            });
        list.response.accessible_name(label);
    });
}

fn general(ui: &mut Ui, preferences: &mut Preferences) {
    let themes = [
        (ThemePreference::System, "As the system"),
        (ThemePreference::Dark, "Dark"),
        (ThemePreference::Light, "Light"),
    ];
    choice(ui, "Theme", &mut preferences.theme, &themes);
    row(ui, "Size of source text", |ui| {
        let size = egui::Slider::new(&mut preferences.font_size, Preferences::FONT_SIZES);
        ui.add(size.step_by(1.0).max_decimals(0)).accessible_name("Size of source text");
    });
    let reloads = [
        (ReloadMode::Live, "Patch or replay the running program"),
        (ReloadMode::Restart, "Restart the program"),
        (ReloadMode::Off, "Do nothing"),
    ];
    choice(ui, "When a file changes", &mut preferences.reload, &reloads);
    row(ui, "Auto trace steps every", |ui| {
        let interval = DragValue::new(&mut preferences.auto_trace_milliseconds).range(10..=5000);
        ui.add(interval.suffix(" ms")).accessible_name("Auto trace interval");
    });
    for (label, option, text) in [
        ("Editor", &mut preferences.listing, "Show cycles, addresses and bytes beside the lines"),
        ("", &mut preferences.suggestions, "Suggest completions while typing"),
        ("", &mut preferences.explanations, "Explain the next instruction in words"),
        ("Screen", &mut preferences.whole_pixels, "Enlarge only by whole numbers"),
        ("Files", &mut preferences.system_dialogs, "Choose files in the system's dialog"),
    ] {
        row(ui, label, |ui| ui.checkbox(option, text));
    }
    row(ui, "Hints", |ui| {
        ui.checkbox(&mut preferences.hints.enabled, "Point out likely mistakes as the program runs")
    });
    row(ui, "", |ui| {
        ui.add_enabled_ui(preferences.hints.enabled, |ui| {
            let stays_open =
                MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Stop the program at…").config(stays_open).ui(ui, |ui| {
                for kind in HintKind::ALL {
                    let mut stops = preferences.hints.stop_on.remove(&kind);
                    ui.checkbox(&mut stops, kind.title());
                    preferences.hints.stop_on.extend(stops.then_some(kind));
                }
            })
        })
    });
}

fn machine(ui: &mut Ui, settings: ProjectSettings) -> Option<SettingsRequest> {
    let ProjectSettings { project, chosen, permissions, allowed_command } = settings;
    let description = project.target.description();
    let dialects = Dialect::ALL.into_iter().filter(|&dialect| project.target.accepts(dialect));
    let dialects: Vec<_> = dialects.map(|it| (Some(it), it.description().title)).collect();
    if dialects.len() > 1 && project.format.is_none() {
        let choices = [&[(None, "As the source suggests")], &dialects[..]].concat();
        choice(ui, "Dialect", &mut chosen.dialect, &choices);
    }
    let mut request = None;
    for option in description.options {
        let mut value = chosen.machine.get(option).cloned();
        if machine_option(ui, option, &mut value, project) {
            request = Some(SettingsRequest::AddFile(option));
        }
        chosen.machine.set(option, value);
    }
    if description.loads_data_files && file_row(ui, "Data in S-records", &mut chosen.data, "None") {
        request = Some(SettingsRequest::AddData);
    }
    if !chosen.include_folders.is_empty() {
        let folders =
            |ui: &mut Ui| removable(ui, &mut chosen.include_folders, |it| it.display().to_string());
        row(ui, "Includes may come from", |ui| ui.vertical(folders));
    }
    row(ui, "The program may reach", |ui| ui.vertical(|ui| allowed(ui, permissions)));
    if let Some(command) = &project.command {
        let mut is_allowed = allowed_command.as_ref() == Some(&command.line);
        row(ui, "Build command", |ui| {
            if ui.checkbox(&mut is_allowed, format!("Run `{}`", command.line)).changed() {
                *allowed_command = is_allowed.then(|| command.line.clone());
            }
        });
    }
    request
}

/// Says whether the user wants to choose a file for it.
fn machine_option(
    ui: &mut Ui,
    option: &MachineOption,
    value: &mut Option<OptionValue>,
    project: &Project,
) -> bool {
    let label = option.label;
    match option.kind {
        OptionKind::Flag { off, on } => {
            let states = [(false, off), (true, on)];
            one_of(
                ui,
                label,
                value,
                states.map(|(is_on, title)| (OptionValue::Flag(is_on), title)),
            );
        }
        OptionKind::Choice(choices) => {
            let choices = choices.iter().map(|&(name, title)| (OptionValue::Choice(name), title));
            one_of(ui, label, value, choices);
        }
        OptionKind::Kilobytes { sizes, .. } => {
            let titled = |&size: &u32| (OptionValue::Number(size.into()), format!("{size} KB"));
            one_of(ui, label, value, sizes.iter().map(titled));
        }
        OptionKind::Number => number(ui, label, value),
        OptionKind::Addresses(devices) => addresses(ui, option, devices, value, project),
        OptionKind::File(kind) => {
            let mut files = value.as_ref().map_or(&[][..], OptionValue::paths).to_vec();
            let wants_file = file_row(ui, label, &mut files, kind.otherwise);
            *value = kind.value(files);
            return wants_file;
        }
    }
    false
}

/// Says whether the user wants to add one.
fn file_row(ui: &mut Ui, label: &str, files: &mut Vec<PathBuf>, none: &str) -> bool {
    row(ui, label, |ui| {
        let list = ui.vertical(|ui| {
            removable(ui, files, |path| folders::file_name(path));
            ui.horizontal(|ui| {
                if files.is_empty() {
                    ui.label(none);
                }
                ui.button("Add a file…").clicked()
            })
        });
        list.inner.inner
    })
}

const USUAL: &str = "As trap15.toml says, or the usual";

fn one_of(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<OptionValue>,
    choices: impl IntoIterator<Item = (OptionValue, impl AsRef<str>)>,
) {
    let choices: Vec<_> = choices.into_iter().collect();
    let choices = choices.iter().map(|(value, title)| (Some(value.clone()), title.as_ref()));
    choice(ui, label, value, &Vec::from_iter([(None, USUAL)].into_iter().chain(choices)));
}

fn number(ui: &mut Ui, label: &str, value: &mut Option<OptionValue>) {
    row(ui, label, |ui| {
        let mut is_chosen = value.is_some();
        if ui.checkbox(&mut is_chosen, "").accessible_name(format!("Choose {label}")).changed() {
            *value = is_chosen.then_some(OptionValue::Number(0));
        }
        match value {
            Some(OptionValue::Number(number)) => {
                ui.add(DragValue::new(number)).accessible_name(label)
            }
            _ => ui.label(USUAL),
        }
    });
}

fn addresses(
    ui: &mut Ui,
    option: &MachineOption,
    devices: &[(&'static str, u32)],
    chosen: &mut Option<OptionValue>,
    project: &Project,
) {
    let mut addresses = match chosen.as_ref().or(project.settings.machine.get(option)) {
        Some(OptionValue::Addresses(in_use)) => in_use.clone(),
        _ => devices.iter().copied().collect(),
    };
    let processor = project.target.processor();
    let (mut is_changed, mut is_removed) = (false, false);
    for (index, &(name, usual)) in devices.iter().enumerate() {
        let is_first = index == 0;
        row(ui, if is_first { option.label } else { "" }, |ui| {
            let field = DragValue::new(addresses.entry(name).or_insert(usual))
                .range(0..=processor.last_address())
                .hexadecimal(processor.address_digits(), false, true);
            let field = ui.add(field.prefix("$")).accessible_name(format!("Address of the {name}"));
            is_changed |= field.changed();
            ui.label(name);
            if is_first && chosen.is_some() {
                is_removed = widgets::icon_button(ui, icon::REMOVE, USUAL).clicked();
            }
        });
    }
    if is_removed {
        *chosen = None;
    } else if is_changed {
        *chosen = Some(OptionValue::Addresses(addresses));
    }
}

fn allowed(ui: &mut Ui, permissions: &mut Permissions) {
    ui.label("The files in its own folder, and this computer");
    removable(ui, &mut permissions.files, |path| path.display().to_string());
    removable(ui, &mut permissions.protected_files, |path| format!("Change {}", path.display()));
    removable(ui, &mut permissions.serial_ports, |port| port.device.display().to_string());
    ui.checkbox(&mut permissions.network, "Other computers");
}

fn removable<T>(ui: &mut Ui, items: &mut Vec<T>, describe: impl Fn(&T) -> String) {
    items.retain(|item| {
        let text = describe(item);
        let row = ui.horizontal(|ui| {
            let remove = widgets::icon_button(ui, icon::REMOVE, &format!("Remove {text}"));
            ui.add(egui::Label::new(text).truncate());
            !remove.clicked()
        });
        row.inner
    });
}
