//! `trap15 convert`, and the rules of `trap15.toml`.

use trap15_assets::{Picture, colour, encode_png};

use crate::Folder;

/// 16 by 2 pixels, in which the index counts from 0 to 3 again and again.
fn stripes() -> Vec<u8> {
    let palette = [0x000, 0xF00, 0x0F0, 0x00F].map(colour::from_amiga).into();
    encode_png(&Picture::indexed(16, 2, (0..32).map(|x| x % 4).collect(), palette)).unwrap()
}

fn project(rules: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("trap15.toml", rules);
    folder.write("art/ball.png", stripes());
    folder
}

const BALL: &str = "[[asset]]\nname = 'ball.raw'\nfrom = 'art/ball.png'\nto = 'amiga-planes'\n";
const SQUARES: &str = "[[asset]]\nname = 'squares'\nto = 'table'\nexpression = 'i*i*100'\nlength = 3\nitem = 'word'\n";

#[test]
fn convert_writes_planes_parts_and_an_include_that_it_may_replace() {
    let folder = project("", &[("own.i", "size equ 1\n")]);
    folder.ok("convert art/ball.png --to amiga-planes -o ball.raw");
    assert_eq!(folder.read("ball.raw"), [[0x55; 4], [0x33; 4]].concat());
    for _ in 0..2 {
        folder.ok("convert art/ball.png --to amiga-planes --interleaved --all-parts --constants ball.i -o ball.raw");
    }
    assert_eq!(folder.read("ball.raw"), [0x55, 0x55, 0x33, 0x33].repeat(2));
    assert_eq!(folder.read("ball.raw.palette"), [0, 0, 0xF, 0, 0, 0xF0, 0, 0xF]);
    assert!(String::from_utf8(folder.read("ball.i")).unwrap().contains("BALL_RAW_PLANES equ 2\n"));

    folder.fails(
        "convert art/ball.png --to amiga-mask --constants own.i -o new",
        1,
        &["left alone"],
    );
    assert!(!folder.path("new").exists());
    folder.fails("convert art/ball.png --to amiga-mask -o art/ball.png", 1, &["left alone"]);
    folder.fails("convert art/ball.png --to amiga-mask --rate 9 -o x", 2, &["no option `rate`"]);
}

#[test]
fn art_that_breaks_the_rules_is_marked_and_is_reduced_only_on_request() {
    let folder = project("", &[]);
    let command = "convert art/ball.png --to amiga-planes --planes 1 -o ball.raw";
    let words = ["art/ball.png", "the cell at 0,0 uses colour 2", "XX"];
    folder.fails(&format!("{command} --marks marks.png"), 1, &words);
    assert_eq!(Picture::read(&folder.read("marks.png")).unwrap().colours()[0], [255, 0, 0, 255]);
    assert!(!folder.path("ball.raw").exists());
    folder.ok(&format!("{command} --dither"));
    assert_eq!(folder.read("ball.raw").len(), 4);
}

#[test]
fn each_dialect_includes_results_and_constants_in_its_machines_byte_order() {
    for (name, source, bytes) in [
        (
            "a.X68",
            " include 'assets.i'\n org $1000\ns incbin 'squares'\n dc.b SQUARES_LENGTH\n end s",
            [0, 0, 0, 100, 1, 144, 3],
        ),
        (
            "b.s",
            " include assets.i\n incbin SQUARES\n dc.b SQUARES_LENGTH",
            [0, 0, 0, 100, 1, 144, 3],
        ),
        (
            "c.a",
            "!source \"assets.i\"\n*=$1000\n!bin \"squares\"\n!byte SQUARES_LENGTH",
            [0, 0, 100, 0, 144, 1, 3],
        ),
        (
            "d.asm",
            "#import \"assets.i\"\n*=$1000\n.import binary \"squares\"\n.byte SQUARES_LENGTH",
            [0, 0, 100, 0, 144, 1, 3],
        ),
    ] {
        let folder = project(SQUARES, &[(name, source)]);
        folder.ok(&format!("build {name} -o out.bin"));
        assert_eq!(folder.read("out.bin")[..7], bytes, "{name}");
    }
}

#[test]
fn spritepad_and_charpad_files_keep_their_bytes_and_numbers() {
    // A hires sprite and a multicolour one, which no one mode could show.
    let sprites = [&[0xAA; 63][..], &[1], &[0x1B; 63], &[0x82]].concat();
    // Three characters, of which the map has the last and then the first.
    let characters = [[0xFF; 8], [0x55; 8], [0x0F; 8]].concat();
    let head = b"CTM\x05\0\0\0\x01\0\0\x02\0\0\0\x01\x01\x02\0\x01\0";
    let rules = "[[asset]]\nname = 'men'\nfrom = 'a.spd'\nto = 'c64-sprites'
        [[asset]]\nname = 'font'\nfrom = 'a.ctm'\nto = 'c64-charset'";
    let source = "*=$1000\n!bin \"men\"\n!bin \"font\"\n!bin \"font.screen\"";
    let folder = project(rules, &[("main.a", source)]);
    folder.write("a.spd", [&b"SPD\x01\x01\0\0\x0B\x0C"[..], &sprites].concat());
    folder.write("a.ctm", [&head[..], &characters, &[1; 3], &[2, 0, 0, 0]].concat());
    folder.ok("build main.a -o out.bin");
    assert_eq!(folder.read("out.bin"), [&sprites[..], &characters, &[2, 0]].concat());
    folder.ok("convert a.spd --to c64-sprites -o men.bin");
    assert_eq!(folder.read("men.bin"), sprites);
}

#[test]
fn results_that_were_written_out_never_go_stale() {
    let source = " include assets.i\n incbin ball.raw.palette\n dc.w BALL_RAW_PLANES";
    let folder = project(BALL, &[("main.s", source)]);
    folder.ok("convert main.s --rules -o .");
    assert_eq!(folder.read("ball.raw.mask"), [0x77; 4]);
    folder.write("trap15.toml", format!("{BALL}planes = 3\ncolours = 5"));
    folder.ok("build main.s -o out.bin");
    assert_eq!(folder.read("out.bin"), [0, 0, 0xF, 0, 0, 0xF0, 0, 0xF, 0, 0, 0, 3]);
    folder.ok("convert main.s --rules -o .");
}

#[test]
fn a_program_loads_a_result_as_it_runs_and_a_disk_holds_it() {
    let source = " *=$0801\n !byte 11,8,0,0,$9e,'2','0','6','1',0,0,0
 lda #7\n ldx #<name\n ldy #>name\n jsr $ffbd\n lda #1\n ldx #8\n ldy #1\n jsr $ffba
 lda #0\n jsr $ffd5\n rts\nname !text \"SQUARES\"";
    let folder = project(&format!("{SQUARES}address = 0x4000"), &[("main.a", source)]);
    folder.ok("build main.a -o game.d64");
    for program in ["main.a", "game.d64"] {
        folder.ok(&format!("run {program} --frames 50 --peek $4004.w --report report.json"));
        assert_eq!(folder.json("report.json")["peek"]["$4004.w"], 400, "{program}");
    }
}

#[test]
fn mistakes_name_the_rule_or_the_file() {
    let source = [("main.s", " incbin ball.raw")];
    for (rules, words) in [
        (format!("{BALL}interleave = true"), ["`ball.raw`", "no option `interleave`"]),
        (format!("{BALL}{BALL}"), ["two assets", "`ball.raw`"]),
        (BALL.replace("art/", "gone/"), ["gone/ball.png", "main.s"]),
        (BALL.replace("art/", "../"), ["../ball.png", "outside"]),
        (BALL.replace("art/ball.png", "main.s"), ["cannot convert main.s", "not a whole PNG"]),
    ] {
        project(&rules, &source).fails("build main.s", 1, &words);
    }
}
