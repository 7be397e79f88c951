//! Locks, and what can be learnt through them.

use trap15_asm::format::adf::{self, Entry};
use trap15_machine::{FolderEntry, HostRequest};

use super::disks::file_system;
use super::{
    DOSTRUE, Dos, ERROR_INVALID_LOCK, ERROR_NO_MORE_ENTRIES, ERROR_OBJECT_NOT_FOUND,
    ERROR_OBJECT_WRONG_TYPE, IfAbsent, Kind, Object, Waiting, ram_disk,
};
use crate::firmware::guest::to_latin1;
use crate::firmware::system::{Outcome, System};

/// The file system's own field. We keep in it how many entries ExNext has given.
const FIB_DISK_KEY: u32 = 0;
const FIB_DIR_ENTRY_TYPE: u32 = 4;
const FIB_FILE_NAME: u32 = 8;
const FIB_ENTRY_TYPE: u32 = 120;
const FIB_SIZE: u32 = 124;
const FIB_NUM_BLOCKS: u32 = 128;
const FIB_SIZEOF: usize = 260;
const FILE_NAME_LIMIT: usize = 107;
const ST_USERDIR: u32 = 2;
const ST_FILE: u32 = -3i32 as u32;
const BYTES_IN_BLOCK: u32 = 488;

/// Fills the FileInfoBlock in D2, and ends the call.
fn describe(entry: &Entry, entries_given: u32, system: &mut System) -> Outcome {
    let block = system.cpu.d(2);
    let name: Vec<u8> = to_latin1(&entry.name).take(FILE_NAME_LIMIT).collect();
    let kind = if entry.is_folder { ST_USERDIR } else { ST_FILE };
    system.memory.write(block, &[0; FIB_SIZEOF]);
    system.memory.write(block.wrapping_add(FIB_FILE_NAME), &name);
    for (field, value) in [
        (FIB_DISK_KEY, entries_given),
        (FIB_DIR_ENTRY_TYPE, kind),
        (FIB_ENTRY_TYPE, kind),
        (FIB_SIZE, entry.size),
        (FIB_NUM_BLOCKS, entry.size.div_ceil(BYTES_IN_BLOCK)),
    ] {
        system.memory.set_long(block.wrapping_add(field), value);
    }
    system.answer(DOSTRUE)
}

impl Object {
    pub(super) fn host_folder(path: String) -> Self {
        Self { kind: Kind::Folder, path, is_host_folder: true, ..Self::default() }
    }
}

impl Dos {
    pub fn lock(&mut self, system: &mut System) -> Outcome {
        let name = system.memory.name_at(system.cpu.d(1));
        let Some(path) = self.path_of(&name) else {
            return self.fail(ERROR_OBJECT_WRONG_TYPE, 0, system);
        };
        match self.find_on_disk(&name, system) {
            Some(object) => self.give_handle(object, system),
            None if ram_disk::is_folder(&path) => {
                self.give_handle(Object { kind: Kind::Folder, path, ..Object::default() }, system)
            }
            None if path.is_empty() && self.uses_host => {
                self.give_handle(Object::host_folder(path), system)
            }
            None => self.lock_on_host(path, IfAbsent::when_reading(&name), system),
        }
    }

    pub(super) fn lock_on_host(
        &mut self,
        path: String,
        if_absent: IfAbsent,
        system: &mut System,
    ) -> Outcome {
        if !self.is_writable(&path) {
            return self.fail(ERROR_OBJECT_NOT_FOUND, 0, system);
        }
        let request = HostRequest::ReadFile { name: path.clone() };
        self.ask(Waiting::LockFile { path, if_absent }, request)
    }

    pub fn dup_lock(&mut self, system: &mut System) -> Outcome {
        match self.object(system).cloned() {
            Some(object) => self.give_handle(object, system),
            None => system.answer(0),
        }
    }

    pub fn parent_dir(&mut self, system: &mut System) -> Outcome {
        let has_parent = |object: &&mut Object| !["", ram_disk::ROOT].contains(&&*object.path);
        let Some(object) = self.object(system).filter(has_parent) else {
            return self.fail(0, 0, system);
        };
        let path = object.path.rsplit_once('/').map_or("", |(parent, _)| parent).into();
        let is_host_folder = object.is_host_folder
            || (object.kind == Kind::HostFile && !ram_disk::holds(&object.path));
        let parent = Object { disk: object.disk, is_host_folder, ..Object::host_folder(path) };
        self.give_handle(parent, system)
    }

    pub fn current_dir(&mut self, system: &mut System) -> Outcome {
        (self.current_disk, self.current_folder) =
            self.object(system).map(|lock| (lock.disk, lock.path.clone())).unwrap_or_default();
        let lock = system.cpu.d(1);
        system.answer(std::mem::replace(&mut self.current_lock, lock))
    }

    pub fn examine(&mut self, system: &mut System) -> Outcome {
        let Some(object) = self.object(system) else {
            return self.fail(ERROR_INVALID_LOCK, 0, system);
        };
        // The disk knows the name's letter case, and that of its top folder.
        let is_on_disk = object.kind != Kind::HostFile
            && !object.is_host_folder
            && !ram_disk::holds(&object.path);
        let disk = file_system(object.disk, system).filter(|_| is_on_disk);
        let entry = disk.and_then(|disk| disk.find(&object.path).ok()?).unwrap_or_else(|| Entry {
            name: object.path.rsplit('/').next().unwrap_or_default().into(),
            is_folder: object.kind == Kind::Folder,
            size: object.size,
            block: 0,
        });
        describe(&entry, 0, system)
    }

    pub fn ex_next(&mut self, system: &mut System) -> Outcome {
        let Some(folder) = self.object(system).filter(|object| object.kind == Kind::Folder) else {
            return self.fail(ERROR_OBJECT_WRONG_TYPE, 0, system);
        };
        let given = system.memory.long(system.cpu.d(2).wrapping_add(FIB_DISK_KEY));
        let Object { disk, path, is_host_folder, entries, .. } = folder.clone();
        let entry = if let Some(entries) = entries {
            entries.get(given as usize).cloned().map(|FolderEntry { name, size }| Entry {
                name,
                is_folder: size.is_none(),
                size: size.unwrap_or(0).try_into().unwrap_or(u32::MAX),
                block: 0,
            })
        } else if is_host_folder {
            return self.ask(Waiting::List, HostRequest::ListFolder { name: path });
        } else if ram_disk::holds(&path) {
            self.ram_disk.list(&path).into_iter().nth(given as usize)
        } else {
            let list = |disk: adf::Disk| disk.list(&disk.find(&path).ok()??).ok();
            file_system(disk, system)
                .and_then(list)
                .and_then(|all| all.into_iter().nth(given as usize))
        };
        match &entry {
            Some(entry) => describe(entry, given + 1, system),
            None => self.fail(ERROR_NO_MORE_ENTRIES, 0, system),
        }
    }
}
