use fastrand::Rng;
use trap15_assets::{Picture, Rect, colour, encode_png};

use crate::{art, convert, gradient, indices, part, recipe, shown};

/// Without a palette, so that only the colours tell.
fn painted(width: usize, height: usize, mut number: impl FnMut(usize, usize) -> u8) -> Picture {
    let colours = (0..width * height).map(|at| colour::c64(number(at % width, at / width)));
    Picture::direct(width, height, colours.collect())
}

#[test]
fn any_koala_picture_is_found_again_from_its_pixels() {
    let mut rng = Rng::with_seed(2);
    let file: Vec<_> = (0..10_003).map(|_| rng.u8(..)).collect();
    let original = art("a.kla", &file).picture;
    for step in [1, 2] {
        let pixels = painted(320 / step, 200, |x, y| indices(&original)[y * 320 + x * step]);
        let converted = convert(&pixels, "c64-koala", "").unwrap();
        assert_eq!(art("b.kla", &converted.bytes).picture, original);
    }
}

#[test]
fn a_hires_cell_with_a_third_colour_is_marked() {
    let stripes = |x: usize, _| if x.is_multiple_of(2) { 7 } else { 2 };
    let screen = convert(&painted(320, 200, stripes), "c64-hires", "").unwrap();
    assert_eq!((screen.bytes.len(), screen.bytes[0], screen.bytes[8000]), (9000, 0xAA, 0x72));
    let clash = painted(320, 200, |x, y| if (x, y) == (20, 9) { 5 } else { stripes(x, y) });
    let marks = convert(&clash, "c64-hires", "").unwrap_err().marks;
    assert_eq!(marks.len(), 1);
    assert_eq!(
        (marks[0].area, &*marks[0].why),
        (Rect { x: 16, y: 8, width: 8, height: 8 }, "has red, green, yellow")
    );
}

#[test]
fn sprites_are_multicolour_only_if_they_need_it() {
    let hires = painted(48, 21, |x, y| if y == 1 { 1 + (x / 24) as u8 } else { 0 });
    let sprites = convert(&hires, "c64-sprites", "").unwrap();
    assert_eq!(
        (&sprites.bytes[64..71], part(&sprites, "colours")),
        (&[0, 0, 0, 255, 255, 255, 0][..], &[1, 2][..])
    );
    let wide = painted(24, 21, |x, y| if y == 1 { [0, 11, 2, 12][x / 2 % 4] } else { 0 });
    let sprite = convert(&wide, "c64-sprites", "shared = [11, 12]").unwrap();
    assert_eq!(
        (sprite.bytes[3], sprite.value("MULTICOLOUR"), sprite.value("COLOUR")),
        (0x1B, Some(1), Some(2))
    );
}

#[test]
fn characters_of_one_shape_are_stored_once_whatever_their_colour() {
    let bars = painted(24, 8, |x, y| if y == x / 16 { 1 + (x / 8) as u8 } else { 6 });
    let set = convert(&bars, "c64-charset", "").unwrap();
    assert_eq!((set.bytes.len(), set.value("BACKGROUND")), (16, Some(6)));
    assert_eq!([part(&set, "screen"), part(&set, "colours")], [[0, 0, 1], [1, 2, 3]]);
    assert_eq!(convert(&bars, "c64-charset", "characters = 1").unwrap_err().marks[0].area.x, 16);
}

#[test]
fn a_reduced_picture_keeps_the_rules() {
    for kind in ["c64-bitmap", "c64-charset"] {
        let picture = gradient(64, 32);
        assert!(convert(&picture, kind, "").is_err());
        let reduced = convert(&picture, kind, "dither = true").unwrap();
        let again = convert(shown(&reduced), kind, "").unwrap();
        assert_eq!(shown(&again), shown(&reduced), "{kind}");
    }
}

#[test]
fn reducing_leaves_alone_the_cells_that_keep_the_rules() {
    // Black and yellow, whose mean is brown; the second cell has a white pixel too.
    let stripes = |x: usize, _| if x.is_multiple_of(2) { 7 } else { 0 };
    let clash = painted(16, 8, |x, y| if (x, y) == (8, 0) { 1 } else { stripes(x, y) });
    let reduced = convert(&clash, "c64-bitmap", "reduce = true; multicolour = false").unwrap();
    assert_eq!(shown(&reduced).colours(), painted(16, 8, stripes).colours());
}

#[test]
fn swatches_change_colours_before_one_is_made_clear() {
    let [green, blue, grey] = [0x0F0, 0x00F, 0x777].map(colour::from_amiga);
    let bars = Picture::direct(3, 1, vec![green, blue, grey]);
    let swatches = Picture::direct(2, 2, vec![green, blue, blue, colour::c64(2)]);
    let read = |name: &str| {
        Ok(encode_png(if name == "bars.png" { &bars } else { &swatches }).unwrap().into())
    };
    let options = "recolour = 'swatches.png'; transparent = '#0000FF'";
    let converted = recipe("easy68k-pixels", options).convert("bars.png", &read).unwrap();
    let colours = shown(&converted).colours();
    assert!(colour::is_clear(colours[0]));
    assert_eq!(colours[1..], [colour::c64(2), grey]);

    let failure = recipe("c64-bitmap", "recolour = 'bars.png'").convert("bars.png", &read);
    assert!(failure.unwrap_err().to_string().contains("swatches bars.png: it must have two rows"));
}
