//! Projects on their way into the browser's storage, and out of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use trap15_files::{SharedFiles, has_extension};
use trap15_project::{Project, Settings};
use trap15_share::{Bundle, unused_name};

use super::host::PROJECTS;
use crate::ide::ProjectOnShow;

/// The folder that a file arrived in, such as `/projects/game`.
pub fn top_folder(path: &Path) -> &Path {
    path.ancestors().find(|folder| folder.components().count() == 3).unwrap_or(path)
}

/// Loose files, a folder or a ZIP, as the user chose or dropped them.
pub fn bundle_of(files: Vec<(String, Vec<u8>)>) -> Result<Bundle> {
    let stem = |name: &str| Path::new(name).file_stem().unwrap_or_default().display().to_string();
    match &files[..] {
        [(name, bytes)] if has_extension(name.as_ref(), &["zip"]) => {
            Bundle::from_zip(&stem(name), bytes)
        }
        _ => {
            let program =
                files.iter().find(|(name, _)| trap15_files::is_main_source(name.as_ref()));
            let name = program.or(files.first()).map(|(name, _)| stem(name)).unwrap_or_default();
            Ok(Bundle::new(&name, files)?.without_top_folder())
        }
    }
}

/// Unpacks beside the user's projects, and returns the file to open.
pub fn install(files: &SharedFiles, bundle: &Bundle, main: Option<&str>) -> Result<PathBuf> {
    // Nothing is stored of what could not be opened.
    candidates(bundle, main)?;
    main_file(files, bundle, &bundle.install(&**files, Path::new(PROJECTS))?, main)
}

/// The file named `main`, or else the likeliest, of a bundle that has been unpacked into `folder`.
pub fn main_file(
    files: &SharedFiles,
    bundle: &Bundle,
    folder: &Path,
    main: Option<&str>,
) -> Result<PathBuf> {
    let paths: Vec<_> = candidates(bundle, main)?.iter().map(|name| folder.join(name)).collect();
    // A project file counts only if it names a main file.
    let resolve = |path: &PathBuf| match has_extension(path, &["toml"]) {
        true => Project::open(files, path, &Settings::default()).ok().map(|project| project.main),
        false => Some(path.clone()),
    };
    paths.iter().find_map(resolve).context("its trap15.toml names no main file")
}

fn candidates<'a>(bundle: &'a Bundle, main: Option<&str>) -> Result<Vec<&'a str>> {
    let names = match main {
        Some(main) => vec![bundle.find(main).with_context(|| format!("it has no file `{main}`"))?],
        None => bundle.likely_mains(),
    };
    if names.is_empty() {
        bail!("it holds no source and no assembled program");
    }
    Ok(names)
}

/// Copies files into `folder`, each under a new name if its own is taken, and returns their names.
pub fn add_files(
    files: &SharedFiles,
    folder: &Path,
    new: Vec<(String, Vec<u8>)>,
) -> Result<Vec<String>> {
    let add = |(name, bytes): (&String, &Vec<u8>)| {
        let path = unused_name(&**files, &folder.join(name));
        files.write_if_missing(&path, bytes).with_context(|| format!("cannot add {name}"))?;
        Ok(path.strip_prefix(folder)?.display().to_string())
    };
    Bundle::new("", new)?.files().iter().map(add).collect()
}

/// The folder that holds all of a project: the one that it arrived in, unless it is an example.
pub fn whole_folder(project: &Project) -> &Path {
    match top_folder(&project.main) {
        top if top == Path::new(PROJECTS).join("examples") || top == project.main => &project.root,
        top => top,
    }
}

/// With its unsaved text.
pub fn whole_project(open: &ProjectOnShow) -> Result<Bundle> {
    Bundle::of_folder(&*open.project.files, whole_folder(&open.project), &open.unsaved)
}
