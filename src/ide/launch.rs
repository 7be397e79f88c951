//! What the IDE is started with, and where it keeps things.

use std::path::PathBuf;

use directories::{ProjectDirs, UserDirs};

use trap15_project::Settings;

/// Names a folder for all that the IDE would otherwise put in the user's own folders.
const HOME_VARIABLE: &str = "TRAP15_HOME";

#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Without one, the last project opens, or else the start page.
    pub file: Option<PathBuf>,
    /// Any that are given replace those remembered for the project.
    pub settings: Settings,
    /// Takes the place of `TRAP15_HOME`.
    pub home: Option<PathBuf>,
}

pub(super) struct Folders {
    /// For settings, layouts and unsaved text.
    pub data: PathBuf,
    /// For new projects and copies of the examples.
    pub projects: PathBuf,
}

impl Launch {
    pub(super) fn folders(&self) -> Folders {
        let given =
            self.home.clone().or_else(|| std::env::var_os(HOME_VARIABLE).map(PathBuf::from));
        let usual = || {
            let user = UserDirs::new()?;
            Some(Folders {
                data: ProjectDirs::from("", "", "Trap15")?.data_dir().to_owned(),
                projects: user.document_dir().unwrap_or(user.home_dir()).join("Trap15"),
            })
        };
        let under =
            |home: PathBuf| Folders { data: home.join("data"), projects: home.join("projects") };
        given
            .map(under)
            .or_else(usual)
            .unwrap_or_else(|| under(std::env::temp_dir().join("trap15")))
    }
}
