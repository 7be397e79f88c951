use trap15_asm::format::adf;
use trap15_machine::{Event, Machine, Stop, Until};

use super::guest::{Guest, reports};

#[test]
fn any_other_call_stops_at_the_call_and_is_named() {
    for (library, call, expected) in [
        ("intuition", "call OpenWindow", "OpenWindow (offset -204) of intuition.library"),
        ("graphics", "call AddBob", "AddBob (offset -96) of graphics.library"),
        ("dos", "call Execute", "Execute (offset -222) of dos.library"),
        ("exec", "call AddTask", "AddTask (offset -282) of exec.library"),
        ("exec", "jsr -1074(a6)", "the function at offset -1074 of exec.library"),
    ] {
        let mut guest =
            Guest::new(&format!(" library {library}\n move.l sp,d5\nhere: {call}\n rts"));
        let fault = guest.fault();
        assert!(fault.explanation.contains(expected), "{}", fault.explanation);
        assert_eq!([fault.pc, guest.amiga.pc()], [guest.address("here"); 2]);
        assert_eq!(guest.amiga.register(15), guest.amiga.register(5));
        guest.amiga.apply(&Event::Resume);
        assert_eq!(guest.fault(), fault);
    }
}

#[test]
fn a_call_through_a_null_base_or_into_the_rom_is_explained() {
    for (call, detail) in [("jsr -30(a6)", "offset -30"), ("jsr $fc8000", "jumped to $FC8000")] {
        let mut guest = Guest::new(&format!(" library absent\nhere: {call}\n rts"));
        let fault = guest.fault();
        assert!(fault.explanation.contains(detail), "{}", fault.explanation);
        assert_eq!(fault.pc, guest.address("here"));
    }
}

#[test]
fn an_unhandled_exception_is_explained_at_its_instruction() {
    for (instruction, title, detail) in [
        ("move.w $1001.w,d0", "Address error", "read a word or long word at $001001"),
        ("jmp $1001.w", "Address error", "went to $001001"),
        ("dc.w $4e7a", "Illegal instruction", "$4E7A"),
        ("dc.w $a000", "Line A exception", "$A000"),
        ("divu d1,d0", "Divide by zero", "divisor"),
        ("move.w #$2700,sr", "Privilege violation", "Supervisor"),
        ("trap #3", "TRAP #3 exception", "address at $8C"),
        ("trap #15", "TRAP #15 exception", "EASy68K"),
    ] {
        let mut guest = Guest::new(&format!(" moveq #0,d1\nhere: {instruction}\n rts"));
        let fault = guest.fault();
        assert_eq!((fault.title.as_str(), fault.pc), (title, guest.address("here")));
        assert!(fault.explanation.contains(detail), "{}", fault.explanation);
    }
}

#[test]
fn a_program_handles_exceptions_by_vector_or_by_trap_code() {
    let values = reports(
        " move.l #by_vector,$80.w
          trap #0
          move.l 4.w,a6
          move.l ThisTask(a6),a1
          move.l #by_task,TC_TRAPCODE(a1)
          trap #5
          rts
by_vector:
          report.l #1
          rte
by_task:  move.l (sp)+,d0
          report.l d0
          rte",
    );
    assert_eq!(values, [1, 37]);
}

#[test]
fn an_exception_passed_on_to_the_old_vector_is_explained() {
    let mut guest =
        Guest::new(" move.l $10.w,a2\n move.l #pass,$10.w\nhere: illegal\npass: jmp (a2)");
    let fault = guest.fault();
    assert_eq!((fault.title.as_str(), fault.pc), ("Illegal instruction", guest.address("here")));
}

#[test]
fn calls_with_random_arguments_never_panic() {
    let mut random = fastrand::Rng::with_seed(34);
    let disk = adf::bootable("demo", b"data").unwrap();
    for library in ["exec", "dos", "graphics"] {
        let source = format!(" library {library}\nagain: nop\n jsr (a5)\n bra again");
        let mut guest = Guest::with(Default::default(), &source, Some(disk.clone())).unwrap();
        let again = guest.address("again");
        while guest.amiga.pc() != again {
            let instructions = guest.amiga.progress().instructions + 1;
            guest.amiga.run(Until { instructions, ..Until::NEVER });
        }
        let (start, base) = (guest.amiga.snapshot(None), guest.amiga.register(14));
        for function in (5..45).cycle().take(160) {
            guest.amiga.restore(&start).unwrap();
            for index in 0..12 {
                let choices = [random.u32(..), random.u32(..0x80), u32::MAX, 0, 0x40, again];
                let value = choices[random.usize(..choices.len())];
                guest.amiga.apply(&Event::SetRegister { index, value });
            }
            let function = function + if library == "exec" { random.u32(..3) * 40 } else { 0 };
            guest.amiga.apply(&Event::SetRegister { index: 13, value: base - 6 * function });
            let cycles = guest.amiga.progress().cycles + 3000;
            let stop = guest.amiga.run(Until { cycles, ..Until::NEVER });
            assert!(matches!(stop, Stop::Reached | Stop::Halted | Stop::Fault(_) | Stop::Host(_)));
        }
    }
}
