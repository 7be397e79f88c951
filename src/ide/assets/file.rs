//! An asset's file, and the others that it or its rules name.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use trap15_assets::Asset;
use trap15_files::{FolderAccess, slashed};
use trap15_project::{Project, read_asset};

#[derive(Clone)]
pub struct AssetFile {
    /// As a rule would name it.
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// What it names stays in its project, or else in its own folder.
    access: Arc<FolderAccess>,
}

impl AssetFile {
    pub fn open(project: &Project, path: &Path) -> Result<Self> {
        let is_inside = path.starts_with(&project.root);
        let root = if is_inside { &project.root } else { path.parent().unwrap_or(path) };
        Ok(Self {
            name: slashed(path.strip_prefix(root)?),
            bytes: project.files.read_limited(path)?.into(),
            access: Arc::new(FolderAccess::new(project.files.clone(), root)),
        })
    }

    /// A [`trap15_assets::Reader`].
    pub fn read(&self, name: &str) -> Result<Arc<[u8]>, String> {
        if name == self.name { Ok(self.bytes.clone()) } else { read_asset(&self.access, name) }
    }

    pub fn asset(&self) -> Result<Asset> {
        Asset::read(&self.name, None, &|name| self.read(name))
    }
}
