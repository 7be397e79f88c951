//! The tokens that editors colour.

use trap15_asm::Dialect::{self, Acme, Devpac, Easy68k, Kick};
use trap15_asm::{LineState, TokenKind};

use crate::build;

/// Each token as the first letters of its kind, and its text.
fn describe(dialect: Dialect, line: &str) -> String {
    let tokens = dialect.tokens(line).into_iter();
    let parts = tokens.map(|it| format!("{}:{}", &format!("{:?}", it.kind)[..3], it.text(line)));
    parts.collect::<Vec<_>>().join("|")
}

#[test]
fn a_line_is_split_as_the_assembler_reads_it() {
    for (dialect, line, expected) in [
        (Easy68k, "go MOVE.W t.L,D2 it's so", "Lab:go|Ins:MOVE.W|Sym:t|Reg:D2|Com:it's so"),
        (Easy68k, " RTS back", "Ins:RTS|Com:back"),
        (Easy68k, "x EQU 1 + 2", "Lab:x|Dir:EQU|Num:1|Com:+ 2"),
        (Easy68k, " IF.B D0 <EQ> #1 THEN.S so", "Dir:IF.B|Reg:D0|Dir:EQ|Num:1|Dir:THEN|Com:so"),
        (Easy68k, r"l\@ BRA.\0 l\@+\1", r"Lab:l\@|Ins:BRA.\0|Sym:l\@|Sym:\1"),
        (Easy68k, " DC.B 'a;''b", "Dir:DC.B|Str:'a;''b"),
        (Devpac, " x = 1 + y%10 z", "Lab:x|Dir:=|Num:1|Sym:y|Num:10|Com:z"),
        (Devpac, "1$ draw.w 2$,(a0,d1.w)", "Lab:1$|Mac:draw|Sym:2$|Reg:a0|Reg:d1"),
        (Devpac, " include exec/exec.i ; a", "Dir:include|Str:exec/exec.i|Com:; a"),
        (Acme, "- lda (p),y : +m x // c", "Lab:-|Ins:lda|Sym:p|Reg:y|Mac:+|Mac:m|Sym:x|Com:// c"),
        (
            Kick,
            "!: lda.zp p,x; bne !- // c",
            "Lab:!|Ins:lda.zp|Sym:p|Reg:x|Ins:bne|Sym:!-|Com:// c",
        ),
        (
            Kick,
            ".if (a.b) M(1, y) else .byte 'c'",
            "Dir:.if|Sym:a|Sym:b|Mac:M|Num:1|Sym:y|Dir:else|Dir:.byte|Str:'c'",
        ),
        (Kick, "#import \"a\" /* c", "Dir:#import|Str:\"a\"|Com:/* c"),
        (Acme, "!src <a/b.a>", "Dir:!src|Str:<a/b.a>"),
        (Acme, "top } else { !by %#., x", "Lab:top|Dir:else|Dir:!by|Num:%#.|Sym:x"),
    ] {
        assert_eq!(describe(dialect, line), expected, "{line}");
    }
}

#[test]
fn a_comment_can_run_over_several_lines() {
    let lines = [" rem", " nop", "", " erem", " nop"];
    let mut state = LineState::default();
    let mut kinds = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        assert_eq!(state, Devpac.state_after(LineState::default(), &lines[..index]));
        kinds.extend(Devpac.scan_line(line, &mut state).into_iter().map(|token| token.kind));
    }
    let (comment, directive) = (TokenKind::Comment, TokenKind::Directive);
    assert_eq!(kinds, [directive, comment, directive, TokenKind::Instruction]);
}

#[test]
fn every_name_that_the_assembler_reads_is_a_token() {
    let mut names = 0;
    for (dialect, source) in [
        (
            Easy68k,
            "n EQU 2\nm MACRO\n DC.W \\1\n ENDM\ngo m n\n.l MOVE.W (n*2, A0), go.L\n BRA.S .l\n FOR D0 = #1 TO #n DO\n ENDF\n END go",
        ),
        (
            Devpac,
            "a.x.c = 1\n n = a.x.c + 2\ngo:: lea go(pc),a0\n1$ bra 1$\n.l dc.w [n + 1],go\\.l\n iif n dc.b n",
        ),
        (
            Acme,
            "*=0\nn=1\n!macro m .x, ~.y {lda #<.x}\ngo +m n, ~n:@c bne @c\n!for i, 0, n {!by i}",
        ),
        (
            Kick,
            ".const n=1\n.macro M(a) { lda v:#<a }\ngo: M(n); sta go.v,x\n.for (var i=0; i<n; i++) .byte i",
        ),
    ] {
        let assembly = build(dialect, source);
        assert!(!assembly.has_errors(), "{}", assembly.report());
        for span in assembly.symbols.iter().flat_map(|it| it.uses.iter().chain(&it.definition)) {
            let line = assembly.line_text(span.line).unwrap();
            let tokens = dialect.tokens(line);
            let is_token = tokens.iter().any(|it| it.kind.is_name() && it.bytes == span.columns());
            assert!(is_token, "{:?} of {}", span.columns(), describe(dialect, line));
            names += 1;
        }
    }
    assert!(names > 30, "{names}");
}

#[test]
fn tokens_of_any_text_lie_in_order_inside_their_line() {
    let pieces: Vec<_> = " |\t|é|😀|\0|\r|.|+|-|!|'|\"|\\|#|$|%|@|;|:|*|=|<|(|)|,|/|{|a|1|lda|move.w|include|if|rem|!src"
        .split('|')
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let line: String = (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        for dialect in Dialect::ALL {
            let mut end = 0;
            for token in dialect.tokens(&line) {
                assert!(end <= token.bytes.start && !token.text(&line).is_empty(), "{line:?}");
                end = token.bytes.end;
            }
        }
    }
}
