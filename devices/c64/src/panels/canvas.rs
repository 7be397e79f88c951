//! Pictures for the panels, with parts that can be pointed at.

use trap15_machine::{Image, Link, Region};

/// Left, top, width and height.
type Area = (usize, usize, usize, usize);

/// A picture being put together for an [`Image`].
pub struct Canvas {
    width: usize,
    pixels: Vec<u32>,
    regions: Vec<Region>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![0; width * height], regions: Vec::new() }
    }

    /// Gives each pixel of `area` the colour for its place within the area.
    pub fn paint(
        &mut self,
        (left, top, width, height): Area,
        colour: impl Fn(usize, usize) -> u32,
    ) {
        for (y, line) in self.pixels.chunks_mut(self.width).skip(top).take(height).enumerate() {
            line.iter_mut()
                .skip(left)
                .take(width)
                .enumerate()
                .for_each(|(x, pixel)| *pixel = colour(x, y));
        }
    }

    pub fn describe(&mut self, (x, y, width, height): Area, help: String, link: Link) {
        let [x, y, width, height] = [x, y, width, height].map(|value| value as u32);
        self.regions.push(Region::new(trap15_machine::Area { x, y, width, height }, help, [link]));
    }

    pub fn into_image(self) -> Image {
        let (width, height) = (self.width as u32, (self.pixels.len() / self.width) as u32);
        Image::new(width, height, self.pixels).with_listed_regions(self.regions)
    }
}
