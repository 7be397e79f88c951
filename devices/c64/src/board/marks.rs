//! A word of flags for every address, so that one test tells plain RAM from all that needs a look.

use std::ops::RangeInclusive;

use trap15_cpu::footprint::Addresses;

use crate::firmware;

/// The processor's port is here, or the cartridge may take the RAM's place.
pub const OVERLAID: u16 = 1 << 0;
/// What can be switched in here.
pub const BASIC: u16 = 1 << 1;
pub const KERNAL: u16 = 1 << 2;
pub const CHIPS: u16 = 1 << 3;
pub const FONT: u16 = 1 << 4;
/// The VIC-II reads this byte when it is idle.
pub const IDLE_BYTE: u16 = 1 << 5;
pub const WATCH_READ: u16 = 1 << 6;
pub const WATCH_WRITE: u16 = 1 << 7;
pub const BREAKPOINT: u16 = 1 << 8;
/// The emulator has a part in the ROM routine that starts here.
pub const SERVICE: u16 = 1 << 9;
/// The built-in firmware has something here.
pub const BUILT_IN: u16 = 1 << 10;
/// Since the last footprint was taken, nothing has been written here, or run here.
pub const UNWRITTEN: u16 = 1 << 11;
pub const UNREACHED: u16 = 1 << 12;
/// The checker behind the hints wants to see a read, a write, or control coming here.
pub const CHECK_READ: u16 = 1 << 13;
pub const CHECK_WRITE: u16 = 1 << 14;
pub const NOT_CODE: u16 = 1 << 15;

pub const CHIP_ADDRESSES: RangeInclusive<u16> = 0xD000..=0xDFFF;

#[derive(Clone)]
pub struct Marks(Box<[u16; 0x10000]>);

impl Marks {
    pub fn new() -> Self {
        let mut marks = Self(Box::new([0; 0x10000]));
        marks.set(0..=1, OVERLAID);
        marks.set(firmware::BASIC, BASIC);
        marks.set(firmware::KERNAL, KERNAL);
        marks.set(CHIP_ADDRESSES, CHIPS | FONT);
        for bank in [0x0000, 0x4000, 0x8000, 0xC000] {
            for address in [bank | 0x39FF, bank | 0x3FFF] {
                marks.set(address..=address, IDLE_BYTE);
            }
        }
        marks
    }

    #[inline(always)]
    pub fn at(&self, address: u16) -> u16 {
        self.0[usize::from(address)]
    }

    pub fn set(&mut self, addresses: RangeInclusive<u16>, flags: u16) {
        self.of(addresses).iter_mut().for_each(|mark| *mark |= flags);
    }

    pub fn clear(&mut self, addresses: RangeInclusive<u16>, flags: u16) {
        self.of(addresses).iter_mut().for_each(|mark| *mark &= !flags);
    }

    /// Gives the addresses that have lost `flag`, and sets it everywhere.
    pub fn renew(&mut self, flag: u16) -> Addresses {
        let lost = (0..).zip(self.0.iter()).filter(|&(_, mark)| mark & flag == 0);
        let lost = lost.map(|(address, _)| address..address + 1).collect();
        self.set(0..=u16::MAX, flag);
        lost
    }

    fn of(&mut self, addresses: RangeInclusive<u16>) -> &mut [u16] {
        let indexes = usize::from(*addresses.start())..=usize::from(*addresses.end());
        self.0.get_mut(indexes).unwrap_or_default()
    }
}
