//! A project: its main file, target and settings, and how it becomes a machine ready to run.

mod boot;
mod build;
mod disk;
mod examples;
mod export;
mod files;
mod line_map;
mod pack;
mod settings;
mod target;
mod text;
mod watcher;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_asm::Dialect;
use trap15_asm::format::hunk;

pub use build::{Build, BuildOptions};
pub use disk::read_disk;
pub use examples::Example;
pub use files::{Input, MAX_FILE_SIZE, Overlays, read_limited};
pub use line_map::LineMap;
pub use pack::Pack;
use settings::ProjectFile;
pub use settings::{PROJECT_FILE, Settings};
pub use target::{Format, Target, is_main_source, is_source};
pub use text::{TextError, TextFile, TextFormat};
pub use watcher::Watcher;

use trap15_files::has_extension;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    /// Absolute, with symbolic links followed, as is every path in a [`Build`].
    pub main: PathBuf,
    /// `None` if the main file is a source.
    pub format: Option<Format>,
    pub target: Target,
    pub dialect: Dialect,
    /// What was chosen, completed from the project file.
    pub settings: Settings,
    /// The main file of each target that the project file names.
    pub mains: BTreeMap<Target, PathBuf>,
}

impl Project {
    /// Opens a source, an assembled file, or a folder or `trap15.toml` that names its main files.
    /// If `path` is one target's main file and `chosen` asks for another target that has its own,
    /// that one is opened.
    pub fn open(path: &Path, chosen: &Settings) -> Result<Self> {
        let path = trap15_files::canonical(path)
            .with_context(|| format!("cannot open {}", path.display()))?;
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
        let file = ProjectFile::read(folder)?;
        let mains = file.mains(folder)?;
        let mut settings = chosen.clone().or(file.into_settings(folder)?);

        let listed_for = |path: &Path| mains.iter().find(|(_, m)| *m == path).map(|(&t, _)| t);
        let main = if path.is_dir() || has_extension(&path, &["toml"]) {
            let main = settings.target.map_or(mains.values().next(), |target| mains.get(&target));
            main.with_context(|| {
                let folder = folder.display();
                format!("{folder} has no {PROJECT_FILE} that names a main file; open a source")
            })?
        } else {
            let other = chosen.target.and_then(|target| mains.get(&target));
            other.filter(|_| listed_for(&path).is_some()).unwrap_or(&path)
        };
        if settings.target.and_then(|target| mains.get(&target)) != Some(main) {
            settings.target = chosen.target.or(listed_for(main)).or(settings.target);
        }

        let format = format_of(main);
        let (target, dialect) = match format {
            Some(format) => {
                let usable = settings.target.filter(|target| target.formats().contains(&format));
                let target = chosen.target.or(usable).unwrap_or(format.usual_target());
                let (name, title) = (main.display(), target.title());
                ensure!(target.formats().contains(&format), "{name} is not a file for the {title}");
                (target, target.usual_dialect())
            }
            None => source_language(main, &settings)?,
        };
        Ok(Self { main: main.clone(), format, target, dialect, settings, mains })
    }

    /// The main file's folder, which is all that the program may reach.
    pub fn folder(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    /// The main file's name without its extension.
    pub fn name(&self) -> String {
        self.main.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_ntsc(&self) -> bool {
        self.settings.ntsc.unwrap_or(false)
    }
}

fn format_of(path: &Path) -> Option<Format> {
    // Amiga executables usually have no extension.
    Format::from_extension(path).or_else(|| {
        let mut start = [0; 4];
        File::open(Some(path).filter(|path| path.is_file())?).ok()?.read_exact(&mut start).ok()?;
        hunk::recognise(&start).then_some(Format::Executable)
    })
}

fn source_language(main: &Path, settings: &Settings) -> Result<(Target, Dialect)> {
    let evident = || {
        if has_extension(main, &["x68"]) {
            Some(Dialect::Easy68k)
        } else if has_extension(main, &["a", "acme"]) {
            Some(Dialect::Acme)
        } else {
            Dialect::guess(&text::decode(&read_limited(main).ok()?).ok()?.0)
        }
    };
    let dialect = settings.dialect.unwrap_or_else(|| match settings.target {
        Some(target) => evident().filter(|&d| target.accepts(d)).unwrap_or(target.usual_dialect()),
        None => evident().unwrap_or_default(),
    });
    let target = settings.target.unwrap_or(Target::usual_for(dialect));
    let (name, title) = (dialect.name(), target.title());
    ensure!(target.accepts(dialect), "the {name} dialect is not for the {title}'s processor");
    Ok((target, dialect))
}
