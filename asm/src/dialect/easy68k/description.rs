//! What editors are told of the dialect, and the signs by which its sources are recognised.

use super::directives::Directive;
use super::structured::{Control, INNER_KEYWORDS, Kind};
use super::{OPERATIONS, Operation, RULES, assemble};
use crate::dialect::guess::KNOWN_OPERATION;
use crate::motorola::{self, Operands};
use crate::{
    BlockWords, Description, LabelPosition, LetterCase, LineStyle, LocalScope, NameRules,
    ProcessorFamily, Structure, Token, WordKind, parse_number,
};

pub static DESCRIPTION: Description = Description {
    name: "easy68k",
    title: "EASy68K",
    processor: ProcessorFamily::M68000,
    usual_target: "easy68k",
    extensions: &["x68"],
    comment_marks: &["*", ";"],
    block_comment_marks: &[],
    include_words: &["include"],
    constant: |name, value| format!("{name} EQU {value}"),
    label_position: LabelPosition::FirstColumn,
    usual_case: LetterCase::Upper,
    names: NameRules {
        case_sensitive: false,
        local_prefixes: &['.'],
        local_suffixes: &[],
        local_scope: LocalScope::BetweenLabels,
        separate_macro_names: false,
        macro_call_prefix: None,
        uses_include_skipped_code: false,
    },
    binary_signs: None,
    structure: Structure {
        blocks: &[
            BlockWords::flat("macro", "", "endm"),
            BlockWords::flat("ifarg ifc ifeq ifge ifgt ifle iflt ifnc ifne", "", "endc"),
            BlockWords::indented("if", "else", "endi"),
            BlockWords::indented("while", "", "endw"),
            BlockWords::indented("for", "", "endf"),
            BlockWords::indented("repeat", "", "until"),
            BlockWords::indented("dbloop", "", "unless"),
        ],
        has_braces: false,
        end_words: "end",
    },
    style: LineStyle {
        instruction_offset: 8,
        operand_offset: Some(8),
        comment_offset: 24,
        indents_labels: false,
        margin_words: "",
        script_words: "",
        data_words: "dc dcb ds",
        text_words: "fail",
    },
    reference: &[include_str!("reference.txt"), motorola::REFERENCE],
    undocumented_instructions_note: None,
    assemble,
    words,
    classify,
    scan_line: |line, _| motorola::tokens(line, &RULES, look_up),
    evidence,
};

fn words() -> Vec<(&'static str, WordKind)> {
    let operations = OPERATIONS.iter().map(|(name, operation)| (name, operation.kind()));
    let keywords = INNER_KEYWORDS.map(|name| (name, WordKind::Keyword));
    let registers = motorola::REGISTERS.map(|name| (name, WordKind::Register));
    operations.chain(keywords).chain(registers).collect()
}

fn classify(word: &str) -> Option<WordKind> {
    let register = || motorola::is_register(word).then_some(WordKind::Register);
    look_up(word).map(|(kind, _)| kind).or_else(register)
}

pub fn look_up(word: &str) -> Option<(WordKind, Operands)> {
    if let Some(operation) = OPERATIONS.get(word) {
        return Some((operation.kind(), operands(operation)));
    }
    let keyword = INNER_KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word))?;
    let ends_statement = matches!(keyword, "then" | "do");
    Some((WordKind::Keyword, if ends_statement { Operands::None } else { Operands::Condition }))
}

fn operands(operation: Operation) -> Operands {
    match operation {
        Operation::Instruction(mnemonic) => Operands::of_instruction(mnemonic),
        Operation::Directive(Directive::Include | Directive::Incbin) => Operands::FileName,
        Operation::Directive(
            Directive::Endc
            | Directive::Endm
            | Directive::List(_)
            | Directive::Macro
            | Directive::Mexit
            | Directive::Page
            | Directive::Simhalt,
        )
        | Operation::Control(
            Control::Open(Kind::Repeat)
            | Control::Else
            | Control::Close(Kind::If | Kind::While | Kind::For),
        ) => Operands::None,
        Operation::Directive(_) => Operands::List,
        Operation::Control(_) => Operands::Condition,
    }
}

/// `TRAP #15` calls the simulator. An `ORG` into the first 64 KB, where an Amiga keeps its system,
/// is only a hint.
fn evidence(line: &str, tokens: &[Token]) -> u32 {
    let mut statement = tokens.iter().skip_while(|token| !token.kind.is_built_in_operation());
    let (Some(operation), Some(operand)) = (statement.next(), statement.next()) else { return 0 };
    let is = |name: &str| operation.text(line).eq_ignore_ascii_case(name);
    match parse_number(operand.text(line)) {
        Some(15) if is("trap") => 2 * KNOWN_OPERATION,
        Some(..0x1_0000) if is("org") => 1,
        _ => 0,
    }
}
