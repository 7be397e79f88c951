use fastrand::Rng;
use trap15_assets::{Picture, colour};

use crate::{convert, gradient, indices, noise, part, samples, shown};

#[test]
fn every_pixel_can_be_read_back_from_any_layout_of_planes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let (width, height, planes) = (rng.usize(1..40), rng.usize(1..5), rng.usize(1..=8));
        let (is_interleaved, has_spare) = (rng.bool(), rng.bool());
        let sheet = noise(&mut rng, 2 * width, height, planes as u32);
        let options = format!(
            "frame = '{width}x{height}'; interleaved = {is_interleaved}; spare-word = {has_spare}"
        );
        let converted = convert(&sheet, "amiga-planes", &options).unwrap();
        let row_size = match (has_spare, width % 8) {
            (false, 0) => width / 8,
            _ => 2 * (width.div_ceil(16) + usize::from(has_spare)),
        };
        assert_eq!(converted.bytes.len(), 2 * planes * height * row_size);
        for (at, &index) in indices(&sheet).iter().enumerate() {
            let (frame, x, y) = (at / width % 2, at % width, at / width / 2);
            let bit = |plane: usize| {
                let row = if is_interleaved { y * planes + plane } else { plane * height + y };
                let byte = converted.bytes[(frame * planes * height + row) * row_size + x / 8];
                (byte >> (7 - x % 8) & 1) << plane
            };
            assert_eq!((0..planes).map(bit).sum::<u8>(), index, "{options}");
        }
    }
}

#[test]
fn a_mask_is_what_is_not_clear_or_else_what_is_not_colour_0() {
    let palette = vec![[0, 0, 0, 255], [9, 9, 9, 255], [255, 0, 255, 0]];
    let mask = |pixels: [u8; 8], options| {
        let picture = Picture::indexed(8, 1, pixels.into(), palette.clone());
        convert(&picture, "amiga-mask", options).unwrap().bytes.to_vec()
    };
    assert_eq!(mask([0, 0, 1, 1, 2, 2, 1, 1], ""), [0xF3]);
    assert_eq!(mask([0, 0, 1, 1, 0, 0, 1, 1], "interleaved = true"), [0x33, 0x33]);
    assert_eq!(mask([0, 0, 1, 1, 0, 0, 1, 1], "inverted = true"), [0xCC]);
}

#[test]
fn attached_sprites_are_pairs_with_their_control_words() {
    let picture =
        Picture::indexed(16, 1, (0..16).collect(), (0..16).map(colour::from_amiga).collect());
    let pair = convert(&picture, "amiga-sprite", "attached = true; control-words = true").unwrap();
    let sprites = [[0x55, 0x55, 0x33, 0x33], [0x0F, 0x0F, 0x00, 0xFF]];
    assert_eq!(*pair.bytes, sprites.map(|it| [[0; 4], it, [0; 4]].concat()).concat());
    assert_eq!(part(&pair, "copper")[..4], [0x01, 0xA2, 0x00, 0x01]);
    assert_eq!(convert(&picture, "amiga-sprite", "").unwrap_err().marks.len(), 2);
}

#[test]
fn a_bob_takes_the_indices_of_a_shared_palette_and_no_other_colours() {
    let bob = |word| Picture::direct(8, 1, vec![colour::from_amiga(word); 8]);
    assert_eq!(
        *convert(&bob(0x00F), "amiga-planes", "palette = 'tiles.png'").unwrap().bytes,
        [255; 2]
    );
    let failure = convert(&bob(0x888), "amiga-planes", "palette = 'tiles.png'").unwrap_err();
    assert!(
        failure.to_string().contains("tiles.png, but the cell at 0,0 has #888888"),
        "{failure}"
    );
}

#[test]
fn colours_are_reduced_only_on_request_and_each_richer_mode_comes_closer() {
    let picture = gradient(64, 64);
    assert!(!convert(&picture, "amiga-planes", "").unwrap_err().marks.is_empty());
    let error = |options| error_of(&picture, options);
    let errors = ["mode = 'ham'", "reduce = true", "planes = 3; reduce = true"];
    assert!(errors.map(error).is_sorted(), "{:?}", errors.map(error));
}

#[test]
fn copper_lists_set_the_palette_and_cross_line_255() {
    let words = |bytes: &[u8]| -> Vec<_> {
        bytes.as_chunks().0.iter().map(|&it| u16::from_be_bytes(it)).collect()
    };
    let palette = convert(&samples::tiles(), "amiga-copper", "first = 8; colours = 2").unwrap();
    assert_eq!(words(&palette.bytes), [0x190, 0, 0x192, 0xF00]);
    let sky = Picture::direct(1, 3, [0x111, 0x111, 0x222].map(colour::from_amiga).into());
    let list = words(&convert(&sky, "amiga-gradient", "line = 255").unwrap().bytes);
    assert_eq!(list, [0xFF07, 0xFFFE, 0x180, 0x111, 0xFFDF, 0xFFFE, 0x0107, 0xFFFE, 0x180, 0x222]);
}

#[test]
fn half_brite_comes_closer_to_a_picture_with_shadows() {
    let mut colours = gradient(64, 32).colours().into_owned();
    colours.extend(colours.clone().into_iter().map(|[r, g, b, _]| [r / 2, g / 2, b / 2, 255]));
    let picture = Picture::direct(64, 64, colours);
    assert!(
        error_of(&picture, "mode = 'ehb'; reduce = true") < error_of(&picture, "reduce = true")
    );
}

fn error_of(picture: &Picture, options: &str) -> u64 {
    let converted = convert(picture, "amiga-planes", options).unwrap();
    let (shown, wanted) = (shown(&converted).colours(), picture.colours());
    let levels = shown.as_flattened().iter().zip(wanted.as_flattened());
    levels.map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum()
}
