//! The language of ACME 0.97.
//!
//! Each file is parsed once into a [`tree::Tree`], which the passes run. Sources can tell passes
//! apart (`!ifdef`), and an operand's width depends on whether it was known in the first, so the
//! number of passes and what survives from one to the next are ACME's too.

mod locals;
mod names;
mod operator;
mod parse;
mod run;
mod symbols;
mod tree;
mod value;

use super::guess::KNOWN_OPERATION;
use super::{
    Description, LabelPosition, LetterCase, LineStyle, LocalScope, NameRules, ProcessorFamily,
    Structure, Token, TokenKind, WordKind,
};
use crate::mos;

pub static DESCRIPTION: Description = Description {
    name: "acme",
    title: "ACME",
    processor: ProcessorFamily::Mos6502,
    usual_target: "c64",
    extensions: &["a", "acme"],
    comment_marks: &[";", "//"],
    block_comment_marks: &[],
    include_words: &["!source", "!src"],
    constant: |name, value| format!("{name} = {value}"),
    label_position: LabelPosition::Anywhere,
    usual_case: LetterCase::Lower,
    names: NameRules {
        case_sensitive: true,
        local_prefixes: &['.', '@'],
        local_suffixes: &[],
        local_scope: LocalScope::Block,
        separate_macro_names: true,
        macro_call_prefix: Some('+'),
        uses_include_skipped_code: true,
    },
    binary_signs: Some(['.', '#']),
    structure: Structure { blocks: &[], has_braces: true, end_words: "!eof !endoffile" },
    style: LineStyle {
        instruction_offset: 8,
        operand_offset: None,
        comment_offset: 16,
        indents_labels: false,
        margin_words: "* !addr !address !cpu !initmem !macro !sl !source !src !symbollist !to !zn !zone",
        script_words: "",
        data_words: "!08 !8 !16 !24 !32 !by !byte !fi !fill !h !hex !pet !raw !scr !text !tx !wo !word",
        text_words: "",
    },
    reference: &[include_str!("reference.txt")],
    undocumented_instructions_note: Some("needs !cpu 6510"),
    assemble: run::assemble,
    words,
    classify,
    scan_line: |line, _| parse::tokens(line),
    evidence,
};

const KEYWORDS: [&str; 4] = ["else", "in", "until", "while"];

const CHOOSE_PROCESSOR: &str =
    "the chosen processor lacks it; `!cpu 6510` allows the undocumented instructions";

/// The words that a C64 program can use.
fn words() -> Vec<(&'static str, WordKind)> {
    let directives = parse::DIRECTIVES.iter().map(|&(name, _)| (name, WordKind::Directive));
    let keywords = KEYWORDS.map(|name| (name, WordKind::Keyword));
    mos::words().chain(directives).chain(keywords).collect()
}

fn classify(word: &str) -> Option<WordKind> {
    let is = |name: &str| name.eq_ignore_ascii_case(word);
    if word.starts_with('!') {
        return parse::DIRECTIVES.iter().any(|(name, _)| is(name)).then_some(WordKind::Directive);
    }
    mos::classify(word).or_else(|| KEYWORDS.into_iter().any(is).then_some(WordKind::Keyword))
}

/// `name = value` and `* = address`, whose operations are not words.
fn evidence(line: &str, tokens: &[Token]) -> u32 {
    match tokens {
        [name, sign, ..] if name.kind == TokenKind::Label && sign.text(line) == "=" => {
            KNOWN_OPERATION
        }
        [star, _, address, ..] if star.text(line) == "*" && address.kind == TokenKind::Number => {
            KNOWN_OPERATION
        }
        _ => 0,
    }
}
