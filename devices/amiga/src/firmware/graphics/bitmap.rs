//! Bit planes in the guest's memory, and copying between them.

use std::ops::Range;

use crate::memory::AmigaMemory;

const BM_BYTES_PER_ROW: u32 = 0;
const BM_ROWS: u32 = 2;
pub const BM_DEPTH: u32 = 5;
pub const BM_PLANES: u32 = 8;
pub const BM_SIZEOF: u32 = 40;
pub const MOST_PLANES: u8 = 8;
/// The blitter reaches no further, across or down.
const LARGEST_SIDE: i32 = 1024;
/// The minterm that copies the source.
pub const COPY: u8 = 0xC0;

/// The ends are not part of it.
#[derive(Clone, Debug)]
pub struct Rectangle {
    pub x: Range<i32>,
    pub y: Range<i32>,
}

impl Rectangle {
    pub fn between([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { x: left..right + 1, y: top..bottom + 1 }
    }

    pub fn sized([left, top, width, height]: [i32; 4]) -> Self {
        Self { x: left..left + width, y: top..top + height }
    }

    pub fn within(&self, other: &Self) -> Self {
        let common = |a: &Range<i32>, b: &Range<i32>| a.start.max(b.start)..a.end.min(b.end);
        Self { x: common(&self.x, &other.x), y: common(&self.y, &other.y) }
    }

    pub fn moved(&self, [dx, dy]: [i32; 2]) -> Self {
        Self { x: self.x.start + dx..self.x.end + dx, y: self.y.start + dy..self.y.end + dy }
    }

    pub fn contains(&self, [x, y]: [i32; 2]) -> bool {
        self.x.contains(&x) && self.y.contains(&y)
    }

    /// Each byte of a plane that it touches: its leftmost pixel, and the bits that lie inside.
    pub fn bytes(&self) -> impl Iterator<Item = ([i32; 2], u8)> + use<> {
        let Range { start, end } = self.x;
        let rows = if start < end { self.y.clone() } else { 0..0 };
        rows.flat_map(move |y| {
            (start & !7..end).step_by(8).map(move |x| {
                let bits = 0xFF >> (start - x).max(0) & 0xFF << (x + 8 - end).max(0);
                ([x, y], bits as u8)
            })
        })
    }
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub address: u32,
    pub bytes_per_row: i32,
}

impl Plane {
    pub fn address_of(self, [x, y]: [i32; 2]) -> u32 {
        self.address.wrapping_add_signed(y.wrapping_mul(self.bytes_per_row).wrapping_add(x >> 3))
    }

    /// Eight pixels, from any one on.
    pub fn bits(self, point: [i32; 2], memory: &AmigaMemory) -> u8 {
        (memory.word(self.address_of(point)) << (point[0] & 7) >> 8) as u8
    }
}

pub struct BitMap {
    pub planes: Vec<Plane>,
    pub bounds: Rectangle,
}

/// What a blit takes, and how it joins that to what is there.
pub struct Source {
    pub bitmap: BitMap,
    /// From a pixel of the destination to its pixel here.
    pub offset: [i32; 2],
    /// The blitter's: A is the stencil, B the source and C the destination.
    pub minterm: u8,
    /// As large as a plane of the source.
    pub stencil: Option<u32>,
}

pub fn bytes_per_row(width: i32) -> u32 {
    (width as u16 as u32).div_ceil(16) * 2
}

pub fn plane_size(width: i32, height: i32) -> u32 {
    bytes_per_row(width) * u32::from(height as u16)
}

impl BitMap {
    /// InitBitMap, which leaves the pointers to the planes as they are.
    pub fn init(address: u32, [depth, width, height]: [i32; 3], memory: &mut AmigaMemory) {
        memory.set_word(address + BM_BYTES_PER_ROW, bytes_per_row(width) as u16);
        memory.set_word(address + BM_ROWS, height as u16);
        memory.write(address + BM_DEPTH - 1, &[0, depth as u8, 0, 0]);
    }

    pub fn at(address: u32, memory: &AmigaMemory) -> Self {
        let [bytes_per_row, rows] =
            [BM_BYTES_PER_ROW, BM_ROWS].map(|field| i32::from(memory.word(address + field)));
        let depth = if address == 0 { 0 } else { memory.byte(address + BM_DEPTH).min(MOST_PLANES) };
        let plane = |index: u32| Plane {
            address: memory.pointer(address + BM_PLANES + 4 * index),
            bytes_per_row,
        };
        Self {
            planes: (0..depth.into()).map(plane).collect(),
            bounds: Rectangle {
                x: 0..LARGEST_SIDE.min(8 * bytes_per_row),
                y: 0..LARGEST_SIDE.min(rows),
            },
        }
    }

    pub fn pen_at(&self, point: [i32; 2], memory: &AmigaMemory) -> u8 {
        self.planes.iter().rev().fold(0, |pen, plane| pen << 1 | plane.bits(point, memory) >> 7)
    }

    /// Changes the planes of `plane_mask`. The two bitmaps may overlap. Gives the bytes written.
    pub fn blit(
        &self,
        area: &Rectangle,
        source: &Source,
        plane_mask: u8,
        memory: &mut AmigaMemory,
    ) -> u32 {
        let (area, [dx, dy]) = (area.within(&self.bounds), source.offset);
        let mut written = 0;
        for (index, (plane, &from)) in self.planes.iter().zip(&source.bitmap.planes).enumerate() {
            if plane_mask >> index & 1 == 0 {
                continue;
            }
            let result = |(point @ [x, y], inside): ([i32; 2], u8)| {
                let read = |plane: Plane| plane.bits([x + dx, y + dy], memory);
                let stencil =
                    source.stencil.map_or(0xFF, |address| read(Plane { address, ..from }));
                let old = plane.bits(point, memory);
                let new = combine(source.minterm, [stencil, read(from), old]);
                (plane.address_of(point), new & inside | old & !inside)
            };
            for (address, byte) in Vec::from_iter(area.bytes().map(result)) {
                memory.write(address, &[byte]);
                written += 1;
            }
        }
        written
    }
}

/// BltMaskBitMapRastPort's two documented minterms mean the source and its inverse, whatever their
/// bits say. The destination stays as it is outside the stencil.
pub fn through_stencil(minterm: u8) -> u8 {
    const KEEP_OUTSIDE: u8 = 0x0A;
    let inside = match minterm & 0xF0 {
        0xE0 => COPY,
        0x20 => !COPY & 0xF0,
        other => other,
    };
    inside | KEEP_OUTSIDE
}

fn combine(minterm: u8, [a, b, c]: [u8; 3]) -> u8 {
    let term = |index: u8| {
        let pick = |bits: u8, place: u8| if index & place != 0 { bits } else { !bits };
        pick(a, 4) & pick(b, 2) & pick(c, 1)
    };
    (0..8).filter(|index| minterm >> index & 1 != 0).fold(0, |bits, index| bits | term(index))
}
