//! Looking at assets, painting on them, and picking colours in source.

use std::fs;

use egui::{Key, PointerButton, Pos2, vec2};
use trap15_assets::{Picture, Pixels, colour, encode_png};

use crate::window::{CTRL, Computer, Window};

const RULE: &str =
    "[[asset]]\nname = 'ball.raw'\nfrom = 'ball.png'\nto = 'amiga-planes'\nplanes = 1\n";
const MAIN: &str = "loop: move.w #$0f00,$dff180\n bra.s loop\n incbin ball.raw\n";

/// 16 by 8 of one index, with black, red, green and blue.
fn ball(index: u8) -> Vec<u8> {
    let palette = [0x000, 0xF00, 0x0F0, 0x00F].map(colour::from_amiga).into();
    encode_png(&Picture::indexed(16, 8, vec![index; 128], palette)).unwrap()
}

fn project() -> Computer {
    let computer = Computer::with(&[("main.s", MAIN), ("trap15.toml", RULE)]);
    computer.write("ball.png", ball(0));
    computer
}

fn start_painting(computer: &Computer) -> Window {
    let mut window = computer.open("main.s");
    window.click("ball.png");
    window.wait_for("Becomes 16 bytes, 1 plane");
    window.click("Paint");
    window
}

fn place(window: &Window, x: usize, y: usize) -> Pos2 {
    let canvas = window.find("Canvas").rect();
    canvas.min + vec2(x as f32 + 0.5, y as f32 + 0.5) * canvas.height() / 8.0
}

fn dot(window: &mut Window, x: usize, y: usize) {
    window.click_at(place(window, x, y), PointerButton::Primary);
}

/// The places and indices of the pixels that are not colour 0.
fn painted(computer: &Computer, name: &str) -> Vec<(usize, u8)> {
    let picture = Picture::read(&fs::read(computer.path(name)).unwrap()).unwrap();
    let Pixels::Indexed { indices, .. } = picture.pixels else { panic!("it lost its palette") };
    indices.into_iter().enumerate().filter(|&(_, index)| index != 0).collect()
}

#[test]
fn painting_is_checked_undone_and_saved_into_the_running_program() {
    let computer = project();
    let mut window = start_painting(&computer);
    window.press(Key::F9);
    window.click("ball.png tab");
    dot(&mut window, 2, 1);
    window.click("Colour 3");
    dot(&mut window, 9, 0);
    window.wait_for("1 cell marked: the palette has room for 2 colours");
    window.press_with(CTRL, Key::Z);
    window.wait_for("Becomes 16 bytes");
    assert_eq!(painted(&computer, "ball.png"), []);
    window.press_with(CTRL, Key::S);
    assert_eq!(painted(&computer, "ball.png"), [(18, 1)]);
    window.wait_for("Patched 1 byte");
}

#[test]
fn unsaved_painting_is_not_lost_to_the_disk_a_closed_tab_or_a_crash() {
    let computer = project();
    let mut window = start_painting(&computer);
    dot(&mut window, 0, 0);
    window.press_with(CTRL, Key::W);
    window.wait_for("Save ball.png?");
    window.press(Key::Escape);
    drop(window);

    computer.write("ball.png", ball(1));
    let mut window = computer.open("main.s");
    window.click("ball.png");
    window.wait_for("ball.png has changed on disk");
    window.press_with(CTRL, Key::S);
    window.wait_for("There are two versions of ball.png");
    assert_eq!(painted(&computer, "ball.png").len(), 128);
    window.click("Overwrite it");
    assert_eq!(painted(&computer, "ball.png"), [(0, 1)]);
}

#[test]
fn a_new_picture_is_made_and_filled() {
    let computer = project();
    let mut window = computer.open("main.s");
    window.choose("ball.png", "New picture…");
    window.enter("ship.png");
    window.click("Sprite, 16x16");
    window.click("Create the picture");
    window.click("Fill");
    window.click("Canvas");
    window.press_with(CTRL, Key::S);
    assert_eq!(painted(&computer, "ship.png").len(), 256);
}

#[test]
fn a_sound_plays_to_its_end_and_a_tune_until_it_is_stopped() {
    let computer = project();
    let header = b"FORM\0\0\x10\x28\x38SVXVHDR\0\0\0\x14\0\0\x10\0\0\0\0\0\0\0\0\0\x20\xAB\x01\0\0\x01\0\0BODY\0\0\x10\0";
    computer.write("beep.8svx", [&header[..], &[40; 4096]].concat());
    let mut tune = b"PSID\0\x02\0\x7C\x10\0\x10\0\x10\0\0\x01\0\x01\0\0\0\0Rest".to_vec();
    tune.resize(0x7C, 0);
    computer.write("rest.sid", [&tune[..], &[0x60]].concat());
    let mut window = computer.open("main.s");
    window.click("beep.8svx");
    window.wait_for("Becomes 4096 bytes at 8363 Hz, period 424");
    window.click("Play");
    window.wait_until("the sound's end", |window| !window.has("Stop playing"));
    assert!(!window.has("Not played"));

    window.press(Key::F9);
    window.wait_for("Running");
    window.click("rest.sid");
    window.wait_for("$1000 to $1000");
    window.click("Play");
    window.wait_for("Paused");
    window.wait_for("0:01");
    window.click("Stop playing");
    assert!(!window.has("Stop playing"));
}

#[test]
fn a_colour_is_picked_from_its_swatch_and_undone_in_one_step() {
    let computer = Computer::with(&[("main.a", "* = $1000\n lda #$06\n sta $d020\n rts\n")]);
    let mut window = computer.open("main.a");
    window.click_at(window.place_of(2, 7), PointerButton::Primary);
    window.click("2, red");
    window.click("14, light blue");
    assert_eq!(window.caret_line(), " lda #$0e");
    window.click_at(window.place_of(2, 1), PointerButton::Primary);
    window.press_with(CTRL, Key::Z);
    assert_eq!(window.caret_line(), " lda #$06");
}
