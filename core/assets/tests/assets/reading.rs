use std::cell::Cell;
use std::sync::Arc;

use trap15_assets::{Asset, Size, convert_cached};

use crate::{art, convert_file, indices, part, reader, recipe, samples};

#[test]
fn pictures_with_a_palette_keep_their_indices() {
    assert_eq!(art("a.png", &samples::png()).picture, samples::tiles());
    assert_eq!(indices(&art("a.bmp", &samples::bmp()).picture), [0, 1, 2, 0]);
    assert_eq!(indices(&art("a.lbm", &samples::pbm()).picture), [1, 2, 3, 2, 2, 2]);
    let ilbm = art("no extension", &samples::ilbm()).picture;
    assert_eq!(indices(&ilbm), [[1; 8], [1; 8], [2; 8], [0; 8]].concat());
    assert_eq!(ilbm.colours()[0], [255, 0, 0, 255]);
}

#[test]
fn aseprite_has_frames_tags_links_and_layers() {
    let file = samples::aseprite();
    let whole = art("a.ase", &file);
    assert_eq!(indices(&whole.picture), [2, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 2, 0, 0]);
    assert_eq!(
        (whole.frame, whole.milliseconds),
        (Some(Size { width: 4, height: 2 }), vec![100; 2])
    );
    let flipped = Asset::read("a.ase", Some("NOTES"), &reader(&file)).unwrap().into_art().unwrap();
    assert_eq!(indices(&flipped.picture)[..2], [0, 3]);
    let convert = |options| convert_file("a.ase", &file, "amiga-mask", options).unwrap();
    assert_eq!(*convert("tag = 'walk'; layer = 'hero'").bytes, [0, 0, 0x40, 0]);
    assert_eq!(convert("").value("WALK_FIRST"), Some(1));
}

#[test]
fn tiled_maps_give_numbers_objects_and_tiles() {
    let map = |name, text: &str, kind, options| convert_file(name, text.as_bytes(), kind, options);
    for (name, text) in [("a.tmx", samples::TMX), ("a.tmj", samples::TMJ)] {
        assert_eq!(*map(name, text, "map", "empty = 9").unwrap().bytes, [1, 9, 0]);
        let tiles = map(name, text, "amiga-tiles", "").unwrap();
        assert_eq!(tiles.bytes[..16], [[0; 8], [255; 8]].concat());
        assert_eq!(part(&tiles, "map"), [0, 1, 2]);
    }
    assert_eq!(*map("a.tmx", samples::TMX, "map", "layer = 'sky'").unwrap().bytes, [0, 0, 1]);
    let things = map("a.tmx", samples::TMX, "map", "layer = 'things'; item = 'byte'").unwrap();
    assert_eq!(*things.bytes, [3, 8, 8, 8, 1]);
    let flipped = map("a.tmx", &samples::TMX.replace("2,0,1", "2,0,2147483649"), "map", "");
    assert_eq!(flipped.unwrap_err().marks[0].area.x, 16);
}

#[test]
fn the_c64s_own_files_keep_their_bytes_and_numbers() {
    let koala = samples::koala();
    assert_eq!(*convert_file("a.kla", &koala, "c64-koala", "").unwrap().bytes, koala);
    assert_eq!(indices(&art("a.kla", &koala).picture)[..8], [6, 6, 1, 1, 2, 2, 5, 5]);
    let sprites = convert_file("a.spd", &samples::spritepad(), "c64-sprites", "").unwrap();
    assert_eq!(
        (&*sprites.bytes, part(&sprites, "colours")),
        (&samples::spritepad()[9..137], &[1, 2][..])
    );
    for version in [5, 8] {
        let set = convert_file("a.ctm", &samples::charpad(version), "c64-charset", "").unwrap();
        let parts = ["screen", "colours", "materials", "tiles"].map(|name| part(&set, name));
        assert_eq!(parts, [&[1, 0, 1, 0][..], &[5, 2, 5, 2], &[1, 3], &[1, 0]], "{version}");
    }
}

#[test]
fn sounds_and_tunes_give_their_data_and_addresses() {
    let sample = convert_file("a", &samples::svx(), "amiga-sample", "").unwrap();
    assert_eq!(*sample.bytes, [1, 3, 6, 5]);
    assert_eq!(["PERIOD", "REPEAT_START"].map(|name| sample.value(name)), [Some(424), Some(2)]);

    let mut wav = std::io::Cursor::new(Vec::new());
    let format = hound::SampleFormat::Int;
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: format,
    };
    let mut writer = hound::WavWriter::new(&mut wav, spec).unwrap();
    [[0x4000_i16, 0]; 4].concat().into_iter().for_each(|it| writer.write_sample(it).unwrap());
    writer.finalize().unwrap();
    let halved = convert_file("a.wav", wav.get_ref(), "amiga-sample", "").unwrap();
    assert_eq!((&*halved.bytes, halved.value("RATE")), (&[0x20, 0x20][..], Some(22_050)));

    assert!(sample.warnings.is_empty() && halved.warnings.is_empty());
    for (mut file, low_byte) in [(samples::svx(), 7), (wav.into_inner(), 4)] {
        file[low_byte] += 100;
        let warnings = convert_file("a", &file, "amiga-sample", "").unwrap().warnings;
        assert_eq!(warnings, ["it is cut short, so its end is missing"]);
    }

    let tune = convert_file("a.sid", &samples::sid(), "c64-tune", "").unwrap();
    let addresses = ["ADDRESS", "INIT", "PLAY"].map(|name| tune.value(name).unwrap());
    assert_eq!((addresses, tune.bytes[0]), ([0x1000, 0x1004, 0x1000], 0xEE));
}

#[test]
fn tables_follow_the_usual_precedence_and_refuse_what_does_not_fit() {
    let table = |expression: &str| {
        convert_file("", &[], "table", &format!("length = 4; expression = '{expression}'"))
    };
    for (expression, bytes) in [
        ("127*sin(2*pi*i/n)", [0, 127, 0, 129]),
        ("-2**2+i", [252, 253, 254, 255]),
        ("1<<i+1|$80", [0x82, 0x84, 0x88, 0x90]),
        ("max(i,2)-(i<1)", [1, 2, 2, 3]),
    ] {
        assert_eq!(*table(expression).unwrap().bytes, bytes, "{expression}");
    }
    for (expression, words) in [("i*100", "item 3 is 300"), ("1/i", "not a number"), ("(i", "`)`")]
    {
        assert!(table(expression).unwrap_err().to_string().contains(words), "{expression}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_claims_to_be_huge_is_named() {
    let mut huge = samples::aseprite();
    huge[8..12].fill(0xFF);
    let files = [
        ("a.png", samples::png()),
        ("a.bmp", samples::bmp()),
        ("a.iff", samples::ilbm()),
        ("a.ase", samples::aseprite()),
        ("a.tmx", samples::TMX.into()),
        ("a.kla", samples::koala()),
        ("a.spd", samples::spritepad()),
        ("a.ctm", samples::charpad(8)),
    ];
    for (name, file) in files {
        let failure =
            convert_file(name, &file[..file.len() / 2], "easy68k-pixels", "").unwrap_err();
        assert!(failure.to_string().starts_with(&format!("cannot convert {name}: ")), "{failure}");
    }
    let failure = convert_file("a.ase", &huge, "amiga-planes", "").unwrap_err();
    assert!(failure.to_string().contains("a.ase: it has over the limit"), "{failure}");
}

#[test]
fn a_conversion_is_repeated_only_if_a_file_that_it_read_has_other_content() {
    let (recipe, tiles) = (recipe("amiga-tiles", ""), Cell::new(samples::png as fn() -> Vec<u8>));
    let read = |name: &str| {
        Ok(if name == "cached.tmx" { samples::TMX.as_bytes().into() } else { tiles.get()().into() })
    };
    let convert = || convert_cached(&recipe, "cached.tmx", &read);
    let first = convert().unwrap();
    assert!(Arc::ptr_eq(&first, &convert().unwrap()));
    tiles.set(samples::bmp);
    assert!(convert().is_err());
}
