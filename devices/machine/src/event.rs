//! Everything that reaches a machine from outside.

use serde::{Deserialize, Serialize};

use crate::{HostReply, Key, Switch};

/// Users' scripts spell events by variant and field name, in `send`, so keep the names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// A key goes down (again, on auto-repeat) or up.
    Key {
        key: Key,
        down: bool,
    },
    /// A typed character, with Enter as `'\r'`. A front end sends it straight after the key that
    /// made it, or alone for pasted and piped text.
    Character(char),
    /// The screen lost the keyboard: every key and button is up.
    ReleaseAll,
    Joystick {
        port: JoystickPort,
        input: JoystickInput,
        down: bool,
    },
    /// The pointer is at this pixel of the picture.
    MouseMove {
        x: i32,
        y: i32,
    },
    MouseButton {
        button: MouseButton,
        down: bool,
    },
    /// The user works a control of the hardware window.
    Switch(Switch),
    /// A disk goes into the drive at this index of [`crate::Machine::drives`], in place of any that
    /// is there. `None` empties the drive.
    Disk {
        drive: u8,
        disk: Option<Box<DiskFile>>,
    },
    /// The wall clock, in milliseconds since local midnight.
    TimeOfDay {
        milliseconds: u32,
    },
    /// The answer to the waiting [`crate::Stop::Host`].
    HostReply(HostReply),
    /// The debugger changes memory. Instructions already fetched from it are fetched again.
    Poke {
        address: u32,
        bytes: Vec<u8>,
    },
    /// The debugger changes the register at this index of [`crate::Processor::registers`].
    SetRegister {
        index: usize,
        value: u32,
    },
    /// Goes on after a halt or a fault, from wherever the program counter is.
    Resume,
}

/// An image of a disk, a ROM or a cartridge, read from the user's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiskFile {
    /// Tells disks apart: one that the guest has written to comes back as the guest left it.
    pub path: String,
    #[serde(with = "serde_bytes")]
    pub image: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoystickPort {
    One,
    Two,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoystickInput {
    Up,
    Down,
    Left,
    Right,
    Fire,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MouseButton {
    Left,
    Right,
    Middle,
}
