//! What editors are told of the dialect, and the signs by which its sources are recognised.

use super::words::{Directive, Naming, OPERATIONS, Operation, Placing, Test};
use super::{RULES, assemble};
use crate::dialect::guess::KNOWN_OPERATION;
use crate::motorola::{self, Operands, operation_of};
use crate::{
    BlockWords, Description, LabelPosition, LetterCase, LineState, LineStyle, LocalScope,
    NameRules, ProcessorFamily, Structure, Token, TokenKind, WordKind, parse_number, without_size,
};

pub static DESCRIPTION: Description = Description {
    name: "devpac",
    title: "Devpac and vasm",
    processor: ProcessorFamily::M68000,
    usual_target: "amiga",
    extensions: &[],
    comment_marks: &[";", "*"],
    block_comment_marks: &["rem"],
    include_words: &["include"],
    constant: |name, value| format!("{name} equ {value}"),
    label_position: LabelPosition::FirstColumn,
    usual_case: LetterCase::Lower,
    names: NameRules {
        // A name that is not defined as it is spelled stands for one in another case.
        case_sensitive: false,
        local_prefixes: &['.'],
        local_suffixes: &['$'],
        local_scope: LocalScope::BetweenLabels,
        separate_macro_names: true,
        macro_call_prefix: None,
        uses_include_skipped_code: false,
    },
    binary_signs: None,
    structure: Structure {
        blocks: &[
            BlockWords::flat("macro", "", "endm"),
            BlockWords::flat("rept qrept", "", "endr endqr"),
            BlockWords::flat("inline", "", "einline"),
            BlockWords::flat("rem", "", "erem"),
            BlockWords::flat(
                "if ifne ifeq ifgt ifge ifpl iflt ifmi ifle ifc ifnc ifb ifnb ifd ifnd ifmacrod \
                 ifmacrond if1 ifp1 if2",
                "else elseif elif",
                "endc endif",
            ),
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
        data_words: "dc dcb ds dx dr blk db dw dl rs so fo",
        text_words: "auto comment echo fail idnt iif printt ttl",
    },
    reference: &[include_str!("reference.txt"), motorola::REFERENCE],
    undocumented_instructions_note: None,
    assemble,
    words,
    classify,
    scan_line,
    evidence,
};

fn words() -> Vec<(&'static str, WordKind)> {
    let spelled = OPERATIONS.iter().filter(|&(name, _)| name != "=");
    let operations = spelled.map(|(name, operation)| (name, operation.kind()));
    operations.chain(motorola::REGISTERS.map(|name| (name, WordKind::Register))).collect()
}

fn classify(word: &str) -> Option<WordKind> {
    let register = || motorola::is_register(word).then_some(WordKind::Register);
    OPERATIONS.get(word).map(Operation::kind).or_else(register)
}

fn scan_line(line: &str, state: &mut LineState) -> Vec<Token> {
    let operation = operation_of(line);
    if state.in_block_comment {
        if !operation.is("erem") && !line.trim().eq_ignore_ascii_case("erem") {
            let comment = Token { bytes: 0..line.len(), kind: TokenKind::Comment };
            return Vec::from_iter((!line.is_empty()).then_some(comment));
        }
        state.in_block_comment = false;
    } else {
        state.in_block_comment = operation.is("rem");
    }
    motorola::tokens(line, &RULES, |word| {
        OPERATIONS.get(word).map(|operation| (operation.kind(), operands(operation)))
    })
}

fn operands(operation: Operation) -> Operands {
    let directive = match operation {
        Operation::Instruction(mnemonic) => return Operands::of_instruction(mnemonic),
        Operation::Directive(directive) | Operation::Extra(directive) => directive,
    };
    match directive {
        Directive::Name(Naming::Value(_)) => Operands::SpacedExpression,
        Directive::Include | Directive::Incbin | Directive::Inciff(_) | Directive::Incdir => {
            Operands::FileName
        }
        Directive::Iif => Operands::Condition,
        Directive::Name(Naming::Reset(_) | Naming::Rseven | Naming::Inline | Naming::Einline)
        | Directive::Place(Placing::Push | Placing::Pop | Placing::Even | Placing::Odd)
        | Directive::If(Test::Always(_))
        | Directive::Else
        | Directive::Endc
        | Directive::Mexit
        | Directive::Rem
        | Directive::Closer(_)
        | Directive::List(_) => Operands::None,
        _ => Operands::List,
    }
}

/// A line that deals with the Amiga counts as much as a directive that only this dialect has.
fn evidence(line: &str, tokens: &[Token]) -> u32 {
    let mentions_amiga = |token: &Token| {
        let text = token.text(line);
        match token.kind {
            TokenKind::Number => parse_number(text).is_some_and(is_chip_register),
            TokenKind::Label | TokenKind::Symbol => text.starts_with("_LVO"),
            TokenKind::String => {
                let text = text.to_ascii_lowercase();
                [".library", "hardware/", "exec/"].iter().any(|part| text.contains(part))
            }
            _ => false,
        }
    };
    let is_amiga = tokens.iter().any(mentions_amiga) || is_amiga_idiom(line, tokens);
    if is_amiga { KNOWN_OPERATION } else { 0 }
}

fn is_chip_register(address: i64) -> bool {
    let is_cia = (0xBF_D000..0xBF_F000).contains(&address) && address & 0xFE == 0;
    is_cia || (0xDF_F000..0xDF_F200).contains(&address)
}

/// `move.l 4,a6` fetches Exec's base, `jsr -552(a6)` calls a library, and `section name,type` is
/// for the Amiga's loader.
fn is_amiga_idiom(line: &str, tokens: &[Token]) -> bool {
    let Some(index) = tokens.iter().position(|token| token.kind.is_built_in_operation()) else {
        return false;
    };
    let [operation, first, second, ..] = &tokens[index..] else { return false };
    let name = without_size(operation.text(line)).to_ascii_lowercase();
    let prefix = line[operation.bytes.end..first.bytes.start].trim();
    let is_library_base = second.text(line).eq_ignore_ascii_case("a6");
    match &*name {
        "move" | "movea" => {
            // An open bracket before the register would make the 4 a displacement.
            let before = &line[operation.bytes.end..second.bytes.start];
            let is_address =
                !prefix.contains('#') && before.matches('(').count() == before.matches(')').count();
            is_address
                && parse_number(first.text(line)) == Some(4)
                && second.kind == TokenKind::Register
                && second.text(line).starts_with(['a', 'A'])
        }
        "jsr" | "jmp" => prefix == "-" && is_library_base,
        "section" => second.kind != TokenKind::Comment,
        _ => false,
    }
}
