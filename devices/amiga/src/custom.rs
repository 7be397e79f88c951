//! The custom chips' registers, as offsets from $DFF000, and their bits, under the names of the
//! Amiga Hardware Reference Manual.

pub const DMACONR: u16 = 0x002;
pub const VPOSR: u16 = 0x004;
pub const VHPOSR: u16 = 0x006;
pub const JOY0DAT: u16 = 0x00A;
pub const JOY1DAT: u16 = 0x00C;
pub const CLXDAT: u16 = 0x00E;
pub const ADKCONR: u16 = 0x010;
pub const POT0DAT: u16 = 0x012;
pub const POT1DAT: u16 = 0x014;
pub const POTGOR: u16 = 0x016;
pub const SERDATR: u16 = 0x018;
pub const DSKBYTR: u16 = 0x01A;
pub const INTENAR: u16 = 0x01C;
pub const INTREQR: u16 = 0x01E;
pub const DSKPTH: u16 = 0x020;
pub const DSKPTL: u16 = 0x022;
pub const DSKLEN: u16 = 0x024;
pub const VPOSW: u16 = 0x02A;
pub const VHPOSW: u16 = 0x02C;
pub const COPCON: u16 = 0x02E;
pub const SERDAT: u16 = 0x030;
pub const SERPER: u16 = 0x032;
pub const POTGO: u16 = 0x034;
pub const JOYTEST: u16 = 0x036;
pub const BLTCON0: u16 = 0x040;
pub const BLTCON1: u16 = 0x042;
pub const BLTAFWM: u16 = 0x044;
pub const BLTALWM: u16 = 0x046;
pub const BLTCPTH: u16 = 0x048;
pub const BLTDPTL: u16 = 0x056;
pub const BLTSIZE: u16 = 0x058;
pub const BLTCMOD: u16 = 0x060;
pub const BLTDMOD: u16 = 0x066;
pub const BLTCDAT: u16 = 0x070;
pub const BLTBDAT: u16 = 0x072;
pub const BLTADAT: u16 = 0x074;
pub const DSKSYNC: u16 = 0x07E;
pub const COP1LCH: u16 = 0x080;
pub const COP2LCL: u16 = 0x086;
pub const COPJMP1: u16 = 0x088;
pub const COPJMP2: u16 = 0x08A;
pub const DIWSTRT: u16 = 0x08E;
pub const DIWSTOP: u16 = 0x090;
pub const DDFSTRT: u16 = 0x092;
pub const DDFSTOP: u16 = 0x094;
pub const DMACON: u16 = 0x096;
pub const CLXCON: u16 = 0x098;
pub const INTENA: u16 = 0x09A;
pub const INTREQ: u16 = 0x09C;
pub const ADKCON: u16 = 0x09E;
pub const AUD0LCH: u16 = 0x0A0;
pub const AUD3DAT: u16 = 0x0DA;
pub const BPL1PTH: u16 = 0x0E0;
pub const BPL6PTL: u16 = 0x0F6;
pub const BPLCON0: u16 = 0x100;
pub const BPLCON1: u16 = 0x102;
pub const BPLCON2: u16 = 0x104;
pub const BPL1MOD: u16 = 0x108;
pub const BPL2MOD: u16 = 0x10A;
pub const BPL1DAT: u16 = 0x110;
pub const BPL6DAT: u16 = 0x11A;
pub const SPR0PTH: u16 = 0x120;
pub const SPR7PTL: u16 = 0x13E;
pub const SPR0POS: u16 = 0x140;
pub const SPR7DATB: u16 = 0x17E;
pub const COLOR00: u16 = 0x180;
pub const COLOR31: u16 = 0x1BE;

/// Keeps the part of an address that selects a register.
pub const OFFSET_MASK: u16 = 0x1FE;
/// In DMACON, INTENA, INTREQ and ADKCON: the other bits given are set, rather than cleared.
pub const SET: u16 = 0x8000;

/// The bits of DMACON. The lowest four are the voices.
pub mod dma {
    pub const DISK: u16 = 0x0010;
    pub const SPRITES: u16 = 0x0020;
    pub const BLITTER: u16 = 0x0040;
    pub const COPPER: u16 = 0x0080;
    pub const BITPLANES: u16 = 0x0100;
    pub const MASTER: u16 = 0x0200;
    pub const BLITTER_PRIORITY: u16 = 0x0400;
    pub const BLITTER_ZERO: u16 = 0x2000;
    pub const BLITTER_BUSY: u16 = 0x4000;
}

/// The bits of INTENA and INTREQ.
pub mod interrupt {
    pub const TBE: u16 = 0x0001;
    pub const DSKBLK: u16 = 0x0002;
    pub const PORTS: u16 = 0x0008;
    pub const VERTB: u16 = 0x0020;
    pub const BLIT: u16 = 0x0040;
    pub const AUD0: u16 = 0x0080;
    pub const RBF: u16 = 0x0800;
    pub const DSKSYN: u16 = 0x1000;
    pub const EXTER: u16 = 0x2000;
    pub const MASTER: u16 = 0x4000;
}

/// The value of BPLCON0, which both Agnus and Denise keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct DisplayMode(pub u16);

impl DisplayMode {
    pub fn is_hires(self) -> bool {
        self.0 & 0x8000 != 0
    }

    fn planes_asked_for(self) -> usize {
        usize::from(self.0 >> 12 & 7)
    }

    /// Asked for seven planes, Agnus fetches four; in high resolution, five or more are none.
    pub fn planes_fetched(self) -> usize {
        match self.planes_asked_for() {
            5.. if self.is_hires() => 0,
            7 => 4,
            planes => planes,
        }
    }

    pub fn planes_shown(self) -> usize {
        self.planes_asked_for().min(6)
    }

    pub fn is_hold_and_modify(self) -> bool {
        self.0 & 0x0800 != 0
    }

    pub fn is_dual_playfield(self) -> bool {
        self.0 & 0x0400 != 0
    }

    pub fn with_hires(self, is_hires: bool) -> Self {
        Self(self.0 & 0x7FFF | u16::from(is_hires) << 15)
    }

    /// ERSY: each line is started by a genlock, and this machine has none.
    pub fn awaits_external_sync(self) -> bool {
        self.0 & 0x0002 != 0
    }

    pub fn is_interlaced(self) -> bool {
        self.0 & 0x0004 != 0
    }
}

/// A register's content after a write that uses [`SET`].
pub fn set_or_clear(register: u16, value: u16) -> u16 {
    if value & SET != 0 { register | value & !SET } else { register & !value }
}

/// Writes the half of a DMA pointer that the register at `offset` stands for.
pub fn write_pointer(pointer: &mut u32, offset: u16, value: u16) {
    *pointer = if offset & 2 == 0 {
        *pointer & 0xFFFF | u32::from(value) << 16
    } else {
        *pointer & !0xFFFF | u32::from(value & !1)
    };
}
