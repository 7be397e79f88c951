//! Reading and writing files that are open.

use trap15_machine::HostRequest;

use super::{
    Dos, ERROR_DISK_WRITE_PROTECTED, ERROR_INVALID_LOCK, ERROR_NOT_A_DOS_DISK,
    ERROR_OBJECT_WRONG_TYPE, ERROR_SEEK_ERROR, FAILED, Kind, READ_AGAIN, Waiting, boolean,
};
use crate::firmware::system::{Outcome, System};

impl Dos {
    pub fn read(&mut self, system: &mut System) -> Outcome {
        let Some(object) = self.object(system) else {
            return self.fail(ERROR_INVALID_LOCK, FAILED, system);
        };
        let wanted = system.cpu.d(3);
        let length = wanted.min(object.size.saturating_sub(object.position));
        match object.kind {
            Kind::Console => match self.console.read(wanted as usize, system.output) {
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
                let (contents, start) = (object.disk_contents(system), object.position as usize);
                match contents.as_deref().and_then(|all| all.get(start..start + length as usize)) {
                    Some(bytes) => self.deliver(bytes, system),
                    None => self.fail(ERROR_NOT_A_DOS_DISK, FAILED, system),
                }
            }
            Kind::OwnFile => {
                let rest = object.position as usize..;
                let rest = self.own_file.get(rest).unwrap_or_default();
                self.deliver(&Vec::from_iter(rest.iter().copied().take(length as usize)), system)
            }
            Kind::HostFile if length > 0 => {
                let (name, position) = (object.path.clone(), object.position.into());
                self.ask(Waiting::Read, HostRequest::ReadAt { name, position, length })
            }
            Kind::Nil | Kind::DiskFile | Kind::HostFile => system.answer(0),
        }
    }

    /// Ends a Read.
    pub(super) fn deliver(&mut self, bytes: &[u8], system: &mut System) -> Outcome {
        system.memory.write(system.cpu.d(2), bytes);
        self.advance(bytes.len() as u32, system)
    }

    pub(super) fn advance(&mut self, length: u32, system: &mut System) -> Outcome {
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
            Kind::DiskFile | Kind::OwnFile => self.fail(ERROR_DISK_WRITE_PROTECTED, FAILED, system),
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

    pub fn is_interactive(&mut self, system: &mut System) -> Outcome {
        let is_console = self.object(system).is_some_and(|object| object.kind == Kind::Console);
        system.answer(boolean(is_console))
    }
}
