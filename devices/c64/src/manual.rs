//! The chips' registers and the KERNAL's entry points in words, for the panels and the editor.

use std::sync::LazyLock;

use trap15_machine::{BitField, ManualEntry};

use crate::board::{CIA_1, CIA_2, SID, VIC};

/// Offset, name and help. A `#` in the name stands for the number of a sprite or voice.
type Entry = (u16, &'static str, &'static str);

const BITS: &str = include_str!("bits.txt");

#[rustfmt::skip]
const PORT: &[Entry] = &[
    (0, "D6510", "Processor port direction; a set bit is an output"),
    (1, "R6510", "Processor port: $37 BASIC, KERNAL and chips; $36 no BASIC; $35 chips only; $33 character ROM; $34 all RAM"),
];

#[rustfmt::skip]
const VIC_SPRITE_POSITION: &[Entry] = &[
    (0x00, "SP#X", "Sprite X position, low 8 bits; 24 is the left edge of the screen"),
    (0x01, "SP#Y", "Sprite Y position; 50 is the top edge of the screen"),
];

#[rustfmt::skip]
const VIC_SINGLE: &[Entry] = &[
    (0x10, "MSIGX", "Bit 8 of each sprite's X position"),
    (0x11, "SCROLY", "Control 1: raster bit 8, extended colour, bitmap, display on, 25 rows, vertical scroll"),
    (0x12, "RASTER", "Read: the raster line. Write: the line of the raster interrupt. Bit 8 is in $D011"),
    (0x13, "LPENX", "Light pen X position, halved"),
    (0x14, "LPENY", "Light pen Y position"),
    (0x15, "SPENA", "Sprites that are enabled"),
    (0x16, "SCROLX", "Control 2: multicolour, 40 columns, horizontal scroll"),
    (0x17, "YXPAND", "Sprites of double height"),
    (0x18, "VMCSB", "Where in the bank the screen is (times $400) and the characters or bitmap (times $800)"),
    (0x19, "VICIRQ", "Interrupt flags; write 1 to a flag to clear it"),
    (0x1A, "IRQMSK", "Flags that may interrupt: light pen, the two collisions, raster"),
    (0x1B, "SPBGPR", "Sprites that go behind the foreground"),
    (0x1C, "SPMC", "Sprites in multicolour"),
    (0x1D, "XXPAND", "Sprites of double width"),
    (0x1E, "SPSPCL", "Sprites that have touched another sprite; reading clears it"),
    (0x1F, "SPBGCL", "Sprites that have touched the foreground; reading clears it"),
    (0x20, "EXTCOL", "Border colour"),
    (0x21, "BGCOL0", "Background colour"),
    (0x22, "BGCOL1", "Background colour 1, for multicolour and extended colour text"),
    (0x23, "BGCOL2", "Background colour 2, for multicolour and extended colour text"),
    (0x24, "BGCOL3", "Background colour 3, for extended colour text"),
    (0x25, "SPMC0", "Colour of the bit pair 01 in multicolour sprites"),
    (0x26, "SPMC1", "Colour of the bit pair 11 in multicolour sprites"),
];

const VIC_SPRITE_COLOUR: &[Entry] = &[(0x27, "SP#COL", "The sprite's own colour")];

#[rustfmt::skip]
const SID_VOICE: &[Entry] = &[
    (0, "FRELO#", "Voice frequency, low byte; a unit is about 0.06 Hz"),
    (1, "FREHI#", "Voice frequency, high byte"),
    (2, "PWLO#", "Pulse width, low byte"),
    (3, "PWHI#", "Pulse width, high 4 bits; $800 is a square wave"),
    (4, "VCREG#", "Voice control: noise, pulse, sawtooth, triangle, test, ring modulation, sync, gate"),
    (5, "ATDCY#", "Attack time (high 4 bits) and decay time"),
    (6, "SUREL#", "Sustain level (high 4 bits) and release time"),
];

#[rustfmt::skip]
const SID_SINGLE: &[Entry] = &[
    (0x15, "CUTLO", "Filter cutoff, low 3 bits"),
    (0x16, "CUTHI", "Filter cutoff, high 8 bits"),
    (0x17, "RESON", "Filter resonance (high 4 bits), and the voices that go through the filter"),
    (0x18, "SIGVOL", "Voice 3 off; high-, band- and low-pass; volume"),
    (0x19, "POTX", "Paddle X"),
    (0x1A, "POTY", "Paddle Y"),
    (0x1B, "OSC3", "Voice 3's waveform; with noise, a random number"),
    (0x1C, "ENV3", "Voice 3's envelope"),
];

#[rustfmt::skip]
const CIA_1_PORTS: &[Entry] = &[
    (0, "CIA1PRA", "Keyboard rows to select, and joystick 2: bits 0 to 4 are 0 for up, down, left, right, fire"),
    (1, "CIA1PRB", "Keyboard columns that are down, and joystick 1: bits 0 to 4 are 0 for up, down, left, right, fire"),
];

#[rustfmt::skip]
const CIA_2_PORTS: &[Entry] = &[
    (0, "CIA2PRA", "Serial bus, and the VIC-II's bank: 3 is $0000, 2 $4000, 1 $8000, 0 $C000"),
    (1, "CIA2PRB", "User port"),
];

#[rustfmt::skip]
const CIA: &[Entry] = &[
    (2, "CIA#DDRA", "Port A direction; a set bit is an output"),
    (3, "CIA#DDRB", "Port B direction; a set bit is an output"),
    (4, "CIA#TALO", "Timer A, low byte: reads the count, writes the value it restarts from"),
    (5, "CIA#TAHI", "Timer A, high byte; writing it also loads a stopped timer"),
    (6, "CIA#TBLO", "Timer B, low byte: reads the count, writes the value it restarts from"),
    (7, "CIA#TBHI", "Timer B, high byte; writing it also loads a stopped timer"),
    (8, "CIA#TENTHS", "Time of day: tenths of a second; writing starts the clock"),
    (9, "CIA#SECONDS", "Time of day: seconds, in BCD"),
    (10, "CIA#MINUTES", "Time of day: minutes, in BCD"),
    (11, "CIA#HOURS", "Time of day: hours in BCD, bit 7 for PM; writing stops the clock"),
    (12, "CIA#SDR", "Serial data"),
    (13, "CIA#ICR", "Read: interrupt flags, which that clears. Write: enable (bit 7 set) or disable those sources. CIA 1 gives IRQ, CIA 2 NMI"),
    (14, "CIA#CRA", "Timer A control: bit 0 starts it, bit 3 makes it one-shot, bit 4 loads it"),
    (15, "CIA#CRB", "Timer B control: as timer A's; bit 6 counts A's underflows, bit 7 sets the alarm"),
];

#[rustfmt::skip]
const KERNAL_ENTRIES: &[(u16, &str, &str)] = &[
    (0xA474, "READY", "End the program and return to BASIC"),
    (0xAB1E, "STROUT", "Print the zero-ended string at A (low) and Y (high)"),
    (0xBDCD, "LINPRT", "Print the unsigned number with A as its high byte and X as its low"),
    (0xE50C, "SETCUR", "Put the cursor in row X and column Y"),
    (0xE544, "CLRSCR", "Clear the screen and put the cursor at the top left"),
    (0xE566, "HOME", "Put the cursor at the top left"),
    (0xE9FF, "CLRLIN", "Clear row X"),
    (0xEA31, "IRQ", "End an interrupt with the KERNAL's work: clock, cursor and keyboard"),
    (0xEA7E, "IRQACK", "End an interrupt: acknowledge CIA 1, pull Y, X and A, and return"),
    (0xEA81, "IRQEND", "End an interrupt: pull Y, X and A, and return"),
    (0xFCE2, "RESET", "Reset the machine"),
    (0xFF81, "CINT", "Reset the VIC-II and the editor, and clear the screen"),
    (0xFF84, "IOINIT", "Reset the CIAs, the SID's volume and the processor port"),
    (0xFF87, "RAMTAS", "Clear the zero page and pages 2 and 3"),
    (0xFF8A, "RESTOR", "Restore the vectors at $0314 to $0333"),
    (0xFF8D, "VECTOR", "Copy the vectors to X (low) and Y (high), or with carry clear from there"),
    (0xFF90, "SETMSG", "Choose the KERNAL's messages with A"),
    (0xFF93, "SECOND", "Send the secondary address in A after LISTEN"),
    (0xFF96, "TKSA", "Send the secondary address in A after TALK"),
    (0xFF99, "MEMTOP", "Get the top of memory in X and Y, or with carry clear set it"),
    (0xFF9C, "MEMBOT", "Get the bottom of memory in X and Y, or with carry clear set it"),
    (0xFF9F, "SCNKEY", "Scan the keyboard once"),
    (0xFFA2, "SETTMO", "Set the IEEE timeout flag from A"),
    (0xFFA5, "ACPTR", "Read a byte from the serial bus into A"),
    (0xFFA8, "CIOUT", "Send A to the serial bus"),
    (0xFFAB, "UNTLK", "Tell the device to stop talking"),
    (0xFFAE, "UNLSN", "Tell the device to stop listening"),
    (0xFFB1, "LISTEN", "Tell device A to listen"),
    (0xFFB4, "TALK", "Tell device A to talk"),
    (0xFFB7, "READST", "Get the status in A: $40 end of file, $80 device not present"),
    (0xFFBA, "SETLFS", "Set the file number from A, the device from X and the secondary address from Y"),
    (0xFFBD, "SETNAM", "Set the file name: A bytes at X (low) and Y (high)"),
    (0xFFC0, "OPEN", "Open the file; carry is set and A holds the code on an error"),
    (0xFFC3, "CLOSE", "Close file A"),
    (0xFFC6, "CHKIN", "Take input from file X"),
    (0xFFC9, "CHKOUT", "Send output to file X"),
    (0xFFCC, "CLRCHN", "Go back to the keyboard and the screen"),
    (0xFFCF, "CHRIN", "Read a byte into A; from the keyboard, the next of an edited line"),
    (0xFFD2, "CHROUT", "Print the PETSCII code in A; keeps A, X and Y"),
    (0xFFD5, "LOAD", "Load (A = 0) or verify the file, at X and Y if the secondary address is 0; returns the end in X and Y"),
    (0xFFD8, "SAVE", "Save from where the zero-page pointer A points, up to X (low) and Y (high)"),
    (0xFFDB, "SETTIM", "Set the jiffy clock from A (low), X and Y"),
    (0xFFDE, "RDTIM", "Get the jiffy clock in A (low), X and Y"),
    (0xFFE1, "STOP", "Set Z if RUN/STOP is down"),
    (0xFFE4, "GETIN", "Get the next key in A, or 0 with Z set"),
    (0xFFE7, "CLALL", "Forget all open files"),
    (0xFFEA, "UDTIM", "Count one jiffy"),
    (0xFFED, "SCREEN", "Get the screen's columns in X and rows in Y"),
    (0xFFF0, "PLOT", "Get the cursor's row in X and column in Y, or with carry clear set them"),
    (0xFFF3, "IOBASE", "Get CIA 1's address in X and Y"),
];

/// The registers of the processor port and of every chip, in order of address.
pub fn registers() -> &'static [ManualEntry] {
    static REGISTERS: LazyLock<Vec<ManualEntry>> = LazyLock::new(|| {
        // Each group with its address, the numbers of its members and the distance between them.
        let groups = [
            (PORT, 0, 0..1, 0),
            (VIC_SPRITE_POSITION, VIC, 0..8, 2),
            (VIC_SINGLE, VIC, 0..1, 0),
            (VIC_SPRITE_COLOUR, VIC, 0..8, 1),
            (SID_VOICE, SID, 1..4, 7),
            (SID_SINGLE, SID, 0..1, 0),
            (CIA_1_PORTS, CIA_1, 0..1, 0),
            (CIA_2_PORTS, CIA_2, 0..1, 0),
            (CIA, CIA_1, 1..3, CIA_2 - CIA_1),
        ];
        let mut registers = Vec::new();
        for (entries, base, numbers, distance) in groups {
            for (index, number) in (0..).zip(numbers) {
                registers.extend(entries.iter().map(|&(offset, name, help)| ManualEntry {
                    address: (base + index * distance + offset).into(),
                    name: name.replace('#', &number.to_string()),
                    help,
                    bits: 8,
                    fields: BitField::all_of(BITS, name),
                }));
            }
        }
        registers.sort_by_key(|register| register.address);
        registers
    });
    &REGISTERS
}

/// The ROM routines that programs call most, all of which the built-in firmware has.
pub fn kernal_entries() -> &'static [ManualEntry] {
    static ENTRIES: LazyLock<Vec<ManualEntry>> = LazyLock::new(|| {
        let info = |&(address, name, help): &(u16, &str, &'static str)| ManualEntry {
            address: address.into(),
            name: name.into(),
            help,
            bits: 0,
            fields: Vec::new(),
        };
        KERNAL_ENTRIES.iter().map(info).collect()
    });
    &ENTRIES
}

pub(crate) fn register_at(address: u16) -> Option<&'static ManualEntry> {
    ManualEntry::find(registers(), address.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::firmware::BUILT_IN;

    #[test]
    fn the_firmware_has_every_entry_described() {
        assert!(kernal_entries().iter().all(|entry| BUILT_IN.is_entry(entry.address as u16)));
    }
}
