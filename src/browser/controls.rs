//! The IDE, with the controls that only a browser needs: where projects are kept, import, download
//! and Share.

use std::any::Any;
use std::path::Path;
use std::task::Poll;

use anyhow::{Context as _, Result};
use egui::{Align2, Area, Context, Frame, Id, Margin, OpenUrl, Panel, Ui};
use trap15_files::SharedFiles;
use trap15_share::{Bundle, Link, LinkContent, LinkTooLong};

use super::host::PROJECTS;
use super::page::page;
use super::transfer;
use crate::ide::theme::{self, icon};
use crate::ide::{HostCommand, Ide, dialogs, widgets};

const IMPORT: HostCommand = command(icon::FILE, "Import a ZIP or files…");
const IMPORT_FOLDER: HostCommand = command(icon::FOLDER, "Import a copy of a folder…");
const OPEN_FOLDER: HostCommand = command(icon::FOLDER_OPEN, "Open a folder in place…");
const ADD_FILES: HostCommand = command(icon::ADD, "Add files to this project…");
const DOWNLOAD: HostCommand = command(icon::EXPORT, "Download this project as a ZIP");
const DOWNLOAD_ALL: HostCommand = command("", "Download all projects as a ZIP");
const SHARE: HostCommand = command(icon::EXPORT, "Share the project as a link…");

const fn command(icon: &'static str, title: &'static str) -> HostCommand {
    HostCommand { icon, title }
}

pub struct BrowserIde {
    pub ide: Ide,
    files: SharedFiles,
    is_embedded: bool,
    dialog: Option<Dialog>,
}

enum Dialog {
    Message { title: String, text: String },
    Share { url: String, description: String },
    TooLongForLink(String),
}

impl BrowserIde {
    pub fn new(ide: Ide, files: SharedFiles, is_embedded: bool) -> Self {
        let ide = if is_embedded { ide.embedded() } else { ide };
        Self { ide, files, is_embedded, dialog: None }
    }

    pub fn tell(&mut self, title: &str, text: String) {
        self.dialog = Some(Dialog::Message { title: title.to_owned(), text });
    }

    pub fn report_failure(&mut self, title: &str, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.tell(title, sentence(&format!("{error:#}")));
        }
    }

    /// Also gives a description of what the link holds.
    fn link(&self) -> Result<(String, String)> {
        let open = self.ide.project().context("no project is open")?;
        let (link, left_out) = Link::to_project(&open.project, &open.chosen, &open.unsaved, &[])?;
        let mut lines = Vec::new();
        if let LinkContent::Project(bundle) = &link.content {
            let names: Vec<_> = bundle.files().keys().map(String::as_str).collect();
            lines.push(format!("It holds {}.", names.join(", ")));
        }
        lines.extend(left_out.iter().map(|line| sentence(line)));
        Ok((link.to_url(&page().site_address())?, lines.join("\n")))
    }

    fn share(&mut self, then: impl FnOnce(String, String) -> Option<Dialog>) {
        match self.link() {
            Ok((url, description)) => self.dialog = then(url, description),
            Err(error) if error.is::<LinkTooLong>() => {
                self.dialog = Some(Dialog::TooLongForLink(sentence(&error.to_string())));
            }
            Err(error) => self.report_failure("Cannot make a link", Err(error)),
        }
    }

    fn download_project(&mut self) {
        let open = self.ide.project().context("no project is open");
        self.download(open.and_then(|open| transfer::whole_project(&open)));
    }

    fn download_all(&mut self) {
        let unsaved = self.ide.project().map(|open| open.unsaved).unwrap_or_default();
        self.download(Bundle::of_folder(&*self.files, Path::new(PROJECTS), &unsaved));
    }

    fn download(&mut self, bundle: Result<Bundle>) {
        let download = |bundle: Bundle| {
            page().download(&format!("{}.zip", bundle.name()), &bundle.to_zip()?);
            Ok(())
        };
        self.report_failure("Cannot make a ZIP", bundle.and_then(download));
    }

    /// A strip along the bottom, for when there is no menu bar or something is wrong.
    fn show_strip(&mut self, ui: &mut Ui) {
        let palette = theme::palette(ui);
        let strip = Panel::bottom("browser").frame(Frame::new().fill(palette.chrome));
        // A reload is not advised while the work is only in this tab.
        let storage_problem = page().storage_problem();
        if let Some(message) = page().failed_turn().filter(|_| storage_problem.is_none()) {
            let text = format!(
                "A build or a run has stopped on a fault of Trap15's own. You can still edit and \
                 save; reload the page to go on. ({})",
                message.replace('\n', " ")
            );
            strip.show(ui, |ui| {
                widgets::banner(ui, palette.error, &text, |ui| {
                    if ui.button("Reload").clicked() {
                        page().reload();
                    }
                })
            });
        } else if self.is_embedded && !self.ide.is_full_screen() {
            strip.show(ui, |ui| {
                widgets::banner(ui, palette.accent, "Changes made here are not kept.", |ui| {
                    if ui.button("Open a copy in Trap15").clicked() {
                        self.share(|url, _| {
                            ui.ctx().open_url(OpenUrl::new_tab(url));
                            None
                        });
                    }
                })
            });
        } else if let Some(problem) = storage_problem {
            strip.show(ui, |ui| {
                widgets::banner(ui, palette.error, &problem, |ui| {
                    if ui.button("Download the project").clicked() {
                        self.download_project();
                    }
                })
            });
        } else if !self.ide.shows_project() {
            strip.show(ui, |ui| {
                widgets::banner(ui, palette.accent, where_projects_are(), |ui| {
                    ui.menu_button(format!("{}  Import or download", icon::FOLDER_OPEN), |ui| {
                        self.menu_items(ui)
                    });
                })
            });
        } else {
            // The widgets after it keep their identities, and so the keyboard.
            ui.skip_ahead_auto_ids(1);
        }
    }

    /// At the free end of the menu bar.
    fn show_buttons(&mut self, context: &Context) {
        let area = Area::new(Id::unique("browser buttons")).anchor(Align2::RIGHT_TOP, [-8.0, 3.0]);
        area.show(context, |ui| {
            ui.horizontal(|ui| {
                egui::containers::menu::menu_style(ui.style_mut());
                ui.spacing_mut().button_padding.x = 8.0;
                let in_storage =
                    self.ide.project_folder().is_some_and(|it| it.starts_with(PROJECTS));
                let title = if in_storage { "Kept in this browser" } else { "Kept in your folder" };
                ui.menu_button(format!("{}  {title}", icon::SAVE), |ui| {
                    ui.set_max_width(330.0);
                    Frame::new().inner_margin(Margin::same(6)).show(ui, |ui| {
                        ui.vertical(|ui| ui.add(egui::Label::new(where_projects_are()).wrap()));
                    });
                    ui.separator();
                    self.menu_items(ui);
                });
                if ui.button(format!("{}  Share", icon::EXPORT)).clicked() {
                    self.perform(SHARE);
                }
            });
        });
    }

    fn offered(&self) -> Vec<HostCommand> {
        let has_project = self.ide.shows_project();
        let commands = [
            (IMPORT, true),
            (IMPORT_FOLDER, true),
            (OPEN_FOLDER, page().can_open_folders()),
            (ADD_FILES, has_project),
            (DOWNLOAD, has_project),
            (DOWNLOAD_ALL, self.files.exists(Path::new(PROJECTS))),
            (SHARE, has_project),
        ];
        let offered = commands.into_iter().filter(|&(_, suits)| suits && !self.is_embedded);
        offered.map(|(command, _)| command).collect()
    }

    fn perform(&mut self, command: HostCommand) {
        match command {
            IMPORT => page().import_files(),
            IMPORT_FOLDER => page().import_folder(),
            OPEN_FOLDER => page().open_folder(),
            ADD_FILES => page().add_files(None),
            DOWNLOAD => self.download_project(),
            DOWNLOAD_ALL => self.download_all(),
            SHARE => self.share(|url, description| Some(Dialog::Share { url, description })),
            _ => {}
        }
    }

    fn menu_items(&mut self, ui: &mut Ui) {
        for command in self.offered().into_iter().filter(|&command| command != SHARE) {
            if ui.add(widgets::menu_item(command.icon, command.title)).clicked() {
                self.perform(command);
            }
        }
    }

    fn show_dialog(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let answer = match &dialog {
            Dialog::Message { title, text } => dialogs::tell(context, title, text).map(drop),
            Dialog::Share { url, description } => ask_to_copy(context, url, description),
            Dialog::TooLongForLink(text) => {
                let choices = [("Download a ZIP", ())];
                let answer = dialogs::ask(context, "Too large for a link", text, &choices);
                dialogs::on(answer, |()| self.download_project())
            }
        };
        match answer {
            Poll::Pending => self.dialog = Some(dialog),
            Poll::Ready(()) => context.request_repaint(),
        }
    }
}

impl eframe::App for BrowserIde {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        // First, so that the keys which answer a dialog do not reach the editor too.
        self.show_dialog(&ui.ctx().clone());
        self.show_strip(ui);
        if let Some(chosen) = self.ide.offer_commands(self.offered()) {
            self.perform(chosen);
            ui.request_repaint();
        }
        self.ide.show(ui);
        if self.ide.shows_project() && !self.is_embedded && !self.ide.is_full_screen() {
            self.show_buttons(ui.ctx());
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }
}

fn ask_to_copy(context: &Context, url: &str, description: &str) -> Poll<()> {
    let answer = dialogs::modal(context, "Share the project", 480.0, |ui| {
        ui.label("Whoever opens the link gets a copy of their own. Nothing is sent to a server.");
        egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| ui.label(description));
        ui.weak(format!("The link is {} characters long.", url.len()));
        dialogs::buttons(ui, &[("Copy the link", ())], Some("Close"))
    });
    dialogs::on(answer, |()| context.copy_text(url.to_owned()))
}

fn where_projects_are() -> &'static str {
    if page().is_storage_persistent() {
        "Projects are kept only in this browser, until you clear its data. Download a ZIP to have \
         a copy."
    } else {
        "Projects are kept only in this browser, which may clear them to free space. Download a \
         ZIP to have a copy."
    }
}

/// An error's message with a capital and a full stop.
fn sentence(text: &str) -> String {
    let mut rest = text.trim_end_matches('.').chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(['.']).collect()
}
