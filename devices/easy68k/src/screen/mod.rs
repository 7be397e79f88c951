//! The output window: one bitmap, drawn on with a pen and written on as a console.

pub mod canvas;
mod console;
mod flood;
pub mod font;
pub mod shapes;

use serde::{Deserialize, Serialize};
use trap15_machine::{Picture, Ticks, rgb};

use canvas::{BLACK, Canvas, Ink};
use font::{Font, FontCache};
use shapes::{Point, Stroke};

pub const SMALLEST: (u16, u16) = (640, 480);
pub const LARGEST: (u16, u16) = (3840, 2160);
pub const MOST_ROWS: usize = 128;
pub const MOST_COLUMNS: usize = 256;

const WHITE: u32 = rgb(255, 255, 255);

/// All of the window's state but its pixels and cells.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct ScreenState {
    pub size: (u16, u16),
    pub is_double_buffered: bool,
    /// When the hidden buffer was last shown.
    pub flipped_at: Ticks,
    pub pen_colour: u32,
    /// Also the background of text.
    pub fill_colour: u32,
    pub pen_width: u8,
    pub pen_position: (i16, i16),
    pub mode: u8,
    pub font: Font,
    pub text_colour: u32,
    pub row: u16,
    pub column: u16,
}

impl Default for ScreenState {
    fn default() -> Self {
        Self {
            size: SMALLEST,
            is_double_buffered: false,
            flipped_at: 0,
            pen_colour: WHITE,
            fill_colour: BLACK,
            pen_width: 1,
            pen_position: (0, 0),
            mode: 4,
            font: Font::default(),
            text_colour: WHITE,
            row: 0,
            column: 0,
        }
    }
}

pub struct Screen {
    pub settings: ScreenState,
    /// Everything is drawn here.
    pub canvas: Canvas,
    /// What the window shows while it is double-buffered; otherwise only scratch space.
    pub front: Vec<u32>,
    /// The character last printed in each cell, row after row.
    pub cells: Vec<u8>,
    fonts: FontCache,
    wraps_text: bool,
}

impl Screen {
    pub fn new(wraps_text: bool) -> Self {
        Self {
            settings: ScreenState::default(),
            canvas: Canvas::new(SMALLEST.0.into(), SMALLEST.1.into()),
            front: Vec::new(),
            cells: vec![b' '; MOST_ROWS * MOST_COLUMNS],
            fonts: FontCache::default(),
            wraps_text,
        }
    }

    pub fn resize(&mut self, width: u16, height: u16, now: Ticks) {
        let size = (width.clamp(SMALLEST.0, LARGEST.0), height.clamp(SMALLEST.1, LARGEST.1));
        self.settings.size = size;
        self.canvas.reset(size.0.into(), size.1.into());
        self.flip(now);
    }

    pub fn set_double_buffered(&mut self, on: bool, now: Ticks) {
        let was_on = std::mem::replace(&mut self.settings.is_double_buffered, on);
        if !was_on {
            self.front.clear();
            self.flip(now);
        }
    }

    /// Shows what has been drawn.
    pub fn flip(&mut self, now: Ticks) {
        if self.settings.is_double_buffered {
            self.settings.flipped_at = now;
            self.canvas.present(&mut self.front);
        }
    }

    pub fn stroke(&self) -> Stroke {
        let ScreenState { pen_colour, mode, pen_width, .. } = self.settings;
        Stroke { ink: Ink::new(pen_colour, mode), width: pen_width.max(1).into() }
    }

    pub fn fill_ink(&self) -> Ink {
        Ink::new(self.settings.fill_colour, self.settings.mode)
    }

    pub fn move_pen(&mut self, (x, y): Point) {
        self.settings.pen_position = (x as i16, y as i16);
    }

    pub fn line(&mut self, from: Point, to: Point) {
        let stroke = self.stroke();
        shapes::line(&mut self.canvas, from, to, stroke);
        // EASy68K sets the last pixel itself, whatever the mode.
        self.canvas.plot(to.0, to.1, Ink::plain(self.settings.pen_colour));
        self.move_pen(to);
    }

    pub fn flood(&mut self, (x, y): Point) {
        flood::flood(&mut self.canvas, x, y, self.settings.fill_colour);
    }

    pub fn picture(&mut self, with_prompt: bool) -> Picture<'_> {
        let (width, height) = (self.settings.size.0.into(), self.settings.size.1.into());
        let pixels = if self.settings.is_double_buffered {
            &self.front
        } else if with_prompt {
            self.canvas.copy_to(&mut self.front);
            self.draw_prompt();
            &self.front
        } else {
            &*self.canvas.pixels()
        };
        Picture { width, height, pixel_aspect: 1.0, pixels }
    }

    fn draw_prompt(&mut self) {
        let cell = self.cursor_cell();
        let (width, thickness) = (self.canvas.width(), ((cell.bottom - cell.top) / 8).max(2));
        for y in self.canvas.visible_rows(cell.bottom - thickness..cell.bottom) {
            for x in cell.left..cell.right.min(width) {
                self.front[(y * width + x) as usize] = self.settings.text_colour;
            }
        }
    }
}

/// The pixel for a guest's `$00BBGGRR`. With bit 31 set, Windows takes the low byte as the number
/// of a colour of its desktop. Otherwise, with bit 24 set, the low word indexes its default palette.
#[inline]
pub fn colour(value: u32) -> u32 {
    #[rustfmt::skip]
    const SYSTEM_COLOURS: [u32; 31] = [
        0xC8C8C8, 0x000000, 0xD1B499, 0xDBCDBF, 0xF0F0F0, 0xFFFFFF, 0x646464, 0x000000,
        0x000000, 0x000000, 0xB4B4B4, 0xFCF7F4, 0xABABAB, 0xD77800, 0xFFFFFF, 0xF0F0F0,
        0xA0A0A0, 0x6D6D6D, 0x000000, 0x000000, 0xFFFFFF, 0x696969, 0xE3E3E3, 0x000000,
        0xE1FFFF, 0x000000, 0xCC6600, 0xEAD1B9, 0xF2E4D7, 0xD77800, 0xF0F0F0,
    ];
    #[rustfmt::skip]
    const DEFAULT_PALETTE: [u32; 20] = [
        0x000000, 0x000080, 0x008000, 0x008080, 0x800000, 0x800080, 0x808000, 0xC0C0C0,
        0xC0DCC0, 0xF0CAA6, 0xF0FBFF, 0xA4A0A0, 0x808080, 0x0000FF, 0x00FF00, 0x00FFFF,
        0xFF0000, 0xFF00FF, 0xFFFF00, 0xFFFFFF,
    ];
    let listed = if value & 1 << 31 != 0 {
        SYSTEM_COLOURS.get(usize::from(value as u8))
    } else if value & 1 << 24 != 0 {
        DEFAULT_PALETTE.get(usize::from(value as u16))
    } else {
        return BLACK | value;
    };
    BLACK | listed.copied().unwrap_or(0)
}
