//! The bitmap that text and graphics share.

use std::ops::Range;

pub const BLACK: u32 = 0xFF00_0000;

/// A box of pixels. Right and bottom are just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The box that includes both corners, in whichever order they come.
    pub fn between((x1, y1): (i32, i32), (x2, y2): (i32, i32)) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2) + 1, bottom: y1.max(y2) + 1 }
    }
}

/// A colour, and how it combines with the pixel under it: any bitwise function of that pixel can
/// be written as `pixel & keep ^ flip`.
#[derive(Clone, Copy, Debug)]
pub struct Ink {
    keep: u32,
    flip: u32,
}

impl Ink {
    pub fn plain(colour: u32) -> Self {
        Self { keep: 0, flip: colour }
    }

    /// The ink for one of the 16 drawing modes of task 92.
    pub fn new(colour: u32, mode: u8) -> Self {
        let combine = |pixel: u32| match mode {
            0 => 0,
            1 => !0,
            2 => pixel,
            3 => !pixel,
            5 => !colour,
            6 => colour | !pixel,
            7 => colour & !pixel,
            8 => !colour | pixel,
            9 => !colour & pixel,
            10 => colour | pixel,
            11 => !(colour | pixel),
            12 => colour & pixel,
            13 => !(colour & pixel),
            14 => colour ^ pixel,
            15 => !(colour ^ pixel),
            _ => colour,
        };
        Self { keep: (combine(0) ^ combine(!0)) & !BLACK, flip: combine(0) | BLACK }
    }
}

pub struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
    /// Where the top row starts in `pixels`, which is a ring so that scrolling moves nothing.
    origin: usize,
    /// Pixels painted since [`Self::take_painted`], which decides a task's cost.
    painted: u64,
    /// All the rows that have changed since [`Self::present`] lie within these.
    unshown: Range<i32>,
    pub watched: Vec<(i32, i32)>,
    pub touched_watched: bool,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            pixels: vec![BLACK; width * height],
            origin: 0,
            painted: 0,
            unshown: 0..height as i32,
            watched: Vec::new(),
            touched_watched: false,
        }
    }

    pub fn width(&self) -> i32 {
        self.width as i32
    }

    pub fn height(&self) -> i32 {
        self.height as i32
    }

    pub fn whole(&self) -> Area {
        Area::new(0, 0, self.width(), self.height())
    }

    /// Makes the canvas this size, and black.
    pub fn reset(&mut self, width: usize, height: usize) {
        (self.width, self.height, self.origin) = (width, height, 0);
        self.pixels.clear();
        self.pixels.resize(width * height, BLACK);
        self.unshown = 0..self.height();
        self.record(self.whole());
    }

    /// Row after row from the top.
    pub fn pixels(&mut self) -> &mut [u32] {
        self.pixels.rotate_left(std::mem::take(&mut self.origin));
        &mut self.pixels
    }

    pub fn copy_to(&self, copy: &mut Vec<u32>) {
        copy.clear();
        copy.extend_from_slice(&self.pixels[self.origin..]);
        copy.extend_from_slice(&self.pixels[..self.origin]);
    }

    /// As [`Self::copy_to`], but counted as painting, since the program asked for it. `front` is
    /// empty, or as the last call left it.
    pub fn present(&mut self, front: &mut Vec<u32>) {
        let (height, width) = (self.height(), self.width);
        let rows = std::mem::replace(&mut self.unshown, Range { start: height, end: 0 });
        if front.len() == self.pixels.len() && rows.len() < self.height {
            for y in rows {
                front[y as usize * width..][..width].copy_from_slice(self.row(y));
            }
        } else {
            self.copy_to(front);
        }
        self.painted += self.pixels.len() as u64;
    }

    pub fn take_painted(&mut self) -> u64 {
        std::mem::take(&mut self.painted)
    }

    /// The part of these rows that is on the canvas.
    pub fn visible_rows(&self, rows: Range<i32>) -> Range<i32> {
        rows.start.max(0)..rows.end.min(self.height())
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> Option<usize> {
        ((x as usize) < self.width && (y as usize) < self.height)
            .then(|| self.row_start(y) + x as usize)
    }

    #[inline]
    fn row_start(&self, y: i32) -> usize {
        let start = self.origin + y as usize * self.width;
        start.checked_sub(self.pixels.len()).unwrap_or(start)
    }

    pub(super) fn row(&mut self, y: i32) -> &mut [u32] {
        let start = self.row_start(y);
        &mut self.pixels[start..start + self.width]
    }

    fn clip(&self, area: Area) -> Option<Area> {
        let Range { start: top, end: bottom } = self.visible_rows(area.top..area.bottom);
        let (left, right) = (area.left.max(0), area.right.min(self.width()));
        (left < right && top < bottom).then_some(Area { left, top, right, bottom })
    }

    #[inline]
    pub(super) fn record(&mut self, Area { left, top, right, bottom }: Area) {
        self.painted += ((right - left) * (bottom - top)) as u64;
        self.unshown = self.unshown.start.min(top)..self.unshown.end.max(bottom);
        for (x, y) in &self.watched {
            self.touched_watched |= (left..right).contains(x) && (top..bottom).contains(y);
        }
    }

    pub fn get(&self, x: i32, y: i32) -> Option<u32> {
        self.index(x, y).map(|index| self.pixels[index])
    }

    #[inline]
    pub fn plot(&mut self, x: i32, y: i32, ink: Ink) {
        if let Some(index) = self.index(x, y) {
            let pixel = &mut self.pixels[index];
            *pixel = *pixel & ink.keep ^ ink.flip;
            self.record(Area::new(x, y, 1, 1));
        }
    }

    pub fn span(&mut self, y: i32, columns: Range<i32>, ink: Ink) {
        self.fill(Area { left: columns.start, top: y, right: columns.end, bottom: y + 1 }, ink);
    }

    pub fn fill(&mut self, area: Area, ink: Ink) {
        let Some(area) = self.clip(area) else { return };
        for y in area.top..area.bottom {
            let pixels = &mut self.row(y)[area.left as usize..area.right as usize];
            if ink.keep == 0 {
                pixels.fill(ink.flip);
            } else {
                pixels.iter_mut().for_each(|pixel| *pixel = *pixel & ink.keep ^ ink.flip);
            }
        }
        self.record(area);
    }

    /// Paints `cell` from a picture of its size.
    pub fn stamp(&mut self, cell: Area, picture: &[u32]) {
        let Some(area) = self.clip(cell) else { return };
        for y in area.top..area.bottom {
            let first = (y - cell.top) * (cell.right - cell.left) + area.left - cell.left;
            let pixels = &mut self.row(y)[area.left as usize..area.right as usize];
            let source = &picture[first as usize..][..pixels.len()];
            // The usual font's rows are copied in line, since a call would cost more than they do.
            match <&mut [u32; 8]>::try_from(&mut *pixels) {
                Ok(pixels) => pixels.copy_from_slice(source),
                Err(_) => pixels.copy_from_slice(source),
            }
        }
        self.record(area);
    }

    /// Moves everything up, and blackens the strip that this leaves.
    pub fn scroll_up(&mut self, rows: i32) {
        let rows = rows.min(self.height());
        self.fill(Area::new(0, 0, self.width(), rows), Ink::plain(BLACK));
        self.origin = self.row_start(rows) % self.pixels.len();
        self.unshown = 0..self.height();
        self.touched_watched |= !self.watched.is_empty();
    }

    /// Moves what is in `area` by a step in one direction, and blackens the strip that this leaves.
    pub fn shift(&mut self, area: Area, right: i32, down: i32) {
        let Some(area) = self.clip(area) else { return };
        let rows: Vec<_> = (area.top..area.bottom).map(|y| self.row_start(y)).collect();
        let columns = area.left as usize..area.right as usize;
        shift_block(&mut self.pixels, &rows, columns, right, down, BLACK);
        self.record(area);
    }
}

/// Moves the block of `items` at these `columns` of the rows that start at `rows`, either sideways
/// or up or down, and puts `blank` where it has left.
pub fn shift_block<T: Copy>(
    items: &mut [T],
    rows: &[usize],
    columns: Range<usize>,
    right: i32,
    down: i32,
    blank: T,
) {
    let part = |start: usize| start + columns.start..start + columns.end;
    let step = (right.unsigned_abs() as usize).min(columns.len());
    for turn in 0..rows.len() {
        let index = if down > 0 { rows.len() - 1 - turn } else { turn };
        let target = part(rows[index]);
        match index.checked_add_signed(-down as isize).and_then(|from| rows.get(from)) {
            Some(&from) => items.copy_within(part(from), target.start),
            None => items[target.clone()].fill(blank),
        }
        let row = &mut items[target];
        if right > 0 {
            row.rotate_right(step);
            row[..step].fill(blank);
        } else {
            row[..step].fill(blank);
            row.rotate_left(step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presenting_what_changed_gives_the_whole_picture() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut canvas, mut front, mut whole) = (Canvas::new(12, 9), Vec::new(), Vec::new());
        for round in 0..2000 {
            let [x, y, width, height] = [(); 4].map(|()| random.i32(-2..12));
            let (area, ink) = (Area::new(x, y, width, height), Ink::plain(round));
            match random.u8(..12) {
                0 => canvas.scroll_up(random.i32(1..4)),
                1 => canvas.reset(12, random.usize(8..10)),
                2 => canvas.shift(area, 0, 1),
                3 | 4 => canvas.fill(area, ink),
                5..8 => canvas.plot(x, y, ink),
                _ => {
                    canvas.present(&mut front);
                    canvas.copy_to(&mut whole);
                    assert_eq!(front, whole, "round {round}");
                }
            }
        }
    }
}
