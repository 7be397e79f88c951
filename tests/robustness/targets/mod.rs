//! What is done with arbitrary bytes, for each parser and machine. A target fails by panicking.
//!
//! Both the seeded tests and the fuzzer in `tests/fuzz` compile this module. Seeds are made at run
//! time from the examples and by our own writers, and a guest's host is a mock.

mod assets;
mod formats;
mod guests;
mod imports;
mod rig;
mod samples;
pub mod sources;
pub mod states;

use trap15_asm::Dialect;
use trap15_project::Target::{Amiga, C64, Easy68k};

pub type Inputs = Vec<Vec<u8>>;

pub struct Target {
    pub name: &'static str,
    /// Tells whether the input was accepted, and so reached the code behind the parser.
    pub check: fn(&[u8]) -> bool,
    pub seeds: fn() -> Inputs,
    /// Pieces worth splicing into an input.
    pub words: fn() -> Inputs,
}

pub fn named(name: &str) -> Option<&'static Target> {
    ALL.iter().find(|target| target.name == name)
}

pub const ALL: &[Target] = &[
    Target {
        name: "easy68k_source",
        check: |input| sources::assemble(Dialect::Easy68k, input),
        seeds: || sources::seeds(Dialect::Easy68k),
        words: || sources::words(Dialect::Easy68k),
    },
    Target {
        name: "devpac_source",
        check: |input| sources::assemble(Dialect::Devpac, input),
        seeds: || sources::seeds(Dialect::Devpac),
        words: || sources::words(Dialect::Devpac),
    },
    Target {
        name: "acme_source",
        check: |input| sources::assemble(Dialect::Acme, input),
        seeds: || sources::seeds(Dialect::Acme),
        words: || sources::words(Dialect::Acme),
    },
    Target {
        name: "kick_source",
        check: |input| sources::assemble(Dialect::Kick, input),
        seeds: || sources::seeds(Dialect::Kick),
        words: || sources::words(Dialect::Kick),
    },
    Target {
        name: "analysis",
        check: sources::analyse,
        seeds: || Dialect::ALL.map(sources::seeds).concat(),
        words: || Dialect::ALL.map(sources::words).concat(),
    },
    Target {
        name: "expression",
        check: sources::evaluate,
        seeds: || split("d0.w == 5 && [score].w > 9|-(a+$10)*'x'<<%11|!z^~[pc+2].b/x"),
        words: || split("[|]|(|)|.b|.w|.l|<<|>>|<>|sp|sr|$|'|é|$7FFFFFFFFFFFFFFF|-1"),
    },
    Target {
        name: "project_file",
        check: formats::project_file,
        seeds: formats::project_file_seeds,
        words: || split("amiga|c64|acme|devpac|main.a|main.s|data.S68|4294967295|-1|é|\"\"|\r"),
    },
    Target {
        name: "s_records",
        check: formats::s_records,
        seeds: formats::s_record_seeds,
        words: || split("S0|S2|S3|S5|S7|S9|FFFFFFFF|00FFFFFE|000000|\r|\n|524F4D20|2C"),
    },
    Target {
        name: "listing",
        check: formats::listing,
        seeds: formats::listing_seeds,
        words: || split("FFFFFFFF|00000000|=|...|m|s|é|\t| ds | incbin |*[sim68k]break|:"),
    },
    Target {
        name: "hunk",
        check: formats::hunk,
        seeds: formats::hunk_seeds,
        words: || longwords((0x3E7..=0x3FE).chain([0, 1, 1 << 29, 3 << 30])),
    },
    Target {
        name: "hunk_object",
        check: formats::hunk_object,
        seeds: formats::hunk_object_seeds,
        words: || longwords((0x3E7..=0x3FE).chain([0, 1, 0x0100_0001, 0x8100_0001, 0x8400_0001])),
    },
    Target {
        name: "ilbm",
        check: formats::ilbm,
        seeds: formats::ilbm_seeds,
        words: || split("BMHD|CMAP|BODY"),
    },
    Target {
        name: "adf",
        check: formats::adf,
        seeds: formats::adf_seeds,
        words: || longwords((880..890).chain([2, 4, 8, 16, 1760, !2, !3])),
    },
    Target {
        name: "prg",
        check: formats::prg,
        seeds: formats::prg_seeds,
        words: || [0x8F, 0x9E, 0xAA, 0xAC, 0xC2, 0].map(|token| vec![token]).into(),
    },
    Target {
        name: "d64",
        check: formats::d64,
        seeds: formats::d64_seeds,
        words: || [[17, 0], [17, 1], [18, 0], [18, 1], [0, 255]].map(Vec::from).into(),
    },
    Target {
        name: "crt",
        check: formats::crt,
        seeds: formats::crt_seeds,
        words: || {
            [[0x80, 0], [0xA0, 0], [0xE0, 0], [0x20, 0], [0, 5], [0, 32]].map(Vec::from).into()
        },
    },
    Target {
        name: "sid",
        check: formats::sid,
        seeds: formats::sid_seeds,
        words: || [[0, 0], [0xFF, 0xFF], [0xD0, 0], [0x04, 0], [0, 4]].map(Vec::from).into(),
    },
    Target {
        name: "wav",
        check: formats::wav,
        seeds: || vec![rig::sound()],
        words: || split("fmt |data|LIST"),
    },
    Target {
        name: "elf",
        check: imports::elf,
        seeds: imports::elf_seeds,
        words: || longwords([0, 1, 0x1000, 0x00FF_FFFF, 1 << 31, u32::MAX].into_iter()),
    },
    Target {
        name: "c_expression",
        check: imports::c_expression,
        seeds: || {
            split("items[total&1].next->weight*-ratio|(struct Item *)title+1|!*&total?'a':0x1Fu<<2")
        },
        words: || {
            split(
                "[|]|(|)|.|->|*|&|sizeof|(char)|(long long)|'|\"|/*|\\|é|1.5|-1|0x7FFFFFFFFFFFFFFF",
            )
        },
    },
    Target {
        name: "hunk_debug",
        check: imports::hunk_debug,
        seeds: imports::hunk_debug_seeds,
        words: || {
            [split("LINE|HCLN"), longwords([0, 1, 0x3F0, 0x3F1, u32::MAX].into_iter())].concat()
        },
    },
    Target {
        name: "c64_debug",
        check: imports::c64_debug,
        seeds: imports::c64_debug_seeds,
        words: || {
            split(",type=1|,type=2|,parent=0|,sym=0|+1|4294967295|ffffffff|$ffff|0|<|\"|é|\n")
        },
    },
    Target {
        name: "picture",
        check: |input| assets::check("art.png", input),
        seeds: assets::picture_seeds,
        words: || split("BMHD|CMAP|CAMG|BODY|PLTE|tRNS|IDAT"),
    },
    Target {
        name: "aseprite",
        check: |input| assets::check("art.ase", input),
        seeds: assets::aseprite_seeds,
        words: || [4, 5, 0x18, 0x19, 0x23].map(|kind| vec![kind, 0x20]).into(),
    },
    Target {
        name: "tiled",
        check: |input| assets::check("map.tmx", input),
        seeds: assets::tiled_seeds,
        words: || split("0|-1|65535|4294967295|1e99|<group>| margin=\"9\"| compression=\"zlib\""),
    },
    Target {
        name: "c64_art",
        check: |input| assets::check("art", input),
        seeds: assets::c64_art_seeds,
        words: || (0..10).map(|number| vec![number]).collect(),
    },
    Target {
        name: "sound",
        check: |input| assets::check("sound", input),
        seeds: assets::sound_seeds,
        words: || split("VHDR|CHAN|BODY|RSID"),
    },
    Target { name: "state_file", check: states::file, seeds: states::file_seeds, words: Vec::new },
    Target {
        name: "easy68k_state",
        check: |input| states::fields(Easy68k, input),
        seeds: states::field_seeds,
        words: Vec::new,
    },
    Target {
        name: "amiga_state",
        check: |input| states::fields(Amiga, input),
        seeds: states::field_seeds,
        words: Vec::new,
    },
    Target {
        name: "c64_state",
        check: |input| states::fields(C64, input),
        seeds: states::field_seeds,
        words: Vec::new,
    },
    Target {
        name: "easy68k_code",
        check: |input| guests::code(Easy68k, input),
        seeds: || guests::code_seeds(Easy68k),
        words: Vec::new,
    },
    Target {
        name: "amiga_code",
        check: |input| guests::code(Amiga, input),
        seeds: || guests::code_seeds(Amiga),
        words: Vec::new,
    },
    Target {
        name: "c64_code",
        check: |input| guests::code(C64, input),
        seeds: || guests::code_seeds(C64),
        words: Vec::new,
    },
    Target {
        name: "easy68k_tasks",
        check: |input| guests::EASY68K_TASKS.check(input),
        seeds: guests::step_seeds,
        words: Vec::new,
    },
    Target {
        name: "amiga_calls",
        check: |input| guests::AMIGA_CALLS.check(input),
        seeds: guests::step_seeds,
        words: Vec::new,
    },
    Target {
        name: "c64_calls",
        check: |input| guests::C64_CALLS.check(input),
        seeds: guests::step_seeds,
        words: || split("$|@0:|,S,W|,P,R|,A|S:|R:|=|*|DATA"),
    },
    Target {
        name: "amiga_registers",
        check: |input| guests::AMIGA_REGISTERS.check(input),
        seeds: guests::step_seeds,
        words: Vec::new,
    },
    Target {
        name: "c64_registers",
        check: |input| guests::C64_REGISTERS.check(input),
        seeds: guests::step_seeds,
        words: Vec::new,
    },
];

fn split(pieces: &str) -> Inputs {
    pieces.split('|').map(Vec::from).collect()
}

fn longwords(values: impl Iterator<Item = u32>) -> Inputs {
    values.map(|value| value.to_be_bytes().into()).collect()
}

fn random_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// A generator for the choices that an input does not spell out. The same input repeats them.
fn choices(input: &[u8]) -> fastrand::Rng {
    let mix = |hash: u64, &byte| hash.wrapping_mul(31).wrapping_add(u64::from(byte));
    fastrand::Rng::with_seed(input.iter().fold(0, mix))
}
