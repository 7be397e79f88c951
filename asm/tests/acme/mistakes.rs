//! Errors, warnings and limits.

use trap15_asm::Severity;

use crate::build;

/// A source, the text that its only diagnostic points at, and words from the message or the help.
type Cases = &'static [(&'static str, &'static str, &'static str)];

const ERRORS: Cases = &[
    ("score=1\nx=scroe\n lda x", "scroe", "did you mean `score`?"),
    (" asl a", "a", "leave the operand out"),
    (".a\n!zone\n jmp .a", ".a", "out of reach"),
    ("a=b\nb=a", "a", "depends on itself"),
    ("a nop\na", "a", "line 2 of main.a"),
    (" lax 1", "lax", "!cpu"),
    (" lad #1", "lad", "did you mean `lda`?"),
    (" .byte 1", ".byte", "`!byte`"),
    ("!bite 1", "!bite", "did you mean `!byte`?"),
    ("!cbm", "!cbm", "!convtab pet"),
    (" sta #1", "sta #1", "(address),y"),
    (" lda #$0001", "lda #$0001", "leading zeros"),
    (" lda #$g1", "$g1", "not a valid number"),
    ("!by 1, 256", "256", "does not fit in 8 bits"),
    ("!by \"ab\"", "\"ab\"", "!text"),
    ("!by 1/0", "1/0", "division by zero"),
    ("!tx \"open", "\"open", "never closed"),
    (" bne *+131", "bne *+131", "2 bytes out of range"),
    ("!fill n\nn=1", "n", "not defined yet"),
    ("!tx s\ns=\"ab\"", "s", "before its first use"),
    (" lda v\nv+1=2", "v", "without this postfix"),
    ("!macro m .a,~.b {}\n+m 1", "m", "`+m .a, ~.b`"),
    ("!if 1 {\n nop", "{", "never closed"),
    ("!iff 1 {\n nop\n}", "!iff", "not a pseudo-op"),
    ("}", "}", "closes no block"),
    ("!src \"none.a\"", "\"none.a\"", "cannot find"),
    ("!error \"at \", *", "!error \"at \", *", "at 4096 ($1000)"),
];

const WARNINGS: Cases = &[
    (" lda f\nf=2", "lda f", "zero page"),
    (" imx", "imx", "taken as a label"),
    (" jmp ($10ff)", "jmp ($10ff)", "same page"),
    ("nop\n*=$1000\ninx", "inx", "overwrites"),
    ("!ifndef a {\n!warn \"default\"\na=1\n}\n!by f\nf=1", "!warn \"default\"", "default"),
    ("!warn \"again\"\n!by f\nf=1", "!warn \"again\"", "again"),
];

#[test]
fn each_mistake_gets_one_message_in_the_right_place() {
    for (cases, severity) in [(ERRORS, Severity::Error), (WARNINGS, Severity::Warning)] {
        for &(source, culprit, words) in cases {
            let assembly = build(source);
            let [only] = &assembly.diagnostics[..] else {
                panic!("{source}\n{}", assembly.report())
            };
            let text = &assembly.line_text(only.span.line).unwrap()[only.span.columns()];
            let said = format!("{} {}", only.message, only.help.as_deref().unwrap_or(""));
            assert_eq!((only.severity, text), (severity, culprit), "{said}");
            assert!(said.contains(words), "{source}: {said}");
        }
    }
}

#[test]
fn an_error_in_a_macro_names_the_call() {
    let assembly = build("!macro m .v {\n lda #.v\n}\n+m 1\n+m 256");
    let error = assembly.errors().next().unwrap();
    assert_eq!((error.span.line.number, error.site().number), (3, 6));
}

#[test]
fn runaway_sources_stop_at_a_named_limit() {
    let chain: String = (0..200).map(|index| format!("s{index}=s{}\n", index + 1)).collect();
    let sources = [
        "!do {}",
        "!do {nop}",
        "!do {*=0:!fill 60000}",
        "!for a,0,99999 {!for b,0,99999 {!zone:.x=1}}",
        "!macro m {+m}:+m",
        "!macro m .n {!if .n {+m .n-1:+m .n-1}}:+m 50",
        "!src \"main.a\"",
        "!set s=\"a\":!do {!set s=s+s}",
        "!set l=[]:!do {!set l=[l]}",
        "!set l=[]:!do {!set l=l+[1]}",
        "!fill 1<<40",
        &format!("!by {}1", "(".repeat(100_000)),
        &format!("!by {}1", "-".repeat(100_000)),
        &"!if 1 {".repeat(100_000),
        &format!("{chain}s200=1"),
    ];
    for source in sources {
        let report = build(source).report();
        assert!(
            report.contains("limit") || report.contains("never closed"),
            "{source:.60}\n{report:.300}"
        );
    }
}

#[test]
fn text_from_a_web_page_is_refused_with_its_cause() {
    for (source, cause) in [
        ("\u{A0}\u{A0}rts", "no-break"),
        ("lda\u{A0}#1", "no-break"),
        ("lda #1\u{A0}; one", "no-break"),
        ("!text “abc”", "curled"),
    ] {
        let assembly = build(source);
        let mut helps = assembly.errors().filter_map(|error| error.help.as_deref());
        assert!(helps.any(|help| help.contains(cause)), "{source}: {}", assembly.report());
    }
    assert_eq!(build("größe = 1\n\u{A0}\nrts").report(), "");
}

#[test]
fn a_file_may_end_with_ctrl_z() {
    let files = trap15_asm::MemoryFiles::new().with("main.a", "*=$1000\r\nrts\r\n\x1A");
    let options = trap15_asm::Options::new(trap15_asm::Dialect::Acme);
    assert_eq!(crate::prg(&trap15_asm::assemble("main.a".as_ref(), &options, &files)).data, [0x60]);
}
