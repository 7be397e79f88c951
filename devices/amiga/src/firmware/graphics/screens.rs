//! Intuition's screens. Only the front one is shown, and none has a title bar or windows.
//!
//! The system's own screen costs a program nothing unless it is used. Its planes are given up if
//! memory runs short, and the display fetches them only once something has been drawn there.

use serde::{Deserialize, Serialize};

use super::bitmap::{BM_DEPTH, BM_PLANES, BM_SIZEOF, BitMap, plane_size};
use super::rast_port::RP_BITMAP;
use super::view::{
    self, RI_BITMAP, RI_SIZEOF, V_VIEW_PORT, VP_COLOUR_MAP, VP_MODES, VP_OFFSET, VP_RAS_INFO,
    VP_SIZE,
};
use crate::firmware::heap::{Heap, MEMF_CHIP};
use crate::memory::{ADDRESS_MASK, AmigaMemory};

const GB_COPINIT: u32 = 38;
const IB_VIEW: u32 = 34;
const IB_ACTIVE_SCREEN: u32 = 56;
const IB_FIRST_SCREEN: u32 = 60;

const NS_CORNER: u32 = 0;
const NS_SIZE: u32 = 4;
const NS_DEPTH: u32 = 8;
const NS_MODES: u32 = 12;
const NS_TYPE: u32 = 14;
const NS_BITMAP: u32 = 28;
const CUSTOM_BITMAP: u16 = 0x40;

const SC_NEXT: u32 = 0;
const SC_CORNER: u32 = 8;
const SC_SIZE: u32 = 12;
const SC_FLAGS: u32 = 20;
const SC_VIEW_PORT: u32 = 44;
const SC_RAST_PORT: u32 = 84;
const SC_BITMAP: u32 = 184;
/// The RasInfo follows the Screen.
const SC_SIZEOF: u32 = 346;

const SYSTEM_DEPTH: u8 = 2;
const MOST_PLANES: i32 = 6;
const MOST_SCREENS: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screens {
    own: u32,
    /// The libraries' bases.
    intuition: u32,
    pub graphics: u32,
    /// Chip RAM of the firmware's for the copper list, since what is free may be in use regardless.
    list_room: u32,
    is_own_shown: bool,
}

impl Screens {
    pub const LIST_SIZE: u32 = 256;

    pub fn new([own, intuition, graphics]: [u32; 3]) -> Self {
        Self { own, intuition, graphics, ..Self::default() }
    }

    pub fn addresses(&self) -> [u32; 4] {
        [self.own, self.intuition, self.graphics, self.list_room]
    }

    /// Gives the system's screen planes, if it has none and there is room.
    pub fn lend_planes(&mut self, list_room: u32, heap: &mut Heap, memory: &mut AmigaMemory) {
        self.list_room = list_room & ADDRESS_MASK;
        if self.own == 0 || self.is_own_shown {
            return;
        }
        let [width, height] = memory.point(self.own + SC_SIZE);
        let (size, bitmap) = (plane_size(width, height), self.own + SC_BITMAP);
        let start = heap.lend(u32::from(SYSTEM_DEPTH) * size, memory);
        memory.write(bitmap + BM_DEPTH, &[start.map_or(0, |_| SYSTEM_DEPTH)]);
        for index in 0..SYSTEM_DEPTH.into() {
            memory
                .set_long(bitmap + BM_PLANES + 4 * index, start.map_or(0, |it| it + index * size));
        }
    }

    /// A program with a copper list of its own may use any memory, the planes too.
    pub fn show_own_if_drawn_on(
        &mut self,
        copper_list: u32,
        heap: &mut Heap,
        memory: &mut AmigaMemory,
    ) {
        let is_on_show = copper_list == memory.pointer(self.graphics + GB_COPINIT);
        // Without an early end, the search is vectorised.
        let is_drawn_on = |bytes: &[u8]| bytes.iter().fold(0, |any, byte| any | byte) != 0;
        match heap.loan().and_then(|it| memory.ram().get(it.start as usize..it.end as usize)) {
            Some(planes) if is_on_show && is_drawn_on(planes) => self.show_own(heap, memory),
            None if self.list_room != 0 && !self.is_own_shown => {
                memory.write(self.own + SC_BITMAP + BM_DEPTH, &[0]);
                self.list_room = 0;
            }
            _ => {}
        }
    }

    pub fn show_own(&mut self, heap: &mut Heap, memory: &mut AmigaMemory) {
        if !heap.keep_loan() {
            return;
        }
        self.is_own_shown = true;
        if memory.pointer(self.intuition + IB_FIRST_SCREEN) == self.own {
            let count = Self::LIST_SIZE as u16 / 4;
            view::move_list(self.intuition + IB_VIEW, self.list_room, count, self.graphics, memory);
            self.show_front(heap, memory);
        }
    }

    pub fn show_front(&self, heap: &mut Heap, memory: &mut AmigaMemory) {
        let (front, view) =
            (memory.pointer(self.intuition + IB_FIRST_SCREEN), self.intuition + IB_VIEW);
        memory.set_long(self.intuition + IB_ACTIVE_SCREEN, front);
        let is_blank = front == self.own && !self.is_own_shown;
        // The list of a screen that has been closed gives way to one with no planes.
        if !is_blank || memory.pointer(view + V_VIEW_PORT) != front + SC_VIEW_PORT {
            memory.set_long(view + V_VIEW_PORT, if is_blank { 0 } else { front + SC_VIEW_PORT });
            view::merge(view, self.graphics, heap, memory);
            memory.set_long(view + V_VIEW_PORT, front + SC_VIEW_PORT);
        }
    }

    /// OpenScreen, but for the RastPort's pens and font. `colours` are those that it begins with.
    pub fn open(
        &self,
        wanted: u32,
        colours: u32,
        heap: &mut Heap,
        memory: &mut AmigaMemory,
    ) -> Option<u32> {
        let ([width, height], depth) =
            (memory.point(wanted + NS_SIZE), memory.signed_word(wanted + NS_DEPTH));
        let height = if height < 0 { memory.point(self.own + SC_SIZE)[1] } else { height };
        let flags = memory.word(wanted + NS_TYPE);
        if !(1..=MOST_PLANES).contains(&depth) {
            return None;
        }
        let screen = heap.allocate_zeros(SC_SIZEOF + RI_SIZEOF, 0, memory)?;
        let (port, bitmap, info) = (screen + SC_VIEW_PORT, screen + SC_BITMAP, screen + SC_SIZEOF);
        for (size, corner) in
            [(screen + SC_SIZE, screen + SC_CORNER), (port + VP_SIZE, port + VP_OFFSET)]
        {
            memory.set_point(size, [width, height]);
            memory.set_point(corner, memory.point(wanted + NS_CORNER));
        }
        memory.set_word(screen + SC_FLAGS, flags);
        memory.set_word(port + VP_MODES, memory.word(wanted + NS_MODES));
        let map = view::new_colour_map(32, colours, heap, memory);
        for (field, value) in [
            (screen + SC_NEXT, memory.pointer(self.intuition + IB_FIRST_SCREEN)),
            (screen + SC_RAST_PORT + RP_BITMAP, bitmap),
            (port + VP_COLOUR_MAP, map.unwrap_or(0)),
            (port + VP_RAS_INFO, info),
            (info + RI_BITMAP, bitmap),
            (self.intuition + IB_FIRST_SCREEN, screen),
        ] {
            memory.set_long(field, value);
        }
        if flags & CUSTOM_BITMAP != 0 {
            memory.write(bitmap, &memory.bytes_at(memory.pointer(wanted + NS_BITMAP), BM_SIZEOF));
        } else {
            BitMap::init(bitmap, [depth, width, height], memory);
            for index in 0..depth as u32 {
                let Some(plane) = heap.allocate_zeros(plane_size(width, height), MEMF_CHIP, memory)
                else {
                    self.close(screen, heap, memory);
                    return None;
                };
                memory.set_long(bitmap + BM_PLANES + 4 * index, plane);
            }
        }
        self.show_front(heap, memory);
        Some(screen)
    }

    pub fn bring_to_front(&self, screen: u32, heap: &mut Heap, memory: &mut AmigaMemory) {
        if self.unlink(screen, memory) {
            memory.set_long(screen + SC_NEXT, memory.pointer(self.intuition + IB_FIRST_SCREEN));
            memory.set_long(self.intuition + IB_FIRST_SCREEN, screen);
            self.show_front(heap, memory);
        }
    }

    pub fn close(&self, screen: u32, heap: &mut Heap, memory: &mut AmigaMemory) {
        if screen == self.own || !self.unlink(screen, memory) {
            return;
        }
        self.show_front(heap, memory);
        if memory.word(screen + SC_FLAGS) & CUSTOM_BITMAP == 0 {
            let [width, height] = memory.point(screen + SC_SIZE);
            for plane in BitMap::at(screen + SC_BITMAP, memory).planes {
                heap.free(plane.address, plane_size(width, height));
            }
        }
        view::forget(screen + SC_VIEW_PORT, heap, memory);
        view::free_colour_map(memory.pointer(screen + SC_VIEW_PORT + VP_COLOUR_MAP), heap, memory);
        heap.free(screen, SC_SIZEOF + RI_SIZEOF);
    }

    /// Returns whether the screen was open.
    fn unlink(&self, screen: u32, memory: &mut AmigaMemory) -> bool {
        let first = self.intuition + IB_FIRST_SCREEN;
        let links = [first].into_iter().chain(memory.chain(first, SC_NEXT));
        let link =
            links.take(MOST_SCREENS).find(|&link| screen != 0 && memory.pointer(link) == screen);
        link.inspect(|&link| memory.set_long(link, memory.long(screen + SC_NEXT))).is_some()
    }
}
