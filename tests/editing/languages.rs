//! Colours for the languages that are not assembly, folding, and the end of a source.

use trap15_analysis::{Language, ScanState, folds};
use trap15_asm::{Dialect, TokenKind};

/// The text of the tokens of one kind.
fn tokens(language: Language, text: &str, kind: TokenKind) -> Vec<&str> {
    let mut state = ScanState::default();
    let of_line = |line| {
        let tokens = language.scan_line(line, &mut state).into_iter();
        tokens.filter(|token| token.kind == kind).map(|token| token.text(line)).collect::<Vec<_>>()
    };
    text.lines().flat_map(of_line).collect()
}

#[test]
fn c_has_directives_types_and_comments_of_several_lines() {
    let text = "#include <a.h>\nint f(void) { /* one\ntwo */ return g(\"\\\"//\", 1.5f); } // end";
    assert_eq!(tokens(Language::C, text, TokenKind::Directive), ["#include", "return"]);
    assert_eq!(tokens(Language::C, text, TokenKind::Instruction), ["int", "void"]);
    assert_eq!(tokens(Language::C, text, TokenKind::String), ["<a.h>", "\"\\\"//\""]);
    assert_eq!(tokens(Language::C, text, TokenKind::Comment), ["/* one", "two */", "// end"]);
    assert_eq!(tokens(Language::C, text, TokenKind::Number), ["1.5f"]);
}

#[test]
fn rhai_has_functions_ranges_and_strings_of_several_lines() {
    let text = "fn f() { for i in 0..9 { print(`a\né`) } }";
    assert_eq!(tokens(Language::Rhai, text, TokenKind::Label), ["f"]);
    assert_eq!(tokens(Language::Rhai, text, TokenKind::Number), ["0", "9"]);
    assert_eq!(tokens(Language::Rhai, text, TokenKind::String), ["`a", "é`"]);
}

#[test]
fn toml_has_tables_and_keys() {
    let text = "[[asset]] # art\nmain-file = 'a\\'\nsizes = [\n  [1, 2],\n]\nok = true";
    assert_eq!(tokens(Language::Toml, text, TokenKind::Directive), ["[[asset]]"]);
    assert_eq!(tokens(Language::Toml, text, TokenKind::Label), ["main-file", "sizes", "ok"]);
    assert_eq!(tokens(Language::Toml, text, TokenKind::String), ["'a\\'"]);
    assert_eq!(tokens(Language::Toml, text, TokenKind::Number), ["1", "2", "true"]);
}

#[test]
fn ca65_has_directives_cheap_labels_and_procedures_that_fold() {
    let text = ".proc main\nSIDE = %11\n@next: lda $d0ab,x ; it's\n bne :+\n jmp @next\n.endproc";
    let of_kind = |kind| tokens(Language::Ca65, text, kind);
    assert_eq!(of_kind(TokenKind::Directive), [".proc", ".endproc"]);
    assert_eq!(of_kind(TokenKind::Label), ["SIDE", "@next"]);
    assert_eq!(of_kind(TokenKind::Instruction), ["lda", "bne", "jmp"]);
    assert_eq!(of_kind(TokenKind::Number), ["%11", "$d0ab"]);
    assert_eq!(of_kind(TokenKind::Comment), ["; it's"]);
    assert_eq!(folded(Language::Ca65, text), [(0, 4)]);
}

fn folded(language: Language, text: &str) -> Vec<(usize, usize)> {
    folds(language, text.lines()).iter().map(|fold| (fold.first, fold.last)).collect()
}

#[test]
fn routines_blocks_and_long_comments_fold() {
    let text = "* a\n* b\n* c\none nop\n.x ifeq 1\n nop\n else\n nop\n endc\n\n* next\ntwo nop\n rts\n end";
    let devpac = Language::Assembly(Dialect::Devpac);
    assert_eq!(folded(devpac, text), [(0, 2), (3, 8), (4, 5), (6, 7), (11, 12)]);
    let text = "a: {\n b:\n nop\n c: nop\n rts\n}\n.text \"{\"\n";
    assert_eq!(folded(Language::Assembly(Dialect::Kick), text), [(0, 4), (1, 2), (3, 4)]);
    assert_eq!(folded(Language::Toml, "[a]\nx = 1\n\n[b]\ny = 2"), [(0, 1), (3, 4)]);
    assert_eq!(folded(Language::C, "int f() {\n  g('}');\n}"), [(0, 1)]);
}

#[test]
fn a_source_ends_at_an_end_that_no_condition_can_skip() {
    let lines_read = |dialect, text: &str| {
        let mut state = ScanState::default();
        let is_read = |line: &&str| {
            let has_ended = state.has_ended();
            Language::Assembly(dialect).scan_line(line, &mut state);
            !has_ended
        };
        text.lines().take_while(is_read).count()
    };
    assert_eq!(lines_read(Dialect::Easy68k, "end nop\n END end\n nop"), 2);
    assert_eq!(lines_read(Dialect::Devpac, " ifd x\n end\n endc\n end\n nop"), 4);
    assert_eq!(lines_read(Dialect::Acme, "!if 0 {\n!eof\n}\n!eof\nnop"), 4);
}
