//! The KERNAL's file calls, on its own variables and with its error codes.

use trap15_machine::{Note, NoteKind};

use super::variables::{INPUT_DEVICE, KEYBOARD, OUTPUT_DEVICE, SCREEN};
use crate::C64;
use crate::drive::{self, Interruption, LOAD_CHANNEL, SAVE_CHANNEL};
use crate::firmware::petscii::RETURN;
use crate::firmware::service::FileCall;

const STATUS: u16 = 0x90;
const OPEN_FILES: u16 = 0x98;
const END_ADDRESS: u16 = 0xAE;
const NAME_LENGTH: u16 = 0xB7;
/// The file's number, secondary address and device follow one another, here and in the tables.
const FILE_NUMBER: u16 = 0xB8;
const SECONDARY: u16 = 0xB9;
const DEVICE: u16 = 0xBA;
const NAME: u16 = 0xBB;
const SAVE_START: u16 = 0xC1;
const LOAD_START: u16 = 0xC3;
/// For each of those three variables, the table that holds it for the open files.
const TABLES: [(u16, u16); 3] = [(FILE_NUMBER, 0x0259), (SECONDARY, 0x026D), (DEVICE, 0x0263)];
const MOST_FILES: u8 = 10;

// Bits of STATUS.
const TIMED_OUT: u8 = 0x02;
const MISMATCH: u8 = 0x10;
const END_OF_FILE: u8 = 0x40;
const ABSENT: u8 = 0x80;

/// The serial port as SECOND leaves it in A. Loaders count drives by its sign.
const DATA_HELD: u8 = 0x17;
const DATA_RELEASED: u8 = 0xC7;

/// Returned in A, with carry set.
#[derive(Clone, Copy)]
enum Error {
    TooManyFiles = 1,
    FileOpen = 2,
    FileNotOpen = 3,
    FileNotFound = 4,
    DeviceNotPresent = 5,
    NotInputFile = 6,
    NotOutputFile = 7,
    MissingName = 8,
    IllegalDevice = 9,
}

type Outcome = Result<Result<(), Error>, Interruption>;

impl C64 {
    pub(super) fn file_call(&mut self, call: FileCall) -> Result<(), Interruption> {
        let a = self.state.cpu.a;
        let result = match call {
            FileCall::Open => self.open()?,
            FileCall::Close => self.close()?,
            FileCall::ChkIn => self.select(INPUT_DEVICE),
            FileCall::ChkOut => self.select(OUTPUT_DEVICE),
            FileCall::Load => self.load()?,
            FileCall::Save => self.save()?,
            _ => Ok(self.serial_call(call, a)?),
        };
        let cpu = &mut self.state.cpu;
        cpu.carry = result.is_err();
        cpu.a = result.err().map_or(cpu.a, |error| error as u8);
        (cpu.zero, cpu.negative) = (cpu.a == 0, cpu.a >= 0x80);
        Ok(())
    }

    /// The calls that cannot fail.
    fn serial_call(&mut self, call: FileCall, a: u8) -> Result<(), Interruption> {
        match call {
            FileCall::Address => {
                self.state.is_addressing_nobody = a != drive::DEVICE;
                self.add_status(if a == drive::DEVICE { 0 } else { ABSENT });
            }
            FileCall::Second | FileCall::Ciout if self.state.is_addressing_nobody => {
                self.add_status(ABSENT);
                if call == FileCall::Second {
                    self.state.cpu.a = DATA_RELEASED;
                }
            }
            FileCall::Second => {
                match a & 0xF0 {
                    0xE0 => self.close_channel(a & 0x0F)?,
                    command => self.state.drive.select(a, command == 0xF0),
                }
                self.state.cpu.a = DATA_HELD;
            }
            FileCall::Ciout => self.state.drive.receive(a),
            FileCall::Acptr => {
                let byte = self.state.drive.send();
                self.state.cpu.a = byte.map_or(RETURN, |(byte, _)| byte);
                self.add_status(match byte {
                    Some((_, false)) => 0,
                    Some((_, true)) => END_OF_FILE,
                    None => END_OF_FILE | TIMED_OUT,
                });
            }
            FileCall::SendName | FileCall::CloseChannel
                if self.variable(DEVICE) != drive::DEVICE =>
            {
                self.add_status(ABSENT);
            }
            FileCall::SendName => {
                let name = self.file_name();
                self.state.drive.open(self.variable(SECONDARY) & 0x0F, &name)?;
                self.board.poke_watched(STATUS, 0);
            }
            FileCall::CloseChannel => self.close_channel(self.variable(SECONDARY) & 0x0F)?,
            FileCall::Unlisten => self.state.drive.end_of_message()?,
            FileCall::ClrChn | FileCall::ClAll => {
                self.state.drive.end_of_message()?;
                self.board.poke_watched(INPUT_DEVICE, KEYBOARD);
                self.board.poke_watched(OUTPUT_DEVICE, SCREEN);
                if call == FileCall::ClAll {
                    self.board.poke_watched(OPEN_FILES, 0);
                }
                (self.state.cpu.a, self.state.cpu.x) = (0, SCREEN);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_status(&mut self, bits: u8) {
        self.board.poke_watched(STATUS, self.variable(STATUS) | bits);
    }

    fn file_name(&mut self) -> Vec<u8> {
        let start = self.board.peek_word(NAME);
        (0..self.variable(NAME_LENGTH).into())
            .map(|offset| self.board.peek(start.wrapping_add(offset)))
            .collect()
    }

    fn open_files(&self) -> u8 {
        self.variable(OPEN_FILES).min(MOST_FILES)
    }

    fn find_file(&self, number: u8) -> Option<u16> {
        (0..self.open_files().into()).find(|index| self.variable(TABLES[0].1 + index) == number)
    }

    fn make_current(&mut self, index: u16) {
        for (variable, table) in TABLES {
            self.board.poke_watched(variable, self.variable(table + index));
        }
    }

    fn absent(&mut self) -> Result<(), Error> {
        self.add_status(ABSENT);
        Err(Error::DeviceNotPresent)
    }

    fn open(&mut self) -> Outcome {
        let (number, count) = (self.variable(FILE_NUMBER), self.open_files());
        if number == 0 {
            return Ok(Err(Error::NotInputFile));
        } else if self.find_file(number).is_some() {
            return Ok(Err(Error::FileOpen));
        } else if count == MOST_FILES {
            return Ok(Err(Error::TooManyFiles));
        }
        let name = self.file_name();
        match self.variable(DEVICE) {
            KEYBOARD | SCREEN => {}
            drive::DEVICE if name.is_empty() => {}
            drive::DEVICE => _ = self.state.drive.open(self.variable(SECONDARY) & 0x0F, &name)?,
            _ => return Ok(self.absent()),
        }
        self.board.poke_watched(STATUS, 0);
        self.board.poke_watched(SECONDARY, self.variable(SECONDARY) | 0x60);
        for (variable, table) in TABLES {
            self.board.poke_watched(table + u16::from(count), self.variable(variable));
        }
        self.board.poke_watched(OPEN_FILES, count + 1);
        Ok(Ok(()))
    }

    fn close(&mut self) -> Outcome {
        let Some(index) = self.find_file(self.state.cpu.a) else { return Ok(Ok(())) };
        self.make_current(index);
        if self.variable(DEVICE) == drive::DEVICE {
            self.close_channel(self.variable(SECONDARY) & 0x0F)?;
        }
        let last = self.open_files() - 1;
        for (_, table) in TABLES {
            self.board.poke_watched(table + index, self.variable(table + u16::from(last)));
        }
        self.board.poke_watched(OPEN_FILES, last);
        Ok(Ok(()))
    }

    fn close_channel(&mut self, channel: u8) -> Result<(), Interruption> {
        if self.state.drive.close(channel)? && self.state.drive.storage.disk.is_some() {
            self.board.output.notes.push(Note {
                kind: NoteKind::Warning,
                pc: Some(self.caller().into()),
                text: "The program wrote a file to its disk. It lasts for this run; the D64 file is unchanged.".into(),
            });
        }
        Ok(())
    }

    /// CHKIN or CHKOUT, according to the variable that takes the device.
    fn select(&mut self, direction: u16) -> Result<(), Error> {
        self.board.poke_watched(STATUS, 0);
        self.make_current(self.find_file(self.state.cpu.x).ok_or(Error::FileNotOpen)?);
        let device = self.variable(DEVICE);
        if device == KEYBOARD && direction == OUTPUT_DEVICE {
            return Err(Error::NotOutputFile);
        } else if device == drive::DEVICE {
            self.state.drive.select(self.variable(SECONDARY), false);
            self.state.is_addressing_nobody = false;
        }
        self.board.poke_watched(direction, device);
        Ok(())
    }

    /// The name for LOAD or SAVE.
    fn program_name(&mut self) -> Result<Vec<u8>, Error> {
        self.board.poke_watched(STATUS, 0);
        match self.variable(DEVICE) {
            KEYBOARD | SCREEN => return Err(Error::IllegalDevice),
            drive::DEVICE => {}
            _ => self.absent()?,
        }
        Some(self.file_name()).filter(|name| !name.is_empty()).ok_or(Error::MissingName)
    }

    fn load(&mut self) -> Outcome {
        let name = match self.program_name() {
            Ok(name) => name,
            Err(error) => return Ok(Err(error)),
        };
        let drive = &mut self.state.drive;
        drive.open(LOAD_CHANNEL, &name)?;
        drive.select(LOAD_CHANNEL, false);
        let file = drive.send_file();
        let Some((&own_address, bytes)) = file.split_first_chunk() else {
            self.add_status(END_OF_FILE | TIMED_OUT);
            return Ok(Err(Error::FileNotFound));
        };
        let is_moved = self.variable(SECONDARY) == 0;
        let mut address = if is_moved {
            self.board.peek_word(LOAD_START)
        } else {
            u16::from_le_bytes(own_address)
        };
        let verifies = self.state.cpu.a != 0;
        for &byte in bytes {
            if !verifies {
                self.board.poke_watched(address, byte);
            } else if self.board.peek(address) != byte {
                self.add_status(MISMATCH);
            }
            address = address.wrapping_add(1);
        }
        self.add_status(END_OF_FILE);
        [self.state.cpu.x, self.state.cpu.y] = address.to_le_bytes();
        self.board.poke_watched(END_ADDRESS, self.state.cpu.x);
        self.board.poke_watched(END_ADDRESS + 1, self.state.cpu.y);
        Ok(Ok(()))
    }

    fn save(&mut self) -> Outcome {
        let name = match self.program_name() {
            Ok(name) => name,
            Err(error) => return Ok(Err(error)),
        };
        let (start, end) = (self.board.peek_word(SAVE_START), self.board.peek_word(END_ADDRESS));
        // As with a real drive, a failure shows only in the drive's status.
        if self.state.drive.open(SAVE_CHANNEL, &name)? {
            self.state.drive.select(SAVE_CHANNEL, false);
            let bytes = start
                .to_le_bytes()
                .into_iter()
                .chain((start..end).map(|address| self.board.peek(address)));
            bytes.for_each(|byte| self.state.drive.receive(byte));
            self.close_channel(SAVE_CHANNEL)?;
        }
        Ok(Ok(()))
    }
}
