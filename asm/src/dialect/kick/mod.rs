//! The language of Kick Assembler 5.25, without its Java plug-ins.
//!
//! The `preprocessor` makes one list of tokens of all files, `parse` makes a tree of those, and
//! `resolve` binds its names. `run` then executes the tree once for each pass, with the values and
//! functions of the script language in `library`.

mod highlight;
mod lexer;
mod library;
mod locate;
mod mnemonics;
mod parse;
mod preprocessor;
mod resolve;
mod run;
mod scopes;
mod text;
mod tree;
mod value;

use super::guess::KNOWN_OPERATION;
use super::{
    BlockWords, Description, LabelPosition, LetterCase, LineStyle, LocalScope, NameRules,
    ProcessorFamily, Structure, Token, TokenKind, WordKind,
};
use crate::engine::Problem;

pub static DESCRIPTION: Description = Description {
    name: "kick",
    title: "Kick Assembler",
    processor: ProcessorFamily::Mos6502,
    usual_target: "c64",
    extensions: &["kick", "ka"],
    comment_marks: &["//"],
    block_comment_marks: &["/*", "*/"],
    include_words: &["#import", "#importif", ".import"],
    constant: |name, value| format!(".label {name} = {value}"),
    label_position: LabelPosition::Anywhere,
    usual_case: LetterCase::Lower,
    names: NameRules {
        case_sensitive: true,
        local_prefixes: &[],
        local_suffixes: &[],
        local_scope: LocalScope::Block,
        separate_macro_names: true,
        macro_call_prefix: None,
        uses_include_skipped_code: true,
    },
    binary_signs: None,
    structure: Structure {
        blocks: &[BlockWords::flat("#if", "#elif #else", "#endif")],
        has_braces: true,
        end_words: "",
    },
    style: LineStyle {
        instruction_offset: 4,
        operand_offset: None,
        comment_offset: 20,
        indents_labels: true,
        margin_words: "* #define #elif #else #endif #if #import #importif #importonce #undef .const \
                       .cpu .define .disk .enum .file .filenamespace .function .importonce .label \
                       .macro .namespace .pc .pseudocommand .segment .segmentdef .struct",
        script_words: ".assert .asserterror .encoding .error .errorif .eval .for .if .print \
                       .printnow .pseudopc .return .var .while .zp else",
        data_words: ".by .byte .dw .dword .fill .fillword .lohifill .te .text .wo .word",
        text_words: "",
    },
    reference: &[include_str!("reference.txt")],
    undocumented_instructions_note: None,
    assemble: run::assemble,
    words,
    classify,
    scan_line: highlight::scan_line,
    evidence,
};

const KEYWORDS: [&str; 4] = ["const", "else", "var", "virtual"];

fn words() -> Vec<(&'static str, WordKind)> {
    let directives = parse::DIRECTIVES.into_iter().chain(preprocessor::DIRECTIVES);
    let mut words: Vec<_> = mnemonics::names().map(|name| (name, WordKind::Mnemonic)).collect();
    words.extend(directives.map(|name| (name, WordKind::Directive)));
    words.extend(KEYWORDS.map(|name| (name, WordKind::Keyword)));
    words.extend(["x", "y"].map(|name| (name, WordKind::Register)));
    words
}

fn classify(word: &str) -> Option<WordKind> {
    static WORDS: std::sync::LazyLock<Vec<(&str, WordKind)>> = std::sync::LazyLock::new(words);
    WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, kind)| kind)
}

/// Multi-labels, calls of macros, and `* =`, whose operation is not a word.
fn evidence(line: &str, tokens: &[Token]) -> u32 {
    let is_sign = |token: &Token| match (token.kind, token.text(line)) {
        (TokenKind::Label | TokenKind::Symbol, name) => name.starts_with('!'),
        (TokenKind::MacroCall, _) => line[token.bytes.end..].starts_with('('),
        (TokenKind::Directive, "*") => line[token.bytes.end..].trim_start().starts_with('='),
        _ => false,
    };
    // A comment of another dialect is no statement of this one.
    let code = tokens.iter().take_while(|token| !line[..token.bytes.start].contains(';'));
    if code.into_iter().any(is_sign) { KNOWN_OPERATION } else { 0 }
}

fn no_plug_ins() -> Problem {
    Problem::error("this needs a Java plug-in of Kick Assembler's, which Trap15 cannot run")
        .help("build with Kick Assembler, and open the program that it makes")
}
