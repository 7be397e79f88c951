//! One asset's tab, and how it stands with the disk.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use egui::Ui;
use trap15_assets::{Asset, Drawing};
use trap15_files::FileSystem;
use trap15_project::Project;

use super::ViewContext;
use super::art_view::ArtView;
use super::backup::Recovered;
use super::conversion::Choice;
use super::file::AssetFile;
use super::module_view::ModuleView;
use super::new_picture::NewPicture;
use super::sound_view::SoundView;
use super::tune_view::TuneView;
use crate::ide::documents::SaveError;
use crate::ide::store::fingerprint;
use crate::ide::task::Task;
use crate::ide::theme::{self, icon};
use crate::ide::{folders, widgets};

pub struct AssetTab {
    content: Option<Content>,
    loading: Option<Task<Result<Loaded>>>,
    is_stale: bool,
    /// The fingerprint of the file as it was last read or saved.
    on_disk: String,
    /// Something else has changed the file under unsaved painting.
    has_conflict: bool,
    /// What an earlier run left unsaved, until the file has been read.
    recovered: Option<Recovered>,
}

enum Content {
    Unreadable(String),
    Empty(NewPicture),
    Art(Box<ArtView>),
    Sound(Box<SoundView>),
    Tune(Box<TuneView>),
    Module(ModuleView),
}

struct Loaded {
    fingerprint: String,
    content: Content,
}

impl Loaded {
    fn read(project: &Project, path: &Path) -> Result<Self> {
        let file = AssetFile::open(project, path)?;
        let fingerprint = fingerprint(&file.bytes);
        if file.bytes.is_empty() && Drawing::can_create(&file.name) {
            return Ok(Self { fingerprint, content: Content::Empty(NewPicture::new(project)) });
        }
        if folders::is_module(path) {
            let content = Content::Module(ModuleView::new(file.bytes)?);
            return Ok(Self { fingerprint, content });
        }
        let asset = file.asset()?;
        let choices = Choice::all(project, path, &asset);
        let content = match asset {
            Asset::Art(art) => Content::Art(Box::new(ArtView::new(file, art.into(), choices))),
            Asset::Sound(sound) => Content::Sound(Box::new(SoundView::new(&file, sound, &choices))),
            Asset::Tune(tune) => Content::Tune(Box::new(TuneView::new(*tune))),
        };
        Ok(Self { fingerprint, content })
    }
}

impl AssetTab {
    pub fn new(recovered: Option<Recovered>) -> Self {
        let on_disk = recovered.as_ref().map(|it| it.on_disk.clone()).unwrap_or_default();
        Self {
            content: None,
            loading: None,
            is_stale: true,
            on_disk,
            has_conflict: false,
            recovered,
        }
    }

    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn on_disk(&self) -> &str {
        &self.on_disk
    }

    pub fn drawing(&self) -> Option<&Drawing> {
        match &self.content {
            Some(Content::Art(view)) => view.drawing(),
            _ => self.recovered.as_ref().map(|recovered| &recovered.drawing),
        }
    }

    pub fn drawing_mut(&mut self) -> Option<&mut Drawing> {
        match &mut self.content {
            Some(Content::Art(view)) => view.drawing_mut(),
            _ => self.recovered.as_mut().map(|recovered| &mut recovered.drawing),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut ViewContext) {
        if let Some(loaded) = Task::take_finished(&mut self.loading) {
            self.take(loaded.unwrap_or_else(|aborted| Err(aborted.into())), context);
        }
        if self.has_conflict {
            self.show_conflict(ui, context);
        }
        match &mut self.content {
            None => {}
            Some(Content::Unreadable(why)) => widgets::placeholder(ui, icon::WARNING, why),
            Some(Content::Empty(form)) => self.is_stale |= form.show(ui, context),
            Some(Content::Art(view)) => view.show(ui, context),
            Some(Content::Sound(view)) => view.show(ui, context),
            Some(Content::Tune(view)) => view.show(ui, context),
            Some(Content::Module(view)) => view.show(ui, context),
        }
        if self.loading.is_none() && std::mem::take(&mut self.is_stale) {
            let (project, path) = (context.project.clone(), context.path.to_owned());
            self.loading = Some(Task::new(context.host, move |_| Loaded::read(&project, &path)));
        }
    }

    /// What is on disk replaces what is shown, unless that would lose painting.
    fn take(&mut self, loaded: Result<Loaded>, context: &ViewContext) {
        if let Some(Recovered { drawing, .. }) = self.recovered.take() {
            self.content = Some(Content::Art(Box::new(ArtView::recovered(drawing))));
        }
        let Loaded { fingerprint, content } = loaded.unwrap_or_else(|why| Loaded {
            fingerprint: String::new(),
            content: Content::Unreadable(format!(
                "Cannot show {}: {why:#}",
                context.path.display()
            )),
        });
        let is_unsaved = self.drawing().is_some_and(Drawing::is_modified);
        let is_same = fingerprint == self.on_disk;
        self.has_conflict = is_unsaved && !is_same;
        if !is_unsaved {
            self.on_disk = fingerprint;
        }
        match (&mut self.content, content) {
            (Some(Content::Art(old)), Content::Art(new)) => old.update(*new, is_unsaved || is_same),
            (Some(Content::Empty(_)), Content::Art(mut new)) => {
                new.is_painting = true;
                self.content = Some(Content::Art(new));
            }
            (Some(Content::Empty(_) | Content::Tune(_)), _) if is_same => {}
            _ if is_unsaved => {}
            (old, new) => *old = Some(new),
        }
    }

    fn show_conflict(&mut self, ui: &mut Ui, context: &ViewContext) {
        let name = folders::file_name(context.path);
        let text = format!("{name} has changed on disk, and you have unsaved edits.");
        widgets::banner(ui, theme::palette(ui).warning, &text, |ui| {
            if ui.button("Keep my edits").clicked() {
                self.keep_own_version(&**context.host.files(), context.path);
            }
            if ui.button("Take the disk's").clicked() {
                *self = Self::new(None);
            }
        });
    }

    pub fn keep_own_version(&mut self, files: &dyn FileSystem, path: &Path) {
        self.on_disk = files.read_limited(path).map(|it| fingerprint(&it)).unwrap_or_default();
        (self.has_conflict, self.loading, self.is_stale) = (false, None, true);
    }

    pub fn save(&mut self, files: &dyn FileSystem, path: &Path) -> Result<(), SaveError> {
        let Some(drawing) = self.drawing().filter(|it| it.is_modified()) else { return Ok(()) };
        // The watcher can be late, and on a network drive silent.
        match files.read_limited(path) {
            Ok(bytes) if fingerprint(&bytes) != self.on_disk => return Err(SaveError::Conflict),
            Err(why) if why.kind() != ErrorKind::NotFound => {
                return Err(SaveError::Picture(why.into()));
            }
            _ => {}
        }
        let bytes = drawing.to_file().map_err(SaveError::Picture)?;
        files.save(path, &bytes).map_err(|why| SaveError::Picture(why.into()))?;
        self.drawing_mut().into_iter().for_each(Drawing::mark_saved);
        self.on_disk = fingerprint(&bytes);
        // A reading that is under way may have the old file.
        (self.has_conflict, self.loading, self.is_stale) = (false, None, true);
        Ok(())
    }
}
