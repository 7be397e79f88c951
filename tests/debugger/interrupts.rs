//! Interrupt handlers in the profile, and at breakpoints.

use trap15_debugger::{Goal, Reason, Travel};

use crate::{Drive, Fixture};

/// The handler `irq` counts its runs in `runs`, and calls `work`.
#[track_caller]
fn check(name: &str, source: &str) {
    let mut session = Fixture::named(name, source).session();
    session.set_profiling(true);
    session.run_frames(12);
    let (report, program) = (session.profile().unwrap(), session.program().clone());
    let routine = |name| {
        let found = report.routines.iter().find(|it| program.describe(it.address) == name);
        *found.unwrap_or_else(|| panic!("no row for {name} in {source}"))
    };
    let (irq, work) = (routine("irq"), routine("work"));
    let runs = u64::from(session.read("runs").unwrap().value);
    assert!(runs > 5 && irq.calls - runs <= 1, "{runs} runs, but {irq:?} in {source}");
    assert_eq!(irq.total_cycles, irq.own_cycles + work.total_cycles, "{source}");
    let first_line = program.line_of(irq.address).unwrap();
    assert!(irq.calls - report.lines[&first_line].count <= 1, "{source}");
    assert_eq!(report.routines.iter().map(|it| it.own_cycles).sum::<u64>(), report.cycles);
}

#[test]
fn a_6510_handler_is_counted_whatever_instruction_it_follows() {
    for idle in ["jmp *", "- jsr + : jmp -\n+ rts", "- pha : pla : tsx : txs : php : plp : jmp -"] {
        let source = format!(
            "* = $c000\nstart sei : lda #<irq : sta $fffe : lda #>irq : sta $ffff
 lda #$35 : sta $01 : cli
{idle}
irq inc runs
 jsr work
 bit $dc0d
 rti
work rts
runs !byte 0
"
        );
        check("main.a", &source);
    }
}

const IDLE_68000: [&str; 2] = ["idle bra idle", "idle bsr leaf\n bra idle\nleaf rts"];
const FIRST_68000: [&str; 3] = ["nop", "move #$2700,sr", "bra.w *+4"];

#[test]
fn a_68000_handler_is_counted_from_its_first_instruction() {
    for (idle, first) in IDLE_68000.iter().flat_map(|idle| FIRST_68000.map(|first| (idle, first))) {
        let rest = |acknowledge| {
            format!(
                "{idle}\nirq {first}\n addq.w #1,runs\n bsr work\n {acknowledge}\n rte\nwork rts\nruns dc.w 0\n"
            )
        };
        let amiga = " section code,code\nstart move.w #$7fff,$dff09a\n move.l #irq,$6c\n move.w #$c020,$dff09a";
        check("main.s", &format!("{amiga}\n{}", rest("move.w #$20,$dff09c")));
    }
    for idle in ["idle stop #$2000\n bra idle", " move #$2000,sr\nidle stop #$2000"] {
        let source = format!(
            " org $1000\nstart move.l #irq,$64\n moveq #32,d0\n moveq #6,d1\n move.b #$81,d2
 moveq #10,d3\n trap #15\n{idle}\nirq addq.w #1,runs\n bsr work\n subq.l #4,2(sp)\n rte\nwork rts
runs dc.w 0\n end start\n"
        );
        check("main.X68", &source);
    }
}

#[test]
fn the_return_from_an_interrupt_is_no_second_hit_of_a_breakpoint_in_either_direction() {
    let work = "loop addq.l #1,d7 ;here\n bra loop\nirq addq.w #1,runs";
    let amiga = format!(
        " section code,code\nstart move.w #$7fff,$dff09a\n move.l #irq,$6c\n moveq #0,d7
 move.w #$c020,$dff09a\n{work}\n move.w #$20,$dff09c\n rte\nruns dc.w 0\n"
    );
    let easy68k = format!(
        " org $1000\nstart move.l #irq,$64\n moveq #32,d0\n moveq #6,d1\n move.b #$81,d2
 moveq #3,d3\n trap #15\n move #$2000,sr\n{work}\n rte\nruns dc.w 0\n end start\n"
    );
    let c64 = "* = $c000\nstart sei : lda #<irq : sta $fffe : lda #>irq : sta $ffff
 lda #$35 : sta $01 : ldx #0 : cli\nloop inx ;here\n jmp loop
irq inc runs : bit $dc0d : rti\nruns !byte 0\n";
    for (name, source, counter) in
        [("main.s", &*amiga, "d7.b"), ("main.X68", &easy68k, "d7.b"), ("main.a", c64, "x")]
    {
        let project = Fixture::named(name, source);
        let mut session = project.session();
        session.stop_at(&[project.breakpoint(";here")]);
        let (mut passes, mut runs) = (0, 0);
        while runs < 4 {
            assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
            assert_eq!(session.value(counter), passes % 256, "{name}");
            let runs_before = std::mem::replace(&mut runs, session.read("runs").unwrap().value);
            if runs > runs_before && passes >= 2 {
                for back in [1, 2] {
                    assert_eq!(session.back(Travel::RunBack), Some(Reason::Breakpoint));
                    assert_eq!(session.value(counter), (passes - back) % 256, "{name}, backwards");
                }
                for back in [1, 0] {
                    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
                    assert_eq!(session.value(counter), (passes - back) % 256, "{name}, again");
                }
            }
            passes += 1;
        }
    }
}
