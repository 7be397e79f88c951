//! The C64 from outside: small programs, run through the `Machine` trait.

mod basic;
mod cartridges;
mod chips;
mod debugging;
mod editor;
mod examples;
mod files;
mod kernal;
mod properties;
mod roms;
mod sprite_bounds;
mod video;

use std::path::Path;

use trap15_asm::format::binary;
use trap15_asm::format::prg::Prg;
use trap15_asm::{Assembly, Dialect, MemoryFiles, Options};
use trap15_c64::{C64, PALETTE, Setup, Standard};
use trap15_machine::{Event, Fault, JoystickInput, JoystickPort, Machine, Output, Stop, Until};

const STANDARDS: [Standard; 2] = [Standard::Pal, Standard::Ntsc];
/// Where [`Rig::new`] puts a test's code.
const START: u32 = 0x1000;

fn assemble(files: &MemoryFiles, main: &str, overrides: &[(&str, i64)]) -> (Assembly, Prg) {
    let overrides = overrides.iter().map(|&(name, value)| (name.into(), value)).collect();
    let options = Options { overrides, ..Options::new(Dialect::Acme) };
    let assembly = trap15_asm::assemble(Path::new(main), &options, files);
    assert!(!assembly.has_errors(), "{}", assembly.report());
    let segments = assembly.program.segments();
    let extent = binary::extent(segments);
    let mut data = vec![0; (extent.end - extent.start) as usize];
    for segment in segments {
        data[segment.address as usize - extent.start as usize..][..segment.bytes.len()]
            .copy_from_slice(&segment.bytes);
    }
    let program = Prg { load_address: extent.start as u16, data };
    (assembly, program)
}

/// A machine with the symbols of its program.
struct Rig {
    machine: C64,
    assembly: Assembly,
}

impl Rig {
    /// A PAL machine at the first instruction of `code`.
    fn new(code: &str) -> Self {
        Self::with(code, |_| {})
    }

    fn with(code: &str, change: impl FnOnce(&mut Setup)) -> Self {
        Self::of_source(&format!("!cpu 6510\n* = {START}\n{code}\n"), |setup| {
            setup.start = Some(START as u16);
            change(setup);
        })
    }

    fn of_source(source: &str, change: impl FnOnce(&mut Setup)) -> Self {
        let (assembly, program) =
            assemble(&MemoryFiles::new().with("test.a", source), "test.a", &[]);
        let mut setup = Setup::new(program);
        change(&mut setup);
        Self { machine: C64::new(setup).unwrap(), assembly }
    }

    fn symbol(&self, name: &str) -> u32 {
        self.assembly.symbol(name).unwrap().value
    }

    fn run(&mut self, frames: u64) -> Stop {
        self.machine.run(Until::frames(self.machine.progress().frames + frames))
    }

    #[track_caller]
    fn frames(&mut self, frames: u64) -> &mut Self {
        assert_eq!(self.run(frames), Stop::Reached);
        self
    }

    #[track_caller]
    fn finish(&mut self) -> &mut Self {
        assert_eq!(self.run(300), Stop::Halted);
        self
    }

    #[track_caller]
    fn fault(&mut self) -> Fault {
        match self.run(10) {
            Stop::Fault(fault) => fault,
            stop => panic!("{stop:?}"),
        }
    }

    fn bytes<const N: usize>(&mut self, address: u32) -> [u8; N] {
        let mut bytes = [0; N];
        self.machine.peek(address, &mut bytes);
        bytes
    }

    fn byte(&mut self, address: u32) -> u8 {
        self.bytes::<1>(address)[0]
    }

    fn poke(&mut self, address: u32, bytes: &[u8]) {
        self.machine.apply(&Event::Poke { address, bytes: bytes.into() });
    }

    fn output(&mut self) -> Output {
        let mut output = Output::default();
        self.machine.take_output(&mut output);
        output
    }

    /// A row of the screen, for letters, digits and punctuation.
    fn text_row(&mut self, row: u32) -> String {
        let codes = self.bytes::<40>(0x0400 + 40 * row);
        let text = codes.map(|code| char::from(if code < 0x20 { code + 0x40 } else { code }));
        String::from_iter(text).trim_end().into()
    }

    /// The picture as rows of colour numbers.
    fn picture(&mut self) -> Vec<Vec<u8>> {
        let picture = self.machine.picture();
        let number = |pixel: &u32| PALETTE.iter().position(|colour| colour == pixel).unwrap() as u8;
        picture
            .pixels
            .chunks(picture.width as usize)
            .map(|row| row.iter().map(number).collect())
            .collect()
    }

    /// The pixels of a colour, in the coordinates of a sprite whose top left corner is there.
    fn pixels_of(&mut self, colour: u8) -> Vec<(i32, i32)> {
        let rows = self.picture();
        let top = if rows.len() == 272 { 15 } else { 27 };
        let points = (top..)
            .zip(&rows)
            .flat_map(|(y, row)| (-8..).zip(row).map(move |(x, &pixel)| (x, y, pixel)));
        points.filter(|point| point.2 == colour).map(|(x, y, _)| (x, y)).collect()
    }

    /// Holds exactly these directions of joystick 2.
    fn steer(&mut self, held: &[JoystickInput]) {
        for input in
            [JoystickInput::Up, JoystickInput::Down, JoystickInput::Left, JoystickInput::Right]
        {
            self.machine.apply(&Event::Joystick {
                port: JoystickPort::Two,
                input,
                down: held.contains(&input),
            });
        }
    }
}
