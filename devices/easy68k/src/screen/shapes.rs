//! Lines, rectangles and ellipses as Windows draws them. A shape paints each pixel once, which the
//! inverting modes rely on, and costs time only for the rows that can be seen.

use std::ops::Range;

use super::canvas::{Area, Canvas, Ink};

pub type Point = (i32, i32);

#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub ink: Ink,
    /// At least 1.
    pub width: i32,
}

/// Draws a line. A thin one lacks its last pixel.
pub fn line(canvas: &mut Canvas, from: Point, to: Point, stroke: Stroke) {
    if stroke.width == 1 {
        thin_line(canvas, from, to, stroke.ink);
    } else {
        wide_line(canvas, from, to, stroke);
    }
}

/// Bresenham's line. An exact tie goes to the smaller coordinate.
fn thin_line(canvas: &mut Canvas, from: Point, to: Point, ink: Ink) {
    let is_steep = (to.1 - from.1).abs() > (to.0 - from.0).abs();
    let along_first = |(x, y): Point| if is_steep { (y, x) } else { (x, y) };
    let ((mut along, mut across), end) = (along_first(from), along_first(to));
    let (length, drift) = (end.0 - along, end.1 - across);
    let mut error = -length.abs() + i32::from(drift < 0);
    for _ in 0..length.abs() {
        let (x, y) = along_first((along, across));
        canvas.plot(x, y, ink);
        along += length.signum();
        error += 2 * drift.abs();
        if error > 0 {
            across += drift.signum();
            error -= 2 * length.abs();
        }
    }
}

/// All that lies within half the pen's width of the segment, which gives it round ends.
fn wide_line(canvas: &mut Canvas, from: Point, to: Point, stroke: Stroke) {
    let radius = f64::from(stroke.width) / 2.0;
    // An even width has no middle pixel, and reaches one further up and left.
    let centre = if stroke.width % 2 == 0 { -0.5 } else { 0.0 };
    let ends = [from, to].map(|(x, y)| (f64::from(x) + centre, f64::from(y) + centre));
    let (dx, dy) = (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1);
    let length = (dx * dx + dy * dy).sqrt();
    let bounds = Area::between(from, to);
    for y in canvas.visible_rows(bounds.top - stroke.width..bounds.bottom + stroke.width) {
        let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut include = |x: f64| (left, right) = (left.min(x), right.max(x));
        for (end_x, end_y) in ends {
            let rise = f64::from(y) - end_y;
            if rise.abs() <= radius {
                let reach = (radius * radius - rise * rise).sqrt();
                include(end_x - reach);
                include(end_x + reach);
            }
        }
        for side in [radius, -radius].into_iter().filter(|_| dy != 0.0) {
            let (side_x, side_y) = (ends[0].0 + side * dy / length, ends[0].1 - side * dx / length);
            let fraction = (f64::from(y) - side_y) / dy;
            if (0.0..=1.0).contains(&fraction) {
                include(side_x + fraction * dx);
            }
        }
        if left <= right {
            canvas.span(y, left.ceil() as i32..right.floor() as i32 + 1, stroke.ink);
        }
    }
}

/// The outer and inner edges of a pen that is centred on the outermost pixels of `area`.
fn pen_edges(area: Area, width: i32) -> (Area, Area) {
    let grown = |before: i32, after: i32| Area {
        left: area.left - before,
        top: area.top - before,
        right: area.right + after,
        bottom: area.bottom + after,
    };
    let (before, after) = (width / 2, (width - 1) / 2);
    (grown(before, after), grown(before - width, after - width))
}

pub fn rectangle(canvas: &mut Canvas, area: Area, stroke: Stroke, fill: Option<Ink>) {
    let (outer, inner) = pen_edges(area, stroke.width);
    let corner = Area::new(0, 0, stroke.width, stroke.width);
    for y in canvas.visible_rows(outer.top..outer.bottom) {
        let depth = (y - outer.top).min(outer.bottom - 1 - y);
        let inset = if depth < stroke.width / 2 { ellipse_row(corner, depth).start } else { 0 };
        let inside =
            if (inner.top..inner.bottom).contains(&y) { inner.left..inner.right } else { 0..0 };
        outlined_row(canvas, y, outer.left + inset..outer.right - inset, inside, stroke.ink, fill);
    }
}

pub fn ellipse(canvas: &mut Canvas, area: Area, stroke: Stroke, fill: Option<Ink>) {
    let (outer, inner) = pen_edges(area, stroke.width);
    for y in canvas.visible_rows(outer.top..outer.bottom) {
        let row = ellipse_row(outer, y);
        // No inside pixel has a side on the outside, so a flood fill cannot leak.
        let mut inside = row.start + 1..row.end - 1;
        let within_pen = (stroke.width > 1).then(|| ellipse_row(inner, y));
        for limit in
            [ellipse_row(outer, y - 1), ellipse_row(outer, y + 1)].iter().chain(&within_pen)
        {
            inside = inside.start.max(limit.start)..inside.end.min(limit.end);
        }
        outlined_row(canvas, y, row, inside, stroke.ink, fill);
    }
}

/// The columns of row `y` that lie in the ellipse that touches all four edges of `area`.
fn ellipse_row(area: Area, y: i32) -> Range<i32> {
    let (width, height) = (area.right - area.left, area.bottom - area.top);
    if width <= 0 || !(area.top..area.bottom).contains(&y) {
        return 0..0;
    }
    let rise = 2 * (y - area.top) + 1 - height;
    let rise = if rise.abs() <= 1 { 0.0 } else { f64::from(rise) / f64::from(height) };
    let inset = (f64::from(width) / 2.0 * (1.0 - (1.0 - rise * rise).sqrt())).round() as i32;
    let inset = inset.min((width - 1) / 2);
    area.left + inset..area.right - inset
}

fn outlined_row(
    canvas: &mut Canvas,
    y: i32,
    row: Range<i32>,
    inside: Range<i32>,
    outline: Ink,
    fill: Option<Ink>,
) {
    if inside.is_empty() {
        return canvas.span(y, row, outline);
    }
    canvas.span(y, row.start..inside.start, outline);
    canvas.span(y, inside.end..row.end, outline);
    if let Some(fill) = fill {
        canvas.span(y, inside, fill);
    }
}
