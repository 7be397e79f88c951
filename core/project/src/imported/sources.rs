//! Finds the sources that debug information names, which may be by another computer's paths.
//!
//! Of the project's files with the right name, the one whose folders agree furthest is taken.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use trap15_asm::FileId;
use trap15_files::{is_c_source, is_source};
use trap15_import::{Imported, RecordedFile};

use super::ImportedSource;
use crate::Project;

/// A program in `build/debug` has its sources this many folders up.
const FOLDERS_ABOVE_ROOT: usize = 2;

/// Lines of files that are missing are dropped, since those are the tools' own libraries, which a
/// step should pass through. If all are missing, the lines are all there is, and they stay.
pub(super) fn find(
    project: &Project,
    info: &mut Imported,
    warnings: &mut Vec<String>,
) -> Vec<ImportedSource> {
    let last_lines = info.last_lines();
    let wanted: Vec<_> = (0..info.files.len()).filter(|&index| last_lines[index] > 0).collect();
    let mut sources: Vec<_> = (info.files.iter())
        .map(|file| ImportedSource { path: PathBuf::from(&file.path), text: None })
        .collect();
    sources[0].path.clone_from(&project.main);
    if wanted.is_empty() {
        return sources;
    }

    let mut ids = vec![None; sources.len()];
    for (path, indexes) in claims(project, &info.files, &wanted) {
        let Ok(file) = project.read_text(&path) else { continue };
        let line_count = file.text.lines().count();
        let is_unchanged = |&index: &usize| {
            last_lines[index] as usize <= line_count + 1
                && has_size(project, &path, &info.files[index], line_count)
        };
        if !indexes.iter().all(is_unchanged) {
            let name = path.file_name().unwrap_or_default().display();
            warnings.push(format!("{name} has changed since the build, so its lines may not fit"));
        }
        indexes.iter().for_each(|&index| ids[index] = Some(FileId(indexes[0] as u32)));
        sources[indexes[0]] = ImportedSource { path, text: Some(file.text.into()) };
    }
    if ids.iter().any(Option::is_some) {
        info.move_lines(|file| ids[file.index()]);
    } else if let Some(own) = wanted.iter().map(|&it| &info.files[it]).find(|it| !it.is_library) {
        warnings.push(format!("its sources, such as {}, are not in the project", own.path));
    }
    sources
}

/// Each file that was found, with the recorded files that mean it. Where several lead to one file,
/// those that agree with its path best have it.
fn claims(
    project: &Project,
    recorded: &[RecordedFile],
    wanted: &[usize],
) -> Vec<(PathBuf, Vec<usize>)> {
    let mut by_name = HashMap::<String, Vec<PathBuf>>::new();
    for path in project.files.nearest_files(&project.root) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        by_name.entry(name).or_default().push(path);
    }
    let mut found = Vec::new();
    for &index in wanted {
        let file = &recorded[index];
        let parts: Vec<_> = file.path.rsplit(['/', ':']).map(str::to_lowercase).collect();
        let agreement = |path: &Path| {
            let own = path.iter().rev().map(|part| part.to_string_lossy().to_lowercase());
            own.zip(&parts).take_while(|(own, part)| own == *part).count()
        };
        let nearness = |path: &Path| path.iter().zip(&project.main).filter(|(a, b)| a == b).count();
        let has_same_size = |path: &Path| has_size(project, path, file, 0);
        let inside = by_name.get(&parts[0]).into_iter().flatten();
        let inside =
            inside.min_by_key(|it| Reverse((agreement(it), has_same_size(it), nearness(it))));
        let path = inside.cloned().or_else(|| outside_root(project, &file.path));
        if let Some(path) =
            path.filter(|it| !file.is_library || file.size.is_some() && has_same_size(it))
        {
            let is_whole = agreement(&path) == parts.len();
            found.push((
                path.clone(),
                Reverse(if is_whole { usize::MAX } else { agreement(&path) }),
                index,
            ));
        }
    }
    found.sort();
    let best = |rivals: &[(PathBuf, Reverse<usize>, usize)]| {
        let equals = rivals.iter().take_while(|rival| rival.1 == rivals[0].1);
        (rivals[0].0.clone(), equals.map(|rival| rival.2).collect())
    };
    found.chunk_by(|a, b| a.0 == b.0).map(best).collect()
}

/// As a source may include one from outside the project, so may debug information name one.
fn outside_root(project: &Project, recorded: &str) -> Option<PathBuf> {
    let files = &project.files;
    let tails = recorded.rmatch_indices('/').map(|(at, _)| &recorded[at + 1..]);
    let names: Vec<_> = tails.take(FOLDERS_ABOVE_ROOT + 2).chain([recorded]).collect();
    let folders = || project.root.ancestors().take(FOLDERS_ABOVE_ROOT + 1);
    let places = names.iter().rev().flat_map(|name| folders().map(move |folder| folder.join(name)));
    // A path that begins with two slashes is another computer's, which must not even be looked at.
    let mut places = places.filter(|_| !recorded.starts_with("//"));
    let path = files.canonical(&places.find(|path| files.is_file(path))?).ok()?;
    (is_source(&path) || is_c_source(&path)).then_some(path)
}

/// A checkout may have changed the end of each of its lines.
fn has_size(project: &Project, path: &Path, file: &RecordedFile, line_count: usize) -> bool {
    let Some((recorded, found)) = file.size.zip(project.files.metadata(path).ok()) else {
        return true;
    };
    let difference = recorded.abs_diff(found.len) as usize;
    difference == 0 || line_count > 1 && (line_count - 1..=line_count).contains(&difference)
}
