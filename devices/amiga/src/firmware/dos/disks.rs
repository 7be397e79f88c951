//! Which disk a name leads to, and the files on it.

use std::sync::Arc;

use trap15_asm::format::adf;

use super::{Dos, Kind, Object, path, ram_disk};
use crate::firmware::system::System;
use crate::floppy::DRIVE_NAMES;

/// The disk that was booted, where `C:` and the like are.
const SYSTEM_DISK: usize = 0;

pub(super) fn file_system<'a>(disk: usize, system: &'a System) -> Option<adf::Disk<'a>> {
    adf::Disk::open(system.disks.get(disk)?.image()).ok()
}

impl Dos {
    /// A volume is found by its name even when it is in no drive, since nobody can be asked for it.
    /// `None` for an empty drive, and for the RAM disk.
    pub(super) fn disk_of(&self, name: &str, system: &System) -> Option<usize> {
        let volume = name.split_once(':').map_or("", |(volume, _)| volume);
        let is_called = |name: &str| name.eq_ignore_ascii_case(volume);
        let has_the_name = |&disk: &usize| {
            let root = file_system(disk, system).and_then(|disk| disk.root().ok());
            root.is_some_and(|root| is_called(&root.name))
        };
        match DRIVE_NAMES.into_iter().position(is_called) {
            _ if self.path_of(name).is_some_and(|path| ram_disk::holds(&path)) => None,
            Some(unit) => system.drives.get(unit).map_or(Some(SYSTEM_DISK), |drive| drive.disk()),
            None if volume.is_empty() => Some(self.current_disk),
            None if !path::names_volume(name) => Some(SYSTEM_DISK),
            None => Some((0..system.disks.len()).find(has_the_name).unwrap_or(SYSTEM_DISK)),
        }
    }

    /// Whether the name is that of a drive with a disk in it, or of such a disk. A file of the
    /// project's must then not be changed in its place.
    pub(super) fn leads_to_disk(&self, name: &str, system: &System) -> bool {
        let Some((volume, _)) = name.split_once(':') else { return false };
        let Some(disk) = self.disk_of(name, system) else { return false };
        let in_drive = DRIVE_NAMES.into_iter().position(|drive| drive.eq_ignore_ascii_case(volume));
        match in_drive {
            Some(unit) => system.drives.get(unit).is_some_and(|drive| drive.disk().is_some()),
            None => {
                let root = file_system(disk, system).and_then(|disk| disk.root().ok());
                root.is_some_and(|root| root.name.eq_ignore_ascii_case(volume))
            }
        }
    }

    pub(super) fn find_on_disk(&self, name: &str, system: &System) -> Option<Object> {
        let (disk, path) = (self.disk_of(name, system)?, self.path_of(name)?);
        let entry = file_system(disk, system)?.find(&path).ok()??;
        let kind = if entry.is_folder { Kind::Folder } else { Kind::DiskFile };
        Some(Object { kind, disk, path, size: entry.size, ..Object::default() })
    }

    pub fn is_on_disk(&self, name: &str, system: &System) -> bool {
        self.find_on_disk(name, system).is_some()
    }

    /// A whole file, or why its disk is damaged.
    pub fn read_from_disk(
        &self,
        name: &str,
        system: &System,
    ) -> Result<Option<Vec<u8>>, adf::Error> {
        let disk = self.disk_of(name, system).and_then(|disk| system.disks.get(disk));
        let Some((disk, path)) = disk.zip(self.path_of(name)) else { return Ok(None) };
        adf::Disk::open(disk.image())?.read_path(&path)
    }
}

impl Object {
    pub(super) fn disk_contents(&mut self, system: &System) -> Option<Arc<[u8]>> {
        if self.kind == Kind::DiskFile && self.contents.is_none() {
            self.contents =
                file_system(self.disk, system)?.read_path(&self.path).ok()?.map(Arc::from);
        }
        self.contents.clone()
    }
}
