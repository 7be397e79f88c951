//! Chooses a file: in the system's dialog, or where there is none, by typing its path.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, Wake, Waker};
use std::time::{Duration, Instant};

use egui::{Context, ScrollArea, Ui};
use rfd::{AsyncFileDialog, FileHandle};

use super::{Answer, buttons, modal};
use crate::ide::theme::{self, icon};
use crate::ide::{folders, widgets};

/// A system without a file dialog answers as if the user had cancelled, but sooner than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

#[derive(Clone, Debug)]
pub struct Pick {
    pub title: String,
    pub folder: PathBuf,
    /// The name to offer, if the file is to be written.
    pub save_as: Option<String>,
    /// Empty for every file.
    pub extensions: Vec<String>,
}

impl Pick {
    pub fn open(title: &str, folder: &Path) -> Self {
        Self { title: title.into(), folder: folder.into(), save_as: None, extensions: Vec::new() }
    }

    pub fn only(self, extension: &str) -> Self {
        Self { extensions: vec![extension.into()], ..self }
    }

    pub fn save(title: &str, folder: &Path, name: String) -> Self {
        Self { save_as: Some(name), ..Self::open(title, folder) }
    }
}

type SystemDialog = Pin<Box<dyn Future<Output = Option<FileHandle>>>>;

pub struct Picker {
    pick: Pick,
    system: Option<(SystemDialog, Instant)>,
    typed: String,
    wants_focus: bool,
    /// The folder that the typed path is in, and what it holds.
    listing: Option<(PathBuf, Vec<folders::Entry>)>,
}

struct Repaint(Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        self.0.request_repaint();
    }
}

impl Picker {
    pub fn new(pick: Pick, in_system_dialog: bool) -> Self {
        let system = in_system_dialog.then(|| (system_dialog(&pick), Instant::now()));
        let start = pick.folder.join(pick.save_as.as_deref().unwrap_or(""));
        Self { typed: start.display().to_string(), pick, system, wants_focus: true, listing: None }
    }

    pub fn show(&mut self, context: &Context) -> Answer<PathBuf> {
        if let Some((dialog, opened)) = &mut self.system {
            let waker = Waker::from(Arc::new(Repaint(context.clone())));
            match dialog.as_mut().poll(&mut std::task::Context::from_waker(&waker)) {
                Poll::Ready(None) if opened.elapsed() < QUICKEST_CANCEL => self.system = None,
                answer => return answer.map(|file| file.map(|file| file.path().to_owned())),
            }
        }
        modal(context, &self.pick.title.clone(), 560.0, |ui| self.typed_path(ui))
    }

    fn path(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches('"');
        match typed.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.pick.folder.join(typed),
        }
    }

    fn typed_path(&mut self, ui: &mut Ui) -> Answer<PathBuf> {
        let field = widgets::text_field(ui, &mut self.typed, "Path", f32::INFINITY);
        if widgets::is_reachable(ui) && std::mem::take(&mut self.wants_focus) {
            widgets::focus_at_end(&field, &self.typed);
        }
        let path = self.path();
        let answer = match self.browse(ui, &path) {
            Some(clicked) if clicked.is_file() && self.pick.save_as.is_none() => {
                return Poll::Ready(Some(clicked));
            }
            Some(clicked) => {
                self.go_to(&clicked);
                Poll::Pending
            }
            None => {
                let verb = match self.pick.save_as {
                    None => "Open",
                    Some(_) if path.is_file() => "Replace",
                    Some(_) => "Save",
                };
                buttons(ui, &[(verb, ())], Some("Cancel"))
            }
        };
        if answer == Poll::Ready(Some(())) && path.is_dir() {
            self.go_to(&path);
            return Poll::Pending;
        }
        answer.map(|chosen| chosen.map(|()| path))
    }

    fn go_to(&mut self, path: &Path) {
        let name = self.pick.save_as.as_deref().unwrap_or("");
        self.typed =
            if path.is_dir() { path.join(name) } else { path.into() }.display().to_string();
        self.wants_focus = true;
    }

    /// Lists what the typed path could go on to, and returns what was clicked.
    fn browse(&mut self, ui: &mut Ui, path: &Path) -> Option<PathBuf> {
        let is_folder = self.typed.ends_with(['/', MAIN_SEPARATOR]);
        let folder = path.parent().filter(|_| !is_folder).unwrap_or(path);
        let begun = path.file_name().filter(|_| !is_folder && self.pick.save_as.is_none());
        let begun = begun.unwrap_or_default().to_string_lossy().to_lowercase();
        self.listing.take_if(|(listed, _)| listed != folder);
        let (_, entries) =
            self.listing.get_or_insert_with(|| (folder.into(), folders::list(folder)));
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

fn system_dialog(pick: &Pick) -> SystemDialog {
    let mut dialog = AsyncFileDialog::new().set_title(&pick.title).set_directory(&pick.folder);
    // macOS merges the filters into one, so no file of another kind could be picked.
    if !pick.extensions.is_empty() && !cfg!(target_os = "macos") {
        // Filters go by letter case on Linux.
        let cases = |extension: &String| [extension.to_lowercase(), extension.to_uppercase()];
        let extensions: Vec<_> = pick.extensions.iter().flat_map(cases).collect();
        dialog =
            dialog.add_filter(pick.extensions.join(", "), &extensions).add_filter("All", &["*"]);
    }
    match &pick.save_as {
        Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
        None => Box::pin(dialog.pick_file()),
    }
}
