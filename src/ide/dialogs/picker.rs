//! Chooses a file: in the system's dialog, or where there is none, by typing its path.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::task::{Poll, Wake, Waker};

use egui::{Context, ScrollArea, Ui};

use super::{Answer, buttons, modal};
use crate::ide::host::{FileChoice, FileRequest, PendingChoice, SharedHost};
use crate::ide::theme::{self, icon};
use crate::ide::{folders, widgets};

pub struct Picker {
    host: SharedHost,
    request: FileRequest,
    system_dialog: Option<PendingChoice>,
    typed: String,
    wants_focus: bool,
    /// The folder that the typed path is in, and what it holds.
    listing: Option<(PathBuf, Vec<folders::FolderEntry>)>,
}

struct Repaint(Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        self.0.request_repaint();
    }
}

impl Picker {
    pub fn new(host: &SharedHost, request: FileRequest, in_system_dialog: bool) -> Self {
        let system_dialog = in_system_dialog.then(|| host.choose_file(&request));
        let start = request.folder.join(request.save_as.as_deref().unwrap_or(""));
        Self {
            host: host.clone(),
            typed: start.display().to_string(),
            request,
            system_dialog,
            wants_focus: true,
            listing: None,
        }
    }

    pub fn show(&mut self, context: &Context) -> Answer<PathBuf> {
        if let Some(dialog) = &mut self.system_dialog {
            let waker = Waker::from(Arc::new(Repaint(context.clone())));
            match dialog.as_mut().poll(&mut std::task::Context::from_waker(&waker)) {
                Poll::Pending => return Poll::Pending,
                Poll::Ready(FileChoice::Chosen(path)) => return Poll::Ready(Some(path)),
                Poll::Ready(FileChoice::Cancelled) => return Poll::Ready(None),
                Poll::Ready(FileChoice::NoDialog) => self.system_dialog = None,
            }
        }
        modal(context, &self.request.title.clone(), 560.0, |ui| self.typed_path(ui))
    }

    fn path(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches('"');
        match typed.strip_prefix("~/").zip(self.host.files().home()) {
            Some((rest, home)) => home.join(rest),
            None => self.request.folder.join(typed),
        }
    }

    fn typed_path(&mut self, ui: &mut Ui) -> Answer<PathBuf> {
        let field = widgets::text_field(ui, &mut self.typed, "Path", f32::INFINITY);
        if widgets::is_reachable(ui) && std::mem::take(&mut self.wants_focus) {
            widgets::focus_at_end(&field, &self.typed);
        }
        let (path, files) = (self.path(), self.host.files().clone());
        let answer = match self.browse(ui, &path) {
            Some(clicked) if files.is_file(&clicked) && self.request.save_as.is_none() => {
                return Poll::Ready(Some(clicked));
            }
            Some(clicked) => {
                self.go_to(&clicked);
                Poll::Pending
            }
            None => {
                self.offer_upload(ui);
                let verb = match self.request.save_as {
                    None => "Open",
                    Some(_) if files.is_file(&path) => "Replace",
                    Some(_) => "Save",
                };
                buttons(ui, &[(verb, ())], Some("Cancel"))
            }
        };
        if answer == Poll::Ready(Some(())) && files.is_folder(&path) {
            self.go_to(&path);
            return Poll::Pending;
        }
        answer.map(|chosen| chosen.map(|()| path))
    }

    fn offer_upload(&mut self, ui: &mut Ui) {
        if let Some(upload) = self.host.upload_file(&self.request)
            && ui.button(format!("{}  From this computer…", icon::FOLDER_OPEN)).clicked()
        {
            self.system_dialog = Some(upload);
            ui.request_repaint();
        }
    }

    fn go_to(&mut self, path: &Path) {
        let name = self.request.save_as.as_deref().unwrap_or("");
        self.typed = if self.host.files().is_folder(path) { path.join(name) } else { path.into() }
            .display()
            .to_string();
        self.wants_focus = true;
    }

    /// Lists what the typed path could go on to, and returns what was clicked.
    fn browse(&mut self, ui: &mut Ui, path: &Path) -> Option<PathBuf> {
        let is_folder = self.typed.ends_with(['/', MAIN_SEPARATOR]);
        let folder = path.parent().filter(|_| !is_folder).unwrap_or(path);
        let begun = path.file_name().filter(|_| !is_folder && self.request.save_as.is_none());
        let begun = begun.unwrap_or_default().to_string_lossy().to_lowercase();
        self.listing.take_if(|(listed, _)| listed != folder);
        let (_, entries) = self
            .listing
            .get_or_insert_with(|| (folder.into(), folders::list(&**self.host.files(), folder)));
        let up = folder.parent().map(|parent| (icon::UP, "..", parent));
        let entries = entries.iter().filter(|entry| entry.name.to_lowercase().starts_with(&begun));
        let rows: Vec<_> = up
            .into_iter()
            .chain(entries.map(|e| (e.icon(), e.name.as_str(), e.path.as_path())))
            .collect();

        let mut clicked = None;
        let frame =
            egui::Frame::new().fill(theme::palette(ui).sunken).corner_radius(6).inner_margin(4);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let scroll = ScrollArea::vertical().auto_shrink(false).max_height(264.0);
            scroll.min_scrolled_height(264.0).show_rows(
                ui,
                widgets::ROW_HEIGHT,
                rows.len(),
                |ui, shown| {
                    for &(icon, name, path) in &rows[shown] {
                        if widgets::ListRow::new(name)
                            .icon(icon, theme::palette(ui).muted)
                            .show(ui)
                            .clicked()
                        {
                            clicked = Some(path.to_path_buf());
                        }
                    }
                },
            );
        });
        clicked
    }
}
