//! Opening a project: its root, its main file, and the machine and dialect that go with them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_asm::Dialect;
use trap15_asm::format::hunk;
use trap15_files::{FileSystem, FolderAccess, PROJECT_FILE, SharedFiles, has_extension};

use crate::root::find_root;
use crate::settings::ProjectFile;
use crate::{Format, Project, Settings, Target, text};

impl Project {
    /// Opens a source, an assembled file, or a folder or `trap15.toml` that names its main files.
    /// If `path` is one target's main file and `chosen` asks for another target that has its own,
    /// that one is opened.
    pub fn open(files: &SharedFiles, path: &Path, chosen: &Settings) -> Result<Self> {
        let path =
            files.canonical(path).with_context(|| format!("cannot open {}", path.display()))?;
        let is_folder = files.is_folder(&path);
        let folder = path.parent().filter(|_| !is_folder).unwrap_or(&path);
        let root = find_root(&**files, folder);
        let access = FolderAccess::new(files.clone(), &root);
        let mut file = ProjectFile::read(&**files, &root)?;
        let mut mains = file.mains(&access)?;
        // A source in a subfolder is a program of its own, unless the project file names it.
        if folder != root && !mains.values().any(|main| *main == path) {
            file = file.shared_part();
            mains.clear();
        }
        let mut settings = chosen.clone().or(file.into_settings(&access)?);

        let listed_for = |path: &Path| mains.iter().find(|(_, m)| *m == path).map(|(&t, _)| t);
        let main = if is_folder || has_extension(&path, &["toml"]) {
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

        let format = format_of(&**files, main);
        let (target, dialect) = match format {
            Some(format) => {
                let usable = settings.target.filter(|target| target.formats().contains(&format));
                let target = chosen.target.or(usable).unwrap_or(Target::usual_for_format(format));
                let (name, title) = (main.display(), target.title());
                ensure!(target.formats().contains(&format), "{name} is not a file for the {title}");
                (target, target.usual_dialect())
            }
            None => source_language(&**files, main, &settings)?,
        };
        let (files, main, allowed_folders) =
            (files.clone(), main.clone(), chosen.include_folders.clone());
        Ok(Self { files, root, main, format, target, dialect, settings, mains, allowed_folders })
    }
}

fn format_of(files: &dyn FileSystem, path: &Path) -> Option<Format> {
    // Amiga executables usually have no extension.
    Format::from_extension(path).or_else(|| {
        let start = files.is_file(path).then(|| files.read_at(path, 0, 4).ok())??;
        hunk::recognise(&start).then_some(Format::Executable)
    })
}

fn source_language(
    files: &dyn FileSystem,
    main: &Path,
    settings: &Settings,
) -> Result<(Target, Dialect)> {
    let evident = || {
        if has_extension(main, &["x68"]) {
            Some(Dialect::Easy68k)
        } else if has_extension(main, &["a", "acme"]) {
            Some(Dialect::Acme)
        } else {
            let bytes = files.read_limited(main).ok()?;
            Dialect::guess(&text::decode(&bytes, settings.encoding.unwrap_or_default()).ok()?.0)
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
