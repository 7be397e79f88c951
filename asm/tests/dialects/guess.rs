//! Choosing the dialect of a source.

use std::path::Path;

use trap15_asm::Dialect::{self, Acme, Devpac, Easy68k};
use trap15_asm::{Guess, MemoryFiles, Options, guess_dialect};

#[test]
fn tokens_give_the_dialect_away() {
    for (text, dialect) in [
        (" ORG $1000\nSTART MOVEQ #9,D0\n TRAP #15\n END START", Some(Easy68k)),
        (" IF <EQ> THEN\n ENDI\n SIMHALT", Some(Easy68k)),
        (" MOVEQ #9,D0\n TRAP #$F and that is all", Some(Easy68k)),
        (" ORG $400\n STOP #$2700\n END $400", Some(Easy68k)),
        (" section a,code\n rts", Some(Devpac)),
        ("wait: btst #6,$bfe001\n bne wait\n rts", Some(Devpac)),
        (" include 'hardware/custom.i'\n move.w #0,color(a6)", Some(Devpac)),
        ("start: move.l 4,a6\n rts", Some(Devpac)),
        (" moveq #0,d0\n jsr -132(a6)", Some(Devpac)),
        ("size = 4\n moveq #size,d0", Some(Devpac)),
        (" moveq #size,d0\nsize = 4", Some(Devpac)),
        ("* = $0801\nloop bne loop\n rts", Some(Acme)),
        ("border = $d020\n sta border", Some(Acme)),
        (" moveq #0,d0\n rts", None),
        ("just some words", None),
    ] {
        assert_eq!(Dialect::guess(text), dialect, "{text}");
    }
}

#[test]
fn comments_and_lookalikes_do_not_count() {
    for line in [
        " MOVE.L #$DFFFFFFF,D2",
        " MOVE.L #$BFE00100,D2",
        " MOVE.L #4,A6",
        " MOVE.W 4,D0",
        " MOVE.L (4,A6),A6",
        "TEXT MACRO\n ENDM\n TEXT 'a'",
        " MOVE.L 4(A6),A6",
        " MOVE.L D0,D1 like $dff180 in exec/ and _LVOOpen",
        " MOVE.L D0,D1 ; trap #15",
        "*========",
        "* lda is not used here",
    ] {
        assert_eq!(Dialect::guess(&format!(" MOVEQ #0,D0\n{line}")), None, "{line}");
    }
}

fn guess(main: &str, preferred: Option<Dialect>) -> Guess {
    let files =
        MemoryFiles::new().with("main", main).with("part", " move.w d0,$dff180\n bra *+4\n");
    guess_dialect(Path::new("main"), preferred, &Options::default(), &files)
}

#[test]
fn a_tie_is_settled_by_assembling() {
    for (text, dialect) in [
        ("start moveq #1,d0\n rts\n end start", Easy68k),
        ("start move.l #\"ab\",d0\n end start", Devpac),
        (" move.l #'abc',d0\n rts", Devpac),
        (" include part\n end 0", Devpac),
        ("", Easy68k),
    ] {
        let guess = guess(text, None);
        assert_eq!((guess.dialect, guess.ambiguity), (dialect, None), "{text}");
    }
}

#[test]
fn two_dialects_that_fit_and_differ_are_reported_unless_one_is_preferred() {
    let text = "start nop\n move.l #'abc',d1\n end start";
    let error = guess(text, None).ambiguity.unwrap();
    assert_eq!(error.span.line.number, 2);
    assert!(error.help.unwrap().contains("`--dialect easy68k` or `--dialect devpac`"));

    let chosen = guess(text, Some(Devpac));
    assert_eq!((chosen.dialect, chosen.ambiguity), (Devpac, None));
    assert_eq!(guess(" trap #15", Some(Devpac)).dialect, Easy68k);
}
