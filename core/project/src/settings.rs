//! What can be chosen about a project: on the command line, in the IDE, or in `trap15.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use trap15_asm::Dialect;
use trap15_easy68k::hardware::Addresses;
use trap15_files::{FileSystem, FolderAccess, PROJECT_FILE};

use super::{LegacyEncoding, Target, TextFile};

const FORMAT_VERSION: u32 = 1;
/// Of a project file, which has room for thousands of definitions.
const MAX_SIZE: usize = 64 << 10;

/// Whatever is left out comes from `trap15.toml`, or else from the main file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub target: Option<Target>,
    pub dialect: Option<Dialect>,
    /// Of the text files that are not Unicode.
    pub encoding: Option<LegacyEncoding>,
    pub ntsc: Option<bool>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<(String, i64)>,
    /// Values that replace those the source gives to its constants.
    pub overrides: Vec<(String, i64)>,
    /// Further sources, joined to the main one by `XDEF` and `XREF`.
    pub modules: Vec<PathBuf>,
    /// S-record files loaded beside the program.
    pub data: Vec<PathBuf>,
    /// The address or label at which to begin.
    pub start: Option<String>,
    /// Where a raw binary is loaded.
    pub origin: Option<u32>,
    /// The user's own ROMs, in place of the built-in firmware. A project file cannot name them.
    pub roms: Vec<PathBuf>,
    pub extended_rom: Option<PathBuf>,
    /// The Amiga's memories, in kilobytes.
    pub chip_ram: Option<u32>,
    pub slow_ram: Option<u32>,
    pub fast_ram: Option<u32>,
    /// A disk image for the Amiga's second drive.
    pub df1: Option<PathBuf>,
    /// EASy68K's text goes on in the next row when it reaches the window's edge.
    pub wrap: Option<bool>,
    /// Where the devices of EASy68K's hardware window lie.
    pub hardware: Option<Addresses>,
}

impl Settings {
    /// These, with whatever they leave open taken from `usual`. Lists are joined.
    #[must_use]
    pub fn or(self, usual: Self) -> Self {
        fn joined<T>(mut own: Vec<T>, usual: Vec<T>, is_same: fn(&T, &T) -> bool) -> Vec<T> {
            for item in usual {
                if !own.iter().any(|other| is_same(other, &item)) {
                    own.push(item);
                }
            }
            own
        }
        let paths = |own, usual| joined(own, usual, PathBuf::eq);
        let values = |own, usual| joined(own, usual, |a: &(String, i64), b| a.0 == b.0);
        Self {
            target: self.target.or(usual.target),
            dialect: self.dialect.or(usual.dialect),
            encoding: self.encoding.or(usual.encoding),
            ntsc: self.ntsc.or(usual.ntsc),
            include_folders: paths(self.include_folders, usual.include_folders),
            defines: values(self.defines, usual.defines),
            overrides: values(self.overrides, usual.overrides),
            modules: paths(self.modules, usual.modules),
            data: paths(self.data, usual.data),
            start: self.start.or(usual.start),
            origin: self.origin.or(usual.origin),
            roms: paths(self.roms, usual.roms),
            extended_rom: self.extended_rom.or(usual.extended_rom),
            chip_ram: self.chip_ram.or(usual.chip_ram),
            slow_ram: self.slow_ram.or(usual.slow_ram),
            fast_ram: self.fast_ram.or(usual.fast_ram),
            df1: self.df1.or(usual.df1),
            wrap: self.wrap.or(usual.wrap),
            hardware: self.hardware.or(usual.hardware),
        }
    }
}

/// The content of `trap15.toml`. It can grant no permission: it may have come from anyone.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ProjectFile {
    version: Option<u32>,
    target: Option<Target>,
    dialect: Option<Dialect>,
    encoding: Option<LegacyEncoding>,
    ntsc: Option<bool>,
    main: BTreeMap<Target, String>,
    include: Vec<String>,
    defines: BTreeMap<String, i64>,
    modules: Vec<String>,
    data: Vec<String>,
    start: Option<String>,
    chip_ram: Option<u32>,
    slow_ram: Option<u32>,
    fast_ram: Option<u32>,
    df1: Option<String>,
    wrap: Option<bool>,
    hardware: Option<Addresses>,
}

impl ProjectFile {
    /// The folder's project file, or an empty one if it has none.
    pub fn read(files: &dyn FileSystem, folder: &Path) -> Result<Self> {
        let path = files.resolve(folder, PROJECT_FILE)?;
        if !files.exists(&path) {
            return Ok(Self::default());
        }
        let parse = || {
            let text = TextFile::read(files, &path, LegacyEncoding::default())?.text;
            ensure!(text.len() <= MAX_SIZE, "it is over the limit of {} KB", MAX_SIZE >> 10);
            let file: Self = toml::from_str(&text)?;
            ensure!(file.version <= Some(FORMAT_VERSION), "it is for a later Trap15");
            Ok(file)
        };
        parse().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn mains(&self, access: &FolderAccess) -> Result<BTreeMap<Target, PathBuf>> {
        let locate = |(&target, name): (&Target, &String)| Ok((target, own_file(access, name)?));
        self.main.iter().map(locate).collect()
    }

    /// What holds for every source under the file's folder, and not only for its own programs.
    pub fn shared_part(self) -> Self {
        Self { encoding: self.encoding, include: self.include, ..Self::default() }
    }

    pub fn into_settings(self, access: &FolderAccess) -> Result<Settings> {
        // Sources may lie outside the project. Naming a folder here allows no binary include from it.
        let locate = |names: Vec<String>| {
            names
                .iter()
                .map(|name| access.files().resolve(access.folder(), name))
                .collect::<Result<_, _>>()
        };
        Ok(Settings {
            target: self.target,
            dialect: self.dialect,
            encoding: self.encoding,
            ntsc: self.ntsc,
            include_folders: locate(self.include)?,
            defines: self.defines.into_iter().collect(),
            modules: locate(self.modules)?,
            data: self.data.iter().map(|name| own_file(access, name)).collect::<Result<_>>()?,
            start: self.start,
            chip_ram: self.chip_ram,
            slow_ram: self.slow_ram,
            fast_ram: self.fast_ram,
            df1: self.df1.map(|name| own_file(access, &name)).transpose()?,
            wrap: self.wrap,
            hardware: self.hardware,
            ..Settings::default()
        })
    }
}

/// A file that the project file names, which must lie under its folder.
fn own_file(access: &FolderAccess, name: &str) -> Result<PathBuf> {
    access.readable(name).with_context(|| format!("{PROJECT_FILE} may not name {name}"))
}
