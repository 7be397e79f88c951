//! What the screen should show, worked out with no help from the game's drawing code.

use std::collections::HashMap;

use image::{Rgb, RgbImage};
use trap15_machine::Picture;

use crate::game::Game;

pub const MAGENTA: Rgb<u8> = Rgb([255, 0, 255]);

/// The left edges of the two counters.
pub const HITS: u32 = 36;
pub const TIME: u32 = 255;

pub fn of(picture: Picture) -> RgbImage {
    RgbImage::from_fn(picture.width, picture.height, |x, y| {
        let [red, green, blue, _] = picture.pixels[(y * picture.width + x) as usize].to_le_bytes();
        Rgb([red, green, blue])
    })
}

/// The width of the left border and the height of the top one.
pub fn border(image: &RgbImage) -> (u32, u32) {
    let colour = image[(image.width() / 2, 2)];
    let is_inside = |x, y| image[(x, y)] != colour && image[(x, y)] != Rgb([0; 3]);
    let first = |length, inside: &dyn Fn(u32) -> bool| (0..length).find(|&at| inside(at)).unwrap();
    (
        first(image.width(), &|x| is_inside(x, image.height() / 2)),
        first(image.height(), &|y| is_inside(image.width() / 2, y)),
    )
}

/// Reads a two-digit counter from its lit segments.
pub fn counter(screen: &RgbImage, left: u32) -> Option<u32> {
    const MIDDLES: [(u32, u32); 7] =
        [(6, 26), (11, 31), (11, 41), (6, 46), (1, 41), (1, 31), (6, 36)];
    const DIGITS: [&str; 10] =
        ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];
    let digit = |left: u32| {
        let segments = MIDDLES.iter().zip('a'..);
        let lit = segments.filter(|((x, y), _)| screen[(left + x, *y)][0] > 200);
        let lit: String = lit.map(|(_, name)| name).collect();
        DIGITS.iter().position(|&digit| digit == lit).map(|digit| digit as u32)
    };
    Some(digit(left)? * 10 + digit(left + 16)?)
}

/// The files of the art folder, by the address at which the game holds them.
pub struct Art {
    room: RgbImage,
    sheets: HashMap<i64, RgbImage>,
}

impl Art {
    pub fn new(game: &mut Game) -> Self {
        let open = |path| image::open(path).unwrap().to_rgb8();
        let sheets = crate::folder().join("art").read_dir().unwrap().map(|it| it.unwrap().path());
        let sheets = sheets.filter(|path| path.extension().unwrap() == "bmp").map(|path| {
            let name = path.file_stem().unwrap().to_str().unwrap().trim_start_matches("segment-");
            (game.value(&format!("{name}_art")), open(path.clone()))
        });
        Self { sheets: sheets.collect(), room: open(crate::folder().join("art/room.bmp")) }
    }

    /// The game's present scene, painted from nothing.
    pub fn paint(&self, game: &mut Game) -> RgbImage {
        let mut screen = self.room.clone();
        for item in (game.value("scene")..game.value("[scene_end].l")).step_by(8) {
            let [sheet, frame, left, top] =
                [0, 2, 4, 6].map(|at| game.word(&format!("{item}+{at}")));
            let Ok(frame) = u32::try_from(frame) else { continue };
            let file = &self.sheets[&game.value(&format!("[sheets+{sheet}].l"))];
            let width = game.word(&format!("sheets+{sheet}+SHEET_WIDTH")) as u32;
            for (x, y) in (0..width).flat_map(|x| (0..file.height()).map(move |y| (x, y))) {
                let colour = file[(frame * width + x, y)];
                if colour != MAGENTA {
                    screen[(left as u32 + x, top as u32 + y)] = colour;
                }
            }
        }
        screen
    }
}

pub fn assert_same(actual: &RgbImage, expected: &RgbImage, what: &str) {
    let wrong = expected.enumerate_pixels().find(|&(x, y, colour)| actual[(x, y)] != *colour);
    if let Some((x, y, colour)) = wrong {
        panic!("{what}: the pixel at ({x}, {y}) is {:?}, not {colour:?}", actual[(x, y)]);
    }
}
