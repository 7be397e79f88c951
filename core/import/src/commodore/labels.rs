//! Lists of labels: VICE's `al C:0810 .start`, and the `start = $810` of 64tass and ACME.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use trap15_asm::format::prg::Prg;
use trap15_asm::{Address, SymbolKind};
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_cpu::mos6510::{Mode, OPCODES, disassemble};

use super::bytes_from;
use crate::{Imported, OtherBuild, Symbol};

/// An operand this far past a label of data, as in `table+40`, still counts as that label.
const REACH_OF_A_LABEL: u32 = 256;

pub(super) fn read(text: &str, program: &Prg, is_older: bool) -> Result<Option<Imported>> {
    let mut imported = Imported::default();
    for (line, number) in text.lines().zip(1..) {
        let mut words = line.split_whitespace();
        if words.next().is_some_and(|command| matches!(command, "al" | "add_label")) {
            match words.next().zip(words.next()).and_then(vice_label) {
                Some(symbol) => imported.symbols.push(symbol),
                None => bail!("line {number} is not a label"),
            }
        } else {
            imported.symbols.extend(assignment(line, program));
        }
    }
    ensure!(fits(&imported.symbols, program, is_older), OtherBuild);
    Ok(Some(imported).filter(|imported| !imported.is_empty()))
}

fn vice_label((address, name): (&str, &str)) -> Option<Symbol> {
    let digits = address.rsplit(':').next()?.trim_start_matches('$');
    let address = Address::absolute(u32::from_str_radix(digits, 16).ok()?);
    // 64tass puts a colon after a scope's name.
    let name = name.strip_prefix('.').unwrap_or(name).replace(':', ".");
    Some(Symbol { is_local: name.contains(['.', '@']), ..Symbol::label(name, address) })
}

/// Such a list does not tell labels from constants, so whatever lies in the program is a label.
fn assignment(line: &str, program: &Prg) -> Option<Symbol> {
    let (name, value) = line.split(';').next()?.split_once('=')?;
    let name = name.trim().trim_start_matches(".label ").trim_end_matches([':', ' ', '\t']);
    let value = trap15_asm::parse_number(value.split_whitespace().next()?)? as u32;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let is_label = bytes_from(program, value).is_some();
    is_name.then(|| Symbol { is_label, ..Symbol::label(name.to_owned(), Address::absolute(value)) })
}

/// A list holds only addresses, so it is judged by the code: the places that the code names should
/// have labels, and labels should not lie within instructions. Neither alone proves much, since a
/// list may be partial, and code may change its own operands.
fn fits(symbols: &[Symbol], program: &Prg, is_older: bool) -> bool {
    let entry = program.sys_address().unwrap_or(program.load_address).into();
    let code = ReachedCode::from(entry, program);
    let labels: BTreeSet<u32> = (symbols.iter().map(|symbol| symbol.address.offset))
        .filter(|&address| bytes_from(program, address).is_some())
        .collect();
    let has_label = |&address: &u32| {
        let nearest = labels.range(address.saturating_sub(REACH_OF_A_LABEL)..=address).next_back();
        nearest.is_some_and(|&label| match code.instruction_around(address) {
            Some(start) => label >= start,
            None => code.instruction_around(label).is_none(),
        })
    };
    let named = code.targets.iter().filter(|address| has_label(address)).count();
    if named * 2 >= code.targets.len() && (named == code.targets.len() || !is_older) {
        return true;
    }
    let is_stray = |label: &&u32| **label != entry && !code.targets.contains(label);
    let mut strays = labels.iter().filter(is_stray);
    let is_mostly_named = named * 4 >= code.targets.len() * 3;
    let cuts_instruction = |&at: &u32| code.instruction_around(at).is_some_and(|start| start != at);
    match is_older && !is_mostly_named {
        true => strays.next().is_none(),
        false => !strays.any(cuts_instruction) || is_mostly_named,
    }
}

/// The instructions that can be reached from a program's start without running it.
#[derive(Default)]
struct ReachedCode {
    lengths: BTreeMap<u32, u32>,
    /// The places in the program that they call, jump to, read or write.
    targets: BTreeSet<u32>,
}

impl ReachedCode {
    fn from(entry: u32, program: &Prg) -> Self {
        let (mut code, mut waiting) = (Self::default(), vec![entry]);
        while let Some(address) = waiting.pop() {
            let is_new = code.instruction_around(address).is_none();
            let Some(bytes) = bytes_from(program, address).filter(|_| is_new) else { continue };
            let opcode = &OPCODES[usize::from(bytes[0])];
            // A BRK or a rare opcode is most likely data after a call that does not return.
            if bytes[0] == 0 || !opcode.documented {
                continue;
            }
            let found = disassemble(bytes, address, NO_SYMBOLS);
            code.lengths.insert(address, found.length);
            if let (Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY, &[_, low, high, ..]) =
                (opcode.mode, bytes)
            {
                let target = u16::from_le_bytes([low, high]).into();
                code.targets.extend(bytes_from(program, target).map(|_| target));
            }
            let next = address + found.length;
            match found.flow {
                Flow::Next => waiting.push(next),
                Flow::Branch { target } | Flow::Call { target: Some(target) } => {
                    waiting.extend([next, target]);
                }
                Flow::Jump { target } => waiting.extend(target),
                Flow::Call { target: None } | Flow::Return => {}
            }
        }
        code
    }

    fn instruction_around(&self, address: u32) -> Option<u32> {
        let (&start, length) = self.lengths.range(..=address).next_back()?;
        (address - start < *length).then_some(start)
    }
}

/// The labels as commands for VICE's monitor, whose names have only letters, digits and `_`.
pub fn write_vice_labels(symbols: &[trap15_asm::Symbol]) -> String {
    let mut labels: Vec<_> = symbols.iter().filter(|it| it.kind == SymbolKind::Label).collect();
    // Global labels come first, so that they keep their names where two would clash.
    labels.sort_by_key(|label| (label.is_local(), label.value));
    let (mut text, mut uses) = (String::new(), BTreeMap::<String, u32>::new());
    for label in labels.into_iter().filter(|label| label.value <= 0xFFFF) {
        let name = label.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let suffix = if *count > 1 { format!("__{count}") } else { String::new() };
        _ = writeln!(text, "al C:{:04x} .{name}{suffix}", label.value);
    }
    text
}
