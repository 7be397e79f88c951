//! The files of dos.library. They come from disks, which are read only, from the project's
//! folder, or from the RAM disk.

mod console;
mod date;
mod disks;
mod files;
mod locks;
mod overlay;
mod path;
mod ram_disk;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trap15_asm::format::hunk;
use trap15_machine::{FolderEntry, HostError, HostReply, HostRequest};

use self::console::Console;
pub use self::date::date_stamp;
pub use self::path::path_from;
use self::path::{Named, resolve};
use self::ram_disk::RamDisk;
use super::heap::Heap;
use super::system::{Outcome, System};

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
const ERROR_FILE_NOT_OBJECT: u32 = 121;
const ERROR_OBJECT_IN_USE: u32 = 202;
const ERROR_OBJECT_NOT_FOUND: u32 = 205;
const ERROR_INVALID_LOCK: u32 = 211;
const ERROR_OBJECT_WRONG_TYPE: u32 = 212;
const ERROR_DISK_WRITE_PROTECTED: u32 = 214;
const ERROR_SEEK_ERROR: u32 = 219;
const ERROR_DISK_FULL: u32 = 221;
const ERROR_WRITE_PROTECTED: u32 = 223;
const ERROR_NOT_A_DOS_DISK: u32 = 225;
const ERROR_NO_MORE_ENTRIES: u32 = 232;

/// Files and locks that may be open at once.
const OBJECT_LIMIT: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    Console,
    #[default]
    Nil,
    Folder,
    DiskFile,
    /// In the project's folder, or on the RAM disk.
    HostFile,
    /// That of a program with an overlay table.
    OwnFile,
}

/// What a file handle or a lock stands for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Object {
    kind: Kind,
    /// Which of the machine's disks it is on. It stays readable after the disk is taken out.
    disk: usize,
    path: String,
    size: u32,
    position: u32,
    /// Whether it is a folder of the project's, and its entries once they have been asked for.
    is_host_folder: bool,
    entries: Option<Arc<[FolderEntry]>>,
    /// A disk file's bytes, so that each small read does not follow its blocks again.
    #[serde(skip)]
    contents: Option<Arc<[u8]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum IfAbsent {
    Fail,
    Create,
    /// Tries again without the path's first folder. The name began at a volume, and the project's
    /// folder may have been some way down from that.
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
    Open {
        path: String,
        if_absent: IfAbsent,
    },
    /// As `Open`, but a folder will do too. It is sought if there is no such file.
    LockFile {
        path: String,
        if_absent: IfAbsent,
    },
    LockFolder {
        path: String,
        if_absent: IfAbsent,
    },
    List,
    Read,
    Write,
    Load,
    Delete,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dos {
    pub console: Console,
    /// A machine that booted from a disk sees only the disk.
    uses_host: bool,
    objects: BTreeMap<u32, Object>,
    current_disk: usize,
    current_folder: String,
    current_lock: u32,
    error: u32,
    waiting: Option<Waiting>,
    ram_disk: RamDisk,
    #[serde(with = "serde_bytes")]
    own_file: Vec<u8>,
}

pub fn boolean(is_true: bool) -> u32 {
    if is_true { DOSTRUE } else { 0 }
}

impl Dos {
    pub fn new(uses_host: bool) -> Self {
        Self { uses_host, ..Self::default() }
    }

    fn path_of(&self, name: &str) -> Option<String> {
        path_from(&self.current_folder, name)
    }

    pub fn change_folder(&mut self, name: &str, system: &System) {
        self.current_disk = self.disk_of(name, system).unwrap_or(0);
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
        let is_on_disk = self.leads_to_disk(&name, system);
        match mode {
            MODE_NEWFILE if is_on_disk => return self.fail(ERROR_DISK_WRITE_PROTECTED, 0, system),
            MODE_NEWFILE => return self.create(path, system),
            _ => {}
        }
        match self.find_on_disk(&name, system) {
            Some(Object { kind: Kind::Folder, .. }) => {
                self.fail(ERROR_OBJECT_WRONG_TYPE, 0, system)
            }
            Some(file) => self.give_handle(file, system),
            None if is_on_disk && mode == MODE_READWRITE => {
                self.fail(ERROR_OBJECT_NOT_FOUND, 0, system)
            }
            None if mode == MODE_READWRITE => self.find_on_host(path, IfAbsent::Create, system),
            None => self.find_on_host(path, IfAbsent::when_reading(&name), system),
        }
    }

    /// Whether a path that is on no disk leads anywhere.
    fn is_writable(&self, path: &str) -> bool {
        self.uses_host || ram_disk::holds(path)
    }

    /// As in AmigaDOS, a file that is open or locked can be neither replaced nor deleted.
    fn is_in_use(&self, path: &str) -> bool {
        let is_it = |object: &Object| {
            object.kind == Kind::HostFile && object.path.to_lowercase() == path.to_lowercase()
        };
        self.objects.values().any(is_it)
    }

    fn create(&mut self, path: String, system: &mut System) -> Outcome {
        if !self.is_writable(&path) {
            return self.fail(ERROR_DISK_WRITE_PROTECTED, 0, system);
        } else if self.is_in_use(&path) {
            return self.fail(ERROR_OBJECT_IN_USE, 0, system);
        }
        let request = HostRequest::WriteFile { name: path.clone(), bytes: Vec::new() };
        self.ask(Waiting::Open { path, if_absent: IfAbsent::Fail }, request)
    }

    fn find_on_host(&mut self, path: String, if_absent: IfAbsent, system: &mut System) -> Outcome {
        if !self.is_writable(&path) {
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

    pub fn delete_file(&mut self, system: &mut System) -> Outcome {
        let name = system.memory.name_at(system.cpu.d(1));
        match self.path_of(&name) {
            _ if self.find_on_disk(&name, system).is_some() => {
                self.fail(ERROR_DISK_WRITE_PROTECTED, 0, system)
            }
            Some(path) if self.is_in_use(&path) => self.fail(ERROR_OBJECT_IN_USE, 0, system),
            Some(path) if self.is_writable(&path) && !self.leads_to_disk(&name, system) => {
                self.ask(Waiting::Delete, HostRequest::DeleteFile { name: path })
            }
            _ => self.fail(ERROR_OBJECT_NOT_FOUND, 0, system),
        }
    }

    /// The middle of LoadSeg: loads the open file in D1, and gives the BPTR of its first hunk.
    pub fn load_file(&mut self, heap: &mut Heap, system: &mut System) -> Outcome {
        match self.object(system) {
            Some(Object { kind: Kind::HostFile, path, .. }) => {
                let request = HostRequest::ReadFile { name: path.clone() };
                self.ask(Waiting::Load, request)
            }
            object => {
                let bytes = object.and_then(|object| object.disk_contents(system));
                self.load(&bytes.unwrap_or_default(), heap, system)
            }
        }
    }

    fn load(&mut self, bytes: &[u8], heap: &mut Heap, system: &mut System) -> Outcome {
        match hunk::read(bytes).map(|file| self.load_program(&file, heap, system.memory)) {
            Ok(Ok(loaded)) => system.answer(loaded.hunk_pointer(0)),
            Ok(Err(_)) => self.fail(ERROR_NO_FREE_STORE, 0, system),
            Err(_) => self.fail(ERROR_FILE_NOT_OBJECT, 0, system),
        }
    }

    pub fn io_err(&self, system: &mut System) -> Outcome {
        system.answer(self.error)
    }

    /// Answers at once any request that is for the RAM disk, and so not for the host.
    pub fn serve_ram_disk(
        &mut self,
        mut outcome: Outcome,
        heap: &mut Heap,
        system: &mut System,
    ) -> Outcome {
        while let Outcome::Host(request) = &outcome
            && let Some(reply) = self.ram_disk.serve(request, system.memory.ram().len())
        {
            outcome = self.host_reply(&reply, heap, system);
            if reply == HostReply::Failed(HostError::Other) {
                self.error = ERROR_DISK_FULL;
            }
        }
        outcome
    }

    pub fn host_reply(
        &mut self,
        reply: &HostReply,
        heap: &mut Heap,
        system: &mut System,
    ) -> Outcome {
        let file = |path, size| Object { kind: Kind::HostFile, path, size, ..Object::default() };
        let error = match reply {
            HostReply::Failed(HostError::NotFound) => ERROR_OBJECT_NOT_FOUND,
            _ => ERROR_WRITE_PROTECTED,
        };
        match (self.waiting.take(), reply) {
            (None, _) => Outcome::Continue,
            (
                Some(Waiting::Open { path, .. } | Waiting::LockFile { path, .. }),
                HostReply::Bytes(bytes),
            ) => self.give_handle(file(path, bytes.len() as u32), system),
            (Some(Waiting::Open { path, .. }), HostReply::Done) => {
                self.give_handle(file(path, 0), system)
            }
            (Some(Waiting::Open { path, if_absent }), HostReply::Failed(HostError::NotFound)) => {
                match (if_absent, path.split_once('/')) {
                    (IfAbsent::Create, _) => self.create(path, system),
                    (IfAbsent::DropFolder, Some((_, rest))) if !ram_disk::holds(&path) => {
                        self.find_on_host(rest.into(), if_absent, system)
                    }
                    _ => self.fail(error, 0, system),
                }
            }
            (
                Some(Waiting::LockFile { path, if_absent }),
                HostReply::Failed(HostError::NotFound | HostError::Other),
            ) if !ram_disk::holds(&path) => {
                let request = HostRequest::ListFolder { name: path.clone() };
                self.ask(Waiting::LockFolder { path, if_absent }, request)
            }
            (Some(Waiting::LockFolder { path, .. }), HostReply::Entries(_)) => {
                self.give_handle(Object::host_folder(path), system)
            }
            (Some(Waiting::LockFolder { path, if_absent }), _) => match path.split_once('/') {
                Some((_, rest)) if if_absent == IfAbsent::DropFolder => {
                    self.lock_on_host(rest.into(), if_absent, system)
                }
                _ => self.fail(error, 0, system),
            },
            (Some(Waiting::List), HostReply::Entries(entries)) => {
                let Some(folder) = self.object(system) else { return self.fail(error, 0, system) };
                folder.entries = Some(entries[..].into());
                self.ex_next(system)
            }
            (Some(Waiting::Load), HostReply::Bytes(bytes)) => self.load(bytes, heap, system),
            (Some(Waiting::Delete), HostReply::Done) => system.answer(DOSTRUE),
            (
                Some(
                    Waiting::Open { .. }
                    | Waiting::LockFile { .. }
                    | Waiting::List
                    | Waiting::Load
                    | Waiting::Delete,
                ),
                _,
            ) => self.fail(error, 0, system),
            (Some(Waiting::Read), HostReply::Bytes(bytes)) => self.deliver(bytes, system),
            (Some(Waiting::Write), HostReply::Done) => self.advance(system.cpu.d(3), system),
            (Some(Waiting::Read | Waiting::Write), _) => self.fail(error, FAILED, system),
        }
    }
}
