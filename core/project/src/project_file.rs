//! Reads `trap15.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use trap15_asm::Dialect;
use trap15_files::{FileSystem, FolderAccess, PROJECT_FILE};
use trap15_machine::MachineOptions;

use super::command::{BuildCommand, BuildTable};
use super::machine_options::WrittenOptions;
use super::{AssetRule, DiskSettings, LegacyEncoding, Settings, Target, TextFile};

const FORMAT_VERSION: u32 = 1;
/// Room for thousands of definitions.
const MAX_SIZE: usize = 64 << 10;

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
