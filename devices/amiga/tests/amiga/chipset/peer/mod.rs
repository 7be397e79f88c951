//! Random programs must leave the same memory and picture here as on another emulator.
//!
//! `TRAP15_AMIGA_PEER` is a shell command, which gets a count of frames as its last argument. For
//! each 256 KB ROM on its standard input, it powers on a PAL A500 with OCS and 512 KB each of chip
//! and slow RAM, all zeros, and runs that many frames. Then it writes the chip RAM to its standard
//! output, and the last frame as 752 x 286 RGB pixels, from line 26 and Denise's count $5C. vAmiga's
//! `CIA_IDLE_SLEEP` must be off, since a sleeping CIA shows its event counter early.
//!
//! `SEEDS` is a range such as `0..2000`. With `SHRINK` set, each program that differs is printed
//! without the parts that make no difference.

mod program;

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use trap15_amiga::{Amiga, Config, Media, Rom};
use trap15_machine::{Machine, Until};

use program::{FRAMES, Program};

const CHIP_RAM: usize = 512 * 1024;
const WIDTH: usize = 752;
const LINES: usize = 286;
const FIRST_LINE: usize = 26;

struct Outcome {
    memory: Vec<u8>,
    /// As `$RGB`.
    pixels: Vec<u16>,
}

fn colour(parts: &[u8]) -> u16 {
    parts[..3].iter().fold(0, |colour, part| colour << 4 | u16::from(part >> 4))
}

fn run_here(rom: &[u8]) -> Outcome {
    let media = Media::Rom { rom: Rom::main(rom.to_vec()).unwrap(), extended: None, disk: None };
    let mut amiga = Amiga::new(Config::default(), media).unwrap();
    amiga.run(Until::frames(FRAMES));
    let mut memory = vec![0; CHIP_RAM];
    amiga.peek(0, &mut memory);
    let picture = amiga.picture();
    let lines = picture.pixels.chunks(WIDTH).step_by(2);
    Outcome { memory, pixels: lines.flatten().map(|pixel| colour(&pixel.to_le_bytes())).collect() }
}

struct Peer(Child);

impl Peer {
    fn start() -> Self {
        let command = std::env::var("TRAP15_AMIGA_PEER").expect("TRAP15_AMIGA_PEER is not set");
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{command} {FRAMES}")]);
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn run(&mut self, rom: &[u8]) -> Outcome {
        self.0.stdin.as_mut().unwrap().write_all(rom).unwrap();
        let mut memory = vec![0; CHIP_RAM + 3 * WIDTH * LINES];
        self.0.stdout.as_mut().unwrap().read_exact(&mut memory).unwrap();
        let pixels = memory.split_off(CHIP_RAM).chunks(3).map(colour).collect();
        Outcome { memory, pixels }
    }

    /// Where the program's results first differ.
    fn difference(&mut self, program: &Program) -> Option<String> {
        let rom = program.rom();
        let (ours, theirs) = (run_here(&rom), self.run(&rom));
        let word = |memory: &[u8], at: usize| u16::from_be_bytes([memory[at], memory[at + 1]]);
        let mut addresses = (program::FIRST_RESULT..CHIP_RAM).step_by(2);
        if let Some(at) = addresses.find(|&at| word(&ours.memory, at) != word(&theirs.memory, at)) {
            let (here, there) = (word(&ours.memory, at), word(&theirs.memory, at));
            return Some(format!("the word at ${at:X} is ${here:04X}, and ${there:04X} there"));
        }
        let mut places = (0..WIDTH * LINES).filter(|&at| ours.pixels[at] != theirs.pixels[at]);
        let at = places.next()?;
        Some(format!(
            "pixel {} of line ${:X} is ${:03X}, and ${:03X} there; {} more differ",
            at % WIDTH,
            FIRST_LINE + at / WIDTH,
            ours.pixels[at],
            theirs.pixels[at],
            places.count()
        ))
    }

    fn shrink(&mut self, mut program: Program) -> Program {
        for count in [32, 12, 4, 1, 1] {
            let mut first = 0;
            while first < program.part_count() {
                let smaller = program.without(first..first + count);
                match self.difference(&smaller) {
                    Some(_) => program = smaller,
                    None => first += count,
                }
            }
        }
        program
    }
}

#[test]
fn random_programs_reach_their_end() {
    for seed in 0..20 {
        let memory = run_here(&Program::random(seed).rom()).memory;
        assert_eq!(memory[program::FIRST_RESULT..][..4], *b"done", "seed {seed}");
    }
}

#[test]
#[ignore = "needs TRAP15_AMIGA_PEER"]
fn random_programs_agree_with_a_given_peer() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..2000".into());
    let (first, end) = seeds.split_once("..").expect("SEEDS is not a range");
    let seeds = first.parse().unwrap()..end.parse::<u64>().unwrap();
    let (mut peer, count, mut agreeing) = (Peer::start(), seeds.clone().count(), 0);
    for seed in seeds {
        let program = Program::random(seed);
        match peer.difference(&program) {
            None => agreeing += 1,
            Some(_) if std::env::var_os("SHRINK").is_some() => {
                let smallest = peer.shrink(program);
                println!("seed {seed}: {}\n{smallest}", peer.difference(&smallest).unwrap());
            }
            Some(difference) => println!("seed {seed}: {difference}"),
        }
    }
    println!("{agreeing} of {count} programs agree");
    assert!(100 * agreeing >= 96 * count);
}
