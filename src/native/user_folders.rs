//! Where the user's own data and projects are kept.

use std::path::PathBuf;

use directories::{ProjectDirs, UserDirs};

/// Names a folder for all that would otherwise go in the user's own folders.
const HOME_VARIABLE: &str = "TRAP15_HOME";

pub fn data_folder() -> PathBuf {
    choose("data", || Some(ProjectDirs::from("", "", "Trap15")?.data_dir().to_owned()))
}

pub fn projects_folder() -> PathBuf {
    choose("projects", || {
        let user = UserDirs::new()?;
        Some(user.document_dir().unwrap_or(user.home_dir()).join("Trap15"))
    })
}

fn choose(name: &str, usual: impl FnOnce() -> Option<PathBuf>) -> PathBuf {
    let given = std::env::var_os(HOME_VARIABLE).map(|home| PathBuf::from(home).join(name));
    given.or_else(usual).unwrap_or_else(|| std::env::temp_dir().join("trap15").join(name))
}
