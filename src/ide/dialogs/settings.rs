//! The settings of the IDE and of the open project.

use std::path::PathBuf;
use std::task::Poll;

use egui::PopupCloseBehavior;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{ComboBox, Context, DragValue, Grid, ScrollArea, ThemePreference, Ui};
use trap15_asm::Dialect;
use trap15_easy68k::hardware::Addresses;
use trap15_machine::HintKind;

use super::{Answer, buttons, modal};
use crate::ide::preferences::Preferences;
use crate::ide::theme::{self, icon};
use crate::ide::{folders, widgets};
use trap15_debugger::ReloadMode;
use trap15_host::Permissions;
use trap15_project::{Project, Settings, Target};

pub struct ProjectSettings<'a> {
    pub project: &'a Project,
    pub chosen: &'a mut Settings,
    pub permissions: &'a mut Permissions,
}

/// What takes another dialog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsRequest {
    AddRom,
    AddData,
    ChooseSecondDisk,
}

impl SettingsRequest {
    pub fn fulfil(self, settings: &mut Settings, file: PathBuf) {
        match self {
            Self::AddRom => settings.roms.push(file),
            Self::AddData => settings.data.push(file),
            Self::ChooseSecondDisk => settings.df1 = Some(file),
        }
    }
}

pub fn settings(
    context: &Context,
    preferences: &mut Preferences,
    project: Option<ProjectSettings>,
) -> Answer<SettingsRequest> {
    modal(context, "Settings", 560.0, |ui| {
        let height = context.content_rect().height() - 190.0;
        let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let request = scroll.auto_shrink([false, true]).show(ui, |ui| {
            section(ui, "Every project", |ui| general(ui, preferences));
            let project = project?;
            let title = format!("This project ({})", project.project.target.title());
            section(ui, &title, |ui| machine(ui, project))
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

fn choice<T: PartialEq + Copy>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, &str)]) {
    row(ui, label, |ui| {
        let current =
            choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, title)| title);
        let list =
            ComboBox::from_id_salt(label).selected_text(current).width(300.0).show_ui(ui, |ui| {
                for &(choice, title) in choices {
                    ui.selectable_value(value, choice, title);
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
    let ProjectSettings { project, chosen, permissions } = settings;
    if project.target != Target::C64 && project.format.is_none() {
        let dialects = [
            (None, "As the source suggests"),
            (Some(Dialect::Easy68k), "EASy68K"),
            (Some(Dialect::Devpac), "Devpac and vasm"),
        ];
        choice(ui, "Dialect", &mut chosen.dialect, &dialects);
    }
    if project.target == Target::Easy68k {
        let wraps = [(None, USUAL), (Some(false), "Is cut off"), (Some(true), "Wraps")];
        choice(ui, "Text at the edge", &mut chosen.wrap, &wraps);
        hardware(ui, &mut chosen.hardware, project.settings.hardware.unwrap_or_default());
    } else {
        let standards = [(None, USUAL), (Some(false), "PAL, 50 Hz"), (Some(true), "NTSC, 60 Hz")];
        choice(ui, "Video", &mut chosen.ntsc, &standards);
    }
    if project.target == Target::Amiga {
        memory(ui, "Chip RAM", &mut chosen.chip_ram, &[512, 1024]);
        memory(ui, "Slow RAM", &mut chosen.slow_ram, &[0, 512, 1024, 1536]);
        memory(ui, "Fast RAM", &mut chosen.fast_ram, &[0, 1024, 2048, 4096, 8192]);
    }
    let (label, files, none, request) = match project.target {
        Target::Easy68k => {
            ("Data in S-records", &mut chosen.data, "None", SettingsRequest::AddData)
        }
        _ => ("ROM files", &mut chosen.roms, "Trap15's own firmware", SettingsRequest::AddRom),
    };
    let adds = file_row(ui, label, files, none).then_some(request);
    let mut disks = Vec::from_iter(chosen.df1.take());
    let adds_disk = project.target == Target::Amiga
        && file_row(ui, "Disk in DF1", &mut disks, "No second drive");
    chosen.df1 = disks.pop();
    row(ui, "The program may reach", |ui| ui.vertical(|ui| allowed(ui, permissions)));
    adds.or(adds_disk.then_some(SettingsRequest::ChooseSecondDisk))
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

fn memory(ui: &mut Ui, label: &str, kilobytes: &mut Option<u32>, sizes: &[u32]) {
    let titles: Vec<_> = sizes.iter().map(|size| (Some(*size), format!("{size} KB"))).collect();
    let sizes = titles.iter().map(|(size, title)| (*size, title.as_str()));
    choice(ui, label, kilobytes, &[(None, USUAL)].into_iter().chain(sizes).collect::<Vec<_>>());
}

fn hardware(ui: &mut Ui, chosen: &mut Option<Addresses>, in_use: Addresses) {
    let mut addresses = chosen.unwrap_or(in_use);
    let (mut is_changed, mut is_removed) = (false, false);
    for (index, (name, address)) in addresses.named().into_iter().enumerate() {
        let is_first = index == 0;
        row(ui, if is_first { "Hardware addresses" } else { "" }, |ui| {
            let field = DragValue::new(address).range(0..=0xFF_FFFF).hexadecimal(6, false, true);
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
    } else if is_changed && addresses.fit() {
        *chosen = Some(addresses);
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
