//! Characters that look like spaces or line ends.

use trap15_asm::{Dialect, Severity};

use crate::build;

/// The text as the second line of a whole program.
fn program(dialect: Dialect, line: &str) -> String {
    match dialect {
        Dialect::Acme => format!("* = $1000\n{line}\n rts\n"),
        Dialect::Kick => format!("* = $1000\n{}\n rts\n", line.replace(';', "//")),
        _ => format!(" org $1000\n{line}\n rts\n end $1000\n"),
    }
}

/// The worst that is said of the second line, or else the length of the program.
fn outcome(dialect: Dialect, line: &str) -> Result<usize, Severity> {
    let assembly = build(dialect, &program(dialect, line));
    let said = assembly.diagnostics.iter().filter(|it| it.span.line.number == 2);
    said.map(|it| it.severity)
        .max()
        .map_or_else(|| Ok(assembly.program.segments()[0].bytes.len()), Err)
}

#[test]
fn no_statement_is_lost_behind_a_false_line_end() {
    for dialect in Dialect::ALL {
        let whole = outcome(dialect, " nop\n nop");
        for mark in ['\0', '\u{B}', '\u{C}', '\r', '\u{85}', '\u{2028}', '\u{2029}'] {
            for line in [format!(" nop ; one{mark} nop"), format!(" nop{mark} nop")] {
                let found = outcome(dialect, &line);
                assert!(found == whole || found == Err(Severity::Error), "{dialect:?} {line:?}");
            }
        }
    }
}

#[test]
fn such_characters_are_harmless_in_strings_and_between_comments() {
    for dialect in Dialect::ALL {
        let data = match dialect {
            Dialect::Acme => " !text \"\u{B} nop \"",
            Dialect::Kick => " .text \"\u{B} nop \"",
            _ => " dc.b '\u{B} nop '",
        };
        for line in
            [data, " nop ; one\u{2028}; two", " nop ; page\u{C}", " nop ; \u{C3}\u{85} and so"]
        {
            assert!(outcome(dialect, line).is_ok(), "{dialect:?} {line:?}");
        }
    }
}

#[test]
fn a_file_with_nul_for_line_ends_gives_the_same_program() {
    for dialect in Dialect::ALL {
        let source = program(dialect, " nop ; one");
        let found = build(dialect, &(source.replace('\n', "\0") + "\0\u{1A}"));
        assert_eq!(
            (found.report(), found.program),
            (String::new(), build(dialect, &source).program)
        );
    }
}

#[test]
fn a_special_space_never_turns_an_instruction_into_a_label() {
    for dialect in Dialect::ALL {
        for space in
            ['\u{A0}', '\u{2003}', '\u{2009}', '\u{200B}', '\u{202F}', '\u{3000}', '\u{FEFF}']
        {
            for line in [format!("{space}nop"), format!(" nop{space}"), format!("go{space}nop")] {
                let found = outcome(dialect, &line);
                assert!(
                    found == outcome(dialect, " nop") || found == Err(Severity::Error),
                    "{dialect:?} {line:?}"
                );
            }
        }
    }
}
