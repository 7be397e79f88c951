//! The commands of trackdisk.device and input.device. A1 is the request.

use super::guest::{USE_A_ROM, is_jump};
use super::system::{Outcome, System};
use crate::floppy::disk::TRACK_SIZE;
use crate::floppy::drive::Drive;

const IO_DEVICE: u32 = 20;
pub const IO_UNIT: u32 = 24;
pub const IO_COMMAND: u32 = 28;
pub const IO_FLAGS: u32 = 30;
pub const IO_ERROR: u32 = 31;
const IO_ACTUAL: u32 = 32;
const IO_LENGTH: u32 = 36;
const IO_DATA: u32 = 40;
const IO_OFFSET: u32 = 44;
const DEV_BEGINIO: u32 = 30;

pub const CMD_RESET: u16 = 1;
const CMD_READ: u16 = 2;
pub const CMD_WRITE: u16 = 3;
pub const CMD_UPDATE: u16 = 4;
pub const CMD_FLUSH: u16 = 8;

const TD_MOTOR: u16 = 9;
const TD_SEEK: u16 = 10;
const TD_FORMAT: u16 = 11;
const TD_REMOVE: u16 = 12;
const TD_CHANGENUM: u16 = 13;
const TD_CHANGESTATE: u16 = 14;
const TD_PROTSTATUS: u16 = 15;
const TD_GETDRIVETYPE: u16 = 18;
const TD_GETNUMTRACKS: u16 = 19;
/// Marks a command that also checks that the disk was not changed.
const TDF_EXTCOM: u16 = 0x8000;
const DRIVE3_5: u32 = 1;

const IND_ADDHANDLER: u16 = 9;
const IND_REMHANDLER: u16 = 10;

const IOERR_BADLENGTH: i8 = -4;
const TDERR_DISK_CHANGED: i8 = 29;

fn field(system: &System, offset: u32) -> u32 {
    system.cpu.a(1).wrapping_add(offset)
}

fn command(system: &System) -> u16 {
    system.memory.word(field(system, IO_COMMAND))
}

fn finish(system: &mut System, error: i8) -> Outcome {
    system.memory.write(field(system, IO_ERROR), &error.to_be_bytes());
    Outcome::Continue
}

pub fn unsupported(system: &mut System, device: &str) -> Outcome {
    let explanation = format!(
        "The program sent command {} to {device}, which the built-in firmware does not carry out. \
         {USE_A_ROM}",
        command(system)
    );
    system.refuse("Unsupported system call", explanation)
}

/// A6 is what the request gives as its device.
pub fn check_device(system: &mut System) -> Outcome {
    if is_jump(system.memory.word(system.cpu.a(6).wrapping_sub(DEV_BEGINIO))) {
        return Outcome::Continue;
    }
    let explanation = format!(
        "The request at ${:X} belongs to no device. A1 must point to a request that OpenDevice has \
         accepted.",
        system.cpu.a(1)
    );
    system.refuse("Bad device request", explanation)
}

pub fn trackdisk(system: &mut System, [internal, external]: [&mut bool; 2]) -> Outcome {
    let [device, unit, length, data, offset] = [IO_DEVICE, IO_UNIT, IO_LENGTH, IO_DATA, IO_OFFSET]
        .map(|offset| system.memory.long(field(system, offset)));
    // OpenDevice makes the unit's address from the device's.
    let (unit, motor) = if unit == device.wrapping_add(2) { (1, external) } else { (0, internal) };
    let drive = system.drives.get(unit);
    let command = command(system) & !TDF_EXTCOM;
    let bytes = offset as usize..(offset as usize).saturating_add(length as usize);
    let result = match (command, drive.and_then(Drive::disk).map(|disk| &mut system.disks[disk])) {
        (CMD_READ | CMD_WRITE | TD_FORMAT, None) => Err(TDERR_DISK_CHANGED),
        (CMD_READ | CMD_WRITE | TD_FORMAT, Some(disk)) if bytes.end > disk.image().len() => {
            Err(IOERR_BADLENGTH)
        }
        (CMD_READ | CMD_WRITE | TD_FORMAT, Some(disk)) => {
            if command == CMD_READ {
                system.memory.write(data, &disk.image()[bytes]);
            } else {
                disk.write(bytes.start, &system.memory.bytes_at(data, length));
            }
            *motor = true;
            Ok(length)
        }
        (TD_MOTOR, _) => Ok(std::mem::replace(motor, length != 0).into()),
        (TD_CHANGESTATE, disk) => Ok(disk.is_none().into()),
        (TD_CHANGENUM, _) => Ok(drive.map_or(0, |drive| drive.changes)),
        (TD_GETDRIVETYPE, _) => Ok(DRIVE3_5),
        (TD_GETNUMTRACKS, _) => Ok((trap15_asm::format::adf::IMAGE_SIZE / TRACK_SIZE) as u32),
        (CMD_RESET | CMD_UPDATE..=CMD_FLUSH, _) | (TD_SEEK | TD_REMOVE | TD_PROTSTATUS, _) => Ok(0),
        _ => return unsupported(system, "trackdisk.device"),
    };
    system.memory.set_long(field(system, IO_ACTUAL), result.unwrap_or(0));
    finish(system, result.err().unwrap_or(0))
}

/// Programs add a handler to keep input from the system. There is no system to keep it from, and
/// handlers are not called.
pub fn input(system: &mut System) -> Outcome {
    match command(system) {
        IND_ADDHANDLER | IND_REMHANDLER => finish(system, 0),
        _ => unsupported(system, "input.device"),
    }
}
