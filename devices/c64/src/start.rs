//! Where a program begins if no SYS line says so.

use trap15_asm::format::prg::{BASIC_START, Prg};
use trap15_asm::{Assembly, MapKind};

/// Where a file can take the computer over as it is loaded by `LOAD"*",8,1`, in the order in which
/// the KERNAL and BASIC come to them.
const HOOKS: [(u16, &str); 7] = [
    (0x0328, "the STOP vector"),
    (RETURN_FROM_LOAD, "the return address of LOAD"),
    (0x032C, "the CLALL vector"),
    (0x0322, "the CLRCHN vector"),
    (0x0326, "the CHROUT vector"),
    (0x0302, "the vector of BASIC's main loop"),
    (0x0324, "the CHRIN vector"),
];
const RETURN_FROM_LOAD: u16 = 0x01F8;
const IRQ_VECTOR: u16 = 0x0314;
const BASIC_READY: u16 = 0xA474;

/// The address at which the program starts, and a message that says why. `None` if RUN starts it.
pub fn find(assembly: &Assembly, program: &Prg) -> Option<(u16, String)> {
    let hook = |&(address, name): &(u16, &str)| {
        let target = word_at(program, address)?.wrapping_add((address == RETURN_FROM_LOAD).into());
        program.contains(target).then(|| {
            let text =
                format!("The program starts itself at ${target:04X}, by loading over {name}.");
            (target, text)
        })
    };
    if let Some(start) = HOOKS.iter().find_map(hook) {
        return Some(start);
    }
    let first_code = assembly.map.entries().iter().find(|entry| entry.kind == MapKind::Code);
    if has_basic_line(program) || (first_code.is_none() && program.is_all_basic()) {
        return None;
    }
    let is_code =
        |address| assembly.map.at(address).is_some_and(|entry| entry.kind == MapKind::Code);
    let label = assembly.symbol("start").map(|symbol| symbol.value).filter(|&value| is_code(value));
    let (address, reason) = match (label, hook(&(IRQ_VECTOR, "the IRQ vector")), first_code) {
        (Some(address), ..) => (address as u16, "its label `start`"),
        (None, Some((_, text)), _) => return Some((BASIC_READY, text)),
        (None, None, Some(entry)) => (entry.address.offset as u16, "its first instruction"),
        (None, None, None) => (program.load_address, "where it is loaded"),
    };
    let text = format!(
        "There is no SYS line, so the program starts at ${address:04X}, {reason}. \
         Choose another place with --start."
    );
    Some((address, text))
}

fn bytes_from(program: &Prg, address: u16) -> Option<&[u8]> {
    program.data.get(usize::from(address.checked_sub(program.load_address)?)..)
}

fn word_at(program: &Prg, address: u16) -> Option<u16> {
    bytes_from(program, address)?.first_chunk().copied().map(u16::from_le_bytes)
}

/// Whether RUN would find a program: a SYS, or at least a first line that is linked to the next.
fn has_basic_line(program: &Prg) -> bool {
    let is_linked = || {
        let length =
            5 + bytes_from(program, BASIC_START + 4)?.iter().position(|&byte| byte == 0)?;
        Some(usize::from(word_at(program, BASIC_START)?) == usize::from(BASIC_START) + length)
    };
    program.sys_address().is_some() || is_linked() == Some(true)
}
