//! A project: its main file, target and settings, and how it becomes a machine ready to run.

mod assignment;
mod boot;
mod build;
mod cartridge;
mod command;
mod configured;
mod converted;
mod crunch;
mod debug_export;
mod dialect;
mod disk;
mod disk_image;
mod encoding;
mod examples;
mod export;
mod files;
mod imported;
mod line_map;
mod machine_options;
mod named_output;
mod open;
mod pack;
mod project_file;
mod reencoding;
mod root;
mod rules;
mod settings;
mod shipped;
mod target;
mod text;
mod track_disk;
mod tune;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use trap15_asm::Dialect;
use trap15_files::SharedFiles;
use trap15_machine::{MachineOption, OptionValue};

pub use assignment::{Assignment, TEACHER_FOLDER};
pub use build::{Build, BuildOptions};
pub use command::{BuildCommand, product_of};
pub use converted::{AssetFiles, is_made_include, made_include};
pub use disk::read_disk;
pub use encoding::LegacyEncoding;
pub use examples::Example;
pub use export::{Export, ExportOptions};
pub use files::{Input, Overlays};
pub use imported::{ImportedInfo, ImportedSource};
pub use line_map::LineMap;
pub use machine_options::{WrittenOptions, all_machine_options};
pub use pack::Pack;
pub use reencoding::ConversionEffect;
pub use root::find_root;
pub use rules::{AssetRule, read_asset};
pub use settings::{DiskSettings, Settings};
pub use target::Target;
pub use text::{TextError, TextFile, TextFormat};
pub use trap15_files::{MAX_FILE_SIZE, PROJECT_FILE, is_main_source, is_source};
pub use trap15_machine::Format;
pub use tune::tune_player;

#[derive(Clone, Debug)]
pub struct Project {
    /// Where its files are.
    pub files: SharedFiles,
    /// The folder that all of the project lies under: see [`find_root`].
    pub root: PathBuf,
    /// Absolute, with symbolic links followed, as is every path in a [`Build`].
    pub main: PathBuf,
    /// `None` if the main file is a source.
    pub format: Option<Format>,
    pub target: Target,
    pub dialect: Dialect,
    /// What was chosen, completed from the project file.
    pub settings: Settings,
    /// The main file of each target that the project file names.
    pub mains: BTreeMap<Target, PathBuf>,
    pub asset_rules: Vec<AssetRule>,
    /// Otherwise it is another program under the same root, which gets only what it includes.
    owns_asset_rules: bool,
    /// The project's own command, if that makes the main file.
    pub command: Option<BuildCommand>,
    /// The include folders that the user chose. Unlike those of the project file, they allow binary
    /// includes from outside the root.
    allowed_folders: Vec<PathBuf>,
    /// The dialect was guessed, and another fitted the source as well.
    dialect_is_ambiguous: bool,
}

/// Whether the same program was opened in the same way. File systems cannot be compared.
impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        (&self.root, &self.main, self.format, self.target, self.dialect)
            == (&other.root, &other.main, other.format, other.target, other.dialect)
            && (&self.settings, &self.mains, &self.allowed_folders)
                == (&other.settings, &other.mains, &other.allowed_folders)
            && self.asset_rules == other.asset_rules
            && self.command == other.command
            && self.dialect_is_ambiguous == other.dialect_is_ambiguous
    }
}

impl Project {
    /// The main file's folder, which is all that the program may reach.
    pub fn folder(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    /// The folder that an editor shows. A build command's product often lies apart from its sources.
    pub fn source_folder(&self) -> &Path {
        if self.command.is_some() { &self.root } else { self.folder() }
    }

    /// The main file's name without its extension.
    pub fn name(&self) -> String {
        self.main.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_ntsc(&self) -> bool {
        self.settings.machine.is_on(&MachineOption::NTSC)
    }

    /// "PAL" or "NTSC", for a machine that comes in both.
    pub fn video_standard(&self) -> Option<&'static str> {
        let has_choice = self.target.description().options.contains(&MachineOption::NTSC);
        has_choice.then(|| if self.is_ntsc() { "NTSC" } else { "PAL" })
    }

    /// Those of the target's options that have been given a value.
    pub fn chosen_options(&self) -> impl Iterator<Item = (&'static MachineOption, &OptionValue)> {
        let options = self.target.description().options.iter();
        options.filter_map(|option| Some((option, self.settings.machine.get(option)?)))
    }

    /// The user's own ROMs for the target.
    pub fn roms(&self) -> impl Iterator<Item = &PathBuf> {
        let roms = self.chosen_options().filter(|(option, _)| option.is_rom());
        roms.flat_map(|(_, value)| value.paths())
    }

    /// The `trap15.toml` that the project reads, or would read if it existed.
    pub fn project_file(&self) -> PathBuf {
        let found = self.files.resolve(&self.root, PROJECT_FILE);
        found.unwrap_or_else(|_| self.root.join(PROJECT_FILE))
    }

    /// The encoding of its text files that are not Unicode.
    pub fn encoding(&self) -> LegacyEncoding {
        self.settings.encoding.unwrap_or_default()
    }

    pub fn read_text(&self, path: &Path) -> io::Result<TextFile> {
        TextFile::read(&*self.files, path, self.encoding())
    }
}
