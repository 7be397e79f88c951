//! `draw_bmp` against pixels that the test chose.

use image::{Rgb, RgbImage};
use trap15_debugger::Reason;
use trap15_machine::Until;
use trap15_project::Settings;

use crate::picture::{self, MAGENTA, assert_same};

const BACKGROUND: Rgb<u8> = Rgb([9, 8, 7]);
const HEIGHT: u32 = 5;
const PLACE: (u32, u32) = (3, 2);

#[derive(Clone, Copy, Debug)]
struct Format {
    bits: u16,
    top_first: bool,
    /// The long header of newer programs, in which 32 bits may include alpha.
    long_header: bool,
}

const PLAIN: Format = Format { bits: 24, top_first: false, long_header: false };

/// Every colour differs in all three parts, but for some runs and some magenta.
fn colour(index: u8) -> Rgb<u8> {
    if index.is_multiple_of(5) { MAGENTA } else { Rgb([index, index ^ 0x55, !index]) }
}

fn index_at(x: u32, y: u32) -> u8 {
    (y * 51 + if y.is_multiple_of(2) { x } else { x / 3 }) as u8
}

fn has_alpha(x: u32, y: u32) -> bool {
    x != y
}

fn encode(width: u32, format: Format) -> Vec<u8> {
    let bgr = |index| colour(index).0.into_iter().rev();
    let palette: Vec<u8> = match format.bits {
        8 => (0..=255).flat_map(|index| bgr(index).chain([0])).collect(),
        _ => Vec::new(),
    };
    let mut pixels = Vec::new();
    for row in 0..HEIGHT {
        let y = if format.top_first { row } else { HEIGHT - 1 - row };
        for x in 0..width {
            let (index, alpha) = (index_at(x, y), if has_alpha(x, y) { 255 } else { 0 });
            match format.bits {
                8 => pixels.push(index),
                24 => pixels.extend(bgr(index)),
                _ => pixels.extend(bgr(index).chain([alpha])),
            }
        }
        pixels.resize(pixels.len().next_multiple_of(4), 0xEE);
    }

    let header = if format.long_header { 124 } else { 40 };
    let is_masked = format.long_header && format.bits == 32;
    let start = 14 + header + palette.len() as u32;
    let height = if format.top_first { HEIGHT.wrapping_neg() } else { HEIGHT };
    let mut fields = vec![start + pixels.len() as u32, 0, start, header, width, height];
    fields.extend([1 | u32::from(format.bits) << 16, if is_masked { 3 } else { 0 }, 0, 0, 0, 0, 0]);
    if is_masked {
        fields.extend([0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]);
    }
    fields.resize(3 + header as usize / 4, 0);
    let fields = fields.into_iter().flat_map(u32::to_le_bytes);
    b"BM".iter().copied().chain(fields).chain(palette).chain(pixels).collect()
}

/// The screen and D0 after drawing the `part` (left, top, width, height) of a file at an odd address.
fn draw(file: &[u8], zoom: u32, part: [u32; 4], see_through: &str) -> (RgbImage, u32) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["bmp-read.X68", "bmp-draw.X68"] {
        std::fs::copy(crate::folder().join(name), folder.path().join(name)).unwrap();
    }
    let ((x, y), [left, top, width, height]) = (PLACE, part);
    let source = format!(
        "BMP_ZOOM equ {zoom}
        org     $1000
start   move.l  #$070809,d1
        moveq   #81,d0
        trap    #15
        moveq   #0,d1
        moveq   #89,d0
        trap    #15
        lea     picture,a0
        movem.w arguments,d1-d6
        move.l  #{see_through},d7
        bsr     draw_bmp
        simhalt
arguments dc.w  {x},{y},{left},{top},{width},{height}
        include 'bmp-read.X68'
        include 'bmp-draw.X68'
        dc.b    0
picture incbin  'test.bmp'
        end     start\n"
    );
    std::fs::write(folder.path().join("test.bmp"), file).unwrap();
    std::fs::write(folder.path().join("main.X68"), source).unwrap();
    let mut session = crate::start(&folder.path().join("main.X68"), &Settings::default());
    assert_eq!(session.run(Until::frames(60)), Reason::Halted);
    (picture::of(session.machine().picture()), session.registers()[0])
}

fn check(width: u32, format: Format, zoom: u32, part: [u32; 4], hides_magenta: bool) {
    let see_through = if hides_magenta { "$FF00FF" } else { "BMP_OPAQUE" };
    let (screen, result) = draw(&encode(width, format), zoom, part, see_through);
    let [left, top, columns, rows] = part;
    let pixel = |x: u32, y: u32| {
        let x = left + (x / zoom).checked_sub(PLACE.0).filter(|&x| x < columns)?;
        let y = top + (y / zoom).checked_sub(PLACE.1).filter(|&y| y < rows)?;
        let is_clear = format.long_header && format.bits == 32 && !has_alpha(x, y);
        let colour = (x < width && y < HEIGHT && !is_clear).then(|| colour(index_at(x, y)))?;
        (!hides_magenta || colour != MAGENTA).then_some(colour)
    };
    let expected = RgbImage::from_fn(640, 32, |x, y| pixel(x, y).unwrap_or(BACKGROUND));
    assert_same(&screen, &expected, &format!("{width} wide, {format:?}, part {part:?}"));
    assert_eq!(result, 0);
}

#[test]
fn every_depth_is_drawn_with_every_amount_of_padding() {
    for bits in [8, 24, 32] {
        for width in [1, 6, 7, 8, 300] {
            check(width, Format { bits, ..PLAIN }, 1, [0, 0, width, HEIGHT], false);
        }
    }
}

#[test]
fn any_part_is_drawn_with_a_see_through_colour() {
    for bits in [8, 24, 32] {
        for part in [[2, 1, 4, 3], [10, 4, 1, 1], [8, 3, 999, 999], [11, 0, 4, 4], [0, 0, 0, 5]] {
            check(11, Format { bits, ..PLAIN }, 3, part, true);
        }
    }
}

#[test]
fn top_first_rows_long_headers_and_alpha_are_understood() {
    for bits in [8, 24, 32] {
        check(7, Format { bits, top_first: true, long_header: true }, 2, [1, 1, 6, 4], false);
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_and_nothing_is_drawn() {
    for (offset, byte) in [(0, b'P'), (28, 4), (30, 1)] {
        let mut file = encode(8, PLAIN);
        file[offset] = byte;
        let (screen, result) = draw(&file, 1, [0, 0, 8, HEIGHT], "BMP_OPAQUE");
        assert!(result == u32::MAX && screen.pixels().all(|&pixel| pixel == BACKGROUND));
    }
}
