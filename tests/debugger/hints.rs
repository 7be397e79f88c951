//! Each hint about the processor has a program that raises it and a near miss that does not.

use trap15_debugger::{HintSettings, Reason, Session};
use trap15_machine::{Button, HintKind, NoteKind, Until};
use trap15_project::Example;

use crate::{Fixture, start};
use trap15::native::disk;

const FRAMES: u64 = 20;

#[derive(Clone, Copy, Debug)]
enum On {
    Easy68k,
    Amiga,
    C64,
}

/// A program from statements separated by `|`. Labels end in a colon, and `exit` ends the program.
fn fixture(machine: On, statements: &str) -> Fixture {
    let (name, head, exit, tail) = match machine {
        On::Easy68k => ("main.X68", " org $1000\nstart:", "simhalt", " end start"),
        On::Amiga => ("main.s", " section code,code\nstart:", "rts", ""),
        On::C64 => ("main.a", "* = $c000\nstart:", "rts", ""),
    };
    let line = |statement: &str| {
        let indent = if statement.contains(':') { "" } else { " " };
        format!("{indent}{}\n", statement.trim().replace("exit", exit))
    };
    let body: String = statements.split('|').map(line).collect();
    let fixture = Fixture::named(name, &format!("{head}\n{body}{tail}\n"));
    let target = format!("{machine:?}").to_lowercase();
    std::fs::write(fixture.path("trap15.toml"), format!("target = \"{target}\"")).unwrap();
    fixture
}

fn hinting(fixture: &Fixture) -> Session {
    let mut session = fixture.session();
    session.set_hints(&HintSettings::default());
    session
}

/// Each hint since the last call, with its line.
fn hints(session: &mut Session) -> Vec<(HintKind, u32)> {
    let notes = session.take_output().notes;
    let hint = |note: &trap15_machine::Note| match note.kind {
        NoteKind::Hint(kind) => Some((kind, session.program().locate(note.pc?)?.line)),
        _ => None,
    };
    notes.iter().filter_map(hint).collect()
}

/// The program gives this hint first, at the line marked `;here`, and ends in the state that it has
/// without hints. With `mistake` replaced by `remedy` it gives none.
#[track_caller]
fn check(machines: &[On], kind: HintKind, program: &str, mistake: &str, remedy: &str) {
    for &machine in machines {
        let faulty = fixture(machine, program);
        let (mut watched, mut bare) = (hinting(&faulty), faulty.session());
        watched.run(Until::frames(FRAMES));
        bare.run(Until::frames(FRAMES));
        let given = hints(&mut watched);
        assert_eq!(given.first(), Some(&(kind, faulty.line(";here"))), "{machine:?}: {given:?}");
        assert!(!given[1..].contains(&given[0]), "{machine:?} repeats itself: {given:?}");
        assert!(watched.machine().snapshot(None) == bare.machine().snapshot(None), "{machine:?}");

        assert!(program.contains(mistake));
        let mut mended = hinting(&fixture(machine, &program.replace(mistake, remedy)));
        mended.run(Until::frames(FRAMES));
        assert_eq!(hints(&mut mended), [], "{machine:?}");
    }
}

const M68000: &[On] = &[On::Easy68k, On::Amiga];

#[test]
fn a_forgotten_hash_reads_memory_never_written() {
    let program = "moveq #3,d1 | again: add.w 2000,d0 ;here | dbra d1,again | moveq #0,d0 | exit";
    check(&[On::Easy68k], HintKind::UnwrittenRead, program, " 2000", " #2000");
    let program = "move.w 10,d1 ;here | move.l 4,a6 | moveq #0,d0 | exit";
    check(M68000, HintKind::UnwrittenRead, program, "w 10,d1 ;here | move.l 4,a6", "w #10,d1");
    check(&[On::C64], HintKind::UnwrittenRead, "lda 5 ;here | lda $a2 | exit", "lda 5", "lda #5");
}

#[test]
fn a_reserved_variable_is_read_before_it_is_set() {
    let program = "nop | addq.w #1,count ;here | exit | count: ds.w 1";
    check(&[On::Easy68k], HintKind::UnwrittenRead, program, "nop", "clr.w count");
    for harmless in ["bclr #0,count", "move.w count,-(sp)", "st count"] {
        check(&[On::Easy68k], HintKind::UnwrittenRead, program, "addq.w #1,count", harmless);
    }
    check(&[On::C64], HintKind::UnwrittenRead, "nop | adc $fb ;here | exit", "nop", "sta $fb");
}

#[test]
fn a_task_is_given_a_register_with_its_upper_part_left_over() {
    let program =
        "move.l #100000,d1 | moveq #3,d0 | trap #15 | nop | move.w #7,d1 | trap #15 ;here | exit";
    check(&[On::Easy68k], HintKind::LeftoverUpperPart, program, "nop", "move.l #$10000,d1");
    check(&[On::Easy68k], HintKind::LeftoverUpperPart, program, "100000", "1000");
}

#[test]
fn a_left_over_part_is_seen_past_a_task_that_keeps_the_register() {
    let program = "move.l #100000,d1 | moveq #3,d0 | trap #15 | move.w #4,d1 | lea text,a1 \
        | move.b #14,d0 | trap #15 | moveq #3,d0 | trap #15 ;here | exit | text: dc.b 'n',0";
    // Task 32 with 4 in D1.B returns a version number that fills more than a word.
    check(&[On::Easy68k], HintKind::LeftoverUpperPart, program, "#14", "#32");
}

#[test]
fn a_return_finds_the_stack_unbalanced() {
    for garbage in ["$30000", "$30001"] {
        let program = format!("bsr work | exit | work: move.l #{garbage},-(sp) | nop | rts ;here");
        check(M68000, HintKind::UnbalancedReturn, &program, "nop", "addq.l #4,sp");
    }
    let dispatch = "bsr work | exit | work: pea $30000 | rts ;here | case: rts";
    check(M68000, HintKind::UnbalancedReturn, dispatch, "$30000", "case");
    let program = "jsr work | exit | work: lda #$40 | pha | nop | rts ;here";
    check(&[On::C64], HintKind::UnbalancedReturn, program, "nop", "pla");
}

#[test]
fn the_stack_grows_into_data() {
    let program = "move.l sp,a2 | lea top,sp | moveq #8,d1 | more: move.l d1,-(sp) ;here | dbra d1,more \
        | move.l a2,sp | exit | score: dc.l 0 | room: ds.l 8 | top: ds.l 1";
    check(M68000, HintKind::StackOverflow, program, "#8,d1", "#7,d1");
}

#[test]
fn endless_recursion_overflows_the_stack() {
    let program =
        "moveq #9,d0 | bsr down | exit | down: nop | beq done | bsr down ;here | done: rts";
    let program = format!("lea $1200,sp | {program}");
    check(&[On::Easy68k], HintKind::StackOverflow, &program, "nop", "subq.w #1,d0");
    let program = "ldx #9 | jsr down | exit | down: nop | beq done | jsr down ;here | done: rts";
    check(&[On::C64], HintKind::StackOverflow, program, "nop", "dex");
}

#[test]
fn a_store_lands_in_code() {
    let program = "bsr work | move.l d0,small ;here | exit | small: dc.w 0 | work: rts";
    check(M68000, HintKind::StoreIntoCode, program, "dc.w", "dc.l");
    let program = "lda #$a9 | sta load ;here | load: lda #0 | exit";
    check(&[On::C64], HintKind::StoreIntoCode, program, "sta load", "sta load+1");
}

#[test]
fn the_program_runs_into_data() {
    let program = "nop | moveq #0,d0 ;here | table: dcb.w 20,$4E71 | exit";
    check(M68000, HintKind::RunningIntoData, program, "table:", "");
    let program = "moveq #6,d0 | trap #15 ;here | text: dc.b 'Hello',0";
    check(&[On::Easy68k], HintKind::RunningIntoData, program, "text:", "dc.l $FFFFFFFF | text:");
    let program = "bsr work ;here | table: dc.w $4E71 | exit | work: rts";
    check(M68000, HintKind::RunningIntoData, program, "| table:", "| exit | table:");
    let program = "lda #0 ;here | table: !byte $2c | lda #1 | exit";
    check(&[On::C64], HintKind::RunningIntoData, program, "table:", "");
}

#[test]
fn a_hint_can_stop_the_run() {
    for (machine, program) in [
        (On::Easy68k, "move.w 10,d0 | next: nop | exit"),
        (On::Amiga, "move.w 10,d0 | next: nop | exit"),
        (On::C64, "lda 10 | next: nop | exit"),
    ] {
        let mut session = fixture(machine, program).session();
        session
            .set_hints(&HintSettings { enabled: true, stop_on: [HintKind::UnwrittenRead].into() });
        let [pc, next] =
            ["start", "next"].map(|name| session.evaluate(name).unwrap().unwrap() as u32);
        let reason = session.run(Until::frames(FRAMES));
        let expected = Reason::Hint { kind: HintKind::UnwrittenRead, pc };
        assert_eq!((reason, session.machine().pc()), (expected, next), "{machine:?}");
        assert_eq!(session.run(Until::frames(FRAMES)), Reason::Halted, "{machine:?}");
    }
}

#[test]
fn a_loaded_state_raises_no_false_alarm_and_going_back_keeps_true_ones() {
    for (machine, program) in [
        (On::Easy68k, "move.w #-1,$5000 | move.w $5000,d0 | move.w $6000,d0 ;here | exit"),
        (On::C64, "sta $fb | lda $fb | lda $fc ;here | exit"),
    ] {
        let fixture = fixture(machine, program);
        let mut first = hinting(&fixture);
        first.run(Until { instructions: 1, ..Until::NEVER });
        let state = first.save_state();
        for (mut session, expected) in [(hinting(&fixture), 0), (first, 1)] {
            session.load_state(&state).unwrap();
            session.run(Until::frames(FRAMES));
            let alarm = (HintKind::UnwrittenRead, fixture.line(";here"));
            assert_eq!(hints(&mut session), vec![alarm; expected], "{machine:?}");
        }
    }
}

#[test]
fn the_examples_raise_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut mains: Vec<_> =
        Example::all().iter().map(|it| it.install(&*disk(), folder.path()).unwrap()).collect();
    mains.push(folder.path().join("bullseye/bullseye-amiga.s"));
    for main in mains {
        let mut session = start(&main);
        session.set_hints(&HintSettings::default());
        for input in ["enter", "joy-fire", "left", "joy-right", "space"] {
            let (_, button) = Button::all().find(|(name, _)| name == input).unwrap();
            for down in [true, false] {
                session.run(Until::frames(session.progress().frames + 6));
                button.events(down).for_each(|event| session.apply(event));
            }
        }
        assert_eq!(hints(&mut session), [], "{}", main.display());
    }
}

#[test]
fn a_loop_runs_past_the_end_of_its_array() {
    let data = "moveq #0,d0 | exit | array: dc.w 1,2,3,4 | lives: dc.w 3";
    for access in ["clr.w (a0)+", "add.w (a0)+,d1"] {
        let program =
            format!("lea array,a0 | moveq #4,d2 | more: {access} ;here | dbra d2,more | {data}");
        check(M68000, HintKind::ArrayOverrun, &program, "#4,d2", "#3,d2");
    }
    let program = "ldx #0 | more: sta array,x ;here | inx | cpx #5 | bne more | exit \
        | array: !fill 4 | lives: !byte 3";
    check(&[On::C64], HintKind::ArrayOverrun, program, "#5", "#4");
}

#[test]
fn a_variable_is_used_with_another_size_than_its_own() {
    for access in ["move.l count,d1", "clr.l count", "move.b count,d1"] {
        let program =
            format!("{access} ;here | moveq #0,d0 | exit | count: dc.w 5 | other: dc.w 7");
        check(M68000, HintKind::WrongSize, &program, access, "move.w count,d1");
    }
    let program = "move.w #3,lives | clr.l score ;here | moveq #0,d0 | exit \
        | score: ds.w 1 | lives: ds.w 1";
    check(M68000, HintKind::WrongSize, program, "clr.l", "clr.w");
}

#[test]
fn common_tricks_raise_none() {
    let pushes = "movem.l d0-d3,-(sp) | ".repeat(4);
    let tricks = [
        (On::Easy68k, "move.b #0,flag | move.b flag,d1 | exit | flag: dc.l 1".to_owned()),
        (
            On::Easy68k,
            "clr.w ticks | addq.b #1,frames | exit | ticks: ds.b 1 | frames: ds.b 1".into(),
        ),
        (On::Amiga, "move.b #7,load+3 | load: move.w #0,d1 | moveq #0,d0 | exit".into()),
        (
            On::Amiga,
            format!(
                "move.l sp,a1 | lea two+32,sp | {pushes} move.l a1,sp | moveq #0,d0 | exit \
                 | one: ds.b 64 | two: ds.b 32"
            ),
        ),
        (On::C64, "ldx #9 | save: lda $40,x | sta $c100,x | dex | bpl save | exit".into()),
    ];
    for (machine, program) in tricks {
        let mut session = hinting(&fixture(machine, &program));
        session.run(Until::frames(FRAMES));
        assert_eq!(hints(&mut session), [], "{program}");
    }
}

#[test]
fn a_loop_loses_its_counter() {
    let program = "moveq #2,d1 | more: bsr show ;here | dbra d1,more | moveq #0,d0 | exit \
        | show: moveq #42,d1 | rts";
    check(M68000, HintKind::CounterOverwritten, program, "#42,d1", "#42,d2");
    let program = "more: moveq #2,d1 ;here | dbra d1,more | moveq #0,d0 | exit";
    check(
        M68000,
        HintKind::CounterOverwritten,
        program,
        "more: moveq #2,d1",
        "moveq #2,d1 | more:",
    );
    let program = "ldx #3 | more: jsr show ;here | dex | bne more | exit | show: ldx #9 | rts";
    check(&[On::C64], HintKind::CounterOverwritten, program, "ldx #9", "ldy #9");
}

#[test]
fn a_counter_is_set_only_in_its_low_byte() {
    let program =
        "move.l #$12340678,d2 | move.b #3,d2 | more: dbra d2,more ;here | moveq #0,d0 | exit";
    check(M68000, HintKind::LeftoverUpperPart, program, "move.b", "move.w");
}

#[test]
fn a_division_overflows_and_nothing_tests_for_it() {
    let program = "move.l #1000000,d1 | divu #2,d1 ;here | nop | nop | done: moveq #0,d0 | exit";
    check(M68000, HintKind::DivisionOverflow, program, "#2,", "#20,");
    check(M68000, HintKind::DivisionOverflow, program, "nop | nop", "bvs done | nop");
}

#[test]
fn a_word_is_used_as_a_long_word() {
    let print = "nop | moveq #3,d0 | trap #15 ;here | exit";
    let program = format!("moveq #47,d1 | divu #5,d1 | {print}");
    check(&[On::Easy68k], HintKind::RemainderInQuotient, &program, "nop", "ext.l d1");
    let program = format!("move.w #-7,d1 | {print}");
    check(&[On::Easy68k], HintKind::SignNotExtended, &program, "nop", "ext.l d1");
    check(&[On::Easy68k], HintKind::SignNotExtended, &program, "#-7", "#40000");
}

#[test]
fn a_task_is_given_no_proper_string() {
    let program = "lea text,a0 | moveq #13,d0 | trap #15 ;here | exit | text: dc.b 'hi',0";
    check(&[On::Easy68k], HintKind::BadString, program, "a0", "a1");
    let program = program.replace("a0", "a1").replace(",0", "");
    check(&[On::Easy68k], HintKind::BadString, &program, "'hi'", "'hi',0");
}

#[test]
fn an_address_in_a_message_comes_with_its_label() {
    let program = "lea odd+1,a0 | move.w (a0),d0 | exit | odd: dc.l 0";
    let reason = fixture(On::Easy68k, program).session().run(Until::frames(FRAMES));
    let Reason::Fault(fault) = reason else { panic!("{reason:?}") };
    assert!(fault.explanation.contains("(odd+1)"), "{}", fault.explanation);
}

#[test]
fn a_read_of_what_only_our_firmware_has() {
    let program = "lda $ff80 ;here | lda $e000,x | exit";
    check(&[On::C64], HintKind::FirmwareAddress, program, "$ff80", "$ecf1");
    for program in ["move.w $fc0010,d0 ;here | exit", "move.w $c00400,d0 ;here | exit"] {
        check(&[On::Amiga], HintKind::FirmwareAddress, program, "move.w $", "move.l #$");
    }
}

#[test]
fn the_processor_writes_past_the_end_of_a_section() {
    let program = "lea buffer,a0 | moveq #23,d0 | again: clr.l (a0)+ ;here | dbra d0,again \
        | moveq #0,d0 | exit | buffer: ds.l 20";
    check(M68000, HintKind::SectionOverrun, program, "#23", "#19");
    let program = "ldx #20 | again: sta buffer,x ;here | dex | bpl again | exit | buffer: !fill 20";
    check(&[On::C64], HintKind::SectionOverrun, program, "#20", "#19");
    // A label at the very end of a program at fixed addresses names the memory after it.
    check(&[On::C64], HintKind::SectionOverrun, program, "buffer: !fill 20", "!fill 20 | buffer:");
}

#[test]
fn memory_from_the_system_may_follow_a_section() {
    let program = "move.l 4,a6 | moveq #64,d0 | moveq #2,d1 \
        | lea buffer,a0 | moveq #15,d0 | again: clr.l (a0)+ ;here | dbra d0,again | moveq #0,d0 \
        | exit | section chip,bss_c | buffer: ds.l 2";
    let allocate = "jsr -198(a6) | move.l d0,a0";
    check(&[On::Amiga], HintKind::SectionOverrun, program, "lea buffer,a0", allocate);
}

#[test]
fn the_blitter_writes_past_the_end_of_a_section() {
    let blit = |settings: &str, size: &str| {
        format!(
            "lea $dff000,a5 | {settings} | move.w #{size},$58(a5) ;here | moveq #0,d0 | exit \
             | section screen,bss_c | plane: ds.b 40*10"
        )
    };
    let check = |program: &str, mistake, remedy| {
        check(&[On::Amiga], HintKind::SectionOverrun, program, mistake, remedy);
    };
    let clear = "move.l #$01000000,$40(a5) | move.l #plane,$54(a5) | move.w #36,$66(a5)";
    check(&blit(clear, "11*64+2"), "11*64", "10*64");
    let descending = "move.l #$01000002,$40(a5) | move.l #plane+400,$54(a5) | clr.w $66(a5)";
    check(&blit(descending, "5*64+20"), "+400", "+398");
    let line_down = "move.l #$0bca0041,$40(a5) | move.l #plane,$48(a5) | move.l #plane,$54(a5) \
        | move.w #40,$60(a5) | clr.l $62(a5) | move.l #-2,$50(a5) | move.l #-1,$44(a5) \
        | move.l #$ffff8000,$72(a5)";
    check(&blit(line_down, "14*64+2"), "14*64", "10*64");
}
