//! AmigaDOS paths.

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named {
    Console,
    Nil,
    /// Steps from the top folder, joined by `/`, with `..` for any that lead above it.
    Path(String),
}

/// Folders that the system gives names of their own.
const ASSIGNS: [&str; 6] = ["c", "devs", "fonts", "l", "libs", "s"];

/// Whether `name` begins with the name of a disk.
pub fn names_volume(name: &str) -> bool {
    let prefix = name.split_once(':').map(|(prefix, _)| prefix.to_lowercase());
    prefix.is_some_and(|prefix| prefix != "progdir" && !ASSIGNS.contains(&prefix.as_str()))
}

/// Any other name before a colon means the top folder of a volume.
pub fn resolve(current_folder: &str, name: &str) -> Named {
    let lower = name.to_lowercase();
    let (start, rest) = match (lower.split_once(':'), name.split_once(':')) {
        (Some(("con" | "raw" | "newcon" | "console", _)), _) => return Named::Console,
        (Some(("nil", _)), _) => return Named::Nil,
        (Some((volume, _)), Some((_, rest))) => {
            (if ASSIGNS.contains(&volume) { volume } else { "" }, rest)
        }
        _ if name == "*" => return Named::Console,
        _ => (current_folder, name),
    };
    let mut steps: Vec<&str> = start.split_terminator('/').collect();
    for step in rest.split_terminator('/') {
        match (step, steps.last()) {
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
