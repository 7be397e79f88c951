use std::sync::Arc;

use fastrand::Rng;
use trap15_assets::{Asset, Brush, Drawing, Gamut, Ink, Picture, Shape, Size, encode_png};

use crate::{art, gradient, indices, reader, samples};

fn open(name: &str, file: &[u8]) -> Drawing {
    Drawing::new(name, file.into(), Arc::new(art(name, file))).unwrap()
}

fn stroke(drawing: &mut Drawing, shape: Shape, from: [usize; 2], to: [usize; 2], ink: Ink) {
    drawing.paint(shape, from, to, Brush { ink, is_wide: false, within: drawing.art().area() });
    drawing.end_stroke();
}

fn dot(drawing: &mut Drawing, at: [usize; 2], index: u8) {
    stroke(drawing, Shape::Line, at, at, Ink::Index(index));
}

fn contains(file: &[u8], piece: &[u8]) -> bool {
    file.windows(piece.len()).any(|window| window == piece)
}

#[test]
fn whatever_is_painted_is_saved_and_undoing_it_all_gives_the_first_file() {
    let mut rng = Rng::with_seed(3);
    let files = [
        ("a.png", samples::png()),
        ("b.png", encode_png(&gradient(5, 3)).unwrap()),
        ("a.bmp", samples::bmp()),
        ("a.iff", samples::ilbm()),
        ("a.lbm", samples::pbm()),
        ("a.ase", samples::aseprite()),
    ];
    for (name, file) in files.iter().cycle().take(50) {
        let mut drawing = open(name, file);
        for _ in 0..8 {
            let ink = rng.choice(drawing.inks(Gamut::TwelveBit)).unwrap();
            let size = drawing.art().area().size();
            let [from, to] = [(); 2].map(|()| [rng.usize(..size.width), rng.usize(..size.height)]);
            match rng.usize(..8) {
                0 => drawing.add_frame(Size { width: 1, ..size }).unwrap(),
                1 => drawing.set_colour(ink, Gamut::TwelveBit.colour(rng.u32(..))),
                shape => {
                    let shapes = [Shape::Line, Shape::Frame, Shape::Box, Shape::Flood];
                    stroke(&mut drawing, shapes[shape % 4], from, to, ink);
                }
            }
            let saved = art(name, &drawing.to_file().unwrap()).picture;
            assert_eq!(saved.colours(), drawing.art().picture.colours(), "{name}");
        }
        while drawing.can_undo() {
            drawing.undo();
        }
        assert!(!drawing.is_modified() && drawing.to_file().unwrap() == *file, "{name}");
    }
}

#[test]
fn shapes_and_fills_stay_within_the_frame() {
    let file = Drawing::blank_file("a.png", Size { width: 5, height: 3 }, Gamut::TwelveBit, true);
    let mut drawing = open("a.png", &file.unwrap());
    stroke(&mut drawing, Shape::Frame, [2, 2], [0, 0], Ink::Index(1));
    stroke(&mut drawing, Shape::Flood, [1, 1], [1, 1], Ink::Index(2));
    let within = trap15_assets::Rect { width: 4, ..drawing.art().area() };
    drawing.paint(Shape::Line, [3, 0], [4, 0], Brush { ink: Ink::Index(3), is_wide: true, within });
    assert_eq!(indices(&drawing.art().picture), [1, 1, 3, 3, 0, 1, 2, 1, 0, 0, 1, 1, 1, 0, 0]);
    drawing.undo();
    drawing.undo();
    drawing.redo();
    assert_eq!(indices(&drawing.art().picture)[..8], [1, 1, 1, 0, 0, 1, 2, 1]);
}

#[test]
fn a_png_keeps_its_depth_and_its_other_chunks() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.add_text_chunk("Author".into(), "the painter".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&[0x12, 0x34].repeat(6)).unwrap();
    let mut drawing = open("a.png", &file);
    stroke(&mut drawing, Shape::Line, [1, 0], [1, 0], Ink::Colour([1, 2, 3, 255]));
    let saved = drawing.to_file().unwrap();
    let samples = trap15_asm::format::picture::png::Samples::read(&saved).unwrap();
    assert_eq!(samples.rows, [0x12, 0x34, 0x12, 0x34, 0x12, 0x34, 1, 1, 2, 2, 3, 3]);
    assert!(contains(&saved, b"the painter"));

    stroke(&mut drawing, Shape::Line, [1, 0], [1, 0], Ink::Colour([0; 4]));
    let with_opacity = drawing.to_file().unwrap();
    assert_eq!(Picture::read(&with_opacity).unwrap().colours()[1], [0; 4]);
    assert!(contains(&with_opacity, b"the painter"));
}

#[test]
fn one_pixel_changes_little_of_a_bmp_or_an_ilbm() {
    let mut drawing = open("a.bmp", &samples::bmp());
    dot(&mut drawing, [0, 0], 2);
    let mut expected = samples::bmp();
    expected[70] = 0x21;
    assert_eq!(drawing.to_file().unwrap(), expected);

    let mut drawing = open("a.iff", &samples::ilbm());
    dot(&mut drawing, [0, 0], 2);
    let before_body = 8..samples::ilbm().len() - 14;
    assert_eq!(drawing.to_file().unwrap()[before_body.clone()], samples::ilbm()[before_body]);
}

#[test]
fn aseprite_keeps_its_layers_tags_and_the_frames_that_were_linked() {
    let mut drawing = open("a.ase", &samples::aseprite());
    dot(&mut drawing, [1, 0], 3);
    dot(&mut drawing, [3, 1], 3);
    let saved = drawing.to_file().unwrap();
    let layer = |name| {
        let art = Asset::read("a.ase", Some(name), &reader(&saved)).unwrap().into_art().unwrap();
        assert_eq!(art.tags[0].name, "walk");
        indices(&art.picture).to_vec()
    };
    assert_eq!(layer("back"), [1, 3, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0]);
    assert_eq!(layer("hero")[..8], [2, 0, 0, 0, 0, 0, 0, 3]);
    assert_eq!(layer("notes")[..2], [0, 3]);
}

#[test]
fn the_c64s_files_take_only_what_their_cells_can_hold() {
    let mut drawing = open("a.kla", &samples::koala());
    stroke(&mut drawing, Shape::Box, [2, 0], [3, 0], Ink::Index(7));
    assert!(drawing.to_file().unwrap_err().to_string().contains("the cell at 0,0"));
    stroke(&mut drawing, Shape::Box, [2, 0], [3, 7], Ink::Index(7));
    let mut expected = samples::koala();
    expected[8002] = 0x72;
    assert_eq!(drawing.to_file().unwrap(), expected);

    let mut drawing = open("a.spd", &samples::spritepad());
    dot(&mut drawing, [7, 0], 1);
    let mut expected = samples::spritepad();
    expected[9] = 0xF1;
    assert_eq!(drawing.to_file().unwrap(), expected);
    dot(&mut drawing, [6, 0], 5);
    assert!(drawing.to_file().is_err());
}
