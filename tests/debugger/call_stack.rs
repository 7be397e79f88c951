//! The open calls and interrupts.

use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_debugger::{Goal, Session};

use crate::{Drive, FACTORIALS, Fixture};
use trap15::native::disk;

/// Runs to the line marked `;here`, and checks the frames: the mark on the line of each one's call,
/// after a `!` for an interrupt.
#[track_caller]
fn check(name: &str, source: &str, expected: &[&str]) {
    let project = Fixture::named(name, source);
    let mut session = project.session();
    session.go(Goal::ToLine { path: project.main.clone(), line: project.line(";here") });
    assert_eq!(session.line(), project.line(";here"));
    let program = session.program().clone();
    let marks = session.call_stack().into_iter().filter_map(|frame| {
        let (_, mark) = program.line_text(program.line_of(frame.call)?).split_once(';')?;
        Some(format!("{}{mark}", if frame.is_interrupt { "!" } else { "" }))
    });
    assert_eq!(marks.collect::<Vec<_>>(), expected);
}

/// `early` leaves return addresses where `late` will have its locals.
fn with_stale_addresses(late: &str) -> String {
    format!(
        " org $1000
start bsr early ;early
 bsr late ;late
 simhalt
early bsr deeper ;stale
 rts
deeper bsr leaf ;stale too
leaf rts
late {late}
 end start
"
    )
}

#[test]
fn a_return_address_left_in_a_local_is_no_call() {
    for late in [
        "link a6,#-16\n nop ;here\n unlk a6\n rts",
        "lea -16(sp),sp\n nop ;here\n lea 16(sp),sp\n rts",
        "subq.l #8,sp\nwait tst.b $2000 ;here\n bne wait\n addq.l #8,sp\n rts",
        "subq.l #8,sp\nforever bra forever ;here",
    ] {
        check("main.X68", &with_stale_addresses(late), &["late"]);
    }
    let nested = "link a6,#-16\n bsr inner ;inner\n unlk a6\n rts
inner link a6,#-8\n nop ;here\n unlk a6\n rts";
    check("main.X68", &with_stale_addresses(nested), &["inner", "late"]);
}

#[test]
fn a_routine_that_drops_its_callers_still_has_them() {
    let source = " org $1000
start bsr outer ;outer
 simhalt
outer move.l sp,saved
 bsr inner ;inner
 rts
inner move.l saved,sp ;here
 rts
saved ds.l 1
 end start
";
    check("main.X68", source, &["inner", "outer"]);
}

#[test]
fn an_interrupt_shows_between_the_calls_on_both_stacks() {
    let source = " org $1000
start move.l #handler,$64
 moveq #32,d0
 moveq #6,d1
 move.b #$81,d2
 moveq #20,d3
 trap #15
 andi #$DFFF,sr
 bsr idle ;idle
idle bra idle ;waiting
handler movem.l d0-d2,-(sp)
 bsr work ;work
 movem.l (sp)+,d0-d2
 rte
work rts ;here
 end start
";
    check("main.X68", source, &["work", "!waiting", "idle"]);
}

#[test]
fn a_trap_handler_shows_as_a_call() {
    let source = " org $1000\nstart move.l #handler,$80\n trap #0 ;trap\n simhalt\nhandler rte ;here\n end start\n";
    check("main.X68", source, &["trap"]);
}

#[test]
fn an_interrupt_through_the_kernal_shows() {
    let source = "* = $c000
start sei
  lda #<handler
  sta $314
  lda #>handler
  sta $315
  cli
  jsr idle ;idle
idle jmp idle ;waiting
handler jsr work ;work
  jmp $ea31
work rts ;here
";
    check("main.a", source, &["work", "!waiting", "idle"]);
}

/// Steps through a program, keeping the calls as they are made, and compares at each step.
fn compare_with_stepping(mut session: Session, steps: usize, every: usize) {
    let (mut open, program) = (Vec::new(), session.program().clone());
    for step in 0..steps {
        let pc = session.machine().pc();
        if step % every == 0 {
            let found: Vec<_> = session.call_stack().iter().rev().map(|frame| frame.call).collect();
            assert_eq!(found, open, "at {}", program.describe(pc));
        }
        let instruction = trap15_debugger::instruction_at(session.machine(), pc, NO_SYMBOLS);
        session.go(Goal::StepInto);
        match instruction.flow {
            Flow::Call { .. } if !instruction.text.starts_with("trap") => open.push(pc),
            Flow::Return => drop(open.pop()),
            _ => {}
        }
    }
}

#[test]
fn the_calls_are_those_that_stepping_sees() {
    compare_with_stepping(Fixture::new(FACTORIALS).session(), 150, 1);
    let folder = tempfile::tempdir().unwrap();
    let game = trap15_project::Example::all()[0].install(&*disk(), folder.path()).unwrap();
    compare_with_stepping(crate::start(&game), 60_000, 199);
}

/// `handler` calls a player that jumps through a table, and leaves its return addresses behind.
const AMIGA_WITH_PLAYER: &str = " section code,code
start move.w #$7fff,$dff09a
 move.l #handler,$6c
 move.w #$c020,$dff09a
again bsr await ;await
 ENDING
await cmp.w #2,ticks
 blo await
 rts ;here
handler movem.l d0-d7/a0-a6,-(sp)
 bsr player ;stale
 movem.l (sp)+,d0-d7/a0-a6
 move.w #$20,$dff09c
 rte
player lea effect(pc),a0
 jsr (a0) ;stale too
 bsr channel ;stale as well
 rts
channel jmp (a0)
effect addq.w #1,ticks
 rts
ticks dc.w 0
";

#[test]
fn an_interrupt_that_has_returned_leaves_no_calls() {
    for ending in ["rts", "bra again"] {
        let project = Fixture::named("main.s", &AMIGA_WITH_PLAYER.replace("ENDING", ending));
        let mut session = project.session();
        session.go(Goal::ToLine { path: project.main.clone(), line: project.line(";here") });
        let program = session.program().clone();
        let calls = session.call_stack().into_iter().map(|frame| program.describe(frame.call));
        assert_eq!(calls.collect::<Vec<_>>(), ["again"]);
    }
}

#[test]
fn a_stale_call_through_a_table_is_not_listed_in_a_routine_that_never_returns() {
    let source = " org $1000
start bsr early ;early
 bsr late ;late
early bsr table ;stale
 rts
table lea leaf,a0
 jsr (a0) ;stale too
 jmp (a0)
leaf rts
late lea -20(sp),sp
forever bra forever ;here
 end start
";
    check("main.X68", source, &["late"]);
    let source = "* = $c000
start jsr early ;early
  jsr late ;late
early jsr table ;stale
  rts
table jmp (vector)
leaf rts
vector !word leaf
late tsx : dex : dex : dex : txs
forever jmp forever ;here
";
    check("main.a", source, &["late"]);
}
