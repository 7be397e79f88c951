//! The files of dos.library. They come from the disk in the drive, which is read only, or from the
//! project's folder.

mod console;
mod path;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf;
use trap15_machine::{HostError, HostReply, HostRequest};

use self::console::Console;
use self::path::{Named, resolve};
use super::guest::to_latin1;
use crate::system::{Outcome, System};

/// What Input and Output return.
pub const CONSOLE_HANDLE: u32 = 0x40;
/// What Read gives the ROM while the console has no whole line.
pub const READ_AGAIN: u32 = -2i32 as u32;

const DOSTRUE: u32 = u32::MAX;
/// The result of a failed Read, Write or Seek.
const FAILED: u32 = u32::MAX;

const MODE_READWRITE: u32 = 1004;
const MODE_NEWFILE: u32 = 1006;

const ERROR_NO_FREE_STORE: u32 = 103;
const ERROR_OBJECT_NOT_FOUND: u32 = 205;
const ERROR_INVALID_LOCK: u32 = 211;
const ERROR_OBJECT_WRONG_TYPE: u32 = 212;
const ERROR_DISK_WRITE_PROTECTED: u32 = 214;
const ERROR_SEEK_ERROR: u32 = 219;
const ERROR_WRITE_PROTECTED: u32 = 223;
const ERROR_NOT_A_DOS_DISK: u32 = 225;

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

/// Files and locks that may be open at once.
const OBJECT_LIMIT: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    Console,
    #[default]
    Nil,
    Folder,
    DiskFile,
    HostFile,
}

/// What a file handle or a lock stands for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Object {
    kind: Kind,
    path: String,
    size: u32,
    position: u32,
    /// A disk file's bytes, so that each small read does not follow its blocks again.
    #[serde(skip)]
    contents: Option<Arc<[u8]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum IfAbsent {
    Fail,
    Create,
    /// The name began at a volume, and the project's folder may be some way down from that.
    DropFolder,
}

impl IfAbsent {
    fn when_reading(name: &str) -> Self {
        if path::names_volume(name) { Self::DropFolder } else { Self::Fail }
    }
}

/// What the host has been asked. The call's arguments are still in the registers.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Waiting {
    Open { path: String, if_absent: IfAbsent },
    Read,
    Write,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dos {
    pub console: Console,
    /// A machine that booted from a disk sees only the disk.
    uses_host: bool,
    objects: BTreeMap<u32, Object>,
    current_folder: String,
    current_lock: u32,
    error: u32,
    waiting: Option<Waiting>,
}

fn find_on_disk(path: &str, system: &System) -> Option<Object> {
    let entry = adf::Disk::open(system.disk.as_ref()?.image()).ok()?.find(path).ok()??;
    let kind = if entry.is_folder { Kind::Folder } else { Kind::DiskFile };
    Some(Object { kind, path: path.into(), size: entry.size, ..Object::default() })
}

impl Dos {
    pub fn new(uses_host: bool) -> Self {
        Self { uses_host, ..Self::default() }
    }

    /// The path from the top folder, if `name` names a file or a folder.
    pub fn path_of(&self, name: &str) -> Option<String> {
        match resolve(&self.current_folder, name) {
            Named::Path(path) => Some(path),
            Named::Console | Named::Nil => None,
        }
    }

    pub fn change_folder(&mut self, name: &str) {
        self.current_folder = self.path_of(name).unwrap_or_default();
    }

    fn fail(&mut self, error: u32, result: u32, system: &mut System) -> Outcome {
        self.error = error;
        system.answer(result)
    }

    fn ask(&mut self, waiting: Waiting, request: HostRequest) -> Outcome {
        self.waiting = Some(waiting);
        Outcome::Host(request)
    }

    fn give_handle(&mut self, object: Object, system: &mut System) -> Outcome {
        let mut handles = (CONSOLE_HANDLE + 1..).take(OBJECT_LIMIT);
        let Some(handle) = handles.find(|handle| !self.objects.contains_key(handle)) else {
            return self.fail(ERROR_NO_FREE_STORE, 0, system);
        };
        self.objects.insert(handle, object);
        system.answer(handle)
    }

    /// What the handle in D1 stands for.
    fn object(&mut self, system: &System) -> Option<&mut Object> {
        match system.cpu.d(1) {
            CONSOLE_HANDLE => {
                let console = Object { kind: Kind::Console, ..Object::default() };
                Some(self.objects.entry(CONSOLE_HANDLE).or_insert(console))
            }
            handle => self.objects.get_mut(&handle),
        }
    }

    pub fn open(&mut self, system: &mut System) -> Outcome {
        let mode = system.cpu.d(2);
        let device = |kind| Object { kind, ..Object::default() };
        let name = system.memory.name_at(system.cpu.d(1));
        let path = match resolve(&self.current_folder, &name) {
            Named::Console => return self.give_handle(device(Kind::Console), system),
            Named::Nil => return self.give_handle(device(Kind::Nil), system),
            Named::Path(path) => path,
        };
        if mode == MODE_NEWFILE {
            return self.create(path, system);
        }
        match find_on_disk(&path, system) {
            Some(Object { kind: Kind::Folder, .. }) => {
                self.fail(ERROR_OBJECT_WRONG_TYPE, 0, system)
            }
            Some(file) => self.give_handle(file, system),
            None if mode == MODE_READWRITE => self.find_on_host(path, IfAbsent::Create, system),
            None => self.find_on_host(path, IfAbsent::when_reading(&name), system),
        }
    }

    pub fn lock(&mut self, system: &mut System) -> Outcome {
        let name = system.memory.name_at(system.cpu.d(1));
        let Some(path) = self.path_of(&name) else {
            return self.fail(ERROR_OBJECT_WRONG_TYPE, 0, system);
        };
        match find_on_disk(&path, system) {
            Some(object) => self.give_handle(object, system),
            None if path.is_empty() => {
                self.give_handle(Object { kind: Kind::Folder, ..Object::default() }, system)
            }
            None => self.find_on_host(path, IfAbsent::when_reading(&name), system),
        }
    }

    fn create(&mut self, path: String, system: &mut System) -> Outcome {
        if !self.uses_host {
            return self.fail(ERROR_DISK_WRITE_PROTECTED, 0, system);
        }
        let request = HostRequest::WriteFile { name: path.clone(), bytes: Vec::new() };
        self.ask(Waiting::Open { path, if_absent: IfAbsent::Fail }, request)
    }

    fn find_on_host(&mut self, path: String, if_absent: IfAbsent, system: &mut System) -> Outcome {
        if !self.uses_host {
            return self.fail(ERROR_OBJECT_NOT_FOUND, 0, system);
        }
        // Reading it is the only way to learn its size.
        let request = HostRequest::ReadFile { name: path.clone() };
        self.ask(Waiting::Open { path, if_absent }, request)
    }

    /// Serves UnLock too.
    pub fn close(&mut self, system: &mut System) -> Outcome {
        self.objects.remove(&system.cpu.d(1));
        system.answer(DOSTRUE)
    }

    pub fn read(&mut self, system: &mut System) -> Outcome {
        let Some(object) = self.object(system) else {
            return self.fail(ERROR_INVALID_LOCK, FAILED, system);
        };
        let wanted = system.cpu.d(3);
        let length = wanted.min(object.size.saturating_sub(object.position));
        match object.kind {
            Kind::Console => match self.console.read(wanted as usize, &mut system.output.console) {
                Some(line) => self.deliver(&line, system),
                None => {
                    system.answer(READ_AGAIN);
                    if self.console.should_ask() {
                        Outcome::WantsCharacter
                    } else {
                        Outcome::Continue
                    }
                }
            },
            Kind::Folder => self.fail(ERROR_OBJECT_WRONG_TYPE, FAILED, system),
            Kind::DiskFile if length > 0 => {
                object.contents = object.contents.take().or_else(|| {
                    let disk = adf::Disk::open(system.disk.as_ref()?.image()).ok()?;
                    disk.read_path(&object.path).ok()?.map(Arc::from)
                });
                let (contents, start) = (object.contents.clone(), object.position as usize);
                match contents.as_deref().and_then(|all| all.get(start..start + length as usize)) {
                    Some(bytes) => self.deliver(bytes, system),
                    None => self.fail(ERROR_NOT_A_DOS_DISK, FAILED, system),
                }
            }
            Kind::HostFile if length > 0 => {
                let (name, position) = (object.path.clone(), object.position.into());
                self.ask(Waiting::Read, HostRequest::ReadAt { name, position, length })
            }
            Kind::Nil | Kind::DiskFile | Kind::HostFile => system.answer(0),
        }
    }

    /// Ends a Read.
    fn deliver(&mut self, bytes: &[u8], system: &mut System) -> Outcome {
        system.memory.write(system.cpu.d(2), bytes);
        self.advance(bytes.len() as u32, system)
    }

    fn advance(&mut self, length: u32, system: &mut System) -> Outcome {
        if let Some(object) = self.object(system) {
            object.position = object.position.saturating_add(length);
            object.size = object.size.max(object.position);
        }
        system.answer(length)
    }

    pub fn write(&mut self, system: &mut System) -> Outcome {
        let length = system.cpu.d(3);
        let all_ram = system.memory.ram().len() as u32;
        let Some(object) = self.object(system).filter(|_| length <= all_ram) else {
            return self.fail(ERROR_INVALID_LOCK, FAILED, system);
        };
        let bytes = system.memory.bytes_at(system.cpu.d(2), length);
        match object.kind {
            Kind::Console => {
                self.console.print(&bytes, &mut system.output.console);
                system.answer(length)
            }
            Kind::Nil => system.answer(length),
            Kind::Folder => self.fail(ERROR_OBJECT_WRONG_TYPE, FAILED, system),
            Kind::DiskFile => self.fail(ERROR_DISK_WRITE_PROTECTED, FAILED, system),
            Kind::HostFile => {
                let (name, position) = (object.path.clone(), object.position.into());
                self.ask(Waiting::Write, HostRequest::WriteAt { name, position, bytes })
            }
        }
    }

    pub fn seek(&mut self, system: &mut System) -> Outcome {
        let Some(object) = self.object(system) else {
            return self.fail(ERROR_INVALID_LOCK, FAILED, system);
        };
        let origin = match system.cpu.d(3).cast_signed() {
            ..0 => 0,
            0 => object.position,
            1.. => object.size,
        };
        match origin.checked_add_signed(system.cpu.d(2).cast_signed()) {
            Some(position) if position <= object.size => {
                system.answer(std::mem::replace(&mut object.position, position))
            }
            _ => self.fail(ERROR_SEEK_ERROR, FAILED, system),
        }
    }

    pub fn examine(&mut self, system: &mut System) -> Outcome {
        let Some(object) = self.object(system) else {
            return self.fail(ERROR_INVALID_LOCK, 0, system);
        };
        let block = system.cpu.d(2);
        let name = object.path.rsplit('/').next().unwrap_or_default();
        let name: Vec<u8> = to_latin1(name).take(FILE_NAME_LIMIT).collect();
        let kind = if object.kind == Kind::Folder { ST_USERDIR } else { ST_FILE };
        system.memory.write(block, &[0; FIB_SIZEOF]);
        system.memory.write(block.wrapping_add(FIB_FILE_NAME), &name);
        for (field, value) in [
            (FIB_DIR_ENTRY_TYPE, kind),
            (FIB_ENTRY_TYPE, kind),
            (FIB_SIZE, object.size),
            (FIB_NUM_BLOCKS, object.size.div_ceil(BYTES_IN_BLOCK)),
        ] {
            system.memory.set_long(block.wrapping_add(field), value);
        }
        system.answer(DOSTRUE)
    }

    pub fn current_dir(&mut self, system: &mut System) -> Outcome {
        self.current_folder = self.object(system).map(|lock| lock.path.clone()).unwrap_or_default();
        let lock = system.cpu.d(1);
        system.answer(std::mem::replace(&mut self.current_lock, lock))
    }

    pub fn io_err(&self, system: &mut System) -> Outcome {
        system.answer(self.error)
    }

    pub fn host_reply(&mut self, reply: &HostReply, system: &mut System) -> Outcome {
        let file = |path, size| Object { kind: Kind::HostFile, path, size, ..Object::default() };
        let error = match reply {
            HostReply::Failed(HostError::NotFound) => ERROR_OBJECT_NOT_FOUND,
            _ => ERROR_WRITE_PROTECTED,
        };
        match (self.waiting.take(), reply) {
            (None, _) => Outcome::Continue,
            (Some(Waiting::Open { path, .. }), HostReply::Bytes(bytes)) => {
                self.give_handle(file(path, bytes.len() as u32), system)
            }
            (Some(Waiting::Open { path, .. }), HostReply::Done) => {
                self.give_handle(file(path, 0), system)
            }
            (Some(Waiting::Open { path, if_absent }), HostReply::Failed(HostError::NotFound)) => {
                match (if_absent, path.split_once('/')) {
                    (IfAbsent::Create, _) => self.create(path, system),
                    (IfAbsent::DropFolder, Some((_, rest))) => {
                        self.find_on_host(rest.into(), if_absent, system)
                    }
                    _ => self.fail(error, 0, system),
                }
            }
            (Some(Waiting::Open { .. }), _) => self.fail(error, 0, system),
            (Some(Waiting::Read), HostReply::Bytes(bytes)) => self.deliver(bytes, system),
            (Some(Waiting::Write), HostReply::Done) => self.advance(system.cpu.d(3), system),
            (Some(Waiting::Read | Waiting::Write), _) => self.fail(error, FAILED, system),
        }
    }
}
