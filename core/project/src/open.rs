//! Opening a project: its root, its main file, and the machine and dialect that go with them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_asm::format::hunk;
use trap15_files::{
    FileSystem, FolderAccess, PROJECT_FILE, SharedFiles, has_extension, is_c_source,
};
use trap15_import::Elf;

use crate::command::{is_product, product_of, root_that_makes};
use crate::imported::usual_target_of_elf;
use crate::project_file::ProjectFile;
use crate::root::find_root;
use crate::{BuildOptions, Format, Project, Settings, Target};

impl Project {
    /// Opens a source, an assembled file, or a folder or `trap15.toml` that names its main files.
    /// If `path` is one target's main file and `chosen` asks for another target that has its own,
    /// that one is opened.
    pub fn open(files: &SharedFiles, path: &Path, chosen: &Settings) -> Result<Self> {
        Self::open_for(files, path, chosen, &BuildOptions::default())
    }

    /// As [`Self::open`], for a build with these options. Their overlays may hold a main file that
    /// has never been saved, and they help to guess its dialect.
    pub fn open_for(
        files: &SharedFiles,
        path: &Path,
        chosen: &Settings,
        options: &BuildOptions,
    ) -> Result<Self> {
        // C is never ours to compile, so it stands for what the project's command makes of it.
        let real = files.real_path(path);
        let product = is_c_source(path).then(|| product_of(files, &real, chosen.target));
        let real = product.flatten().unwrap_or(real);
        let command_root = root_that_makes(files, &real);
        let path = match options.overlays.contains_key(path) {
            // It may not have been made yet.
            _ if command_root.is_some() => real,
            true => path.to_owned(),
            false => {
                files.canonical(path).with_context(|| format!("cannot open {}", path.display()))?
            }
        };
        let is_folder = files.is_folder(&path);
        let folder = path.parent().filter(|_| !is_folder).unwrap_or(&path);
        let root = command_root.unwrap_or_else(|| find_root(&**files, folder));
        let access = FolderAccess::new(files.clone(), &root);
        let mut file = ProjectFile::read(&**files, &root)?;
        let mut mains = file.mains(&access)?;
        // A source in a subfolder is a program of its own, unless the project file names it.
        let is_own = folder == root || mains.values().any(|main| *main == path);
        let asset_rules = file.asset_rules(&access)?;
        if !is_own {
            file = file.shared_part();
            mains.clear();
        }
        let command = file.take_command(&access)?;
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

        let command = command.filter(|_| is_product(main) && listed_for(main).is_some());
        // Only its content can tell what a file with no extension is, and there may be none yet.
        let expected = command.as_ref().and(settings.target).map(|target| target.formats()[0]);
        let format = format_of(&**files, main).or(expected);
        let target = match format {
            Some(format) => {
                let usable = settings.target.filter(|target| target.opens(format));
                let target = chosen.target.or(usable).unwrap_or_else(|| match format {
                    Format::Elf => usual_target_of_elf(&**files, main),
                    _ => Target::usual_for_format(format),
                });
                let (name, title) = (main.display(), target.title());
                ensure!(target.opens(format), "{name} is not a file for the {title}");
                target
            }
            // For a source this is settled below, with the dialect.
            None => settings.target.unwrap_or(Target::ALL[0]),
        };
        let mut project = Self {
            files: files.clone(),
            root,
            main: main.clone(),
            format,
            target,
            dialect: target.usual_dialect(),
            settings,
            mains,
            asset_rules,
            owns_asset_rules: is_own,
            command,
            allowed_folders: chosen.include_folders.clone(),
            dialect_is_ambiguous: false,
        };
        if format.is_none() {
            project.choose_dialect_and_target(options)?;
        }
        Ok(project)
    }
}

fn format_of(files: &dyn FileSystem, path: &Path) -> Option<Format> {
    // Amiga executables and ELF files often have no extension.
    Format::from_extension(path).or_else(|| {
        let start = files.is_file(path).then(|| files.read_at(path, 0, 4).ok())??;
        let elf = Elf::recognise(&start).then_some(Format::Elf);
        hunk::recognise(&start).then_some(Format::Executable).or(elf)
    })
}
