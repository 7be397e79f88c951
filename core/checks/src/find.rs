//! Which file a script's `load` means.

use std::path::{Path, PathBuf};

use super::report::Checked;
use super::{Failure, Options, Script};
use trap15_project::{PROJECT_FILE, is_main_source};

/// How deep in a submission its main file may lie, as when an archive unpacks to a folder.
const SUBMISSION_DEPTH: u32 = 3;

/// With no name: the source that is named like the script, or else the folder's project.
pub fn beside_script(script: &Script, options: &Options, name: Option<&str>) -> Checked<PathBuf> {
    let folder = script.folder();
    if let Some(name) = name {
        let path = script.files.resolve(folder, name).map_err(Failure::of_script)?;
        return check_reachable(script, options, &path).map(|()| path);
    }
    let files = script.files.files_under(folder, 0).map_err(Failure::of_script)?;
    default_main(script, &files).ok_or_else(|| {
        Failure::of_script("no source has the script's name; say which to use with load(\"FILE\")")
    })
}

/// Students name their files as they please, so the only source will do if the name is not found.
pub fn in_submission(script: &Script, folder: &Path, name: Option<&str>) -> Checked<PathBuf> {
    let mut files =
        script.files.files_under(folder, SUBMISSION_DEPTH).map_err(Failure::of_script)?;
    // Shallowest first, so that a copy in a folder of backups is not taken for the work itself.
    files.sort_by_key(|path| path.components().count());
    let named = name.and_then(|name| {
        let wanted = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let is_named =
            |path: &&PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        files.iter().find(is_named).cloned()
    });
    named.or_else(|| default_main(script, &files)).ok_or_else(|| {
        let wanted = name.unwrap_or("source named like the script");
        Failure::of_script(format!(
            "the submission has no {wanted}, and no single source to use instead"
        ))
    })
}

fn default_main(script: &Script, files: &[PathBuf]) -> Option<PathBuf> {
    let sources: Vec<_> = files.iter().filter(|path| is_main_source(path)).collect();
    let stem = script.path.file_stem()?;
    let namesake = sources
        .iter()
        .find(|path| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)));
    let only = sources.first().filter(|_| sources.len() == 1);
    let project_file = || files.iter().find(|path| path.ends_with(PROJECT_FILE));
    namesake.or(only).copied().or_else(project_file).cloned()
}

pub fn check_reachable(script: &Script, options: &Options, path: &Path) -> Checked<()> {
    let mut roots = options.root.as_deref().into_iter().chain([script.folder()]);
    if roots.any(|root| script.files.confine(root, path).is_some()) {
        return Ok(());
    }
    let path = path.display();
    Err(Failure::of_script(format!(
        "{path} is outside both the script's folder and the working folder"
    )))
}
