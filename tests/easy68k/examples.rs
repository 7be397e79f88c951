use trap15_easy68k::hardware::control;
use trap15_machine::{Event, Key, MouseButton};

use crate::guest::Guest;

#[test]
fn console_is_won_by_halving() {
    let (mut guest, mut low, mut high) = (Guest::example("console"), 1, 100);
    for guesses in 1..=7 {
        let guess = (low + high) / 2;
        guest.type_text(&format!("{guess}\r"));
        if guest.frames(1) {
            return assert!(guest.output.console.ends_with(&format!("Guesses: {guesses}")));
        } else if guest.output.console.ends_with("Higher.\nYour guess? ") {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
    panic!("{}", guest.output.console);
}

#[test]
fn graphics_draws_the_ball_where_it_is() {
    let mut guest = Guest::example("graphics");
    let mut places = Vec::new();
    for _ in 0..10 {
        guest.frames(31);
        let [x, y] = ["ball_x.w", "ball_y.w"].map(|place| guest.value(place) as u32);
        assert!(x < 600 && y <= 352 && !places.contains(&(x, y)));
        assert_eq!(guest.pixel(x + 24, y + 24), 0xC8_A030);
        places.push((x, y));
    }
}

#[test]
fn mouse_paints_in_the_chosen_colour() {
    let mut guest = Guest::example("mouse");
    let left = |down| Event::MouseButton { button: MouseButton::Left, down };
    let at = |x, y| Event::MouseMove { x, y };
    for event in [at(100, 20), left(true), left(false), at(100, 200), left(true), at(300, 200)] {
        guest.session.apply(event);
        guest.frames(2);
    }
    assert_eq!((guest.pixel(200, 203), guest.pixel(200, 204)), (0x40_40E8, 0));
}

#[test]
fn sound_rings_its_bells() {
    let mut guest = Guest::example("sound");
    guest.type_text("1q");
    assert!(guest.finish().ends_with("ding dang dong dang ding dong "));
    let is_loud = |part: &[[i16; 2]]| part.iter().any(|frame| frame[0] > 3000);
    assert!(guest.output.sound[..72_000].chunks(12_000).all(is_loud));
}

#[test]
fn files_counts_its_runs() {
    let mut guest = Guest::example("files");
    assert_eq!(guest.finish(), "This is run number 1");
    assert_eq!(guest.again("easy68k/files/files.X68").finish(), "This is run number 2");
}

#[test]
fn hardware_follows_the_switches_and_buttons() {
    let mut guest = Guest::example("hardware");
    guest.session.apply(Event::Switch { control: control::SWITCHES, value: 0xA5 });
    guest.frames(75);
    let shown =
        |guest: &mut Guest| ["$E0000C.b", "$E0000E.b", "$E00010.b"].map(|it| guest.value(it));
    assert_eq!(shown(&mut guest), [0x86, 0x5B, 0xA5]);
    guest.session.apply(Event::Switch { control: control::BUTTONS, value: 0xFE });
    guest.frames(6);
    assert_eq!(shown(&mut guest), [0xBF, 0x3F, 0xA5]);
}

#[test]
fn interrupts_counts_seconds_and_keys() {
    let mut guest = Guest::example("interrupts");
    guest.frames(190);
    guest.session.apply(Event::Key { key: Key::A, down: true });
    guest.frames(1);
    assert!(guest.output.console.ends_with("Seconds: 3\nKeys pressed: 1"));
}

#[test]
fn macros_prints_the_squares() {
    let lines: String = (1..=10).map(|n| format!("{n:3} squared is {:3}\n", n * n)).collect();
    assert!(Guest::example("macros").finish().ends_with(&lines));
}

#[test]
fn structured_prints_the_primes() {
    let primes = (2..1000).filter(|n| (2..*n).all(|d| n % d != 0)).map(|n| n.to_string());
    assert!(Guest::example("structured").finish().split_whitespace().eq(primes));
}
