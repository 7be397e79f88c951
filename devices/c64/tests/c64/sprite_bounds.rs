//! A published program that moves a sprite within the screen.

use std::path::{Path, PathBuf};

use trap15_asm::MemoryFiles;
use trap15_c64::{C64, Setup};
use trap15_machine::JoystickInput::{self, Down, Left, Right, Up};

use crate::{Rig, STANDARDS, assemble};

const MAIN: &str = "physics/sprite-bounds/demo.asm";
const INCLUDES: [&str; 3] = [
    "physics/sprite-bounds/movement.inc",
    "rendering/hardware-sprites/sprite.inc",
    "rendering/hardware-sprites/shape.inc",
];
const WHITE: u8 = 1;

fn folder() -> PathBuf {
    Path::new(&std::env::var("TRAP15_SHARED").expect("TRAP15_SHARED is set"))
        .join("cases/seeds/c64")
}

fn files() -> MemoryFiles {
    let add =
        |files: MemoryFiles, name| files.with(name, std::fs::read(folder().join(name)).unwrap());
    INCLUDES.into_iter().chain([MAIN]).fold(MemoryFiles::new(), add)
}

/// The program on PAL and on NTSC, with its first picture drawn.
fn started((x, y): (i32, i32), other_sprites: i64) -> [Rig; 2] {
    STANDARDS.map(|standard| {
        let values = [("DEMO_X", x.into()), ("DEMO_Y", y.into()), ("SHARED_SEED", other_sprites)];
        let (assembly, program) = assemble(&files(), MAIN, &values);
        let mut rig =
            Rig { machine: C64::new(Setup { standard, ..Setup::new(program) }).unwrap(), assembly };
        rig.frames(2);
        rig
    })
}

/// Holds the directions for some frames, and expects a whole white block at `to` and nothing else.
#[track_caller]
fn check(rig: &mut Rig, held: &[JoystickInput], frames: u64, to: (i32, i32)) {
    rig.steer(held);
    rig.frames(frames).steer(&[]);
    let block: Vec<_> =
        (to.1..to.1 + 21).flat_map(|y| (to.0..to.0 + 24).map(move |x| (x, y))).collect();
    let lit = rig.frames(1).pixels_of(WHITE);
    assert!(lit == block, "{} pixels from {:?}, expected at {to:?}", lit.len(), lit.first());
    assert_eq!(rig.picture().concat().iter().filter(|&&pixel| pixel != 0).count(), 24 * 21);
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn builds_to_the_published_bytes() {
    let published = std::fs::read(folder().join(MAIN).with_extension("prg")).unwrap();
    assert!(assemble(&files(), MAIN, &[]).1.write() == published);
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn crosses_the_screen_and_stops_in_its_corners() {
    for rig in &mut started((160, 140), 0) {
        check(rig, &[], 1, (160, 140));
        check(rig, &[Right], 47, (254, 140));
        check(rig, &[Right], 1, (256, 140));
        check(rig, &[Left, Right, Up, Down], 5, (256, 140));
        check(rig, &[Left, Right, Up], 5, (256, 130));
        check(rig, &[Right, Down], 100, (320, 229));
        check(rig, &[Left, Up], 200, (24, 50));
    }
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn keeps_to_both_sides_of_every_bound() {
    let step = |direction| match direction {
        Left => (-2, 0),
        Right => (2, 0),
        Up => (0, -2),
        _ => (0, 2),
    };
    let near_sides = [24, 25, 26, 27, 254, 255, 256, 257, 317, 318, 319, 320].map(|x| (x, 140));
    let near_ends = [50, 51, 52, 53, 226, 227, 228, 229].map(|y| (160, y));
    for (starts, directions) in [(&near_sides[..], [Left, Right]), (&near_ends[..], [Up, Down])] {
        for (&(x, y), direction) in
            starts.iter().flat_map(|start| directions.map(|direction| (start, direction)))
        {
            let (across, down) = step(direction);
            for rig in &mut started((x, y), 0) {
                check(
                    rig,
                    &[direction],
                    1,
                    ((x + across).clamp(24, 320), (y + down).clamp(50, 229)),
                );
            }
        }
    }
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn leaves_the_other_sprites_bits_alone() {
    for others in [0xAA, 0x54] {
        for rig in &mut started((254, 140), others.into()) {
            for (direction, x, high_bit) in [(Right, 256, 1), (Left, 254, 0)] {
                check(rig, &[direction], 1, (x, 140));
                let registers = [0xD010, 0xD015, 0xD017, 0xD01B, 0xD01C, 0xD01D]
                    .map(|address| rig.byte(address));
                assert_eq!(
                    registers,
                    [others | high_bit, others | 1, others, others, others, others]
                );
            }
        }
    }
}
