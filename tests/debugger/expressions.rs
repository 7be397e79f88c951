use trap15_debugger::Goal;

use crate::{Drive, Fixture};

const SOURCE: &str = " org $1000
start move.l #$1234FFFE,d0
 lea table,a0
 simhalt
table dc.w 7,$8001
LIMIT equ -3
 end start
";

#[test]
fn expressions_read_registers_flags_symbols_and_memory() {
    let mut session = Fixture::new(SOURCE).session();
    session.go(Goal::Run);
    for (text, value) in [
        ("d0", 0x1234_FFFE),
        ("D0.B", 0xFE),
        ("signed(d0.w)", -2),
        ("d0.w == -2", 1),
        ("d0.w > LIMIT", 1),
        ("table.w", 7),
        ("[table+2]", 0x8001),
        ("(a0).l", 0x0007_8001),
        ("a0 == table && !z", 1),
        ("1 + 2 * 3 << 1", 14),
        ("%101 | $10 | 0x20", 0x35),
        ("d0.b & 1 == 0 || 0", 1),
        ("'ab' % 256", 98),
    ] {
        assert_eq!(session.value(text), value, "{text}");
    }
    assert_eq!(session.evaluate("1/0"), Ok(None));
}

#[test]
fn no_typed_text_panics() {
    let mut session = Fixture::new(SOURCE).session();
    let pieces = [
        "(",
        ")",
        "[",
        "]",
        ".w",
        "d0",
        "table",
        "-",
        "<<",
        "'",
        "é",
        "$",
        "/",
        "0",
        " ",
        "signed(",
        "99999999999",
        "%",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let texts = (0..20_000).map(|_| {
        (0..random.usize(..9)).map(|_| random.choice(pieces).unwrap()).collect::<String>()
    });
    assert!(texts.filter(|text| session.evaluate(text).is_ok()).count() > 100);
    assert!(session.evaluate(&"(".repeat(100_000)).unwrap_err().to_string().contains("limit"));
}
