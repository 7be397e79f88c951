//! AmigaDOS paths.

use super::ram_disk;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named {
    Console,
    Nil,
    /// Steps from the top folder, joined by `/`, with `..` for any that lead above it. On the RAM
    /// disk, the first is [`ram_disk::ROOT`].
    Path(String),
}

/// Folders that the system gives names of their own.
const ASSIGNS: [&str; 6] = ["c", "devs", "fonts", "l", "libs", "s"];

/// Whether `name` begins with the name of a disk.
pub fn names_volume(name: &str) -> bool {
    let prefix = name.split_once(':').map(|(prefix, _)| prefix.to_lowercase());
    prefix.is_some_and(|prefix| prefix != "progdir" && !ASSIGNS.contains(&prefix.as_str()))
}

/// The steps to the folder that a name before a colon stands for, given in lower case. One that the
/// system does not know is taken for a disk's, and means the top folder.
fn top_of<'a>(volume: &'a str, current_folder: &str) -> Vec<&'a str> {
    match volume {
        "ram" | "ram disk" => vec![ram_disk::ROOT],
        "" if ram_disk::holds(current_folder) => vec![ram_disk::ROOT],
        _ if ram_disk::FOLDERS.contains(&volume) => vec![ram_disk::ROOT, volume],
        _ if ASSIGNS.contains(&volume) => vec![volume],
        _ => Vec::new(),
    }
}

pub fn resolve(current_folder: &str, name: &str) -> Named {
    let lower = name.to_lowercase();
    let (mut steps, rest) = match (lower.split_once(':'), name.split_once(':')) {
        (Some(("con" | "raw" | "newcon" | "console", _)), _) => return Named::Console,
        (Some(("nil", _)), _) => return Named::Nil,
        (Some((volume, _)), Some((_, rest))) => (top_of(volume, current_folder), rest),
        _ if name == "*" => return Named::Console,
        _ => (current_folder.split_terminator('/').collect(), name),
    };
    for step in rest.split_terminator('/') {
        match (step, steps.last()) {
            ("", Some(&ram_disk::ROOT)) => {}
            ("", None | Some(&"..")) => steps.push(".."),
            ("", Some(_)) => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    Named::Path(steps.join("/"))
}

/// The path from the top folder, if `name` names a file or a folder.
pub fn path_from(current_folder: &str, name: &str) -> Option<String> {
    match resolve(current_folder, name) {
        Named::Path(path) => Some(path),
        Named::Console | Named::Nil => None,
    }
}
