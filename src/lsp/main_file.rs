//! Guesses which main file a source belongs to. Only building it can tell for sure.

use std::path::{Path, PathBuf};

use crate::analysis::{INCLUDES, file_operand};
use crate::paths::{files_under, has_extension};
use crate::project::{PROJECT_FILE, Project, Settings, read_limited};

const SOURCES: [&str; 7] = ["x68", "s", "a", "asm", "acme", "inc", "i"];
/// How far above a file its main file is looked for, and how far below that.
const LEVELS: usize = 3;
const MOST_FILES_READ: usize = 2000;
const MOST_CANDIDATES: usize = 12;

/// The main files of project files around `path`, and then those that include it, the outermost first.
pub fn candidates(path: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let root = roots.iter().find(|root| path.starts_with(root));
    // With no workspace to stay in, only the file's folder and the one above are searched.
    let folders = path.ancestors().skip(1).take(if root.is_some() { LEVELS + 1 } else { 2 });
    let folders: Vec<_> =
        folders.filter(|it| root.is_none_or(|root| it.starts_with(root))).collect();

    let project_files = folders.iter().map(|folder| folder.join(PROJECT_FILE));
    let projects = project_files.filter_map(|file| Project::open(&file, &Settings::default()).ok());
    let mut found: Vec<_> = projects.flat_map(|project| project.mains.into_values()).collect();
    if found.iter().any(|main| main == path) {
        return Vec::new();
    }

    let depth = if root.is_some() { LEVELS as u32 } else { 0 };
    let includers = includers_in(&folders, depth);
    let mut chain = vec![path.to_owned()];
    let mut next = 0;
    while let Some(name) = chain.get(next).and_then(|path| path.file_name()) {
        let name = name.to_string_lossy().to_lowercase();
        for (file, _) in includers.iter().filter(|(_, names)| names.contains(&name)) {
            if chain.len() <= MOST_CANDIDATES && !chain.contains(file) {
                chain.push(file.clone());
            }
        }
        next += 1;
    }
    let is_included = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        includers.iter().any(|(_, names)| names.contains(&name))
    };
    chain[1..].sort_by_key(is_included);
    found.extend(chain.into_iter().skip(1));
    found
}

/// The sources under `folders`, the nearest first, each with the file names that it includes.
fn includers_in(folders: &[&Path], depth: u32) -> Vec<(PathBuf, Vec<String>)> {
    let mut seen = std::collections::HashSet::new();
    let files = folders.iter().flat_map(|folder| files_under(folder, depth).unwrap_or_default());
    let sources = files.filter(|file| has_extension(file, &SOURCES) && seen.insert(file.clone()));
    let with_names = |file: PathBuf| {
        let text = String::from_utf8_lossy(&read_limited(&file).ok()?).to_lowercase();
        let operands = INCLUDES.iter().flat_map(|word| text.split(word).skip(1));
        let names = operands.filter_map(|rest| file_operand(rest.lines().next()?));
        let names = names.filter_map(|name| name.rsplit(['/', '\\', ':']).next().map(String::from));
        Some((file, names.collect()))
    };
    sources.take(MOST_FILES_READ).filter_map(with_names).collect()
}
