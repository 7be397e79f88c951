//! The program's keyboard, mouse, picture and hardware window.

use egui::{Event, Key, PointerButton};
use egui_kittest::kittest::NodeT;

use crate::window::{CTRL, Computer, SHIFT, open};

/// Prints the code of every character typed, in brackets.
const ECHO: &str = " ORG $1000
start moveq #5,d0
 trap #15
 andi.l #$ff,d1
 lea open,a1
 moveq #17,d0
 trap #15
 bra start
open dc.b '[',0
 END start
";

#[test]
fn running_gives_the_program_the_keys_and_a_click_gives_it_the_shortcuts_too() {
    let (_computer, mut window) = open(ECHO);
    window.click("Console tab");
    window.press(Key::F9);
    window.wait_for("Keys go to the program. F6 pauses.");
    window.type_text("a");
    window.press(Key::Tab);
    window.wait_for("[9");
    assert!(window.has("[97"));
    assert_eq!(window.caret_line(), " ORG $1000");

    window.click("The program's screen");
    assert!(window.has("Every key goes to the program. Shift+Esc"));
    window.press(Key::F6);
    window.press_with(CTRL, Key::G);
    window.wait_for("[7");
    window.press_with(SHIFT, Key::Escape);
    assert!(window.has("Click the picture to give the program the keys"));
    window.press(Key::F6);
    window.wait_for("Paused at");
}

#[test]
fn a_key_held_at_a_breakpoint_does_not_type_into_the_source() {
    let (_computer, mut window) = open(ECHO);
    window.go_to_line(4);
    window.press(Key::F5);
    window.press(Key::F9);
    window.wait_for("Keys go to the program");
    window.type_text("a");
    window.wait_for("Breakpoint at main.X68:4");
    window.type_text("aaa");
    assert_eq!(window.caret_line(), " andi.l #$ff,d1");
}

#[test]
fn after_a_run_that_took_no_keys_typing_goes_on_in_the_source() {
    let (_computer, mut window) = open(crate::window::SUM);
    window.press(Key::F9);
    window.wait_for("Finished");
    window.settle();
    window.type_text("* more");
    assert!(window.caret_line().starts_with("* more"));
}

#[test]
fn the_arrow_keys_work_a_joystick() {
    let source = "* = $1000\nwait lda $dc00\n and #4\n bne wait\nleft jmp left\n";
    let computer = Computer::with(&[("main.a", source)]);
    let mut window = computer.open("main.a");
    window.go_to_line(5);
    window.press(Key::F5);
    window.press(Key::F9);
    window.wait_for("Keys go to the program");
    window.press(Key::ArrowLeft);
    window.wait_for("Breakpoint at main.a:5");
    assert!(window.has("The beam is at line"));
}

#[test]
fn the_mouse_arrives_in_the_pictures_pixels_and_a_pixel_leads_to_what_drew_it() {
    let source = " ORG $1000
start moveq #0,d1
 moveq #61,d0
 trap #15
 btst #0,d0
 beq start
 move.l d1,d5
 move.l #$ff,d1
 moveq #81,d0
 trap #15
 move.w d5,d3
 swap d5
 move.w d5,d4
 move.w d3,d1
 move.w d4,d2
 subq.w #4,d1
 subq.w #4,d2
 addq.w #4,d3
 addq.w #4,d4
 moveq #87,d0
 trap #15
 SIMHALT
 END start
";
    let (_computer, mut window) = open(source);
    window.press(Key::F9);
    window.wait_for("Keys go to the program");
    let place = window.find("The program's screen").rect().center() + egui::vec2(60.0, -40.0);
    window.click_at(place, PointerButton::Primary);
    window.wait_for("Finished");
    window.click_at(place, PointerButton::Secondary);
    window.click("Go to the instruction that drew it");
    window.wait_for("In the past, at main.X68:21");
}

#[test]
fn the_hardware_window_opens_itself_and_its_switches_light_the_leds() {
    let source = " ORG $1000\nstart move.b $E00012,d0\n and.b $E00014,d0\n move.b d0,$E00010\n bra start\n END start\n";
    let (_computer, mut window) = open(source);
    window.press(Key::F9);
    window.click("Switch 2");
    let lit = |window: &crate::window::Window| -> Vec<_> {
        let is_lit = |bit: &u8| {
            window.find(&format!("LED {bit}")).accesskit_node().toggled() == Some(true.into())
        };
        (0..8).filter(is_lit).collect()
    };
    window.wait_until("one LED", |window| lit(window) == [2]);
    window.0.drag_at(window.find("Push button 2").rect().center());
    window.wait_until("no LED", |window| lit(window).is_empty());
}

#[test]
fn full_screen_hides_the_panes_until_it_is_left() {
    let (_computer, mut window) = open(ECHO);
    window.press(Key::F9);
    window.wait_for("Keys go to the program");
    window.press_with(egui::Modifiers::ALT, Key::Enter);
    assert!(!window.has("Text of main.X68"));
    window.send([Event::Text("a".into())]);
    window.press_with(SHIFT, Key::Escape);
    window.click("Console tab");
    window.wait_for("[97");
}

/// Prints lines of `width` characters, and gives the pixel that is shown 100 points right of the
/// pane's top left corner, and as far below it.
fn pixel_after_printing(lines: u32, width: u32) -> (u32, u32) {
    let (_computer, mut window) = open(&format!(
        " ORG $1000\nstart moveq #{lines},d2\nnext lea text,a1\n moveq #13,d0\n trap #15\n \
         subq #1,d2\n bne next\n SIMHALT\ntext dcb.b {width},'x'\n dc.b 0\n END start\n"
    ));
    window.press(Key::F9);
    window.wait_for("Finished");
    let picture = window.find("The program's screen").rect().shrink(2.0);
    window.0.hover_at(picture.min + egui::Vec2::splat(100.5));
    window.settle();
    let pixel = window.texts().into_iter().find_map(|text| {
        let (x, y) = text.strip_prefix("x ")?.split_once(", y ")?;
        x.parse().ok().zip(y.parse().ok())
    });
    pixel.expect("the footer names the pixel")
}

#[test]
fn printed_text_keeps_its_size_and_scrolls_until_a_line_is_too_wide() {
    assert_eq!(pixel_after_printing(3, 40), (100, 100));
    let (x, y) = pixel_after_printing(40, 40);
    assert!(x == 100 && y > 150, "{x}, {y}");
    let (x, y) = pixel_after_printing(40, 79);
    assert!(x > 120 && y < 150, "{x}, {y}");
}
