//! A machine's pictures as an animated GIF.

use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use trap15_machine::Picture;

/// A GIF counts time in hundredths of a second. Browsers slow down any picture shorter than this.
const SHORTEST_DELAY: u64 = 2;
const MAX_SIZE: usize = 256 << 20;
/// From 1 to 30. It matters only for a change of more than 256 colours.
const QUANTISER_SPEED: i32 = 15;
/// Where the file's width and height stand.
const CANVAS_FIELDS: Range<usize> = 6..10;

#[derive(Debug, thiserror::Error)]
pub enum GifError {
    #[error("the GIF has passed the limit of {} MB", MAX_SIZE >> 20)]
    TooLarge,
    #[error(transparent)]
    Encoding(#[from] EncodingError),
}

/// A picture with square pixels.
#[derive(Default, PartialEq)]
struct Canvas {
    width: usize,
    pixels: Vec<u32>,
}

pub struct GifRecorder {
    encoder: Encoder<Vec<u8>>,
    /// The widest and the highest picture so far.
    size: [u16; 2],
    written: Canvas,
    /// The latest picture and its time. It is written once it is known how long it stays.
    latest: Option<(Canvas, u64)>,
}

impl GifRecorder {
    pub fn new() -> Result<Self, GifError> {
        // The size is filled in at the end, since a program may change that of its screen.
        let mut encoder = Encoder::new(Vec::new(), u16::MAX, u16::MAX, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, size: [1; 2], written: Canvas::default(), latest: None })
    }

    /// Adds what is shown from `seconds` on.
    pub fn add(&mut self, picture: Picture<'_>, seconds: f64) -> Result<(), GifError> {
        let (canvas, mut now) = (Canvas::of(picture), hundredths(seconds));
        match &self.latest {
            Some((latest, _)) if *latest == canvas => return Ok(()),
            // The earlier picture is too brief to be shown, so this one takes its place.
            Some((_, since)) if now < since + SHORTEST_DELAY => now = *since,
            _ => self.write_latest(now)?,
        }
        self.latest = Some((canvas, now));
        Ok(())
    }

    pub fn finish(mut self, seconds: f64) -> Result<Vec<u8>, GifError> {
        self.write_latest(hundredths(seconds))?;
        let mut file = self.encoder.into_inner()?;
        file[CANVAS_FIELDS].copy_from_slice(self.size.map(u16::to_le_bytes).as_flattened());
        Ok(file)
    }

    fn write_latest(&mut self, until: u64) -> Result<(), GifError> {
        let Some((canvas, since)) = self.latest.take() else { return Ok(()) };
        let (columns, rows) = canvas.changes_from(&self.written);
        let mut bytes = Vec::with_capacity(columns.len() * rows.len() * 4);
        for row in canvas.rows().take(rows.end).skip(rows.start) {
            bytes.extend_from_slice(bytemuck::cast_slice(&row[columns.clone()]));
        }
        let (width, height) = (columns.len() as u16, rows.len() as u16);
        self.encoder.write_frame(&Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            delay: until.saturating_sub(since).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16,
            dispose: DisposalMethod::Keep,
            ..Frame::from_rgba_speed(width, height, &mut bytes, QUANTISER_SPEED)
        })?;
        let [width, height] = self.size;
        self.size = [width.max(columns.end as u16), height.max(rows.end as u16)];
        self.written = canvas;
        if self.encoder.get_ref().len() > MAX_SIZE { Err(GifError::TooLarge) } else { Ok(()) }
    }
}

fn hundredths(seconds: f64) -> u64 {
    (seconds * 100.0).round() as u64
}

impl Canvas {
    fn of(Picture { width, pixel_aspect, pixels, .. }: Picture<'_>) -> Self {
        let repeats = pixel_aspect.recip().round().max(1.0) as usize;
        let rows = pixels.chunks(width as usize).flat_map(|row| std::iter::repeat_n(row, repeats));
        Self { width: width as usize, pixels: rows.collect::<Vec<_>>().concat() }
    }

    fn rows(&self) -> std::slice::Chunks<'_, u32> {
        self.pixels.chunks(self.width)
    }

    /// The columns and rows of a rectangle, of at least one pixel, that holds every difference.
    fn changes_from(&self, old: &Self) -> (Range<usize>, Range<usize>) {
        if (self.width, self.pixels.len()) != (old.width, old.pixels.len()) {
            return (0..self.width, 0..self.rows().len());
        }
        let rows = self.rows().zip(old.rows()).enumerate().filter(|(_, (new, old))| new != old);
        let spans = rows.filter_map(|(y, (new, old))| {
            let differs = |&x: &usize| new[x] != old[x];
            Some(((0..self.width).find(differs)?..(0..self.width).rfind(differs)? + 1, y..y + 1))
        });
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        spans.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or((0..1, 0..1))
    }
}
