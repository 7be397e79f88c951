//! The picture: every high-resolution pixel between the blanking intervals.

use std::ops::Range;

use trap15_machine::{Picture, rgb};

use crate::config::Video;

/// The visible part of a row, in Denise's count of low-resolution pixels.
pub const VISIBLE: Range<u16> = 0x5C..0x1D4;
const ROW: usize = (VISIBLE.end - VISIBLE.start) as usize;
pub const WIDTH: usize = 2 * ROW;

/// The two high-resolution pixels of a low-resolution one.
pub type PixelPair = [u32; 2];

pub struct Screen {
    video: Video,
    /// The second holds the short frames of an interlaced display.
    pub fields: [Vec<PixelPair>; 2],
    woven: Vec<PixelPair>,
    /// See [`trap15_machine::Machine::set_unseen`].
    pub is_unseen: bool,
}

impl Screen {
    pub fn new(video: Video) -> Self {
        let field = vec![[rgb(0, 0, 0); 2]; ROW * Self::visible_lines(video).len()];
        Self { video, fields: [field.clone(), field], woven: Vec::new(), is_unseen: false }
    }

    pub fn visible_lines(video: Video) -> Range<u16> {
        match video {
            Video::Pal => 26..312,
            Video::Ntsc => 21..261,
        }
    }

    /// Empty for a line in vertical blanking, or one that nobody will see.
    pub fn row(&mut self, line: u16, second_field: bool) -> &mut [PixelPair] {
        let lines = Self::visible_lines(self.video);
        if !lines.contains(&line) || self.is_unseen {
            return &mut [];
        }
        &mut self.fields[usize::from(second_field)][usize::from(line - lines.start) * ROW..][..ROW]
    }

    /// Makes the second field a copy of the first, so that nothing old shows as interlace begins.
    pub fn begin_interlace(&mut self) {
        let [first, second] = &mut self.fields;
        second.copy_from_slice(first);
    }

    /// Builds the picture from the fields. Without interlace, each line is shown twice.
    pub fn weave(&mut self, interlaced: bool) {
        self.woven.clear();
        let lower = self.fields[usize::from(interlaced)].chunks(ROW);
        for (upper, lower) in self.fields[0].chunks(ROW).zip(lower) {
            self.woven.extend_from_slice(upper);
            self.woven.extend_from_slice(lower);
        }
    }

    /// As last woven.
    pub fn picture(&self) -> Picture<'_> {
        Picture {
            width: WIDTH as u32,
            height: (self.woven.len() / ROW) as u32,
            pixel_aspect: match self.video {
                Video::Pal => 1.04,
                Video::Ntsc => 0.86,
            },
            pixels: self.woven.as_flattened(),
        }
    }
}
