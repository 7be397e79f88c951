//! What can be chosen about a project: on the command line, in the IDE, or in `trap15.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use trap15_asm::Dialect;
use trap15_files::{FileSystem, FolderAccess, PROJECT_FILE};
use trap15_machine::MachineOptions;

use super::command::{BuildCommand, BuildTable};
use super::machine_options::{self, WrittenOptions};
use super::{AssetRule, LegacyEncoding, Target, TextFile};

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
    /// Only the project file has these.
    #[serde(skip)]
    pub disk: DiskSettings,
    #[serde(flatten, deserialize_with = "machine_options::read_stored")]
    pub machine: MachineOptions,
}

/// What a disk that is made of the program is called, and what else it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiskSettings {
    pub name: Option<String>,
    /// Files and folders, beside those that the program names.
    pub with: Vec<PathBuf>,
    /// For a boot block: the file that begins on each of these tracks.
    pub tracks: BTreeMap<u32, PathBuf>,
}

impl Settings {
    /// Every file and folder that these name.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let mut paths = [&self.include_folders[..], &self.modules, &self.data].concat();
        paths.extend(self.machine.clone().all_paths_mut().map(std::mem::take));
        paths
    }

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
            include_folders: paths(self.include_folders, usual.include_folders),
            defines: values(self.defines, usual.defines),
            overrides: values(self.overrides, usual.overrides),
            modules: paths(self.modules, usual.modules),
            data: paths(self.data, usual.data),
            start: self.start.or(usual.start),
            origin: self.origin.or(usual.origin),
            disk: if self.disk == DiskSettings::default() { usual.disk } else { self.disk },
            machine: self.machine.or(usual.machine),
        }
    }
}

/// The content of `trap15.toml`. It can grant no permission: it may have come from anyone.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ProjectFile {
    version: Option<u32>,
    /// See [`crate::Assignment`].
    #[serde(rename = "assignment")]
    _assignment: Option<serde::de::IgnoredAny>,
    pub target: Option<Target>,
    dialect: Option<Dialect>,
    encoding: Option<LegacyEncoding>,
    main: BTreeMap<Target, String>,
    include: Vec<String>,
    defines: BTreeMap<String, i64>,
    modules: Vec<String>,
    data: Vec<String>,
    start: Option<String>,
    asset: Vec<toml::Table>,
    build: Option<BuildTable>,
    disk: DiskSettings,
    #[serde(flatten)]
    written: WrittenOptions,
    /// What `written` says, once it has been checked.
    #[serde(skip)]
    machine: MachineOptions,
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
            let mut file: Self = toml::from_str(&text)?;
            ensure!(file.version <= Some(FORMAT_VERSION), "it is for a later Trap15");
            file.machine = std::mem::take(&mut file.written).read(|option| option.flag)?;
            Ok(file)
        };
        parse().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The same keys, from an editor's configuration.
    pub fn from_keys(keys: serde_json::Map<String, serde_json::Value>) -> Result<Self> {
        let mut file: Self = serde_json::from_value(keys.into())?;
        file.machine = std::mem::take(&mut file.written).read(|option| option.flag)?;
        Ok(file)
    }

    pub fn mains(&self, access: &FolderAccess) -> Result<BTreeMap<Target, PathBuf>> {
        let locate = |(&target, name): (&Target, &String)| Ok((target, own_file(access, name)?));
        self.main.iter().map(locate).collect()
    }

    pub fn asset_rules(&self, access: &FolderAccess) -> Result<Vec<AssetRule>> {
        AssetRule::read_all(self.asset.clone(), access).with_context(|| {
            format!("cannot read {}", access.folder().join(PROJECT_FILE).display())
        })
    }

    pub fn has_build_command(&self) -> bool {
        self.build.is_some()
    }

    pub fn take_command(&mut self, access: &FolderAccess) -> Result<Option<BuildCommand>> {
        let Some(table) = self.build.take() else { return Ok(None) };
        table.into_command(access, self.mains(access)?.values()).map(Some)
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
        let mut machine = self.machine;
        let mut disk = self.disk;
        for path in machine.all_paths_mut().chain(disk.tracks.values_mut()) {
            *path = own_file(access, &path.to_string_lossy())?;
        }
        for path in &mut disk.with {
            let name = path.to_string_lossy();
            let found = access.files().resolve(access.folder(), &name)?;
            *path = match access.reach(&found) {
                Ok(folder) if access.files().is_folder(&folder) => folder,
                _ => own_file(access, &name)?,
            };
        }
        Ok(Settings {
            target: self.target,
            dialect: self.dialect,
            encoding: self.encoding,
            include_folders: locate(self.include)?,
            defines: self.defines.into_iter().collect(),
            modules: locate(self.modules)?,
            data: self.data.iter().map(|name| own_file(access, name)).collect::<Result<_>>()?,
            start: self.start,
            disk,
            machine,
            ..Settings::default()
        })
    }
}

/// A file that the project file names, which must lie under its folder.
fn own_file(access: &FolderAccess, name: &str) -> Result<PathBuf> {
    access.readable(name).with_context(|| format!("{PROJECT_FILE} may not name `{name}`"))
}
