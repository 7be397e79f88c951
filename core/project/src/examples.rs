//! The example projects, built into the program.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use trap15_files::FileSystem;

use super::Target;

static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../examples");

/// A folder of `examples/` that holds a main file of its own name.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub target: Target,
    folder: &'static Dir<'static>,
    main: &'static include_dir::File<'static>,
}

impl Example {
    /// Every example: those that stand alone first, then those of each machine.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<Self> = EXAMPLES.dirs().filter_map(Self::in_folder).collect();
        for target in Target::ALL {
            let folders = EXAMPLES.get_dir(target.name()).into_iter().flat_map(Dir::dirs);
            all.extend(folders.filter_map(Self::in_folder));
        }
        all
    }

    fn in_folder(folder: &'static Dir<'static>) -> Option<Self> {
        folder.files().find_map(|main| {
            let extension = main.path().extension()?;
            let mut targets = Target::ALL.into_iter();
            let target = targets.find(|it| it.description().source_extension == extension)?;
            (main.path().file_stem() == folder.path().file_name()).then_some(Self {
                target,
                folder,
                main,
            })
        })
    }

    /// Its folder under `examples/`, such as `c64/hello`.
    pub fn id(&self) -> &'static Path {
        self.folder.path()
    }

    /// The folder's name, such as `hello`.
    pub fn name(&self) -> &'static str {
        self.id().file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn main_text(&self) -> &'static str {
        self.main.contents_utf8().unwrap_or_default()
    }

    /// Copies the example to its own folder under `parent` and returns its main file. A file that
    /// is already there may hold the user's changes, so it is left alone.
    pub fn install(&self, files: &dyn FileSystem, parent: &Path) -> io::Result<PathBuf> {
        copy_missing(files, self.folder, parent)?;
        Ok(parent.join(self.main.path()))
    }
}

fn copy_missing(files: &dyn FileSystem, folder: &Dir<'_>, parent: &Path) -> io::Result<()> {
    for file in folder.files() {
        files.write_if_missing(&parent.join(file.path()), file.contents())?;
    }
    folder.dirs().try_for_each(|folder| copy_missing(files, folder, parent))
}
