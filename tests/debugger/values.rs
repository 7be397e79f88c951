//! Reading and changing variables.

use trap15_debugger::{Radix, read_bytes};

use crate::{Drive, Fixture};

/// Each directive defines a variable, which must read as given and take the value 1 as these bytes.
#[track_caller]
fn check(name: &str, start: &str, cases: &[(&str, u32, &[u8])]) {
    let lines = cases.iter().enumerate().map(|(index, case)| format!("v{index} {}\n", case.0));
    let mut session =
        Fixture::named(name, &format!("{start}\n{}", lines.collect::<String>())).session();
    for (index, &(directive, value, one)) in cases.iter().enumerate() {
        let name = format!("v{index}");
        let reading = session.read(&name).unwrap();
        assert_eq!(
            (reading.value, usize::from(reading.bits)),
            (value, 8 * one.len()),
            "{directive}"
        );
        assert_eq!(session.read_items(&name, 8).unwrap()[0], reading);
        session.assign(&name, "1", Radix::Hex).unwrap();
        assert_eq!(
            read_bytes(session.machine(), reading.address.unwrap(), one.len()),
            one,
            "{directive}"
        );
    }
}

#[test]
fn a_variable_has_the_width_and_byte_order_of_its_directive() {
    let (word, long) = (&[0, 1][..], &[0, 0, 0, 1][..]);
    check(
        "main.s",
        "pair macro\n dc.\\0 \\1,\\1\n endm\n section code,code\n rts",
        &[
            ("dw $1234", 0x1234, word),
            ("dl $12345678", 0x1234_5678, long),
            ("blk.l 2,$10002", 0x1_0002, long),
            ("pair.l $10002", 0x1_0002, long),
            ("ds.w 3", 0, word),
            ("db $12 ; dc.l", 0x12, &[1]),
        ],
    );
    check(
        "main.a",
        "* = $c000\n rts",
        &[
            ("!le16 $1234", 0x1234, &[1, 0]),
            ("!be16 $1234", 0x1234, word),
            ("!24 $123456", 0x12_3456, &[1, 0, 0]),
            ("!be24 $123456", 0x12_3456, &[0, 0, 1]),
            ("!le32 $12345678", 0x1234_5678, &[1, 0, 0, 0]),
            ("!be32 $12345678", 0x1234_5678, long),
            ("!fill 4, 9", 9, &[1]),
        ],
    );
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let mut session =
        Fixture::new(" org $1000\nstart moveq #-1,d0\n simhalt\n end start\n").session();
    session.go(trap15_debugger::Goal::Run);
    assert!(session.assign("d0.b", "256", Radix::Signed).unwrap_err().to_string().contains("fit"));
    assert_eq!(session.assign("d0.b", "-128", Radix::Signed).unwrap(), 0x80);
    session.assign("z", "1", Radix::Hex).unwrap();
    assert_eq!(["d0", "z", "n"].map(|name| session.value(name)), [0xFFFF_FF80, 1, 1]);
}
