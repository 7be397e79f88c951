//! The tabs of pictures, maps, sounds and tunes. Each shows its file as the target will have it, and
//! a picture can be painted on.

mod arrangement;
mod art_view;
mod backup;
mod canvas;
mod conversion;
mod file;
mod module_view;
mod new_picture;
mod player;
mod sound_view;
mod tab;
mod tools;
mod tune_view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use backup::Backups;
use egui::Ui;
use player::Player;
use tab::AssetTab;
use trap15_assets::Drawing;
use trap15_project::{Project, is_source};

use super::documents::SaveError;
use super::host::{IdeHost, SharedHost};
use super::project::Renamed;
use super::request::Request;
use super::store::Store;

pub struct AssetTabs {
    /// Those that have been shown.
    tabs: BTreeMap<PathBuf, AssetTab>,
    backups: Backups,
    player: Player,
    host: SharedHost,
}

/// What a view is lent while it is drawn.
struct ViewContext<'a> {
    path: &'a Path,
    host: &'a dyn IdeHost,
    project: &'a Project,
    player: &'a mut Player,
    is_muted: bool,
    requests: &'a mut Vec<Request>,
}

impl AssetTabs {
    pub fn new(host: SharedHost, store: Rc<Store>) -> Self {
        let (tabs, player) = Default::default();
        Self { tabs, backups: Backups::new(store), player, host }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        path: &Path,
        project: &Project,
        is_muted: bool,
        requests: &mut Vec<Request>,
    ) {
        let Self { tabs, backups, player, host } = self;
        let new = || AssetTab::new(backups.recover(path));
        let mut context = ViewContext { path, host: &**host, project, player, is_muted, requests };
        tabs.entry(path.to_owned()).or_insert_with(new).show(ui, &mut context);
    }

    /// Call it once this frame's requests are done.
    pub fn end_frame(&mut self) {
        self.backups.update(self.tabs.iter().filter_map(|(path, tab)| {
            Some((&**path, tab.drawing().filter(|it| it.is_modified())?, tab.on_disk()))
        }));
    }

    /// A conversion may read other pictures, so any file but a source may change what is shown.
    pub fn follow_disk(&mut self, touched: &BTreeSet<PathBuf>) {
        if touched.iter().any(|path| !is_source(path)) {
            self.refresh();
        }
    }

    /// Has each tab read its file and its rules again, when it is next shown.
    pub fn refresh(&mut self) {
        self.tabs.values_mut().for_each(AssetTab::mark_stale);
    }

    pub fn follow_rename(&mut self, renamed: &Renamed) {
        let follow = |(path, tab): (PathBuf, _)| (renamed.follow(&path).unwrap_or(path), tab);
        self.tabs = std::mem::take(&mut self.tabs).into_iter().map(follow).collect();
    }

    /// Any unsaved painting is given up.
    pub fn close(&mut self, path: &Path) {
        self.tabs.remove(path);
        self.player.stop(path);
    }

    pub fn is_playing(&self, path: &Path) -> bool {
        self.player.is_playing(path)
    }

    /// `None` unless it is a picture that can be painted on.
    pub fn drawing(&self, path: &Path) -> Option<&Drawing> {
        self.tabs.get(path)?.drawing()
    }

    pub fn drawing_mut(&mut self, path: &Path) -> Option<&mut Drawing> {
        self.tabs.get_mut(path)?.drawing_mut()
    }

    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.drawing(path).is_some_and(Drawing::is_modified)
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &PathBuf> {
        self.tabs.keys().filter(|path| self.is_unsaved(path))
    }

    pub fn save(&mut self, path: &Path) -> Result<(), SaveError> {
        self.tabs.get_mut(path).map_or(Ok(()), |tab| tab.save(&**self.host.files(), path))
    }

    /// Lets the next save overwrite whatever is on disk now.
    pub fn keep_own_version(&mut self, path: &Path) {
        if let Some(tab) = self.tabs.get_mut(path) {
            tab.keep_own_version(&**self.host.files(), path);
        }
    }

    /// In the picture's own format, or as a PNG.
    pub fn save_copy(&self, old: &Path, new: &Path) -> Result<()> {
        anyhow::ensure!(!self.is_unsaved(new), "it has unsaved edits in another tab");
        let drawing = self.drawing(old).context("the picture is no longer open")?;
        let extension = |path: &Path| path.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match extension(new) {
            same if same == extension(old) => drawing.to_file()?,
            png if png == "png" => trap15_assets::encode_png(&drawing.art().picture)?,
            _ => anyhow::bail!("a picture is saved in its own format, or as a PNG"),
        };
        Ok(self.host.files().save(new, &bytes)?)
    }
}
