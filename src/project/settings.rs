//! What can be chosen about a project: on the command line, in the IDE, or in `trap15.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use trap15_asm::Dialect;

use super::{Target, TextFile};
use crate::paths;

pub const PROJECT_FILE: &str = "trap15.toml";
const FORMAT_VERSION: u32 = 1;

/// Whatever is left out comes from `trap15.toml`, or else from the main file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub target: Option<Target>,
    pub dialect: Option<Dialect>,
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
}

/// The content of `trap15.toml`. It can grant no permission: it may have come from anyone.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ProjectFile {
    version: Option<u32>,
    target: Option<Target>,
    dialect: Option<Dialect>,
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
}

impl ProjectFile {
    /// The folder's project file, or an empty one if it has none.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = paths::resolve(folder, PROJECT_FILE)?;
        if !path.exists() {
            return Ok(Self::default());
        }
        let parse = || {
            let file: Self = toml::from_str(&TextFile::read(&path)?.text)?;
            ensure!(file.version <= Some(FORMAT_VERSION), "it is for a later Trap15");
            Ok(file)
        };
        parse().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn mains(&self, folder: &Path) -> Result<BTreeMap<Target, PathBuf>> {
        let locate = |(&target, name): (&Target, &String)| {
            Ok((target, paths::real_path(&paths::resolve(folder, name)?)))
        };
        self.main.iter().map(locate).collect()
    }

    /// Fills in whatever `settings` leave open.
    pub fn complete(self, folder: &Path, mut settings: Settings) -> Result<Settings> {
        for (list, names) in [
            (&mut settings.include_folders, self.include),
            (&mut settings.modules, self.modules),
            (&mut settings.data, self.data),
        ] {
            for name in names {
                let path = paths::resolve(folder, &name)?;
                if !list.contains(&path) {
                    list.push(path);
                }
            }
        }
        for (name, value) in self.defines {
            if settings.defines.iter().all(|(given, _)| *given != name) {
                settings.defines.push((name, value));
            }
        }
        let df1 = self.df1.map(|name| paths::resolve(folder, &name)).transpose()?;
        Ok(Settings {
            target: settings.target.or(self.target),
            dialect: settings.dialect.or(self.dialect),
            ntsc: settings.ntsc.or(self.ntsc),
            start: settings.start.or(self.start),
            chip_ram: settings.chip_ram.or(self.chip_ram),
            slow_ram: settings.slow_ram.or(self.slow_ram),
            fast_ram: settings.fast_ram.or(self.fast_ram),
            df1: settings.df1.or(df1),
            ..settings
        })
    }
}
