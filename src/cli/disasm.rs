//! `trap15 disasm`.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use trap15_asm::{MapKind, Segment};

use super::options::program_help;
use super::{Exit, diagnostics};
use trap15_debugger::LoadedProgram;
use trap15_project::{BuildOptions, Settings};

const DATA_BYTES_PER_LINE: u32 = 8;
/// The spaces between two columns.
const GAP: usize = 2;
const OUTPUT_BUFFER: usize = 64 << 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = program_help())]
    pub(super) file: PathBuf,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let Some(build) = diagnostics::build(&arguments.file, settings, &BuildOptions::default())?
    else {
        return Ok(Exit::Failed);
    };
    let build = Arc::new(build);
    let image = build
        .absolute_program()
        .with_context(|| format!("cannot read {}", arguments.file.display()))?;
    let bases = build.packed_bases();
    let program = LoadedProgram::new(build.clone(), Some(bases));
    let image = if program.is_banked() { Cow::Owned(program.image()) } else { image };
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER, io::stdout().lock());
    for segment in image.segments() {
        print_segment(&mut out, &program, segment)?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

fn print_segment(
    out: &mut impl Write,
    program: &LoadedProgram,
    segment: &Segment,
) -> io::Result<()> {
    let processor = program.processor();
    let word_size = processor.word_size();
    // The column at which the text begins, which leaves room for the longest line's bytes.
    let most_bytes = processor.longest_instruction().max(DATA_BYTES_PER_LINE as usize);
    let text_column =
        program.hex(segment.address).len() + processor.hex_width(most_bytes) + 2 * GAP;
    let (mut address, mut rest, mut line) = (segment.address, &segment.bytes[..], Vec::new());
    while !rest.is_empty() {
        if let Some(label) = program.label_at(address) {
            writeln!(out, "{label}:")?;
        }
        // What no line of a cartridge's source made only fills its bank.
        if program.is_banked() && program.entry_at(address).is_none() {
            (address, rest) = (address + 1, &rest[1..]);
            continue;
        }
        // Where there is a source map, it says what is data. Elsewhere all is tried as code.
        let data_left = match program.entry_at(address) {
            Some(entry) if entry.kind != MapKind::Code => {
                entry.len - processor.wrap(address).wrapping_sub(entry.address.offset)
            }
            _ => address % word_size as u32,
        };
        let instruction = (data_left == 0)
            .then(|| processor.disassemble(address, rest, &|at| program.label_at(at)));
        let length =
            instruction.as_ref().map_or(data_left.min(DATA_BYTES_PER_LINE), |it| it.length);
        let bytes;
        (bytes, rest) = rest.split_at(rest.len().min(length as usize));

        line.clear();
        if let Some(bank) = processor.bank_of(address) {
            push_hex(&mut line, &[bank]);
            line.push(b':');
        }
        push_hex(&mut line, &address.to_be_bytes()[4 - processor.address_digits() / 2..]);
        line.push(b' ');
        for word in bytes.chunks(word_size) {
            line.push(b' ');
            push_hex(&mut line, word);
        }
        line.resize(text_column.max(line.len() + GAP), b' ');
        if let Some(instruction) = instruction {
            line.extend(instruction.text.as_bytes());
        } else {
            line.extend(processor.byte_directive().as_bytes());
            line.push(b' ');
            for &byte in bytes {
                line.push(b'$');
                push_hex(&mut line, &[byte]);
                line.push(b',');
            }
            line.pop();
        }
        line.push(b'\n');
        out.write_all(&line)?;
        address = address.wrapping_add(length);
    }
    Ok(())
}

/// With `write!`, the digits would take longer than the decoding.
fn push_hex(line: &mut Vec<u8>, bytes: &[u8]) {
    let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
    line.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}
