//! Turns a View and its ViewPorts into a copper list.

use super::bitmap::{BitMap, Plane};
use super::user_copper::{self, Instruction};
use crate::custom::{
    BPL1MOD, BPL1PTH, BPLCON0, BPLCON1, BPLCON2, COLOR00, DDFSTOP, DDFSTRT, DIWSTOP, DIWSTRT,
};
use crate::firmware::heap::{Heap, MEMF_CHIP};
use crate::memory::AmigaMemory;

pub const V_VIEW_PORT: u32 = 0;
const V_LONG_FRAME_LIST: u32 = 4;
const V_Y_OFFSET: u32 = 12;
const V_X_OFFSET: u32 = 14;

const CRL_START: u32 = 4;
const CRL_MAX_COUNT: u32 = 8;
const CRL_SIZEOF: u32 = 10;

const VP_NEXT: u32 = 0;
pub const VP_COLOUR_MAP: u32 = 4;
/// The system's own fields. We keep in them where the list sets the colours, and the View.
const VP_COLOUR_MOVES: u32 = 8;
const VP_VIEW: u32 = 12;
const VP_USER_LIST: u32 = 20;
pub const VP_SIZE: u32 = 24;
pub const VP_OFFSET: u32 = 28;
pub const VP_MODES: u32 = 32;
pub const VP_RAS_INFO: u32 = 36;

const RI_NEXT: u32 = 0;
pub const RI_BITMAP: u32 = 4;
const RI_OFFSET: u32 = 8;
pub const RI_SIZEOF: u32 = 12;

const CM_COUNT: u32 = 2;
const CM_TABLE: u32 = 4;
const CM_SIZEOF: u32 = 8;
const COLOURS: u16 = 32;

const GB_ACTIVE_VIEW: u32 = 34;
const GB_LONG_FRAME_LIST: u32 = 50;

const LACE: u16 = 0x0004;
const SECOND_FIELD_IN_FRONT: u16 = 0x0040;
const DUAL_PLAYFIELD: u16 = 0x0400;
const HAM: u16 = 0x0800;
const HIDDEN: u16 = 0x2000;
const HIRES: u16 = 0x8000;

const NO_PLANES: u16 = 0x0200;
const SPRITES_IN_FRONT: u16 = 0x0024;

/// The window stays open from here to the bottom, and each ViewPort turns its planes on and off.
const FIRST_LINE: i32 = 0x1A;
const LAST_LINE: i32 = 0x138;
const FETCHES: std::ops::RangeInclusive<i32> = 0x18..=0xD8;
/// The copper takes this long to set a ViewPort up.
const LINES_TO_PREPARE: i32 = 2;
/// More than have room on a screen, and than a frame has time for.
const MOST_VIEW_PORTS: usize = 100;
const MOST_INSTRUCTIONS: usize = 20_000;

#[derive(Default)]
struct CopperList {
    instructions: Vec<[u16; 2]>,
    line: i32,
}

impl CopperList {
    fn set(&mut self, register: u16, value: u16) {
        self.instructions.push([register & 0x1FE, value]);
    }

    fn wait(&mut self, line: i32, column: u16) {
        let line = line.clamp(0, LAST_LINE);
        if line > 0xFF && self.line <= 0xFF {
            self.instructions.push([0xFFDF, 0xFFFE]);
        }
        if line >= self.line {
            self.instructions.push([(line as u16) << 8 | column & 0xFE | 1, 0xFFFE]);
            self.line = line;
        }
    }
}

struct Playfield {
    planes: Vec<Plane>,
    /// The pixel of the bitmap that is shown in the corner.
    corner: [i32; 2],
}

/// Its place is in lines and low-resolution pixels, as the beam counts them.
struct ViewPort {
    address: u32,
    modes: u16,
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
    fields: Vec<Playfield>,
}

impl ViewPort {
    fn at(address: u32, view: u32, memory: &AmigaMemory) -> Self {
        let modes = memory.word(address + VP_MODES);
        let [across, down] = [HIRES, LACE].map(|mode| if modes & mode == 0 { 1 } else { 2 });
        let ([x, y], [width, height]) =
            (memory.point(address + VP_OFFSET), memory.point(address + VP_SIZE));
        let left = memory.signed_word(view + V_X_OFFSET) + x / across;
        let top = memory.signed_word(view + V_Y_OFFSET) + y / down;
        let field = |info| Playfield {
            planes: BitMap::at(memory.pointer(info + RI_BITMAP), memory).planes,
            corner: memory.point(info + RI_OFFSET),
        };
        let infos = memory.chain(address + VP_RAS_INFO, RI_NEXT);
        let fields =
            infos.take(if modes & DUAL_PLAYFIELD == 0 { 1 } else { 2 }).map(field).collect();
        Self {
            address,
            modes,
            left,
            right: left + width / across,
            top,
            bottom: top + height / down,
            fields,
        }
    }

    /// All but the colours. An interlaced ViewPort shows every other line of its bitmap.
    fn show(&self, list: &mut CopperList) {
        let is_hires = self.modes & HIRES != 0;
        // The width of a word on the screen, and how long after its fetch it appears.
        let (word, lead) = if is_hires { (8, 9) } else { (16, 17) };
        let is_scrolled = self.fields.iter().any(|field| field.corner[0] % 16 != 0);
        let earliest = self.left - lead - if is_scrolled { word - 1 } else { 0 };
        let start = (earliest.div_euclid(word) * word / 2).clamp(*FETCHES.start(), *FETCHES.end());
        let first_pixel = 2 * start + lead;
        // The hardware fetches in units of eight slots.
        let units =
            ((self.right - first_pixel + 15) / 16).clamp(1, (FETCHES.end() - start) / 8 + 1);
        list.set(DIWSTRT, (FIRST_LINE << 8 | self.left.clamp(0, 0xFF)) as u16);
        list.set(DIWSTOP, (LAST_LINE << 8 | self.right.clamp(0x100, 0x1FF) & 0xFF) as u16);
        list.set(DDFSTRT, start as u16);
        list.set(DDFSTOP, (start + 8 * (units - 1)) as u16);

        let (mut delays, mut depth) = (0, 0);
        for (parity, field) in (0..2).zip(self.fields.iter().cycle()) {
            let [x, y] = field.corner;
            let wanted = x - (self.left - first_pixel) * (16 / word);
            let first_word = (wanted + 15).div_euclid(16);
            delays |= ((16 * first_word - wanted) * word / 16) << (4 * parity);
            let rows = if self.modes & LACE == 0 { 1 } else { 2 };
            let row = field.planes.first().map_or(0, |plane| plane.bytes_per_row);
            list.set(BPL1MOD + 2 * parity, (rows * row - 2 * units * (16 / word)) as u16);
            // The odd and the even planes are a playfield each, or share one.
            let (skipped, step) = if self.fields.len() == 1 { (parity.into(), 2) } else { (0, 1) };
            for (number, plane) in
                (parity..6).step_by(2).zip(field.planes.iter().skip(skipped).step_by(step))
            {
                let address = plane.address_of([16 * first_word, y]);
                list.set(BPL1PTH + 4 * number, (address >> 16) as u16);
                list.set(BPL1PTH + 4 * number + 2, address as u16);
                depth = depth.max(number + 1);
            }
        }
        list.set(BPLCON1, delays as u16);
        list.set(BPLCON2, SPRITES_IN_FRONT | self.modes & SECOND_FIELD_IN_FRONT);
        list.wait(self.top, 0);
        list.set(BPLCON0, NO_PLANES | depth << 12 | self.modes & (HIRES | HAM | DUAL_PLAYFIELD));
    }
}

fn colours(view_port: u32, memory: &AmigaMemory) -> Vec<u16> {
    let map = memory.pointer(view_port + VP_COLOUR_MAP);
    let count = if map == 0 { 0 } else { memory.word(map + CM_COUNT).min(COLOURS) };
    (0..count.into())
        .map(|index: u32| memory.word(memory.pointer(map + CM_TABLE) + 2 * index))
        .collect()
}

/// MrgCop. Returns the bytes of the list, or `None` if there is no chip RAM for it.
pub fn merge(view: u32, graphics: u32, heap: &mut Heap, memory: &mut AmigaMemory) -> Option<u32> {
    let ports = memory.chain(view + V_VIEW_PORT, VP_NEXT).take(MOST_VIEW_PORTS);
    let ports = ports.map(|address| ViewPort::at(address, view, memory));
    let ports = Vec::from_iter(ports.filter(|port| port.modes & HIDDEN == 0));
    let (mut list, mut colour_moves) = (CopperList::default(), Vec::new());
    list.set(BPLCON0, NO_PLANES);
    for (index, port) in ports.iter().enumerate() {
        if index > 0 {
            list.wait(port.top - LINES_TO_PREPARE, 0);
        }
        colour_moves.push(list.instructions.len() as u32);
        for (register, colour) in (COLOR00..).step_by(2).zip(colours(port.address, memory)) {
            list.set(register, colour);
        }
        port.show(&mut list);
        let end = ports.get(index + 1).map_or(port.bottom, |next| port.bottom.min(next.top - 1));
        let room = MOST_INSTRUCTIONS.saturating_sub(list.instructions.len());
        for instruction in user_copper::instructions(port.address + VP_USER_LIST, memory).take(room)
        {
            match instruction {
                Instruction::Wait { line, .. } if port.top + line >= end => break,
                Instruction::Wait { line, column } => list.wait(port.top + line, column),
                Instruction::Move { register, value } => list.set(register, value),
            }
        }
        list.wait(end, 0);
        list.set(BPLCON0, NO_PLANES);
    }
    list.instructions.push([0xFFFF, 0xFFFE]);

    let start = make_room(view, list.instructions.len() as u16, graphics, heap, memory)?;
    let bytes =
        Vec::from_iter(list.instructions.as_flattened().iter().flat_map(|it| it.to_be_bytes()));
    memory.write(start, &bytes);
    for (port, index) in ports.iter().zip(colour_moves) {
        memory.set_long(port.address + VP_COLOUR_MOVES, start + 4 * index);
        memory.set_long(port.address + VP_VIEW, view);
    }
    Some(bytes.len() as u32)
}

/// Gives the View a list with room for `count` instructions, unless it has one.
fn make_room(
    view: u32,
    count: u16,
    graphics: u32,
    heap: &mut Heap,
    memory: &mut AmigaMemory,
) -> Option<u32> {
    let mut header = memory.pointer(view + V_LONG_FRAME_LIST);
    if header == 0 {
        header = heap.allocate_zeros(CRL_SIZEOF, 0, memory)?;
        memory.set_long(view + V_LONG_FRAME_LIST, header);
    }
    let (old, room) = (memory.pointer(header + CRL_START), memory.word(header + CRL_MAX_COUNT));
    if count <= room {
        return Some(old);
    }
    let start = heap.allocate(4 * u32::from(count), MEMF_CHIP)?;
    heap.free(old, 4 * u32::from(room));
    move_list(view, start, count, graphics, memory);
    Some(start)
}

/// Gives a View that has a list this place for it. If it is on show, the display follows.
pub fn move_list(view: u32, start: u32, count: u16, graphics: u32, memory: &mut AmigaMemory) {
    let header = memory.pointer(view + V_LONG_FRAME_LIST);
    let old = memory.pointer(header + CRL_START);
    memory.set_long(header + CRL_START, start);
    memory.set_word(header + CRL_MAX_COUNT, count);
    if [GB_ACTIVE_VIEW, GB_LONG_FRAME_LIST].map(|it| memory.pointer(graphics + it)) == [view, old] {
        memory.set_long(graphics + GB_LONG_FRAME_LIST, start);
    }
}

/// The View that this ViewPort was last merged into.
pub fn view_of(view_port: u32, memory: &AmigaMemory) -> Option<u32> {
    Some(memory.pointer(view_port + VP_VIEW)).filter(|&view| view != 0)
}

/// Puts a ViewPort's colours into the list that was last made from it.
pub fn show_colours(view_port: u32, memory: &mut AmigaMemory) {
    let moves = (memory.pointer(view_port + VP_COLOUR_MOVES)..).step_by(4);
    for ((address, register), colour) in
        moves.zip((COLOR00..).step_by(2)).zip(colours(view_port, memory))
    {
        if memory.word(address) != register {
            break;
        }
        memory.set_word(address + 2, colour);
    }
}

pub fn free_list(header: u32, heap: &mut Heap, memory: &AmigaMemory) {
    if header != 0 {
        heap.free(
            memory.pointer(header + CRL_START),
            4 * u32::from(memory.word(header + CRL_MAX_COUNT)),
        );
        heap.free(header, CRL_SIZEOF);
    }
}

/// FreeVPortCopLists.
pub fn forget(view_port: u32, heap: &mut Heap, memory: &mut AmigaMemory) {
    user_copper::free(memory.pointer(view_port + VP_USER_LIST), heap, memory);
    for field in [VP_COLOUR_MOVES, VP_VIEW, VP_USER_LIST] {
        memory.set_long(view_port + field, 0);
    }
}

/// A ColorMap that begins with the 32 colours at `defaults`.
pub fn new_colour_map(
    count: u16,
    defaults: u32,
    heap: &mut Heap,
    memory: &mut AmigaMemory,
) -> Option<u32> {
    let map = heap.allocate_zeros(CM_SIZEOF + 2 * u32::from(count), 0, memory)?;
    memory.set_word(map + CM_COUNT, count);
    memory.set_long(map + CM_TABLE, map + CM_SIZEOF);
    memory.write(map + CM_SIZEOF, &memory.bytes_at(defaults, 2 * u32::from(count.min(COLOURS))));
    Some(map)
}

pub fn free_colour_map(map: u32, heap: &mut Heap, memory: &AmigaMemory) {
    if map != 0 {
        heap.free(map, CM_SIZEOF + 2 * u32::from(memory.word(map + CM_COUNT)));
    }
}
