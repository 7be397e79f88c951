//! `trap15 disasm`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use trap15_asm::{MapKind, Segment};
use trap15_machine::Processor;

use super::{Exit, diagnostics};
use crate::debugger::Program;
use crate::project::{BuildOptions, Settings};

const DATA_BYTES_PER_LINE: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source, or an .S68, .bin, .exe, .adf, .prg or .d64 file
    file: PathBuf,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let Some(build) = diagnostics::build(&arguments.file, settings, &BuildOptions::default())?
    else {
        return Ok(Exit::Failed);
    };
    let image = build
        .absolute_program()
        .with_context(|| format!("cannot read {}", arguments.file.display()))?;
    let bases = build.assembly.program.packed_bases(settings.origin.unwrap_or(0));
    let program = Program::new(Arc::new(build), Some(bases));
    let mut out = BufWriter::new(io::stdout().lock());
    for segment in image.segments() {
        print_segment(&mut out, &program, segment)?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

fn print_segment(out: &mut impl Write, program: &Program, segment: &Segment) -> io::Result<()> {
    let processor = program.processor();
    let (group, width, data_directive) = match processor {
        Processor::M68000 => (2, 24, "dc.b"),
        Processor::Mos6510 => (1, 23, "!byte"),
    };
    let (mut address, mut rest) = (segment.address, &segment.bytes[..]);
    while !rest.is_empty() {
        if let Some(label) = program.label_at(address) {
            writeln!(out, "{label}:")?;
        }
        // Where there is a source map, it says what is data. Elsewhere all is tried as code.
        let data_left = match program.entry_at(address) {
            Some(entry) if entry.kind != MapKind::Code => {
                entry.len - (address & processor.last_address()).wrapping_sub(entry.address.offset)
            }
            _ => address % group as u32,
        };
        let (text, length) = if data_left > 0 {
            let length = (data_left as usize).min(DATA_BYTES_PER_LINE).min(rest.len());
            let values: Vec<_> = rest[..length].iter().map(|byte| format!("${byte:02X}")).collect();
            (format!("{data_directive} {}", values.join(",")), length)
        } else {
            let instruction = processor.disassemble(address, rest, &|at| program.label_at(at));
            (instruction.text, (instruction.length as usize).min(rest.len()))
        };
        let hex = |bytes: &[u8]| {
            format!("{:0digits$X}", processor.value_of(bytes), digits = bytes.len() * 2)
        };
        let bytes: Vec<_> = rest[..length].chunks(group).map(hex).collect();
        writeln!(out, "{}  {:width$}  {text}", program.hex(address), bytes.join(" "))?;
        (address, rest) = (address.wrapping_add(length as u32), &rest[length..]);
    }
    Ok(())
}
