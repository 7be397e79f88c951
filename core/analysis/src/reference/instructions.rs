//! Help on instructions. The words are ours; modes and cycles come from the assembler and the
//! processors, so they cannot disagree with them.

use std::path::Path;

use trap15_asm::encode::m68000;
use trap15_asm::{Dialect, MemoryFiles, Options, ProcessorFamily};
use trap15_cpu::disassembly::{Cycles, NO_SYMBOLS};
use trap15_cpu::mos6510::{self, Mnemonic, Mode};
use trap15_machine::Processor;

use super::{Entry, Topic, describe_cycles, examples};

const M68000: &str = include_str!("m68000.txt");
const MOS6510: &str = include_str!("mos6510.txt");

/// Each with its meaning after `CMP a,b`, and the flags that it tests.
const CONDITIONS: [(&str, &str, &str); 18] = [
    ("eq", "equal", "Z set"),
    ("ne", "not equal", "Z clear"),
    ("gt", "greater, signed", "Z clear and N equal to V"),
    ("ge", "greater or equal, signed", "N equal to V"),
    ("lt", "less, signed", "N different from V"),
    ("le", "less or equal, signed", "Z set, or N different from V"),
    ("hi", "higher, unsigned", "C and Z both clear"),
    ("hs", "higher or the same, unsigned", "C clear"),
    ("lo", "lower, unsigned", "C set"),
    ("ls", "lower or the same, unsigned", "C or Z set"),
    ("cc", "carry clear", "C clear"),
    ("cs", "carry set", "C set"),
    ("pl", "plus", "N clear"),
    ("mi", "minus", "N set"),
    ("vc", "no overflow", "V clear"),
    ("vs", "overflow", "V set"),
    ("t", "true", "always"),
    ("f", "false", "never"),
];

/// Assemblers' other names for undocumented instructions.
const ALIASES: [(Mnemonic, &[&str]); 11] = [
    (Mnemonic::Alr, &["asr"]),
    (Mnemonic::Anc, &["anc2"]),
    (Mnemonic::Ane, &["xaa"]),
    (Mnemonic::Dcp, &["dcm"]),
    (Mnemonic::Isc, &["ins", "isb"]),
    (Mnemonic::Las, &["lae", "lds"]),
    (Mnemonic::Nop, &["dop", "top"]),
    (Mnemonic::Sbc, &["sbc2"]),
    (Mnemonic::Sbx, &["axs"]),
    (Mnemonic::Sha, &["ahx"]),
    (Mnemonic::Tas, &["shs"]),
];

pub(super) fn topics(dialect: Dialect) -> Vec<Topic> {
    match dialect.description().processor {
        ProcessorFamily::M68000 => m68000_topics(),
        ProcessorFamily::Mos6502 => {
            Mnemonic::ALL.iter().map(|&mnemonic| mos6510_topic(dialect, mnemonic)).collect()
        }
    }
}

fn m68000_topics() -> Vec<Topic> {
    let names = Entry::all(M68000).flat_map(|entry| entry.names.split(' '));
    let names = names.flat_map(|name| match name.strip_suffix('*') {
        Some(stem) => CONDITIONS.iter().map(|(condition, ..)| [stem, condition].concat()).collect(),
        None => vec![name.to_owned()],
    });
    names.filter_map(|name| m68000_topic(&name)).collect()
}

pub(super) fn topic(dialect: Dialect, name: &str) -> Option<Topic> {
    match dialect.description().processor {
        ProcessorFamily::M68000 => m68000_topic(name),
        ProcessorFamily::Mos6502 => Some(mos6510_topic(dialect, mos6510_mnemonic(name)?)),
    }
}

pub(super) fn summary(dialect: Dialect, name: &str) -> Option<String> {
    match dialect.description().processor {
        ProcessorFamily::M68000 => Some(m68000_entry(name)?.1),
        ProcessorFamily::Mos6502 => Some(mos6510_mnemonic(name)?.summary().into()),
    }
}

/// The entry for a mnemonic, its summary, and the flags that its condition tests if it has one.
fn m68000_entry(name: &str) -> Option<(Entry, String, Option<&'static str>)> {
    let name = name.to_ascii_lowercase();
    if let Some(entry) = Entry::all(M68000).find(|entry| entry.has(&name)) {
        return Some((entry, entry.summary.into(), None));
    }
    CONDITIONS.iter().find_map(|&(condition, meaning, flags)| {
        let family = format!("{}*", name.strip_suffix(condition)?);
        let entry = Entry::all(M68000).find(|entry| entry.has(&family))?;
        Some((entry, format!("{} {meaning}", entry.summary), Some(flags)))
    })
}

fn m68000_topic(name: &str) -> Option<Topic> {
    let (entry, summary, condition) = m68000_entry(name)?;
    let forms = m68000::forms(name);
    if forms.is_empty() {
        return None;
    }
    let name = name.to_ascii_uppercase();
    let mut rows =
        Vec::from_iter(condition.map(|flags| ("Condition".to_owned(), flags.to_owned())));
    rows.push(("Flags".into(), entry.form.into()));
    for form in forms.iter().filter(|form| !form.operands.is_empty()) {
        let sizes: Vec<_> = form.sizes.iter().map(|size| format!(".{}", size.letter())).collect();
        let operands: Vec<_> = form.operands.iter().map(ToString::to_string).collect();
        rows.push((format!("{name}{}", sizes.join(" ")), operands.join("  →  ")));
    }
    let example = entry.example.replace('?', &name);
    if let Some(cycles) = m68000_cycles(&example) {
        rows.push(("Example".into(), format!("{example} takes {}", describe_cycles(cycles))));
    }
    let (title, paragraphs) = (format!("{name}: {summary}"), vec![entry.text.into()]);
    Some(Topic { title, group: "Instructions", paragraphs, rows, example: examples::m68000(&name) })
}

fn m68000_cycles(statement: &str) -> Option<Cycles> {
    const ORIGIN: u32 = 0x1000;
    let source = format!(" ORG {ORIGIN}\nloop {statement}\n END loop\n");
    let (main, options) = (Path::new("example"), Options::new(Dialect::Easy68k));
    let assembly = trap15_asm::assemble(main, &options, &MemoryFiles::new().with(main, source));
    let code = assembly.program.segments().first().filter(|_| !assembly.has_errors())?;
    Processor::M68000.disassemble(ORIGIN, &code.bytes, NO_SYMBOLS).cycles
}

pub(crate) fn mos6510_mnemonic(name: &str) -> Option<Mnemonic> {
    let is_name = |other: &str| other.eq_ignore_ascii_case(name);
    let own = Mnemonic::ALL.iter().copied().find(|mnemonic| is_name(mnemonic.name()));
    own.or_else(|| Some(ALIASES.iter().find(|(_, names)| names.iter().copied().any(is_name))?.0))
}

fn mos6510_topic(dialect: Dialect, mnemonic: Mnemonic) -> Topic {
    const MODES: [(Mode, &str); 13] = [
        (Mode::Implied, ""),
        (Mode::Accumulator, ""),
        (Mode::Immediate, " #value"),
        (Mode::ZeroPage, " zp"),
        (Mode::ZeroPageX, " zp,x"),
        (Mode::ZeroPageY, " zp,y"),
        (Mode::Absolute, " address"),
        (Mode::AbsoluteX, " address,x"),
        (Mode::AbsoluteY, " address,y"),
        (Mode::Indirect, " (address)"),
        (Mode::IndirectX, " (zp,x)"),
        (Mode::IndirectY, " (zp),y"),
        (Mode::Relative, " label"),
    ];
    let name = mnemonic.name();
    let title = format!("{}: {}", name.to_ascii_uppercase(), mnemonic.summary());
    let mut topic = Topic { title, group: "Undocumented instructions", ..Topic::default() };
    if let Some(entry) = Entry::all(MOS6510).find(|entry| entry.has(name)) {
        topic.paragraphs.push(entry.text.into());
        topic.rows.push(("Flags".into(), entry.form.into()));
    }
    for (mode, operand) in MODES {
        let Some(code) = mos6510::encode(mnemonic, mode) else { continue };
        // An operand that can cross a page gives the whole range of cycles.
        let cycles = Processor::Mos6510.disassemble(0x10F0, &[code, 0x7F, 0x10], NO_SYMBOLS).cycles;
        let mut facts = vec![
            format!("${code:02X}"),
            ["1 byte", "2 bytes", "3 bytes"][usize::from(mode.operand_length())].into(),
        ];
        facts.extend(cycles.map(describe_cycles));
        if mos6510::OPCODES[usize::from(code)].documented {
            topic.group = "Instructions";
        } else {
            facts.extend(dialect.description().undocumented_instructions_note.map(String::from));
        }
        topic.rows.push((format!("{name}{operand}"), facts.join(", ")));
    }
    Topic { example: examples::mos6510(name, topic.group == "Instructions"), ..topic }
}
