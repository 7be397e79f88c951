//! A scratch folder in which to run Trap15, for each test program that needs one.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use trap15::native::disk;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// With links followed, as a build names its files.
    pub fn path(&self, name: &str) -> PathBuf {
        disk().real_path(self.0.path()).join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The program under test, working in this folder.
    pub fn trap15(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trap15"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("TRAP15_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }
}
