//! What is said about faulty sources, and the limits on a script.

use trap15_asm::Severity;

use crate::build;

#[test]
fn a_mistake_gets_one_error_at_its_place() {
    for (source, line, at, words) in [
        ("lda colour ¶ .label color = 1", 1, "colour", "did you mean `color`"),
        ("asl a", 1, "a", "accumulator"),
        ("LDA #1", 1, "LDA", "lower case"),
        ("nop ; remark", 1, "remark", "`//`"),
        (".bite 1", 1, ".bite", "did you mean `.byte`"),
        (".byte 7 % 2", 1, "%", "mod(a, b)"),
        (".byte (1 + ¶ )", 2, ")", "a value"),
        ("a: nop ¶ a: nop", 2, "a", "line 1"),
        ("#import \"inc.asm\" ¶ #import \"inc.asm\"", 1, "inner", "#importonce"),
        ("#import \"absent.asm\"", 1, "#import \"absent.asm\"", "cannot find"),
        ("bne !+", 1, "!+", "too few"),
        (".byte v ¶ .var v = 1", 1, "v", "before its declaration"),
        (".const c = 1 ¶ .eval c = 2", 2, "=", "only a `.var`"),
        ("s: { .const c = 1 } ¶ .byte s.c", 2, "c", "use `.label`"),
        (".if (l > 0) nop ¶ l:", 1, ">", "first pass"),
        (".if (1) nop", 1, "1", "`true` or `false`"),
        (".byte \"a\"", 1, "\"a\"", "this is a string"),
        (".var l = List() ¶ .byte l.get(0)", 2, "get", "no item 0"),
        (".eval List().lock().add(1)", 1, "add", "locked"),
        (
            ".function f() { ¶ .error \"no good\" ¶ } ¶ .byte f()",
            2,
            ".error \"no good\"",
            "no good",
        ),
        (".function f() { nop }", 1, "nop", "needs a macro"),
        (".macro M(a) {} ¶ M(1, 2)", 2, "M", "2 arguments"),
        ("{ .macro M() {} }", 1, "M", "inside a block"),
        ("{ ¶ nop", 1, "{", "never closed"),
        ("bne * + 200", 1, "bne * + 200", "out of range"),
        ("stx late,y ¶ .label late = 2", 1, "stx late,y", "`.zp`"),
        ("*=$1000 ¶ nop ¶ *=$1000 ¶ nop", 3, "*=$1000", "overlaps"),
        (".segment A [max=$2000] ¶ .word 1", 1, ".segment A [max=$2000]", "does not fit"),
        (".segment A [strat=1]", 1, "strat", "not a parameter"),
        (
            ".segmentdef A [startAfter=\"B\"]",
            1,
            ".segmentdef A [startAfter=\"B\"]",
            "no segment `B`",
        ),
        (".label a = a + 1", 1, ".label a = a + 1", "never becomes known"),
        (".disk own [name=\"A\"] ¶ { ¶ [name=\"B\"] ¶ }", 1, "own", "Java plug-in"),
        (".plugin \"a.b\"", 1, ".plugin", "Java plug-in"),
        (".var p = LoadPicture(\"b.bin\")", 1, "LoadPicture", "cannot use `b.bin`"),
        (".var p = LoadSid(\"b.bin\")", 1, "LoadSid", "PSID"),
    ] {
        let assembly = build(source);
        let errors: Vec<_> = assembly.errors().collect();
        let [error] = errors[..] else { panic!("{source}\n{}", assembly.report()) };
        let said = format!("{} {}", error.message, error.help.as_deref().unwrap_or(""));
        let marked = &assembly.line_text(error.span.line).unwrap()[error.span.columns()];
        assert_eq!((error.span.line.number, marked), (line, at), "{source}: {said}");
        assert!(said.contains(words), "{source}: {said}");
    }
}

#[test]
fn statements_after_a_mistake_are_still_checked() {
    let assembly = build("lda #) ¶ .if (1 +) { ¶ bne nowhere ¶ } ¶ .byte \"a\" ¶ last: rts");
    let lines: Vec<_> = assembly.errors().map(|error| error.span.line.number).collect();
    assert_eq!(lines, [1, 2, 3, 5], "{}", assembly.report());
    assert!(assembly.symbol("last").is_some());
}

#[test]
fn doubtful_code_gets_a_warning() {
    for (source, words) in [
        ("lda late ¶ .label late = 2", "fits in the zero page"),
        (".var p = l ¶ .eval p += 2 ¶ l: .word p", "loses this change"),
        (".assert \"sum\", 2 + 2, 5", "it is 4, not 5"),
        (".assert \"code\", { nop }, { rts }", "it is ea, not 60"),
        (".asserterror \"fine\", 1", "no error"),
    ] {
        let assembly = build(source);
        let [only] = &assembly.diagnostics[..] else { panic!("{source}\n{}", assembly.report()) };
        assert_eq!(only.severity, Severity::Warning, "{source}");
        assert!(only.message.contains(words), "{source}: {}", only.message);
    }
}

#[test]
fn a_script_without_end_meets_a_limit() {
    let brackets = format!(".byte {}1", "(".repeat(100_000));
    let chain = format!(".byte 1{}", "+1".repeat(100_000));
    for source in [
        ".var l = List(); .while (true) .eval l.addAll(l).add(1)",
        ".var s = \"x\"; .while (true) .eval s += s",
        ".var l = List(); .eval l.add(l); .print l",
        ".var l = List(2000000000)",
        ".fill pow(2, 40), 0",
        ".print toHexString(1, pow(2, 40))",
        ".function f() { .return f() }; .byte f()",
        ".macro M() { M() }; M()",
        ".while (true) .fill 60000, 0",
        "#import \"main.asm\"",
        &brackets,
        &chain,
    ] {
        let assembly = build(source);
        let report = assembly.report();
        assert!(assembly.has_errors() && report.contains("limit"), "{source:.60}: {report}");
    }
}
