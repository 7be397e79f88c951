//! Where the frames of a picture lie on the canvas.

use trap15_assets::{Point, Rect, Size};

/// The picture's frames are counted row by row. Some of them are shown, in rows of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub picture: Size,
    pub frame: Size,
    first: usize,
    count: usize,
    columns: usize,
}

impl Arrangement {
    /// Every frame. Without `columns`, a sheet keeps its rows and a stack is laid out to be wide.
    pub fn new(picture: Size, frame: Option<Size>, columns: Option<usize>) -> Self {
        let divides = |frame: &Size| {
            picture.width.is_multiple_of(frame.width) && picture.height.is_multiple_of(frame.height)
        };
        let frame = frame.filter(divides).unwrap_or(picture);
        let across = picture.width / frame.width;
        let count = across * (picture.height / frame.height);
        let wide = (2 * count * frame.height).div_ceil(frame.width).isqrt();
        let columns = columns.unwrap_or(if across > 1 { across } else { wide }).clamp(1, count);
        Self { picture, frame, first: 0, count, columns }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn only(self, frame: usize) -> Self {
        Self { first: frame % self.count, count: 1, columns: 1, ..self }
    }

    pub fn size(&self) -> Size {
        let rows = self.count.div_ceil(self.columns);
        Size { width: self.columns * self.frame.width, height: rows * self.frame.height }
    }

    /// The area of the picture that has the frame under a point of the canvas.
    pub fn frame_at(&self, [x, y]: Point) -> Option<Rect> {
        let Size { width, height } = self.frame;
        let place = y / height * self.columns + x / width;
        let (number, across) = (self.first + place, self.picture.width / width);
        let area = Rect { x: number % across * width, y: number / across * height, width, height };
        (x / width < self.columns && place < self.count).then_some(area)
    }

    pub fn picture_point(&self, point @ [x, y]: Point) -> Option<Point> {
        let frame = self.frame_at(point)?;
        Some([frame.x + x % frame.width, frame.y + y % frame.height])
    }

    pub fn canvas_point(&self, [x, y]: Point) -> Option<Point> {
        let Size { width, height } = self.frame;
        let number = y / height * (self.picture.width / width) + x / width;
        let place = number.checked_sub(self.first).filter(|&place| place < self.count)?;
        Some([place % self.columns * width + x % width, place / self.columns * height + y % height])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_of_the_shown_frames_has_one_place() {
        let frame = Size { width: 3, height: 2 };
        for (width, height) in [(3, 14), (12, 2), (6, 6)] {
            let all = Arrangement::new(Size { width, height }, Some(frame), None);
            for (shown, pixels) in [(all, width * height), (all.only(3), 6)] {
                let points = (0..width * height).map(|at| [at % width, at / width]);
                let placed = points.filter_map(|point| Some((point, shown.canvas_point(point)?)));
                assert_eq!(placed.clone().count(), pixels);
                placed
                    .for_each(|(point, place)| assert_eq!(shown.picture_point(place), Some(point)));
            }
        }
    }
}
