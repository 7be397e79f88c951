use trap15_machine::JoystickInput::{Down, Left, Right, Up};

use crate::{Rig, STANDARDS};

macro_rules! example {
    ($name:literal) => {
        STANDARDS.map(|standard| {
            let source =
                include_str!(concat!("../../../../examples/c64/", $name, "/", $name, ".a"));
            Rig::of_source(source, |setup| setup.standard = standard)
        })
    };
}

#[test]
fn hello_prints_and_ends() {
    for mut rig in example!("hello") {
        let size = rig.symbol("end") - rig.symbol("start");
        assert_eq!(
            rig.finish().output().console,
            format!("Hello, world!\nBytes in this program: {size}\n")
        );
    }
}

#[test]
fn the_saucer_stops_at_the_edges() {
    for mut rig in example!("joystick") {
        for (held, corner) in [
            (&[Left, Right, Up, Down][..], (172, 140)),
            (&[Right, Down], (320, 229)),
            (&[Left, Up], (24, 50)),
        ] {
            rig.steer(held);
            let lit = rig.frames(200).pixels_of(7);
            let (xs, ys) = (lit.iter().map(|point| point.0), lit.iter().map(|point| point.1));
            assert_eq!((xs.clone().min().unwrap(), ys.clone().min().unwrap()), corner);
            assert_eq!((xs.max().unwrap() - 23, ys.max().unwrap() - 20), corner);
        }
    }
}

#[test]
fn raster_bars_are_straight_and_the_border_is_open() {
    for mut rig in example!("raster-bars") {
        rig.frames(4);
        for _ in 0..130 {
            let rows = rig.frames(1).picture();
            let (bars, letters) =
                rows.split_at(rows.len() - if rows.len() == 272 { 36 } else { 23 });
            assert!(bars.iter().all(|row| row.iter().all(|&pixel| pixel == row[0])));
            assert!(bars.iter().filter(|row| row[0] != 0).count() >= 11);
            assert!(letters.concat().iter().filter(|&&pixel| pixel == 1).count() > 400);
        }
    }
}

#[test]
fn the_scroller_moves_smoothly_and_plays() {
    for mut rig in example!("scroller") {
        let middle = |rig: &mut Rig, from: i32| -> Vec<_> {
            let lit =
                rig.pixels_of(1).into_iter().filter(|point| (from..from + 150).contains(&point.0));
            lit.map(|(x, y)| (x - from, y)).collect()
        };
        assert!(rig.frames(150).text_row(12).contains("TRAP15 SAYS HELLO!"));
        for _ in 0..8 {
            let before = middle(&mut rig, 102);
            assert!(!before.is_empty() && before == middle(rig.frames(1), 100));
        }
        let sound = rig.output().sound;
        for tenth in sound.chunks_exact(4800).skip(2) {
            let peak = tenth.iter().map(|frame| frame[0].unsigned_abs()).max().unwrap();
            assert!((2000..30_000).contains(&peak), "{peak}");
        }
    }
}
