//! What lies where, for the debugger's map of memory.

use trap15_machine::{AreaKind, MemoryArea};

use super::{Board, marks};
use crate::vic::BANK_SIZE;
use crate::vic::registers::{BMM, CONTROL_1};

impl Board {
    pub fn memory_areas(&self) -> Vec<MemoryArea> {
        let area = |name, kind, start: u16, size: u32| {
            MemoryArea::new(name, kind, start.into()..u32::from(start) + size)
        };
        let (bank, registers) = (self.vic_bank(), &self.chips.vic.registers);
        let mut areas = vec![
            area("RAM", AreaKind::Bank, 0, 0x1_0000),
            area("VIC-II bank", AreaKind::Window, bank, BANK_SIZE.into()),
            area("Zero page", AreaKind::System, 0, 0x100),
            area("Stack", AreaKind::System, 0x100, 0x100),
            area("System", AreaKind::System, 0x200, 0x200),
        ];
        let switched = [
            (marks::BASIC, area("BASIC ROM", AreaKind::Rom, 0xA000, 0x2000)),
            (marks::CHIPS, area("Chips", AreaKind::Chips, 0xD000, 0x1000)),
            (marks::FONT, area("Character ROM", AreaKind::Rom, 0xD000, 0x1000)),
            (marks::KERNAL, area("KERNAL ROM", AreaKind::Rom, 0xE000, 0x2000)),
        ];
        areas.extend(switched.into_iter().filter(|it| self.read_marks & it.0 != 0).map(|it| it.1));
        let (patterns, size) = registers.pattern_area();
        if !self.view().is_font(patterns) {
            let name = if registers.has(CONTROL_1, BMM) { "Bitmap" } else { "Characters" };
            areas.push(area(name, AreaKind::Video, bank | patterns, size.into()));
        }
        areas.push(area("Screen", AreaKind::Video, bank | registers.matrix_address(), 0x400));
        areas
    }
}
