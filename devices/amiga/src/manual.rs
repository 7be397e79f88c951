//! What each register is for, as data for the debugger's panels and the editor's hover help.

use std::sync::LazyLock;

use trap15_machine::{BitField, ManualEntry};

use crate::custom::*;
use crate::memory::CUSTOM_START;

pub const CIA_STARTS: [u32; 2] = [0xBF_E001, 0xBF_D000];

const STREQU: u16 = 0x038;
const STRLONG: u16 = 0x03E;

const BITS: &str = include_str!("bits.txt");

/// An offset, a name and the help.
type Entry = (u16, &'static str, &'static str);

#[rustfmt::skip]
const SINGLE: &[Entry] = &[
    (0x000, "BLTDDAT", "The word that the blitter is about to write. Only DMA uses it."),
    (0x008, "DSKDATR", "The word that has been read from the disk. Only DMA uses it."),
    (0x026, "DSKDAT", "The word that is about to be written to the disk. Only DMA uses it."),
    (0x028, "REFPTR", "The address of the memory's refresh. Only DMA uses it."),
    (STREQU, "STREQU", "Agnus signals a line of the vertical sync to the other chips here."),
    (STREQU + 2, "STRVBL", "Agnus signals a line of the vertical blank to the other chips here."),
    (STREQU + 4, "STRHOR", "Agnus signals a visible line to the other chips here."),
    (STRLONG, "STRLONG", "Agnus signals one of NTSC's long lines to the other chips here."),
    (0x08C, "COPINS", "The instruction that the copper is fetching. Only DMA uses it."),
    (DMACONR, "DMACONR", "Reads which DMA channels are on, and whether the blitter is busy (bit 14) or made only zeros (bit 13)."),
    (VPOSR, "VPOSR", "Reads the long-frame flag (bit 15) and bit 8 of the beam's line (bit 0)."),
    (VHPOSR, "VHPOSR", "Reads the beam's line (high byte) and colour clock (low byte)."),
    (JOY0DAT, "JOY0DAT", "Reads the mouse counters of port 1: vertical in the high byte, horizontal in the low."),
    (JOY1DAT, "JOY1DAT", "Reads the joystick in port 2: right is bit 1, left is bit 9, down is bit 0 xor bit 1, up is bit 8 xor bit 9."),
    (CLXDAT, "CLXDAT", "Reads and clears the collisions among sprite pairs and the odd and even planes."),
    (ADKCONR, "ADKCONR", "Reads the disk and audio modulation settings."),
    (POT0DAT, "POT0DAT", "Reads the paddle counters of port 1."),
    (POT1DAT, "POT1DAT", "Reads the paddle counters of port 2."),
    (POTGOR, "POTGOR", "Reads the ports' extra buttons: bit 10 is low while the right mouse button is down, bit 8 for the middle one."),
    (SERDATR, "SERDATR", "Reads the serial port's status. Bit 13 is set when it can take another character."),
    (DSKBYTR, "DSKBYTR", "Reads the latest byte from the disk, and the state of disk DMA."),
    (INTENAR, "INTENAR", "Reads which interrupts are enabled."),
    (INTREQR, "INTREQR", "Reads which interrupts are requested, enabled or not."),
    (DSKLEN, "DSKLEN", "The words of disk DMA. It starts when bit 15 has been set twice running."),
    (VPOSW, "VPOSW", "Sets the long-frame flag and bit 8 of the beam's line."),
    (VHPOSW, "VHPOSW", "Sets the beam's position."),
    (COPCON, "COPCON", "Bit 1 lets the copper write the blitter's registers."),
    (SERDAT, "SERDAT", "Sends a character, with its stop bit above it, through the serial port to the console."),
    (SERPER, "SERPER", "The colour clocks in a serial bit, less one."),
    (POTGO, "POTGO", "Drives the game ports' extra pins, and starts the paddle counters."),
    (JOYTEST, "JOYTEST", "Sets the upper six bits of all four mouse counters."),
    (BLTCON0, "BLTCON0", "The blitter's shift for A, its channels, and the minterms that combine them."),
    (BLTCON1, "BLTCON1", "The blitter's shift for B, and its fill, descending and line modes. In line mode bits 4 to 2 are the octant."),
    (BLTAFWM, "BLTAFWM", "Masks the first word of each row of blitter source A."),
    (BLTALWM, "BLTALWM", "Masks the last word of each row of blitter source A."),
    (BLTSIZE, "BLTSIZE", "Starts a blit of this many rows (bits 15-6) and words (bits 5-0). 0 means 1024 and 64."),
    (DSKSYNC, "DSKSYNC", "The word that disk DMA can wait for; $4489 on AmigaDOS disks."),
    (COPJMP1, "COPJMP1", "Any access restarts the copper at COP1LC."),
    (COPJMP2, "COPJMP2", "Any access restarts the copper at COP2LC."),
    (DIWSTRT, "DIWSTRT", "The display window's top left corner; usually $2C81."),
    (DIWSTOP, "DIWSTOP", "The display window's bottom right corner; $2CC1 for PAL. 256 is added to H, and to V if it is below $80."),
    (DDFSTRT, "DDFSTRT", "The colour clock at which bitplane fetching starts; usually $38, or $3C in high resolution."),
    (DDFSTOP, "DDFSTOP", "The colour clock at which the last bitplane fetch starts; usually $D0, or $D4 in high resolution."),
    (DMACON, "DMACON", "Turns the given DMA channels on if bit 15 is set, and otherwise off."),
    (CLXCON, "CLXCON", "Which odd sprites and which planes take part in collisions, and the bits the planes must have."),
    (INTENA, "INTENA", "Enables the given interrupts if bit 15 is set, and otherwise disables them. Bit 14 is the master switch."),
    (INTREQ, "INTREQ", "Requests the given interrupts if bit 15 is set, and otherwise acknowledges them."),
    (ADKCON, "ADKCON", "Sets the given disk and audio modulation bits if bit 15 is set, and otherwise clears them."),
    (BPLCON0, "BPLCON0", "The display mode: resolution, number of planes, hold-and-modify, dual playfield and interlace."),
    (BPLCON1, "BPLCON1", "Scrolls the even (bits 7-4) and odd (bits 3-0) planes right by up to 15 pixels."),
    (BPLCON2, "BPLCON2", "How many sprite pairs are in front of each playfield, and which playfield is in front."),
    (BPL1MOD, "BPL1MOD", "Bytes added to the odd planes' pointers after each line."),
    (BPL2MOD, "BPL2MOD", "Bytes added to the even planes' pointers after each line."),
];

/// The first of a series, whose `#` takes each of the characters in turn, and the bytes between them.
/// A name that ends in `PT` or `LC` is a pointer, with an `H` and an `L` register.
#[rustfmt::skip]
const SERIES: &[(Entry, &str, u16)] = &[
    ((DSKPTH, "DSKPT", "Where in chip RAM disk DMA reads or writes."), " ", 4),
    ((BLTCPTH, "BLT#PT", "Where in chip RAM this blitter channel starts."), "CBAD", 4),
    ((BLTCMOD, "BLT#MOD", "Bytes that this blitter channel skips after each row."), "CBAD", 2),
    ((BLTCDAT, "BLT#DAT", "The word that this blitter source gives while its DMA is off."), "CBA", 2),
    ((COP1LCH, "COP#LC", "Where in chip RAM a copper list is. The first one starts with each frame."), "12", 4),
    ((AUD0LCH, "AUD#LC", "Where in chip RAM this voice's sound is. It is read at the start and at each repeat."), "0123", 16),
    ((AUD0LCH + 4, "AUD#LEN", "The length of this voice's sound, in words."), "0123", 16),
    ((AUD0LCH + 6, "AUD#PER", "The colour clocks for each sample of this voice; at least 124."), "0123", 16),
    ((AUD0LCH + 8, "AUD#VOL", "This voice's volume, from 0 to 64."), "0123", 16),
    ((AUD0LCH + 10, "AUD#DAT", "This voice's next two samples, for playing without DMA."), "0123", 16),
    ((BPL1PTH, "BPL#PT", "Where in chip RAM this plane's next word is. It moves on, so set it in every frame."), "123456", 4),
    ((BPL1DAT, "BPL#DAT", "This plane's next 16 pixels. Writing BPL1DAT sends all the planes' on their way."), "123456", 2),
    ((SPR0PTH, "SPR#PT", "Where in chip RAM this sprite's next word is. It moves on, so set it in every frame."), "01234567", 4),
    ((SPR0POS, "SPR#POS", "This sprite's first line, and its horizontal position divided by 2."), "01234567", 8),
    ((SPR0POS + 2, "SPR#CTL", "The line after this sprite's last, its attach bit and the rest of its position. Writing it hides the sprite."), "01234567", 8),
    ((SPR0POS + 4, "SPR#DATA", "The low bits of this sprite's 16 pixels. Writing it shows the sprite."), "01234567", 8),
    ((SPR0POS + 6, "SPR#DATB", "The high bits of this sprite's 16 pixels."), "01234567", 8),
];

#[rustfmt::skip]
const CIA_PORTS: [[Entry; 2]; 2] = [
    [
        (0, "CIAAPRA", "Fire in port 2 (bit 7) and the left mouse button (bit 6), low when down; the drive's status; the power light and audio filter (bit 1); the ROM overlay (bit 0)."),
        (1, "CIAAPRB", "The parallel port's data lines."),
    ],
    [
        (0, "CIABPRA", "The serial and parallel ports' control lines."),
        (1, "CIABPRB", "The floppy drives' motor, select, side, direction and step lines."),
    ],
];

#[rustfmt::skip]
const CIA: &[Entry] = &[
    (2, "CIA#DDRA", "A set bit makes that line of port A an output."),
    (3, "CIA#DDRB", "A set bit makes that line of port B an output."),
    (4, "CIA#TALO", "The low byte of timer A, which counts down once in ten processor cycles."),
    (5, "CIA#TAHI", "The high byte of timer A. Writing it starts a one-shot timer."),
    (6, "CIA#TBLO", "The low byte of timer B, which counts down once in ten processor cycles."),
    (7, "CIA#TBHI", "The high byte of timer B. Writing it starts a one-shot timer."),
    (8, "CIA#TODLOW", "The low byte of the count of frames (CIA-A) or lines (CIA-B)."),
    (9, "CIA#TODMID", "The middle byte of the count of frames (CIA-A) or lines (CIA-B)."),
    (10, "CIA#TODHI", "The high byte of the count. Reading it holds the value until the low byte is read."),
    (12, "CIA#SDR", "The serial register. On CIA-A it has the latest key code, inverted and rotated left."),
    (13, "CIA#ICR", "Reading gives and clears the interrupt flags. Writing enables the given ones if bit 7 is set, and otherwise disables them."),
    (14, "CIA#CRA", "Controls timer A. Setting and clearing bit 6 on CIA-A answers the keyboard."),
    (15, "CIA#CRB", "Controls timer B. With bit 7 set, writes to the counter go to its alarm."),
];

static REGISTERS: LazyLock<Vec<ManualEntry>> = LazyLock::new(|| {
    let mut registers = Vec::new();
    let mut add = |address, name, (_, series, help): Entry| {
        let fields = BitField::all_of(BITS, series);
        let bits = if address >= CUSTOM_START { 16 } else { 8 };
        registers.push(ManualEntry { address, name, help, bits, fields });
    };
    let custom = |offset: u16| CUSTOM_START + u32::from(offset);
    for &entry in SINGLE {
        add(custom(entry.0), entry.1.into(), entry);
    }
    for &(entry, members, step) in SERIES {
        for (offset, member) in (entry.0..).step_by(step.into()).zip(members.chars()) {
            let name = entry.1.replace('#', &member.to_string());
            if name.ends_with("PT") || name.ends_with("LC") {
                add(custom(offset), format!("{name}H"), entry);
                add(custom(offset + 2), format!("{name}L"), entry);
            } else {
                add(custom(offset), name, entry);
            }
        }
    }
    let colour = (
        0,
        "COLOR#",
        "A colour as $RGB. COLOR00 is the background; sprites use COLOR17 to COLOR31.",
    );
    for number in 0..32 {
        add(custom(COLOR00 + 2 * number), format!("COLOR{number:02}"), colour);
    }
    for ((start, ports), letter) in CIA_STARTS.into_iter().zip(CIA_PORTS).zip(["A", "B"]) {
        for &entry in ports.iter().chain(CIA) {
            add(start + 0x100 * u32::from(entry.0), entry.1.replace('#', letter), entry);
        }
    }
    registers.sort_by_key(|register| register.address);
    registers
});

/// The registers of both CIAs and the custom chips, in order of address.
pub fn registers() -> &'static [ManualEntry] {
    &REGISTERS
}

pub fn custom_register(offset: u16) -> Option<&'static ManualEntry> {
    ManualEntry::find(&REGISTERS, CUSTOM_START + u32::from(offset))
}

pub fn name_of(offset: u16) -> String {
    custom_register(offset)
        .map_or_else(|| format!("${offset:03X}"), |register| register.name.clone())
}

/// The name of the pointer that this register is one half of.
pub fn pointer_name_of(offset: u16) -> &'static str {
    custom_register(offset).map_or("", |register| &register.name[..register.name.len() - 1])
}

/// Whether this register is the high half of a pointer.
pub fn is_pointer(offset: u16) -> bool {
    custom_register(offset)
        .is_some_and(|high| high.name.ends_with("PTH") || high.name.ends_with("LCH"))
}

/// Strobes do not count, since reading one is a way to use it.
pub fn is_write_only(offset: u16) -> bool {
    offset >= DSKPTH
        && !matches!(offset, STREQU..=STRLONG | COPJMP1 | COPJMP2)
        && custom_register(offset).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_register_has_its_own_address_and_decodes_its_fields() {
        assert!(registers().is_sorted_by(|a, b| a.address < b.address));
        let decoded = custom_register(BPLCON0).map(|register| register.decode(0x5204));
        assert_eq!(decoded.as_deref(), Some("BPU=5 COLOR LACE"));
    }
}
