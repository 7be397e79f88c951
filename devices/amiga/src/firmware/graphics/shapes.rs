//! Ellipses, polygons and flood fills.

use super::bitmap::Rectangle;
use super::rast_port::{RP_AREA_INFO, RP_OUTLINE, RastPort, edges, line};

const AI_VECTORS: u32 = 0;
const AI_FLAGS: u32 = 8;
const AI_COUNT: u32 = 16;
const AI_MAX_COUNT: u32 = 18;

/// What an entry of an AreaInfo is. An ellipse has two: its centre and its radii.
#[derive(Clone, Copy)]
pub enum Vertex {
    Move,
    Draw,
    Ellipse,
}

/// The pixels of the bitmap that a shape covers, so that each is drawn once.
struct Coverage {
    bounds: Rectangle,
    pixels: Vec<bool>,
}

impl Coverage {
    fn new(bounds: Rectangle) -> Self {
        Self { pixels: vec![false; bounds.x.len() * bounds.y.len()], bounds }
    }

    fn at(&mut self, point @ [x, y]: [i32; 2]) -> Option<&mut bool> {
        let Rectangle { x: across, y: down } = &self.bounds;
        let index = || (y - down.start) as usize * across.len() + (x - across.start) as usize;
        self.bounds.contains(point).then(index).map(|index| &mut self.pixels[index])
    }

    fn fill(&self, port: &mut RastPort) {
        for (row, y) in self.pixels.chunks(self.bounds.x.len().max(1)).zip(self.bounds.y.clone()) {
            let mut x = self.bounds.x.start;
            for run in row.chunk_by(bool::eq) {
                if run[0] {
                    port.fill(&Rectangle::sized([x, y, run.len() as i32, 1]), None);
                }
                x += run.len() as i32;
            }
        }
        port.work += self.pixels.len() as u32 / 8;
    }
}

/// Close enough together that lines between them look round.
fn ellipse([x, y]: [i32; 2], radii: [i32; 2]) -> Vec<[i32; 2]> {
    let [a, b] = radii.map(|radius| i64::from(radius.abs()));
    let half_width = |dy: i64| match b {
        0 => a as i32,
        _ => ((4 * a * a * (b * b - dy * dy) / (b * b)).isqrt() as i32 + 1) / 2,
    };
    let right = (-b..=b).map(|dy| [x + half_width(dy), y + dy as i32]);
    right.chain((-b..=b).rev().map(|dy| [x - half_width(dy), y + dy as i32])).collect()
}

impl RastPort<'_> {
    pub fn draw_ellipse(&mut self, centre: [i32; 2], radii: [i32; 2]) {
        for point in edges(&ellipse(centre, radii)).flat_map(|[from, to]| line(from, to).skip(1)) {
            self.plot(point, true);
        }
    }

    /// Adds to the shapes that [`Self::end_area`] fills. Returns whether there was room.
    pub fn add_to_area(&mut self, kind: Vertex, points: &[[i32; 2]]) -> bool {
        let info = self.memory.pointer(self.address + RP_AREA_INFO);
        let count = u32::from(self.memory.word(info + AI_COUNT));
        let end = count + points.len() as u32;
        if info == 0 || end > self.memory.word(info + AI_MAX_COUNT).into() {
            return false;
        }
        for (index, &point) in (count..).zip(points) {
            self.memory.set_point(self.memory.pointer(info + AI_VECTORS) + 4 * index, point);
            self.memory.write(self.memory.pointer(info + AI_FLAGS) + index, &[kind as u8]);
        }
        self.memory.set_word(info + AI_COUNT, end as u16);
        true
    }

    /// Where shapes overlap they leave a hole, as with the blitter's fill.
    pub fn end_area(&mut self) {
        let shapes = self.take_shapes();
        let corners = || shapes.iter().flatten();
        let [x, y] = [0, 1].map(|axis| {
            let values = || corners().map(|corner| corner[axis]);
            values().min().unwrap_or(0)..values().max().map_or(0, |last| last + 1)
        });
        let mut coverage = Coverage::new(Rectangle { x, y }.within(&self.bitmap.bounds));
        let sides = || shapes.iter().flat_map(|shape| edges(shape));
        let Rectangle { x: across, y: down } = coverage.bounds.clone();
        for [[x0, y0], [x1, y1]] in sides() {
            let rows = y0.min(y1).max(down.start)..y0.max(y1).min(down.end);
            self.work += rows.len() as u32;
            if self.is_spent() {
                return;
            }
            for y in rows {
                let x = x0
                    + (i64::from(x1 - x0) * i64::from(y - y0)).div_euclid((y1 - y0).into()) as i32;
                if let Some(is_crossed) = coverage.at([(x + 1).max(across.start), y]) {
                    *is_crossed ^= true;
                }
            }
        }
        for row in coverage.pixels.chunks_mut(across.len().max(1)) {
            (1..row.len()).for_each(|x| row[x] ^= row[x - 1]);
        }
        for point in sides().flat_map(|[from, to]| line(from, to)) {
            self.work += 1;
            if self.is_spent() {
                return;
            } else if let Some(is_covered) = coverage.at(point) {
                *is_covered = true;
            }
        }
        coverage.fill(self);
        shapes.iter().for_each(|shape| self.outline(shape));
    }

    fn take_shapes(&mut self) -> Vec<Vec<[i32; 2]>> {
        let info = self.memory.pointer(self.address + RP_AREA_INFO);
        let mut shapes: Vec<Vec<_>> = Vec::new();
        if info == 0 {
            return shapes;
        }
        let [vectors, flags] = [AI_VECTORS, AI_FLAGS].map(|it| self.memory.pointer(info + it));
        let mut indexes = 0..u32::from(self.memory.word(info + AI_COUNT));
        self.memory.set_word(info + AI_COUNT, 0);
        while let Some(index) = indexes.next().filter(|_| !self.is_spent()) {
            let point = self.memory.point(vectors + 4 * index);
            match (self.memory.byte(flags + index), shapes.last_mut()) {
                (kind, Some(shape)) if kind == Vertex::Draw as u8 => shape.push(point),
                (kind, _) if kind == Vertex::Ellipse as u8 => {
                    let shape = ellipse(point, self.memory.point(vectors + 4 * index + 4));
                    indexes.next();
                    self.work += shape.len() as u32;
                    shapes.push(shape);
                }
                _ => shapes.push(vec![point]),
            }
        }
        shapes
    }

    /// Fills all that has the colour of `start`, or with `to_outline` all up to the outline pen.
    pub fn flood(&mut self, start: [i32; 2], to_outline: bool) {
        let pens = (1_u16 << self.bitmap.planes.len()).wrapping_sub(1) as u8;
        let outline = self.memory.byte(self.address + RP_OUTLINE) & pens;
        let own = self.bitmap.pen_at(start, self.memory);
        let mut coverage = Coverage::new(self.bitmap.bounds.clone());
        let mut open = vec![start];
        while let Some(point @ [x, y]) = open.pop() {
            let Some(is_covered @ false) = coverage.at(point) else { continue };
            let pen = self.bitmap.pen_at(point, self.memory);
            self.work += 1;
            if (to_outline && pen != outline) || (!to_outline && pen == own) {
                *is_covered = true;
                open.extend([[x, y - 1], [x, y + 1], [x - 1, y], [x + 1, y]]);
            }
        }
        coverage.fill(self);
    }
}
