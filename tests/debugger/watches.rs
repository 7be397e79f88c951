//! Watches of operands, arrays, strings and structures, and the names of the stack's slots.

use std::collections::BTreeSet;

use trap15_debugger::{Goal, Radix, Reason, Session, SlotRole, WatchContent};

use crate::{Drive, FACTORIALS, Fixture};

/// Runs to the line that is marked `;here`.
fn stopped(name: &str, source: &str) -> Session {
    let project = Fixture::named(name, source);
    let mut session = project.session();
    session.stop_at(&[project.breakpoint(";here")]);
    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
    session
}

fn rows(session: &mut Session, watch: &str, open: &[&str]) -> Vec<String> {
    let open: BTreeSet<_> = open.iter().map(|&path| path.into()).collect();
    let rows = session.watch(watch, &open, Radix::Signed).into_iter();
    let rows = rows.map(|row| match row.content {
        WatchContent::Number { reading, .. } => {
            format!("{} = {}", row.name, Radix::Signed.format(reading.value, reading.bits))
        }
        WatchContent::Group { preview, .. } => format!("{} = {preview}", row.name),
        WatchContent::Problem(problem) => format!("{}: {problem}", row.name),
        _ => row.name,
    });
    rows.collect()
}

/// Each case is a watch, ` = ` and what it shows.
#[track_caller]
fn check(session: &mut Session, cases: &[&str]) {
    let shown = cases.iter().flat_map(|case| rows(session, case.split(" = ").next().unwrap(), &[]));
    assert_eq!(Vec::from_iter(shown), cases);
}

const BOBS: &str = " rsreset
bob_x rs.w 1
bob_y rs.w 1
bob_score rs.l 1
bob_name rs.b 4
bob_SIZEOF rs.b 0
 section code,code
start lea bobs+bob_SIZEOF,a2
 move.w #-3,bob_y(a2)
 move.l #70000,bob_score(a2)
 move.l #'Bob'<<8,bob_name(a2)
 lea table,a0
 lea text,a1
 moveq #4,d1
 rts ;here
table dc.w 10,20
 dc.w 30,40
text dc.b 'Hello',0
bobs ds.b 2*bob_SIZEOF
big ds.w 1000
";

#[test]
fn a_watch_takes_operands_as_the_source_writes_them() {
    check(
        &mut stopped("main.s", BOBS),
        &[
            "(a0) = 10",
            "(a0)+ = 10",
            "-(a1) = 40",
            "2(a0).w = 20",
            "(2,a0) = 20",
            "2(a0,d1.w) = 40",
            "(a0,d1) = 30",
            "table(pc,d1.w) = 30",
            "-2(a1).w + 1 = 41",
            "bob_y(a2) = -3",
            "bob_score(a2) = 70000",
            "bob_score(a2).w = 1",
            "table[3] = 40",
            "table[d1/2] = 30",
        ],
    );
    let source =
        "pointer = $fb\n* = $c000\nstart lda #<table : sta pointer : lda #>table : sta pointer+1
 ldx #0 : ldy #2\n rts ;here\ntable !byte 1,2,3\n";
    let cases = ["table,y = 3", "(pointer),y = 3", "(pointer,x) = 1", "table = {1, 2, 3}"];
    check(&mut stopped("main.a", source), &cases);
}

#[test]
fn arrays_strings_and_structures_open_into_their_parts() {
    let mut session = stopped("main.s", BOBS);
    check(
        &mut session,
        &[
            "table = {10, 20, 30, 40}",
            "text = \"Hello\"",
            "a1 as string = \"Hello\"",
            "bob_name(a2) = \"Bob\"",
            "2(a0) as word[2] = {20, 30}",
            "a2 as bob = {0, -3, 70000, \"Bob\"}",
        ],
    );
    assert_eq!(
        rows(&mut session, "bobs", &["bobs", "bobs/[1]"])[2..],
        [
            "[1] = {0, -3, 70000, \"Bob\"}",
            "bob_x = 0",
            "bob_y = -3",
            "bob_score = 70000",
            "bob_name = \"Bob\""
        ]
    );
    assert_eq!(rows(&mut session, "big", &["big"]).last().unwrap(), "744 more");
    for mistake in
        ["a2 as ship", "a2 as word[0]", "nothing(a2)", "2(d0)", " as ", "a0 as long[1/0]"]
    {
        let content = session.watch(mistake, &BTreeSet::new(), Radix::Hex).remove(0).content;
        assert!(matches!(content, WatchContent::Problem(_)), "{mistake}");
    }
    session.assign("bob_y(a2)", "9", Radix::Signed).unwrap();
    assert_eq!(session.value("[bobs+14].w"), 9);
}

#[test]
fn offset_lays_out_a_structure_too() {
    let source = " offset 0\nx ds.w 1\ny ds.l 1\n org $1000\nstart lea one,a0\n simhalt ;here
one dc.w 1\n dc.l 2\n end start\n";
    let mut session = stopped("main.X68", source);
    assert_eq!(
        rows(&mut session, "one as x", &["one as x"]),
        ["one as x = {1, 2}", "x = 1", "y = 2"]
    );
    check(&mut session, &["y(a0) = 2"]);
}

#[test]
fn no_typed_watch_panics() {
    let mut session = stopped("main.s", BOBS);
    let pieces = "(|)|[|]|,|.w|a2|d1|pc|bob_y|bob|table| as |string|long|-|+|é|$FFFFFFFF|0|/";
    let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), fastrand::Rng::with_seed(16));
    let mut groups = 0;
    for _ in 0..20_000 {
        let text: String =
            (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        groups += usize::from(rows(&mut session, &text, &[&text]).len() > 1);
    }
    assert!(groups > 10);
}

fn slots(session: &mut Session) -> Vec<String> {
    let (program, mut slots) = (session.program().clone(), session.stack_slots());
    slots.retain(|slot| slot.role != SlotRole::Unknown);
    slots.iter().map(|slot| format!("{} {}", slot.size, slot.describe(&program))).collect()
}

#[test]
fn the_stack_names_arguments_saved_registers_locals_and_return_addresses() {
    let source = "WIDTH equ 8\nCOUNT equ -2\n org $1000
start pea text\n move.w #5,-(sp)\n bsr draw\nback addq.l #6,sp\n simhalt
draw link a6,#-2\n movem.l d2/a2,-(sp)\n move.w WIDTH(a6),COUNT(a6) ;here
 movem.l (sp)+,d2/a2\n unlk a6\n rts\ntext dc.b 0\n end start\n";
    let mut session = stopped("main.X68", source);
    assert_eq!(
        slots(&mut session),
        [
            "4 saved D2",
            "4 saved A2",
            "2 local, COUNT(a6)",
            "4 saved A6",
            "4 return to back",
            "2 argument 1, WIDTH(a6), from #5",
            "4 argument 2, from the address of text",
        ]
    );
    assert!(
        session.explain().details.contains(&"At SP+18: argument 1, WIDTH(a6), from #5.".into())
    );
}

#[test]
fn each_call_of_a_recursion_has_its_own_slots() {
    let mut session = stopped("main.X68", &FACTORIALS.replace(";multiply", ";here"));
    session.go(Goal::Run);
    assert_eq!(
        slots(&mut session),
        ["2 saved D0", "4 return to fact+14", "2 saved D0", "4 return to next+6"]
    );
}

#[test]
fn the_6510s_stack_names_the_registers_that_went_through_a() {
    let source = "* = $c000\nstart jsr work\nback rts\nwork pha : txa : pha : php
 plp ;here\n pla : tax : pla : rts\n";
    let wanted = ["1 saved P", "1 saved X", "1 saved A", "2 return to back"];
    assert_eq!(slots(&mut stopped("main.a", source)), wanted);
}
