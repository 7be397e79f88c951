//! What each register is for, as data for the debugger's panels and the editor's hover help.

use std::sync::LazyLock;

use trap15_machine::ManualEntry;

use crate::custom::*;
use crate::memory::CUSTOM_START;

pub const CIA_STARTS: [u32; 2] = [0xBF_E001, 0xBF_D000];

const DMA_BITS: &str =
    "SET BBUSY BZERO -:2 BLTPRI DMAEN BPLEN COPEN BLTEN SPREN DSKEN AUD3EN AUD2EN AUD1EN AUD0EN";
const INTERRUPT_BITS: &str =
    "SET INTEN EXTER DSKSYN RBF AUD3 AUD2 AUD1 AUD0 BLIT VERTB COPER PORTS SOFT DSKBLK TBE";
const ADK_BITS: &str = "SET PRECOMP:2 MFMPREC UARTBRK WORDSYNC MSBSYNC FAST USE3PN USE2P3 USE1P2 USE0P1 USE3VN USE2V3 USE1V2 USE0V1";
const POSITION: &str = "V:8 H:8";

/// An offset, a name, the fields and the help.
type Entry = (u16, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const SINGLE: &[Entry] = &[
    (DMACONR, "DMACONR", DMA_BITS, "Reads which DMA channels are on, and whether the blitter is busy (bit 14) or made only zeros (bit 13)."),
    (VPOSR, "VPOSR", "LOF -:14 V8", "Reads the long-frame flag (bit 15) and bit 8 of the beam's line (bit 0)."),
    (VHPOSR, "VHPOSR", POSITION, "Reads the beam's line (high byte) and colour clock (low byte)."),
    (JOY0DAT, "JOY0DAT", "Y:8 X:8", "Reads the mouse counters of port 1: vertical in the high byte, horizontal in the low."),
    (JOY1DAT, "JOY1DAT", "Y:8 X:8", "Reads the joystick in port 2: right is bit 1, left is bit 9, down is bit 0 xor bit 1, up is bit 8 xor bit 9."),
    (CLXDAT, "CLXDAT", "- S45-S67 S23-S67 S23-S45 S01-S67 S01-S45 S01-S23 EVEN-S67 EVEN-S45 EVEN-S23 EVEN-S01 ODD-S67 ODD-S45 ODD-S23 ODD-S01 EVEN-ODD", "Reads and clears the collisions among sprite pairs and the odd and even planes."),
    (ADKCONR, "ADKCONR", ADK_BITS, "Reads the disk and audio modulation settings."),
    (POT0DAT, "POT0DAT", "Y:8 X:8", "Reads the paddle counters of port 1."),
    (POT1DAT, "POT1DAT", "Y:8 X:8", "Reads the paddle counters of port 2."),
    (POTGOR, "POTGOR", "- DATRY - DATRX - DATLY - DATLX", "Reads the ports' extra buttons: bit 10 is low while the right mouse button is down, bit 8 for the middle one."),
    (SERDATR, "SERDATR", "OVRUN RBF TBE TSRE RXD -:3 DATA:8", "Reads the serial port's status. Bit 13 is set when it can take another character."),
    (DSKBYTR, "DSKBYTR", "DSKBYT DMAON DISKWRITE WORDEQUAL -:4 DATA:8", "Reads the latest byte from the disk, and the state of disk DMA."),
    (INTENAR, "INTENAR", INTERRUPT_BITS, "Reads which interrupts are enabled."),
    (INTREQR, "INTREQR", INTERRUPT_BITS, "Reads which interrupts are requested, enabled or not."),
    (DSKLEN, "DSKLEN", "DMAEN WRITE WORDS:14d", "The words of disk DMA. It starts when bit 15 has been set twice running."),
    (VPOSW, "VPOSW", "LOF -:14 V8", "Sets the long-frame flag and bit 8 of the beam's line."),
    (VHPOSW, "VHPOSW", POSITION, "Sets the beam's position."),
    (COPCON, "COPCON", "-:14 CDANG", "Bit 1 lets the copper write the blitter's registers."),
    (SERDAT, "SERDAT", "-:7 STOP DATA:8", "Sends a character, with its stop bit above it, through the serial port to the console."),
    (SERPER, "SERPER", "LONG PERIOD:15", "The colour clocks in a serial bit, less one."),
    (POTGO, "POTGO", "OUTRY DATRY OUTRX DATRX OUTLY DATLY OUTLX DATLX -:7 START", "Drives the game ports' extra pins, and starts the paddle counters."),
    (JOYTEST, "JOYTEST", "Y:8 X:8", "Sets the upper six bits of all four mouse counters."),
    (BLTCON0, "BLTCON0", "ASH:4 USEA USEB USEC USED LF:8", "The blitter's shift for A, its channels, and the minterms that combine them."),
    (BLTCON1, "BLTCON1", "BSH:4 -:5 SIGN - EFE IFE FCI DESC LINE", "The blitter's shift for B, and its fill, descending and line modes. In line mode bits 4 to 2 are the octant."),
    (BLTAFWM, "BLTAFWM", "", "Masks the first word of each row of blitter source A."),
    (BLTALWM, "BLTALWM", "", "Masks the last word of each row of blitter source A."),
    (BLTSIZE, "BLTSIZE", "HEIGHT:10 WIDTH:6", "Starts a blit of this many rows (bits 15-6) and words (bits 5-0). 0 means 1024 and 64."),
    (DSKSYNC, "DSKSYNC", "", "The word that disk DMA can wait for; $4489 on AmigaDOS disks."),
    (COPJMP1, "COPJMP1", "", "Any access restarts the copper at COP1LC."),
    (COPJMP2, "COPJMP2", "", "Any access restarts the copper at COP2LC."),
    (DIWSTRT, "DIWSTRT", POSITION, "The display window's top left corner; usually $2C81."),
    (DIWSTOP, "DIWSTOP", POSITION, "The display window's bottom right corner; $2CC1 for PAL. 256 is added to H, and to V if it is below $80."),
    (DDFSTRT, "DDFSTRT", "", "The colour clock at which bitplane fetching starts; usually $38, or $3C in high resolution."),
    (DDFSTOP, "DDFSTOP", "", "The colour clock at which the last bitplane fetch starts; usually $D0, or $D4 in high resolution."),
    (DMACON, "DMACON", DMA_BITS, "Turns the given DMA channels on if bit 15 is set, and otherwise off."),
    (CLXCON, "CLXCON", "ENSP7 ENSP5 ENSP3 ENSP1 ENBP:6 MVBP:6", "Which odd sprites and which planes take part in collisions, and the bits the planes must have."),
    (INTENA, "INTENA", INTERRUPT_BITS, "Enables the given interrupts if bit 15 is set, and otherwise disables them. Bit 14 is the master switch."),
    (INTREQ, "INTREQ", INTERRUPT_BITS, "Requests the given interrupts if bit 15 is set, and otherwise acknowledges them."),
    (ADKCON, "ADKCON", ADK_BITS, "Sets the given disk and audio modulation bits if bit 15 is set, and otherwise clears them."),
    (BPLCON0, "BPLCON0", "HIRES BPU:3 HOMOD DBLPF COLOR GAUD -:4 LPEN LACE ERSY", "The display mode: resolution, number of planes, hold-and-modify, dual playfield and interlace."),
    (BPLCON1, "BPLCON1", "-:8 PF2H:4 PF1H:4", "Scrolls the even (bits 7-4) and odd (bits 3-0) planes right by up to 15 pixels."),
    (BPLCON2, "BPLCON2", "-:9 PF2PRI PF2P:3 PF1P:3", "How many sprite pairs are in front of each playfield, and which playfield is in front."),
    (BPL1MOD, "BPL1MOD", "", "Bytes added to the odd planes' pointers after each line."),
    (BPL2MOD, "BPL2MOD", "", "Bytes added to the even planes' pointers after each line."),
];

/// The first of a series, whose `#` takes each of the characters in turn, and the bytes between them.
/// A name that ends in `PT` or `LC` is a pointer, with an `H` and an `L` register.
#[rustfmt::skip]
const SERIES: &[(Entry, &str, u16)] = &[
    ((DSKPTH, "DSKPT", "", "Where in chip RAM disk DMA reads or writes."), " ", 4),
    ((BLTCPTH, "BLT#PT", "", "Where in chip RAM this blitter channel starts."), "CBAD", 4),
    ((BLTCMOD, "BLT#MOD", "", "Bytes that this blitter channel skips after each row."), "CBAD", 2),
    ((BLTCDAT, "BLT#DAT", "", "The word that this blitter source gives while its DMA is off."), "CBA", 2),
    ((COP1LCH, "COP#LC", "", "Where in chip RAM a copper list is. The first one starts with each frame."), "12", 4),
    ((AUD0LCH, "AUD#LC", "", "Where in chip RAM this voice's sound is. It is read at the start and at each repeat."), "0123", 16),
    ((AUD0LCH + 4, "AUD#LEN", "WORDS:16d", "The length of this voice's sound, in words."), "0123", 16),
    ((AUD0LCH + 6, "AUD#PER", "", "The colour clocks for each sample of this voice; at least 124."), "0123", 16),
    ((AUD0LCH + 8, "AUD#VOL", "", "This voice's volume, from 0 to 64."), "0123", 16),
    ((AUD0LCH + 10, "AUD#DAT", "", "This voice's next two samples, for playing without DMA."), "0123", 16),
    ((BPL1PTH, "BPL#PT", "", "Where in chip RAM this plane's next word is. It moves on, so set it in every frame."), "123456", 4),
    ((BPL1DAT, "BPL#DAT", "", "This plane's next 16 pixels. Writing BPL1DAT sends all the planes' on their way."), "123456", 2),
    ((SPR0PTH, "SPR#PT", "", "Where in chip RAM this sprite's next word is. It moves on, so set it in every frame."), "01234567", 4),
    ((SPR0POS, "SPR#POS", POSITION, "This sprite's first line, and its horizontal position divided by 2."), "01234567", 8),
    ((SPR0POS + 2, "SPR#CTL", "VSTOP:8 ATT -:4 SV8 EV8 SH0", "The line after this sprite's last, its attach bit and the rest of its position. Writing it hides the sprite."), "01234567", 8),
    ((SPR0POS + 4, "SPR#DATA", "", "The low bits of this sprite's 16 pixels. Writing it shows the sprite."), "01234567", 8),
    ((SPR0POS + 6, "SPR#DATB", "", "The high bits of this sprite's 16 pixels."), "01234567", 8),
];

#[rustfmt::skip]
const CIA_PORTS: [[Entry; 2]; 2] = [
    [
        (0, "PRA", "/FIR1 /FIR0 /RDY /TK0 /WPRO /CHNG /LED OVL", "Fire in port 2 (bit 7) and the left mouse button (bit 6), low when down; the drive's status; the power light and audio filter (bit 1); the ROM overlay (bit 0)."),
        (1, "PRB", "", "The parallel port's data lines."),
    ],
    [
        (0, "PRA", "/DTR /RTS /CD /CTS /DSR SEL POUT BUSY", "The serial and parallel ports' control lines."),
        (1, "PRB", "/MTR /SEL3 /SEL2 /SEL1 /SEL0 /SIDE DIR /STEP", "The floppy drives' motor, select, side, direction and step lines."),
    ],
];

#[rustfmt::skip]
const CIA: &[Entry] = &[
    (2, "DDRA", "", "A set bit makes that line of port A an output."),
    (3, "DDRB", "", "A set bit makes that line of port B an output."),
    (4, "TALO", "", "The low byte of timer A, which counts down once in ten processor cycles."),
    (5, "TAHI", "", "The high byte of timer A. Writing it starts a one-shot timer."),
    (6, "TBLO", "", "The low byte of timer B, which counts down once in ten processor cycles."),
    (7, "TBHI", "", "The high byte of timer B. Writing it starts a one-shot timer."),
    (8, "TODLOW", "", "The low byte of the count of frames (CIA-A) or lines (CIA-B)."),
    (9, "TODMID", "", "The middle byte of the count of frames (CIA-A) or lines (CIA-B)."),
    (10, "TODHI", "", "The high byte of the count. Reading it holds the value until the low byte is read."),
    (12, "SDR", "", "The serial register. On CIA-A it has the latest key code, inverted and rotated left."),
    (13, "ICR", "IR -:2 FLG SP ALRM TB TA", "Reading gives and clears the interrupt flags. Writing enables the given ones if bit 7 is set, and otherwise disables them."),
    (14, "CRA", "- SPMODE INMODE LOAD RUNMODE OUTMODE PBON START", "Controls timer A. Setting and clearing bit 6 on CIA-A answers the keyboard."),
    (15, "CRB", "ALARM INMODE:2 LOAD RUNMODE OUTMODE PBON START", "Controls timer B. With bit 7 set, writes to the counter go to its alarm."),
];

static REGISTERS: LazyLock<Vec<ManualEntry>> = LazyLock::new(|| {
    let mut registers = Vec::new();
    let mut add = |address, name, (.., fields, help): Entry| {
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
        "",
        "-:4 R:4 G:4 B:4",
        "A colour as $RGB. COLOR00 is the background; sprites use COLOR17 to COLOR31.",
    );
    for number in 0..32 {
        add(custom(COLOR00 + 2 * number), format!("COLOR{number:02}"), colour);
    }
    for ((start, ports), letter) in CIA_STARTS.into_iter().zip(CIA_PORTS).zip(['A', 'B']) {
        for &entry in ports.iter().chain(CIA) {
            add(start + 0x100 * u32::from(entry.0), format!("CIA{letter}{}", entry.1), entry);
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
    offset >= DSKPTH && !matches!(offset, COPJMP1 | COPJMP2) && custom_register(offset).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_register_has_its_own_address_and_fields_that_fit() {
        assert!(registers().is_sorted_by(|a, b| a.address < b.address));
        for register in registers() {
            assert_eq!(register.decode(0xFFFF).is_empty(), register.fields.is_empty());
        }
        let decoded = custom_register(BPLCON0).map(|register| register.decode(0x5204));
        assert_eq!(decoded.as_deref(), Some("BPU=5 COLOR LACE"));
    }
}
