//! The grammars of C, Rhai and TOML, as far as colouring needs them.

use trap15_asm::TokenKind;

use super::scanner::{Enclosed, Grammar};

const BLOCK_COMMENT: Enclosed = Enclosed {
    open: "/*",
    close: "*/",
    kind: TokenKind::Comment,
    escapes: false,
    spans_lines: true,
};

/// A string of one line, in which a backslash takes the next character with it.
pub const fn string(quote: &'static str) -> Enclosed {
    Enclosed {
        open: quote,
        close: quote,
        kind: TokenKind::String,
        escapes: true,
        spans_lines: false,
    }
}

pub static C: Grammar = Grammar {
    comment_marks: &["//"],
    enclosed: &[BLOCK_COMMENT, string("\""), string("'")],
    keywords: "asm auto break case class const constexpr continue default do else enum extern for \
               goto if inline namespace register restrict return sizeof static struct switch \
               template typedef union using volatile while __asm __asm__ __attribute__ __volatile__",
    types: "bool char double float int long short signed unsigned void size_t int8_t int16_t \
            int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
    constants: "true false NULL nullptr",
    has_preprocessor: true,
    has_keys: false,
};

pub static RHAI: Grammar = Grammar {
    comment_marks: &["//"],
    enclosed: &[
        BLOCK_COMMENT,
        string("\""),
        string("'"),
        Enclosed { escapes: false, spans_lines: true, ..string("`") },
    ],
    keywords: "as break catch const continue do else export fn for global if import in let loop \
               private return switch this throw try until while",
    types: "",
    constants: "true false",
    has_preprocessor: false,
    has_keys: false,
};

pub static TOML: Grammar = Grammar {
    comment_marks: &["#"],
    enclosed: &[
        Enclosed { spans_lines: true, ..string("\"\"\"") },
        Enclosed { escapes: false, spans_lines: true, ..string("'''") },
        string("\""),
        Enclosed { escapes: false, ..string("'") },
    ],
    keywords: "",
    types: "",
    constants: "true false inf nan",
    has_preprocessor: false,
    has_keys: true,
};
