//! Locks, and what can be learnt through them.

use trap15_asm::format::adf::Entry;

use super::disks::file_system;
use super::{
    DOSTRUE, Dos, ERROR_INVALID_LOCK, ERROR_NO_MORE_ENTRIES, ERROR_OBJECT_WRONG_TYPE, IfAbsent,
    Kind, Object, ram_disk,
};
use crate::firmware::guest::{USE_A_ROM, to_latin1};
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

impl Dos {
    pub fn lock(&mut self, system: &mut System) -> Outcome {
        let name = system.memory.name_at(system.cpu.d(1));
        let Some(path) = self.path_of(&name) else {
            return self.fail(ERROR_OBJECT_WRONG_TYPE, 0, system);
        };
        match self.find_on_disk(&name, system) {
            Some(object) => self.give_handle(object, system),
            None if path.is_empty() && self.uses_host || ram_disk::is_folder(&path) => {
                self.give_handle(Object { kind: Kind::Folder, path, ..Object::default() }, system)
            }
            None => self.find_on_host(path, IfAbsent::when_reading(&name), system),
        }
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
        let parent = Object { kind: Kind::Folder, disk: object.disk, path, ..Object::default() };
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
        let is_on_disk = object.kind != Kind::HostFile && !ram_disk::holds(&object.path);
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
        let (disk, path) = (folder.disk, folder.path.clone());
        let entries = if ram_disk::holds(&path) {
            self.ram_disk.list(&path)
        } else if let Some(disk) = file_system(disk, system) {
            disk.find(&path).ok().flatten().and_then(|it| disk.list(&it).ok()).unwrap_or_default()
        } else {
            let explanation = format!(
                "The program called ExNext on the project's folder. The built-in firmware lists \
                 only the folders of a disk. {USE_A_ROM}"
            );
            return system.refuse("Unsupported system call", explanation);
        };
        let given = system.memory.long(system.cpu.d(2).wrapping_add(FIB_DISK_KEY));
        match entries.get(given as usize) {
            Some(entry) => describe(entry, given + 1, system),
            None => self.fail(ERROR_NO_MORE_ENTRIES, 0, system),
        }
    }
}
