//! Two whole programs from outside, played with the joystick: from source, from our disk, and from
//! our disk under AROS.

use std::path::{Path, PathBuf};

use trap15_amiga::{BootProgram, Config, Media};
use trap15_asm::format::{adf, hunk};
use trap15_asm::{Assembly, Dialect, Layout, MemoryFiles, Options};
use trap15_machine::JoystickInput::{self, Down, Fire, Left, Right, Up};
use trap15_machine::{Event, JoystickPort, Machine, Stop};

use super::rig::{Guest, loudness, pitch};
use super::roms::{ROOMY, aros};

const SAMPLES_A_FRAME: f64 = 48_000.0 * 142_102.0 / 7_093_790.0;

fn folder() -> PathBuf {
    Path::new(&std::env::var("TRAP15_SHARED").expect("TRAP15_SHARED")).join("cases/seeds/amiga")
}

fn assemble(name: &str) -> Assembly {
    let paths =
        folder().read_dir().unwrap().flat_map(|part| part.unwrap().path().read_dir().unwrap());
    let files = paths.map(|entry| entry.unwrap().path()).fold(MemoryFiles::new(), |files, path| {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        files.with(path.strip_prefix(folder()).unwrap(), text)
    });
    let options = Options { layout: Layout::Relocatable, ..Options::new(Dialect::Devpac) };
    let assembly = trap15_asm::assemble(&Path::new(name).join("demo.asm"), &options, &files);
    assert!(!assembly.has_errors(), "{}", assembly.report());
    assembly
}

fn started_three_ways(name: &str) -> [Guest; 3] {
    let assembly = assemble(name);
    let executable = hunk::write(assembly.program.sections());
    assert!(executable == std::fs::read(folder().join(name).join("demo.exe")).unwrap());
    let disk = adf::bootable(name, &executable).unwrap();
    let program = BootProgram::Executable(hunk::read(&executable).unwrap());
    let from_source = Guest::start(Config::default(), Media::Program { program, disk: None });
    let ways = [
        (from_source.unwrap(), 5),
        (Guest::boot(disk.clone()).unwrap(), 5),
        (aros(ROOMY, disk), 1200),
    ];
    ways.map(|(mut guest, frames)| {
        assert_eq!(guest.run(frames), Stop::Reached);
        let opening = &assembly.program.sections()[0].bytes[..24];
        let chip_ram = guest.bytes(0, 512 * 1024);
        let pc = guest.amiga.pc() as usize;
        let base =
            chip_ram[..pc].windows(opening.len()).rposition(|bytes| bytes == opening).unwrap();
        guest.assembly = assembly.clone();
        guest.assembly.relocate(&[base as u32]);
        guest
    })
}

impl Guest {
    fn variable(&mut self, name: &str) -> u16 {
        self.words(self.address(name), 1)[0]
    }

    fn hold(&mut self, inputs: &[JoystickInput], frames: u64) {
        let joystick = |&input| Event::Joystick { port: JoystickPort::Two, input, down: true };
        self.amiga.apply(&Event::ReleaseAll);
        inputs.iter().map(joystick).for_each(|event| self.amiga.apply(&event));
        assert_eq!(self.run(frames), Stop::Reached);
    }

    fn player(&mut self) -> [u16; 2] {
        ["player_x", "player_y"].map(|name| self.variable(name))
    }

    /// The eight rows of a cell of the game's grid, as they are on the screen.
    fn glyph(&mut self, x: usize, y: usize) -> [u8; 8] {
        std::array::from_fn(|row| {
            let pixels = self.pixels(0x2C + 8 * (y + 6) + row, 0x81 + 8 * (x + 8), 8);
            assert!(pixels.iter().all(|colour| [0x024, 0xFF0].contains(colour)));
            pixels.iter().fold(0, |bits, &colour| bits << 1 | u8::from(colour == 0xFF0))
        })
    }

    fn shape(&mut self, name: &str) -> [u8; 8] {
        self.bytes(self.address(name), 8).try_into().unwrap()
    }
}

#[test]
#[ignore = "needs TRAP15_SHARED, TRAP15_AROS_ROM and TRAP15_AROS_EXT"]
fn the_game_loop_slows_to_a_fifth_while_fire_is_held() {
    for mut guest in started_three_ways("game-loop") {
        let counts = [&[][..], &[Fire], &[]].map(|inputs| {
            let before = guest.variable("updates");
            guest.hold(inputs, 30);
            guest.variable("updates") - before
        });
        assert_eq!(counts, [30, 6, 30]);
        let colour = (guest.variable("updates") >> 3 & 7) << 8 | 0x030;
        assert!((0..572).step_by(19).all(|y| guest.row(y).iter().all(|&pixel| pixel == colour)));
    }
}

#[test]
#[ignore = "needs TRAP15_SHARED, TRAP15_AROS_ROM and TRAP15_AROS_EXT"]
fn the_player_collects_the_star_stops_at_the_bounds_and_restarts() {
    for mut guest in started_three_ways("collect") {
        let [player, star, zero, one] =
            ["player", "target", "zero", "one"].map(|name| guest.shape(name));
        assert_eq!(
            [guest.glyph(2, 5), guest.glyph(10, 5), guest.glyph(0, 0)],
            [player, star, zero]
        );

        guest.output.sound.clear();
        guest.hold(&[Right], 100);
        assert_eq!((guest.player(), guest.variable("score")), ([15, 5], 1));
        assert_eq!(
            [guest.glyph(15, 5), guest.glyph(10, 5), guest.glyph(0, 0)],
            [player, [0; 8], one]
        );
        let left = guest.side(0);
        let steps = |at: &usize| (left[*at] - left[at - 1]).abs() > 200.0;
        let tone =
            &left[(1..left.len()).find(steps).unwrap()..(1..left.len()).rfind(steps).unwrap()];
        assert!((pitch(tone) - 522.8).abs() < 1.0);
        assert!((tone.len() as f64 / SAMPLES_A_FRAME - 8.0).abs() < 0.1);
        assert_eq!(loudness(&guest.side(1)), 0.0);

        for (input, corner) in [(Down, [15, 9]), (Left, [0, 9]), (Up, [0, 0])] {
            guest.hold(&[input], 110);
            assert_eq!((guest.player(), guest.variable("score")), (corner, 1));
        }
        for _ in 0..2 {
            guest.hold(&[Fire], 2);
            assert_eq!((guest.player(), guest.variable("score")), ([2, 5], 0));
            guest.hold(&[Fire, Down], 60);
            assert_eq!(guest.player(), [2, 9]);
            guest.hold(&[], 2);
        }
    }
}
