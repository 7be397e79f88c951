//! Pictures and charts in a panel, with parts that say something when pointed at.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{Link, rgb};

/// What a chart is drawn on. Charts are dark in every theme, so that their colours stay apart.
pub const CHART_BACKGROUND: u32 = rgb(0x16, 0x18, 0x1E);

/// Some pixels of an [`Image`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub fn contains(&self, x: u32, y: u32) -> bool {
        x.wrapping_sub(self.x) < self.width && y.wrapping_sub(self.y) < self.height
    }
}

/// A part of an [`Image`] that can be pointed at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub area: Area,
    pub help: String,
    /// A few letters, written in it once the user has zoomed in far enough.
    pub caption: String,
    /// A click makes each [`Link::Set`], or if there is none follows the first. A menu offers all.
    pub links: Vec<Link>,
}

impl Region {
    pub fn new(area: Area, help: String, links: impl IntoIterator<Item = Link>) -> Self {
        Self { area, help, caption: String::new(), links: links.into_iter().collect() }
    }
}

/// A chart has too many regions to list, so each is made when it is asked for.
type FindRegion = Arc<dyn Fn(u32, u32) -> Option<Region> + Send + Sync>;

#[derive(Clone, Default)]
pub struct Image {
    pub title: String,
    pub width: u32,
    pub height: u32,
    /// As in [`crate::Picture::pixels`], except that 0 is transparent.
    pub pixels: Vec<u32>,
    /// The width of a pixel over its height. A chart has none, and fills the room that it is given.
    pub pixel_aspect: Option<f32>,
    /// Across and down. The units of the two are the cells of a grid.
    pub axes: Option<[Axis; 2]>,
    /// The pixel that the beam is about to draw.
    pub beam: Option<[u32; 2]>,
    /// The part that the rest of the panel is about.
    pub chosen: Option<Area>,
    /// Names, each with the pixel at which it begins. Where they would overlap, the first wins.
    pub landmarks: Vec<([u32; 2], String)>,
    find_region: Option<FindRegion>,
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Image {:?}, {} by {}", self.title, self.width, self.height)
    }
}

impl Image {
    /// With square pixels.
    pub fn new(width: u32, height: u32, pixels: Vec<u32>) -> Self {
        Self { width, height, pixels, pixel_aspect: Some(1.0), ..Self::default() }
    }

    /// `pixel` is called for each column of each row, in order.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> u32) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self::new(width, height, pixels)
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn into_chart(self, across: Axis, down: Axis) -> Self {
        Self { pixel_aspect: None, axes: Some([across, down]), ..self }
    }

    /// `find` is only given pixels of the image.
    pub fn with_regions(
        self,
        find: impl Fn(u32, u32) -> Option<Region> + Send + Sync + 'static,
    ) -> Self {
        Self { find_region: Some(Arc::new(find)), ..self }
    }

    /// Where regions overlap, the last wins.
    pub fn with_listed_regions(self, regions: Vec<Region>) -> Self {
        self.with_regions(move |x, y| regions.iter().rfind(|it| it.area.contains(x, y)).cloned())
    }

    pub fn region_at(&self, x: u32, y: u32) -> Option<Region> {
        self.find_region.as_ref().filter(|_| x < self.width && y < self.height)?(x, y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Decimal,
    /// With at least so many digits.
    Hex(usize),
    /// Decimal, then hexadecimal in brackets.
    Both,
}

impl Notation {
    pub fn format(self, value: i32) -> String {
        match self {
            Self::Hex(digits) if value >= 0 => format!("${value:0digits$X}"),
            Self::Both if value >= 0 => format!("{value} (${value:02X})"),
            _ => value.to_string(),
        }
    }
}

/// Measures an image or the screen in the machine's own units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub name: &'static str,
    pub notation: Notation,
    /// The reading at the pixel `origin`.
    pub first: i32,
    pub origin: i32,
    /// The reading rises by `step` in every `pixels` pixels.
    pub step: i32,
    pub pixels: i32,
}

impl Axis {
    /// One that counts pixels from 0.
    pub const fn new(name: &'static str, notation: Notation) -> Self {
        Self { name, notation, first: 0, origin: 0, step: 1, pixels: 1 }
    }

    pub fn reading(&self, pixel: i32) -> i32 {
        self.first + (pixel - self.origin).div_euclid(self.pixels) * self.step
    }
}

/// One of the ways in which a machine's programs name a place on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coordinate {
    axis: Axis,
    is_vertical: bool,
    /// Elsewhere on the screen it has no meaning.
    readings: RangeInclusive<i32>,
}

impl Coordinate {
    pub fn across(axis: Axis, readings: RangeInclusive<i32>) -> Self {
        Self { axis, is_vertical: false, readings }
    }

    pub fn down(axis: Axis, readings: RangeInclusive<i32>) -> Self {
        Self { axis, is_vertical: true, readings }
    }

    /// A pixel of [`crate::Machine::picture`] in all the coordinates that have a meaning there.
    pub fn describe(all: &[Self], x: i32, y: i32) -> String {
        let part = |Self { axis, is_vertical, readings }: &Self| {
            let reading = axis.reading(if *is_vertical { y } else { x });
            let describe = || format!("{} {}", axis.name, axis.notation.format(reading));
            readings.contains(&reading).then(describe)
        };
        all.iter().filter_map(part).collect::<Vec<_>>().join(", ")
    }
}

/// A pixel at half its brightness.
pub fn dimmed(pixel: u32) -> u32 {
    pixel >> 1 & 0x007F_7F7F | rgb(0, 0, 0)
}
