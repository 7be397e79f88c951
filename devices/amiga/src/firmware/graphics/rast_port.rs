//! Drawing with a RastPort's pens, mode and patterns. There are no layers, and all is clipped to the
//! bitmap.

use super::bitmap::{BitMap, COPY, Plane, Rectangle, Source};
use crate::memory::AmigaMemory;

pub const RP_BITMAP: u32 = 4;
const RP_AREA_PATTERN: u32 = 8;
pub const RP_AREA_INFO: u32 = 16;
const RP_MASK: u32 = 24;
const RP_FOREGROUND: u32 = 25;
const RP_BACKGROUND: u32 = 26;
pub const RP_OUTLINE: u32 = 27;
const RP_DRAW_MODE: u32 = 28;
const RP_AREA_PATTERN_SIZE: u32 = 29;
const RP_LINE_PATTERN_BIT: u32 = 31;
const RP_FLAGS: u32 = 32;
const RP_LINE_PATTERN: u32 = 34;
const RP_POSITION: u32 = 36;
pub const RP_FONT: u32 = 52;

const JAM2: u8 = 1;
const COMPLEMENT: u8 = 2;
const INVERSVID: u8 = 4;
const AREAOUTLINE: u16 = 8;

/// Far more than any one call of a real program does. A call gives up beyond it.
const MOST_WORK: u32 = 1 << 22;

pub struct RastPort<'a> {
    pub memory: &'a mut AmigaMemory,
    pub address: u32,
    pub bitmap: BitMap,
    pub plane_mask: u8,
    foreground: u8,
    background: u8,
    mode: u8,
    /// Bytes read or written so far, from which the call's time is reckoned.
    pub work: u32,
}

impl<'a> RastPort<'a> {
    pub fn at(address: u32, memory: &'a mut AmigaMemory) -> Self {
        let [plane_mask, foreground, background, mode] =
            [RP_MASK, RP_FOREGROUND, RP_BACKGROUND, RP_DRAW_MODE]
                .map(|it| memory.byte(address + it));
        let bitmap = BitMap::at(memory.pointer(address + RP_BITMAP), memory);
        Self { memory, address, bitmap, plane_mask, foreground, background, mode, work: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.work > MOST_WORK
    }

    pub fn position(&self) -> [i32; 2] {
        self.memory.point(self.address + RP_POSITION)
    }

    pub fn move_to(&mut self, point: [i32; 2]) {
        self.memory.set_point(self.address + RP_POSITION, point);
    }

    /// Draws the `inside` bits of one byte of each plane: those of the plane's `pattern` as
    /// foreground, and the others as background.
    fn stamp(&mut self, point: [i32; 2], inside: u8, pattern: impl Fn(usize, &AmigaMemory) -> u8) {
        for (index, plane) in self.bitmap.planes.iter().enumerate() {
            let everywhere = |byte: u8| 0_u8.wrapping_sub(byte >> index & 1);
            let inside = inside & everywhere(self.plane_mask);
            let pattern = pattern(index, self.memory);
            let front = inside & if self.mode & INVERSVID == 0 { pattern } else { !pattern };
            let back = if self.mode & JAM2 == 0 { 0 } else { inside & !front };
            let address = plane.address_of(point);
            let old = self.memory.byte(address);
            let new = if self.mode & COMPLEMENT == 0 {
                old & !(front | back)
                    | front & everywhere(self.foreground)
                    | back & everywhere(self.background)
            } else {
                old ^ front
            };
            self.memory.write(address, &[new]);
        }
        self.work += self.bitmap.planes.len() as u32;
    }

    /// Returns whether the pixel is in the bitmap.
    pub fn plot(&mut self, point: [i32; 2], is_foreground: bool) -> bool {
        self.work += 1;
        let is_inside = self.bitmap.bounds.contains(point);
        if is_inside {
            self.stamp(point, 0x80 >> (point[0] & 7), |_, _| if is_foreground { 0xFF } else { 0 });
        }
        is_inside
    }

    /// Fills with the area pattern, through a stencil if there is one. The stencil's first word lies
    /// on that of the area.
    pub fn fill(&mut self, area: &Rectangle, stencil: Option<Plane>) {
        let pattern = self.memory.pointer(self.address + RP_AREA_PATTERN);
        // A negative size means a pattern for each plane.
        let size = self.memory.byte(self.address + RP_AREA_PATTERN_SIZE).cast_signed();
        let rows = 1_u32 << size.unsigned_abs().min(10);
        for (point @ [x, y], inside) in area.within(&self.bitmap.bounds).bytes() {
            let place = [x - (area.x.start & !15), y - area.y.start];
            let inside = inside & stencil.map_or(0xFF, |stencil| stencil.bits(place, self.memory));
            self.stamp(point, inside, |plane, memory| {
                let row = y as u32 % rows + if size < 0 { plane as u32 * rows } else { 0 };
                if pattern == 0 { 0xFF } else { memory.byte(pattern + 2 * row + x as u32 / 8 % 2) }
            });
        }
    }

    /// Draws a picture of one plane, whose pixel `first` goes to the area's corner.
    pub fn template(&mut self, area: &Rectangle, template: Plane, first: i32) {
        for (point @ [x, y], inside) in area.within(&self.bitmap.bounds).bytes() {
            let bits = template.bits([x - area.x.start + first, y - area.y.start], self.memory);
            self.stamp(point, inside, |_, _| bits);
        }
    }

    /// Sets an area to one pen, whatever the mode and the patterns.
    pub fn set(&mut self, area: &Rectangle, pen: u8) {
        self.with_pen(pen, |port| {
            for (point, inside) in area.within(&port.bitmap.bounds).bytes() {
                port.stamp(point, inside, |_, _| 0xFF);
            }
        });
    }

    /// Clears to 0, or in JAM2 to the background.
    pub fn clear(&mut self, area: &Rectangle) {
        self.set(area, if self.mode & JAM2 == 0 { 0 } else { self.background });
    }

    fn with_pen(&mut self, pen: u8, draw: impl FnOnce(&mut Self)) {
        let before = (self.foreground, self.mode);
        (self.foreground, self.mode) = (pen, 0);
        draw(self);
        (self.foreground, self.mode) = before;
    }

    /// Draws the edges between these corners, if the RastPort asks for outlines.
    pub fn outline(&mut self, corners: &[[i32; 2]]) {
        if self.memory.word(self.address + RP_FLAGS) & AREAOUTLINE != 0 {
            self.with_pen(self.memory.byte(self.address + RP_OUTLINE), |port| {
                for point in edges(corners).flat_map(|[from, to]| line(from, to)) {
                    if port.is_spent() {
                        break;
                    }
                    port.plot(point, true);
                }
            });
        }
    }

    /// Draws from the pen's position with the line pattern, and moves it.
    pub fn draw_to(&mut self, end: [i32; 2]) {
        let pattern = self.memory.word(self.address + RP_LINE_PATTERN);
        let mut bit = self.memory.byte(self.address + RP_LINE_PATTERN_BIT);
        for point in line(self.position(), end) {
            self.plot(point, pattern >> (bit % 16) & 1 != 0);
            bit = bit.wrapping_sub(1);
        }
        self.memory.write(self.address + RP_LINE_PATTERN_BIT, &[bit.wrapping_add(1) % 16]);
        self.move_to(end);
    }

    pub fn blit(&mut self, area: &Rectangle, source: &Source) {
        self.work += 2 * self.bitmap.blit(area, source, self.plane_mask, self.memory);
    }

    /// Moves an area's contents by `-offset`, and leaves the background behind.
    pub fn scroll(&mut self, area: &Rectangle, offset: [i32; 2]) {
        let kept = area.moved(offset.map(|it| -it)).within(area);
        let bitmap = BitMap::at(self.memory.pointer(self.address + RP_BITMAP), self.memory);
        self.blit(&kept, &Source { bitmap, offset, minterm: COPY, stencil: None });
        let Rectangle { x, y } = area.clone();
        for side in [
            Rectangle { x: x.start..kept.x.start, y: y.clone() },
            Rectangle { x: kept.x.end..x.end, y: y.clone() },
            Rectangle { x: x.clone(), y: y.start..kept.y.start },
            Rectangle { x, y: kept.y.end..y.end },
        ] {
            self.set(&side.within(area), self.background);
        }
    }
}

/// Each side of a closed shape.
pub fn edges(corners: &[[i32; 2]]) -> impl Iterator<Item = [[i32; 2]; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The pixels of a line, with both its ends.
pub fn line(from: [i32; 2], to: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let steps = i64::from((to[0] - from[0]).abs().max((to[1] - from[1]).abs()));
    (0..=steps).map(move |step| {
        [0, 1].map(|axis| {
            let distance = i64::from(to[axis] - from[axis]);
            from[axis] + (2 * distance * step + steps).div_euclid(2 * steps.max(1)) as i32
        })
    })
}
