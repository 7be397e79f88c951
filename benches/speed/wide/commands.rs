//! Listings, disassembly, loading, saved sound and pictures, and scripted checks.

use anyhow::Result;
use trap15_asm::format::srecord;
use trap15_asm::{Address, Dialect, Program, Segment};

use super::waits::Waits;
use crate::generated::{self, Style};
use crate::measure::{child_seconds, in_repository, trap15};

const LINES: [usize; 2] = [1000, 100_000];
/// The size of S-records for each byte that they hold.
const RECORD_GROWTH: f64 = 2.44;

/// Draws bands of colour that differ from row to row, in a window of `WIDTH` by `WIDTH` * 9 / 16.
const PICTURE: &str = "
        ORG     $1000
start   MOVE.L  #WIDTH<<16+WIDTH*9/16,D1
        MOVEQ   #33,D0
        TRAP    #15
        MOVE.W  #WIDTH-1,D7
line    MOVE.W  D7,D1
        MULU    #2749,D1
        MOVEQ   #80,D0
        TRAP    #15
        MOVE.W  D7,D1
        MOVEQ   #0,D2
        MOVEQ   #0,D3
        MOVE.W  D7,D4
        MOVEQ   #84,D0
        TRAP    #15
        DBRA    D7,line
        SIMHALT
        END     start
";

pub fn measure(waits: &mut Waits) -> Result<()> {
    for lines in LINES {
        let source = generated::source(Dialect::Easy68k, Style::Plain, lines);
        waits.write(&format!("{lines}.X68"), source)?;
    }
    waits.add("A build with a listing", LINES, "lines", |waits, lines| {
        waits.seconds(&format!("build {lines}.X68 --listing {lines}.L68"))
    })?;
    waits.add("`disasm` of S-records with a listing", LINES, "lines", |waits, lines| {
        waits.seconds(&format!("disasm {lines}.S68"))
    })?;
    waits.add("`disasm` of random bytes", [16, 2048], "KB", |waits, kilobytes| {
        waits.write("random.bin", random_bytes(kilobytes << 10))?;
        waits.seconds("disasm random.bin")
    })?;
    waits.add("Loading an .S68", [100, 12 << 10], "KB", |waits, kilobytes| {
        waits.write("large.S68", halting_records(kilobytes << 10))?;
        waits.seconds("run large.S68")
    })?;

    waits.write("picture.X68", PICTURE)?;
    waits.add("Drawing and saving a PNG", [640, 3840], "pixels wide", |waits, width| {
        waits.seconds(&format!("run picture.X68 -DWIDTH={width} --screenshot picture.png"))
    })?;
    waits.add("Bullseye with its WAV", [1, 30], "s", |waits, seconds| {
        let options = format!("--hold enter@5..8 --frames {} --wav game.wav", 60 * seconds);
        let mut command = trap15();
        command.arg("run").arg(in_repository("examples/bullseye/bullseye.X68"));
        child_seconds(command.args(options.split(' ')).current_dir(waits.folder))
    })?;

    waits.add("`test` of 200 checks with 50 calls each", LINES, "lines", |waits, lines| {
        let last = lines / 21;
        let script = format!(
            r#"load("{lines}.X68");
            for round in 0..200 {{ check(`round ${{round}}`, || {{
                set_word("routine_{last}", 0x4E75);
                for n in 0..50 {{ expect_equal(call_routine("routine_{last}", #{{ d1: n }}).d1, n); }}
            }}); }}"#
        );
        waits.write("calls.rhai", script)?;
        waits.seconds("test calls.rhai")
    })
}

fn random_bytes(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

/// About `size` bytes of S-records, whose program ends at once.
fn halting_records(size: usize) -> Vec<u8> {
    let mut bytes = random_bytes((size as f64 / RECORD_GROWTH) as usize);
    bytes[..4].fill(0xFF);
    let program = Program::absolute(vec![Segment { address: 0x1000, bytes }]);
    srecord::write(&Program { start: Some(Address::absolute(0x1000)), ..program })
}
