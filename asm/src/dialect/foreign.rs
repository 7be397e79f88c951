//! Replaces the many errors of a source that was written for another assembler, or for a later
//! processor, with one that says so.

use rustc_hash::FxHashMap;

use super::guess::MOST_LINES;
use crate::{
    Assembly, Diagnostic, Dialect, FileId, FileKind, Line, Severity, SourceFile, WordKind,
};

struct ForeignAssembler {
    name: &'static str,
    /// Directives that none of our dialects has, and that nobody would choose as a label.
    signs: &'static str,
    /// The kind of file that it makes and that Trap15 can run.
    output: &'static str,
}

const FOREIGN_ASSEMBLERS: [ForeignAssembler; 5] = [
    ForeignAssembler {
        name: "ca65, the assembler of cc65",
        signs: ".segment\" .proc .endproc .export .exportzp .importzp .endscope .endmacro .endmac \
                .setcpu .feature .asciiz .zeropage .rodata .endrepeat .endrep .endstruct .endenum \
                .macpack .autoimport .lobytes .hibytes .res",
        output: "PRG",
    },
    ForeignAssembler {
        name: "64tass or Turbo Macro Pro",
        signs: ".pend .bend .endblock .logical .dsection .endsection .enc .cdef .binary .binclude \
                .endm .endweak .endfor .cerror .cwarn .ptext .null\" .screen\" .offs .rta",
        output: "PRG",
    },
    ForeignAssembler {
        name: "DASM",
        signs: "processor seg seg.u repend subroutine .subroutine .processor",
        output: "PRG",
    },
    ForeignAssembler { name: "CBM prg Studio", signs: "defm incasm tgt_c64", output: "PRG" },
    ForeignAssembler {
        name: "the GNU assembler",
        signs: ".globl .global .balign .p2align .asciz .equ .comm .lcomm .cfi_startproc",
        output: "executable or S-record file",
    },
];

/// Directives that several of those assemblers share.
const COMMON_DIRECTIVES: &str = ".byte .word .long .text .ascii .org .include .incbin .macro .if \
                                 .section .fill .import .code .data .bss org byte word dc.b dc.w";

/// The instructions that the 68020 and its coprocessors add, apart from new sizes of old ones.
const LATER_INSTRUCTIONS: &str = "bfchg bfclr bfexts bfextu bfffo bfins bfset bftst bkpt callm cas \
    cas2 chk2 cmp2 divsl divul extb move16 moves pack rtd rtm unpk cinva cpusha pflush pflusha \
    pmove ptest fabs fadd fcmp fcos fdiv fint fintrz fmove fmovecr fmovem fmul fneg fnop frestore \
    fsave fsin fsincos fsqrt fsub ftst fbeq fbne fbgt fbge fblt fble";
const LATER_LONG_FORMS: &str = "mulu muls divu divs link chk";

pub fn explain_errors(assembly: &mut Assembly) {
    if !assembly.has_errors() {
        return;
    }
    let Assembly { files, diagnostics, dialect, .. } = assembly;
    let mut lines = LineTexts::new(files);
    if let Some(explanation) = other_assembler(diagnostics, &mut lines) {
        *diagnostics = vec![explanation];
    } else if *dialect == Dialect::Devpac {
        merge_later_processor_errors(diagnostics, &mut lines);
    }
}

pub(super) struct LineTexts<'a> {
    files: &'a [SourceFile],
    split: FxHashMap<FileId, Vec<&'a str>>,
}

impl<'a> LineTexts<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        Self { files, split: FxHashMap::default() }
    }

    /// The line that a diagnostic blames, if it is an error.
    pub fn of_error(&mut self, diagnostic: &Diagnostic) -> Option<&'a str> {
        let (Line { file, number }, files) = (diagnostic.span.line, self.files);
        let lines =
            self.split.entry(file).or_insert_with(|| files[file.index()].text.lines().collect());
        let text = lines.get((number as usize).checked_sub(1)?)?;
        (diagnostic.severity == Severity::Error).then_some(*text)
    }
}

pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn without_comment(line: &str) -> &str {
    let is_comment = line.trim_start().starts_with(['*', '/']);
    if is_comment { "" } else { line.split(';').next().unwrap_or(line) }
}

/// Whether one of these directives is the line's operation. One that is listed with a quote counts
/// only before a string.
fn has_directive(line: &str, directives: &str) -> bool {
    let code = without_comment(line);
    let mut words = code.split_whitespace().peekable();
    if !code.starts_with([' ', '\t', '.']) || words.peek().is_some_and(|it| it.ends_with(':')) {
        words.next();
    }
    let Some(operation) = words.next() else { return false };
    let operand = words.next().unwrap_or("");
    let is_listed = is_listed(directives, operation)
        || operand.starts_with('"') && is_listed(directives, &format!("{operation}\""));
    // Before an instruction, the word is a local label.
    is_listed && Dialect::ALL.iter().all(|it| it.classify(operand) != Some(WordKind::Mnemonic))
}

fn other_assembler(diagnostics: &[Diagnostic], lines: &mut LineTexts) -> Option<Diagnostic> {
    let mut first_error_with = |directives| {
        let has_one = |line| has_directive(line, directives);
        diagnostics.iter().find(|diagnostic| lines.of_error(diagnostic).is_some_and(has_one))
    };
    let signs = FOREIGN_ASSEMBLERS.iter().map(|assembler| assembler.signs);
    let error = signs.chain([COMMON_DIRECTIVES]).find_map(&mut first_error_with)?;

    let sources = || lines.files.iter().filter(|file| file.kind == FileKind::Source);
    let count = |assembler: &ForeignAssembler| {
        let all_lines = sources().flat_map(|file| file.text.lines()).take(MOST_LINES);
        all_lines.filter(|line| has_directive(line, assembler.signs)).count()
    };
    let counted = FOREIGN_ASSEMBLERS.iter().map(|assembler| (count(assembler), assembler));
    let (_, ForeignAssembler { name, output, .. }) =
        counted.filter(|&(count, _)| count > 0).max_by_key(|&(count, _)| count)?;
    let titles: Vec<_> = Dialect::ALL.iter().map(|dialect| dialect.description().title).collect();
    Some(Diagnostic {
        message: format!("this looks like a source for {name}, which Trap15 cannot assemble"),
        help: Some(format!(
            "build it with that assembler and open the {output}, or rewrite it for one of: {}",
            titles.join("; ")
        )),
        fix: None,
        ..error.clone()
    })
}

fn merge_later_processor_errors(diagnostics: &mut Vec<Diagnostic>, lines: &mut LineTexts) {
    let features: Vec<_> =
        diagnostics.iter().map(|it| lines.of_error(it).and_then(later_feature)).collect();
    let mut others = features.iter().flatten().count().saturating_sub(1);
    let (mut features, mut is_first) = (features.into_iter(), true);
    diagnostics.retain_mut(|diagnostic| {
        let Some(feature) = features.next().flatten() else { return true };
        let elsewhere = match std::mem::take(&mut others) {
            0 => String::new(),
            1 => ", and so does one more line".into(),
            count => format!(", and so do {count} more lines"),
        };
        diagnostic.message = format!("{feature} needs a 68020 or later{elsewhere}");
        diagnostic.help = Some(
            "an Amiga 500 has a 68000: rewrite this for it, or use vasm and an emulator of the A1200"
                .into(),
        );
        diagnostic.fix = None;
        std::mem::take(&mut is_first)
    });
}

/// What a line asks of the processor that the 68000 cannot do.
fn later_feature(line: &str) -> Option<String> {
    let code = without_comment(line).to_ascii_lowercase();
    let operation = crate::motorola::operation_of(&code);
    let (name, rest) = (operation.text, &code[operation.columns.end as usize..]);
    let operands = rest.split_whitespace().nth(usize::from(rest.starts_with('.'))).unwrap_or("");
    let is_scaled = |index: &str| {
        let register = index.split(['*', '.']).next().unwrap_or(index);
        crate::motorola::is_register(register)
            && ["*2)", "*4)", "*8)"].iter().any(|scale| index.contains(scale))
    };
    if is_listed(LATER_INSTRUCTIONS, name) {
        Some(name.to_ascii_uppercase())
    } else if is_listed(LATER_LONG_FORMS, name) && rest.starts_with(".l") {
        Some(format!("{}.L", name.to_ascii_uppercase()))
    } else if operands.split([',', '(']).any(is_scaled) {
        Some("a scaled index".into())
    } else if operands.split("([").skip(1).any(has_base_register) {
        Some("memory-indirect addressing".into())
    } else if name == "tst" && (operands.ends_with("(pc)") || is_address_register(operands)) {
        Some("TST of this operand".into())
    } else {
        None
    }
}

/// Whether what follows `([` names a register before its `]`, and so is no mere expression.
fn has_base_register(inside: &str) -> bool {
    inside.split(']').take(1).flat_map(|it| it.split(',')).any(crate::motorola::is_register)
}

fn is_address_register(operand: &str) -> bool {
    matches!(operand.as_bytes(), [b'a', b'0'..=b'7'])
}
