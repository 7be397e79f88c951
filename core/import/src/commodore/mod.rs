//! The files that C64 tools write beside a program.

mod kick;
mod labels;
mod ld65;

use anyhow::Result;
use trap15_asm::format::prg::Prg;
use trap15_cpu::mos6510::OPCODES;

use crate::Imported;

pub use labels::write_vice_labels;

/// What such files are called, those that say most first.
pub const EXTENSIONS: [&str; 7] = ["dbg", "lbl", "vs", "labels", "vice", "mon", "sym"];

/// Reads whichever kind of file `text` is, or gives `None` if it is none of them. `is_older` says
/// whether it was written before the program.
pub fn read(text: &str, program: &Prg, is_older: bool) -> Result<Option<Imported>> {
    let start = text.trim_start();
    if start.starts_with('<') {
        kick::read(text, program).map(Some)
    } else if start.starts_with("version") && start.contains("major=") {
        ld65::read(text, program).map(Some)
    } else {
        labels::read(text, program, is_older)
    }
}

/// The program's bytes from `address` on.
fn bytes_from(program: &Prg, address: u32) -> Option<&[u8]> {
    let offset = address.checked_sub(program.load_address.into())?;
    program.data.get(offset as usize..).filter(|rest| !rest.is_empty())
}

fn instruction_length(opcode: u8) -> u32 {
    1 + u32::from(OPCODES[usize::from(opcode)].mode.operand_length())
}

/// Whether so many rows that do not decode as they should can be data that looks like code.
fn are_few(misfits: usize, rows: usize) -> bool {
    misfits * 50 <= rows
}
