use trap15_easy68k::{Easy68k, Options};
use trap15_machine::{Event, Machine, Pace, Stop, Switch, Until};

use crate::rig::{Rig, run};

const MISTAKES: [(&str, u32, &str); 10] = [
    ("here: MOVE.W $2001,D0", 0x0C, "Address error"),
    ("here: ILLEGAL", 0x10, "Illegal instruction"),
    ("here: DIVU D2,D1", 0x14, "Divide by zero"),
    ("MOVEQ #9,D1 | here: CHK D2,D1", 0x18, "CHK exception"),
    ("MOVE #2,CCR | here: TRAPV", 0x1C, "TRAPV exception"),
    ("MOVE #0,SR | here: RESET", 0x20, "Privilege violation"),
    ("MOVE #$A000,SR | here: NOP", 0x24, "Trace exception"),
    ("here: DC.W $A123", 0x28, "Line A exception"),
    ("here: TRAP #3", 0x8C, "TRAP #3 exception"),
    ("MOVEQ #99,D0 | here: TRAP #15", 0xBC, "Unknown TRAP #15 task"),
];

#[test]
fn an_exception_with_no_handler_is_explained_at_its_instruction() {
    for (mistake, _, title) in MISTAKES {
        let mut rig = Rig::new(mistake);
        let fault = rig.fault();
        assert_eq!((fault.title.as_str(), fault.pc), (title, rig.address("here")));
    }
}

#[test]
fn a_vector_that_was_stored_or_assembled_is_taken() {
    for (mistake, vector, _) in MISTAKES {
        let handler = "SIMHALT | handler: MOVEQ #1,D7 | SIMHALT";
        assert_eq!(
            run(&format!("MOVE.L #handler,{vector} | {mistake} | {handler}")).d(7),
            1,
            "{mistake}"
        );
        let mut rig = Rig::new(&format!("{mistake} | {handler} | ORG {vector} | DC.L handler"));
        rig.machine = Easy68k::new(&rig.assembly.program, None, Options::default());
        assert_eq!(rig.finish().d(7), 1, "{mistake}");
    }
}

#[test]
fn code_that_covers_the_table_sets_no_vector() {
    // The long word at $14, the vector for division by zero, is the operand of the JMP.
    let source = " ORG 0\nstart DIVU D2,D1\n DCB.W 8,$4E71\n JMP next.L\nnext SIMHALT\n END start";
    let mut rig = Rig::from_source(&source.replace("next.L", "(next).L"));
    assert_eq!(rig.fault().title, "Divide by zero");
    rig.machine = Easy68k::new(&rig.assembly.program, None, Options::default());
    assert_eq!(rig.fault().title, "Divide by zero");
}

#[test]
fn a_line_a_handler_returns_past_the_opcode() {
    assert_eq!(
        run("MOVE.L #handler,$28 | DC.W $A000 | MOVEQ #1,D7 | SIMHALT | handler: RTE").d(7),
        1
    );
}

#[test]
fn a_return_from_the_main_program_is_explained() {
    let fault = Rig::new("RTS").fault();
    assert!(fault.pc == 0x1000 && fault.explanation.contains("SIMHALT"), "{fault:?}");
}

#[test]
fn an_odd_stack_in_a_handler_is_a_double_fault() {
    let mut rig = Rig::new("MOVE.L #handler,$0C | LEA $8001,SP | RTS | handler: RTE");
    assert_eq!(rig.fault().title, "Double fault");
}

#[test]
fn the_memory_map_guards_instructions_and_tasks() {
    for (kind, statements) in [
        ("INVALID", "MOVE.B $8000,D0"),
        ("READ", "MOVE.B $8000,D0 | CLR.B $8010"),
        ("PROTECTED", "CLR.B $8000 | MOVE #0,SR | TST.B $8000"),
        ("INVALID", "LEA $7FFE,A1 | MOVEQ #5,D1 | TASK 1"),
        ("READ", "LEA $8000,A1 | TASK 2"),
    ] {
        let fault =
            Rig::new(&format!("MEMORY {kind} $8000,$80FF | {statements}")).typed("\r").fault();
        assert!(fault.title == "Bus error" && fault.explanation.contains(kind), "{fault:?}");
    }
    let rom = "MEMORY ROM $8000,$FFFFF0 | CLR.B $8000 | MOVE.B $8000,D5 | CLR.B $E00010 | MOVE.B $E00010,D6";
    let rig = run(rom);
    assert_eq!((rig.d(5), rig.d(6)), (0xFF, 0));
}

#[test]
fn simulator_comments_turn_options_on() {
    let extract = " ORG $1000\n OPT BIT\n MOVE.L #$12345678,D1\n BFEXTU D1{8:8},D2\n END $1000";
    assert_eq!(Rig::from_source(extract).finish().d(2), 0x34);
    let mut rig = Rig::from_source("*[sim68k]simhalt_off\n ORG $1000\n DC.L -1\n END $1000");
    assert_eq!(rig.fault().title, "Line F exception");
}

const TIMER: &str = "MOVE.L #tick,$64 | MOVEQ #6,D1 | MOVE.B #$81,D2 | MOVEQ #20,D3 | TASK 32";
const TICK: &str = "tick: ADDQ.L #1,D7 | RTE";

#[test]
fn a_timer_wakes_a_stopped_processor() {
    let mut rig = Rig::new(&format!("{TIMER} | wait: STOP #$2000 | BRA wait | {TICK}"));
    assert_eq!((rig.frames(61), rig.d(7), rig.machine.pace()), (Stop::Reached, 50, Pace::RealTime));
    rig.apply(&[Event::Switch(Switch::Timer { level: 1, milliseconds: 0 })]);
    assert_eq!(
        (rig.frames(60), rig.d(7), rig.machine.pace()),
        (Stop::Reached, 50, Pace::AwaitingInput)
    );
    let cycles = rig.machine.progress().cycles + 1_000_000;
    assert_eq!(rig.run(Until { cycles, ..Until::NEVER }), Stop::Reached);
    assert!(rig.machine.progress().cycles >= cycles);
}

#[test]
fn a_request_is_latched_while_masked_or_in_a_delay() {
    let source = format!(
        "{TIMER} | MOVE #$2100,SR | MOVEQ #50,D1 | TASK 23 | SIMHALT | MOVE #$2000,SR | NOP | SIMHALT | {TICK}"
    );
    let rig = run(&source);
    assert_eq!(rig.d(7), 0);
    assert_eq!(rig.resume().d(7), 1);
}

#[test]
fn no_timer_is_shorter_than_ten_milliseconds() {
    let timer = TIMER.replace("#20", "#6");
    let mut rig = Rig::new(&format!("{timer} | wait: STOP #$2000 | BRA wait | {TICK}"));
    rig.frames(61);
    assert_eq!(rig.d(7), 101);
}

#[test]
fn task_32_stops_timers() {
    for stop in [0, 1] {
        let source = format!(
            "{TIMER} | MOVEQ #{stop},D2 | TASK 32 | MOVEQ #50,D1 | TASK 23 | NOP | SIMHALT | {TICK}"
        );
        assert_eq!(run(&source).d(7), 0);
    }
}

#[test]
fn higher_levels_go_first_and_level_7_cannot_be_masked() {
    let mut rig = Rig::new(
        "MOVE.L #two,$68 | MOVE.L #seven,$7C | wait: STOP #$2000 | BRA wait
         two: LSL.L #4,D7 | ADDQ.L #2,D7 | RTE | seven: LSL.L #4,D7 | ADDQ.L #7,D7 | RTE",
    );
    for levels in [&[2, 7][..], &[7], &[3]] {
        rig.frames(1);
        levels.iter().for_each(|&level| rig.apply(&[Event::Switch(Switch::Interrupt { level })]));
    }
    rig.frames(1);
    assert_eq!(rig.d(7), 0x727);
    assert!(matches!(rig.notes()[..], [note] if note.contains("level 3")));
}

#[test]
fn a_return_or_computed_jump_into_empty_memory_is_a_fault_at_that_instruction() {
    for source in [
        "BSR work | SIMHALT | work: CLR.W -(SP) | bad: RTS",
        "BSR work | SIMHALT | work: PEA buffer | bad: RTS | buffer: DS.B 80",
        "BSR work | SIMHALT | work: CLR.L -(SP) | bad: RTR",
        "MOVE.L #work,$80 | TRAP #0 | SIMHALT | work: CLR.L -(SP) | CLR.W -(SP) | bad: RTE",
        "LEA $20000,A0 | bad: JSR (A0) | SIMHALT",
    ] {
        let mut rig = Rig::new(source);
        let fault = rig.fault();
        assert_eq!(fault.pc, rig.address("bad"), "{source}");
        assert!(fault.title.ends_with("to empty memory"), "{source}: {}", fault.title);

        let mut stepped = Rig::new(source);
        let mut steps =
            (1..20).map(|instructions| stepped.run(Until { instructions, ..Until::NEVER }));
        assert_eq!(steps.find(|stop| *stop != Stop::Reached), Some(Stop::Fault(fault)), "{source}");
    }
}

#[test]
fn every_way_of_reaching_the_end_of_the_code_is_a_clean_halt() {
    for source in [
        "NOP",
        "BRA done | DS.B 64 | done:",
        "BRA main | work: RTS | main: BSR work",
        "BRA main | work: RTS | main: LEA work,A0 | JSR (A0)",
        "BRA main | work: RTE | main: MOVE.L #work,$80 | TRAP #0",
        "PEA done | RTS | SIMHALT | done: SIMHALT",
        "LEA done,A0 | JMP (A0) | done:",
    ] {
        assert_eq!(Rig::new(source).frames(1), Stop::Halted, "{source}");
    }
}
