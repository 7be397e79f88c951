//! The sources of ca65, which Trap15 debugs but does not assemble.

use trap15_asm::{BlockWords, Structure, Token, TokenKind, is_among};

use super::scanner::{Enclosed, Grammar};
use super::tables::string;
use crate::reference::mos6510_mnemonic;

pub static GRAMMAR: Grammar = Grammar {
    comment_marks: &[";"],
    enclosed: &[
        Enclosed { escapes: false, ..string("\"") },
        Enclosed { escapes: false, ..string("'") },
    ],
    keywords: "",
    types: "",
    constants: "",
    has_preprocessor: false,
    has_keys: false,
};

const fn block(open: &'static str, middle: &'static str, close: &'static str) -> BlockWords {
    BlockWords { open, middle, close, is_indented: false }
}

pub static STRUCTURE: Structure = Structure {
    blocks: &[
        block(
            ".proc .scope .struct .union .enum",
            "",
            ".endproc .endscope .endstruct .endunion .endenum",
        ),
        block(".macro .mac .repeat", "", ".endmacro .endmac .endrepeat .endrep"),
        block(
            ".if .ifdef .ifndef .ifblank .ifnblank .ifconst .ifref .ifnref",
            ".else .elseif",
            ".endif",
        ),
    ],
    has_braces: false,
    end_words: ".end",
};

pub fn scan_line(line: &str) -> Vec<Token> {
    let mut tokens = GRAMMAR.scan_line(line, &mut None);
    let is_word =
        |token: &&mut Token| !matches!(token.kind, TokenKind::Comment | TokenKind::String);
    for token in tokens.iter_mut().filter(is_word) {
        let (word, before, after) =
            (token.text(line), &line[..token.bytes.start], &line[token.bytes.end..]);
        let is_defined = before.trim_end_matches('@').trim_end().is_empty()
            && after.trim_start().starts_with([':', '='])
            && !["::", ":+", ":-"].iter().any(|operand| after.trim_start().starts_with(operand));
        token.kind = match () {
            () if before.ends_with('.') => TokenKind::Directive,
            () if before.ends_with('$') || token.kind == TokenKind::Number => TokenKind::Number,
            () if is_defined => TokenKind::Label,
            () if before.ends_with('@') => TokenKind::Symbol,
            () if is_among(word, "a x y") => TokenKind::Register,
            () if mos6510_mnemonic(word).is_some() => TokenKind::Instruction,
            () => TokenKind::Symbol,
        };
        let has_prefix = before.ends_with(['.', '$', '@'])
            || (before.ends_with('%') && token.kind == TokenKind::Number);
        token.bytes.start -= usize::from(has_prefix);
    }
    tokens
}
