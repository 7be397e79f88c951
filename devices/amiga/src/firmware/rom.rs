//! The firmware's 68000 code, assembled at first use, and the services that it asks for.

use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_asm::{Dialect, MemoryFiles, Options, assemble};

use super::audio::IOF_PENDING;
use super::dos::{CONSOLE_HANDLE, READ_AGAIN};

/// Defines a group of services, whose line A words count up from the one given.
macro_rules! services {
    ($(#[$about:meta])* $group:ident from $first:literal: $($name:ident)*) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $group {
            $($name,)*
        }

        impl $group {
            pub fn from_word(word: u16) -> Option<Self> {
                [$(Self::$name,)*].get(usize::from(word.wrapping_sub($first))).copied()
            }

            fn symbols() -> impl Iterator<Item = (String, i64)> {
                [$(concat!("SERVICE_", stringify!($name)),)*].map(String::from).into_iter().zip($first..)
            }
        }
    };
}

// Saved states hold code with these numbers, so add new ones at the end of a group.
services! {
    /// Work that the ROM hands to the emulator with `serve Name`. Those named after a library
    /// function take and return what it does.
    Service from 0xA000:
    Reset DescribeRegion LoadBootBlock EnterBootBlock LeaveBootBlock LoadNextProgram EnterProgram
    MissingFunction UnhandledException NoteNotFound NoteTooNew
    AllocMem AllocAbs FreeMem AvailMem TypeOfMem
    CheckDevice TrackdiskCommand InputCommand AudioCommand
    Open Close Read Write Seek Lock UnLock Examine CurrentDir IoErr
    CheckDrive LoadFile UnLoadSeg DupLock ParentDir ExNext DeleteFile IsInteractive DateStamp
    AudioOpen AudioClose AudioAbort AudioInterrupt NextAudioAction DescribeScreen LookAtScreen Leftover
}

services! {
    /// The functions that draw on the RastPort or BitMap in A1.
    Drawing from 0xA100:
    WritePixel ReadPixel Draw PolyDraw DrawEllipse RectFill BltPattern SetRast Flood
    AreaMove AreaDraw AreaEllipse AreaEnd Text TextLength ClearEOL ClearScreen ScrollRaster
    BltTemplate BltBitMapRastPort BltMaskBitMapRastPort ClipBlit BltBitMap
}

services! {
    /// The functions that make and free what is displayed.
    Display from 0xA200:
    InitBitMap AllocRaster FreeRaster BltClear GetColorMap FreeColorMap ShowColours
    MrgCop ScrollVPort FreeVPortCopLists FreeCprList FreeCopList UCopperListInit CMove CWait CBump
    OpenScreen CloseScreen ScreenToFront ShowFrontScreen
}

/// The image repeats at this distance, up to the end of the address space.
const IMAGE_SIZE: usize = 0x1_0000;
/// Fills the image with line A words that name no service, so that a stray jump is caught at once.
const FILLER: u8 = 0xAF;

macro_rules! sources {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../firmware/", $name))),)*]
    };
}

const SOURCES: &[(&str, &str)] = sources! {
    "rom.s" "layout.i" "startup.s" "interrupts.s" "exec.s" "format.s" "devices.s" "cia.s"
    "audio.s" "graphics.s" "drawing.s" "dos.s" "font.s"
};

/// The assembled firmware. A saved state carries its own, because its memory is full of addresses
/// in it, and those move from one release to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code(ByteBuf);

impl Code {
    /// What the processor finds at $F80000, beginning with the reset vectors.
    pub fn image(&self) -> Vec<u8> {
        let mut image = self.0.to_vec();
        image.resize(IMAGE_SIZE, FILLER);
        image
    }
}

impl Default for Code {
    fn default() -> Self {
        ROM.code.clone()
    }
}

/// The code, and what the loader must know of the memory that it uses.
pub struct Rom {
    code: Code,
    /// The bytes that the firmware needs before ExecBase, and from it on.
    pub below_exec: u32,
    pub above_exec: u32,
    /// The last of them are stacks, which need not start as zeros.
    pub stack_size: u32,
    pub chip_size: u32,
    /// How far from ExecBase the task keeps its exception handler.
    pub trap_code: u32,
}

pub static ROM: LazyLock<Rom> = LazyLock::new(|| {
    let files =
        SOURCES.iter().fold(MemoryFiles::new(), |files, (name, text)| files.with(name, text));
    let mut options = Options::new(Dialect::Devpac);
    options.defines = (Service::symbols().chain(Drawing::symbols()).chain(Display::symbols()))
        .chain([("IOF_PENDING".into(), IOF_PENDING.into())])
        .chain([("CONSOLE_HANDLE".into(), CONSOLE_HANDLE.into())])
        .chain([("READ_AGAIN".into(), READ_AGAIN.cast_signed().into())])
        .collect();
    let assembly = assemble(Path::new(SOURCES[0].0), &options, &files);
    assert!(!assembly.has_errors(), "the firmware does not assemble:\n{}", assembly.report());

    let value = |name| assembly.symbol(name).expect("the firmware defines it").value;
    let [segment] = assembly.program.segments() else { panic!("the firmware has gaps") };
    Rom {
        code: Code(segment.bytes.clone().into()),
        below_exec: value("EXEC_JUMPS"),
        above_exec: value("sys_end"),
        stack_size: value("sys_end") - value("sys_user_stack"),
        chip_size: value("chip_end"),
        trap_code: value("sys_process") + value("TC_TRAPCODE"),
    }
});

/// The name of the function at `offset` in `library`, as the system includes give it.
pub fn function_name(library: &str, offset: i32) -> Option<String> {
    let stem = match library {
        "ciaa.resource" | "ciab.resource" => "cia",
        _ => {
            library.strip_suffix(".library").filter(|stem| stem.chars().all(char::is_alphabetic))?
        }
    };
    let files = MemoryFiles::new().with("names.s", format!(" include \"lvo/{stem}_lib.i\"\n"));
    let assembly = assemble(Path::new("names.s"), &Options::new(Dialect::Devpac), &files);
    let symbol = assembly.symbols.iter().find(|symbol| symbol.value.cast_signed() == offset)?;
    symbol.name.strip_prefix("_LVO").map(String::from)
}
