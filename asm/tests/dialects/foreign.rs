//! Sources for other assemblers, and for later processors.

use std::path::Path;

use trap15_asm::{Dialect, MemoryFiles, Options, assemble, guess_dialect};

fn errors(source: &str, dialect: Option<Dialect>) -> Vec<String> {
    let (main, files) = (Path::new("main.asm"), MemoryFiles::new().with("main.asm", source));
    let guess = || guess_dialect(main, None, &Options::default(), &files).dialect;
    let built = assemble(main, &Options::new(dialect.unwrap_or_else(guess)), &files);
    built.errors().map(|error| error.message.clone()).collect()
}

#[test]
fn another_assembler_is_named_once() {
    for (source, name) in [
        (".segment \"STARTUP\"\n.proc clear\n lda #0\n sta $d021\n rts\n.endproc\n.res 4", "ca65"),
        ("* = $1000\nclear .proc\n lda #0\n rts\n .pend\n .byte 1,2\n .null \"hi\"", "64tass"),
        (" processor 6502\n org $1000\nclear subroutine\n lda #0\n rts\n dc.b 1", "DASM"),
        (" .text\n .globl start\nstart: moveq #0,%d0\n rts", "GNU"),
    ] {
        let errors = errors(source, None);
        assert!(matches!(&errors[..], [only] if only.contains(name)), "{source}\n{errors:?}");
    }
}

#[test]
fn a_label_that_spells_a_foreign_directive_hides_no_mistake() {
    let errors = errors("*=$1000\n.res jmp nowhere\n.offs\n jmp .offs", Some(Dialect::Acme));
    assert!(matches!(&errors[..], [only] if only.contains("nowhere")), "{errors:?}");
}

#[test]
fn all_that_needs_a_68020_is_one_error() {
    let source = " extb.l d0\n move.w (a0,d0.w*2),d1\n mulu.l d0,d1\n jmp ([4,a0])\n bra nowhere";
    let expected =
        ["EXTB needs a 68020 or later, and so do 3 more lines", "`nowhere` is not defined"];
    assert_eq!(errors(source, Some(Dialect::Devpac)), expected);
}
