//! The next instruction in words, held against what the machine then does.

use trap15_cpu::disassembly::NO_SYMBOLS;
use trap15_debugger::{Explanation, Goal, Reason, Session, read_bytes};
use trap15_machine::Event;

use crate::{Drive, FACTORIALS, Fixture};

/// Steps through a program. A comment is what is said of its line when that is first reached.
#[track_caller]
fn check(name: &str, source: &str) {
    let (mut session, mut lines) =
        (Fixture::named(name, source).session(), Vec::from_iter(source.lines()));
    let mut wrong = Vec::new();
    while lines.iter().any(|line| line.contains(';')) {
        let line = std::mem::take(&mut lines[session.line() as usize - 1]);
        let told = session.explain().summary;
        if line.split_once("; ").is_some_and(|(_, wanted)| wanted != told) {
            wrong.push(format!("{line}  BUT  {told}"));
        }
        if session.go(Goal::StepInto) != Reason::Arrived {
            break;
        }
    }
    assert!(wrong.is_empty() && !lines.concat().contains(';'), "{wrong:#?} {lines:?}");
}

#[test]
fn a_68000_program_is_told_with_its_own_names() {
    check(
        "main.X68",
        "ARG equ 8
 org $1000
start lea text,a0 ; Puts the address $1034 (text) in A0
 move.b (a0)+,d2 ; Copies 72 ('H') from (a0)+ at text to D2.B; A0 goes up by 1
 move.w #7,-(sp) ; Pushes 7 onto the stack, as a word
 bsr twice ; Calls twice, and pushes the return address $1010 (start+16)
 addq.l #2,sp ; Drops 2 bytes from the stack: SP becomes $1000000
 cmp.w #20,d1 ; Compares D1.W, which is 14, with 20
 blt less ; Branches to less: D1.W was 14, less than 20 (signed), so N is set, V is clear
 nop
less movea.l a0,a1
 moveq #14,d0
 trap #15 ; Print a string (task 14): A1 points to \"i\"
 simhalt ; Ends the program
twice link a6,#0
 move.w ARG(a6),d1 ; Copies 7 from ARG(a6) at SP+8 to D1.W
 add.w d1,d1 ; Adds D1.W to D1.W: 7 + 7 = 14
 unlk a6
 rts ; Returns to start+16: pops the address $1010 off the stack
text dc.b 'Hi',0
 end start
",
    );
}

#[test]
fn a_6510_program_is_told_with_its_own_names() {
    check(
        "main.a",
        "* = $c000
start ldx #1 ; Puts 1 in X
 lda table,x ; Copies 200 ($C8) from table,x at table+1 to A
 sta $d020 ; Copies 200 ($C8) from A to $d020 at EXTCOL
 sec
 adc #100 ; Adds 100 to A, and 1 more since C is set: 200 + 100 + 1 = 301, which wraps round to 45
 cmp #50
 bcs start ; Does not branch to start: A was 45, less than 50 (unsigned), so C is clear
 rts
table !byte 1,200
",
    );
}

#[test]
fn numbers_keep_the_sign_that_the_source_gives_them() {
    check(
        "main.X68",
        "FALL equ -20
 org $1000
start move.b #-100,d0 ; Puts -100 in D0.B
 move.w #50000,d1 ; Puts 50000 in D1.W
 cmp.w #50001,d1 ; Compares D1.W, which is 50000, with 50001
 beq start ; Does not branch to start: D1.W was 50000, not 50001, so Z is clear
 move.b #100,d0
 add.b #FALL,d0 ; Adds FALL to D0.B: 100 + -20 = 80
 add.b #250,d0 ; Adds 250 to D0.B: 80 + 250 = 330, which wraps round to 74
 sub.b #124,d0 ; Subtracts 124 from D0.B: 74 - 124 = -50, the same bits as 206
 simhalt
 end start
",
    );
    let source = "* = $c000
 lda #250
 clc
 adc #10 ; Adds 10 to A: 250 + 10 = 260, which wraps round to 4
 rts
";
    check("main.a", source);
}

#[test]
fn a_fault_is_foretold() {
    let source = " org $1000\nstart lea $2001,a0\n move.w (a0),d0 ; Stops the program: Address error\n end start\n";
    check("main.X68", source);
}

#[test]
fn the_flags_are_explained_afterwards_until_the_user_changes_them() {
    let source =
        " org $1000\nstart moveq #100,d0\n add.b d0,d0\n lea start,a0\n simhalt\n end start\n";
    let mut session = Fixture::new(source).session();
    (0..3).for_each(|_| drop(session.go(Goal::StepInto)));
    assert_eq!(
        session.explain().flags_set_by.unwrap().changed_flags(),
        "N set: the top bit of the result, $C8, is 1; \
         V set: signed, 100 + 100 = 200 does not fit in a byte"
    );
    session.assign("v", "0", Default::default()).unwrap();
    assert_eq!(session.explain().flags_set_by, None);
}

#[test]
fn machine_code_is_split_into_named_fields() {
    let mut session = Fixture::new(" org $1000\nstart move.w 6(a1),d3\n end start\n").session();
    let fields = session.explain().code;
    let fields = fields.iter().map(|it| format!("{} {}: {}", it.name, it.binary(), it.meaning));
    assert_eq!(
        Vec::from_iter(fields),
        [
            "operation 00: MOVE",
            "size 11: word",
            "destination 011: D3",
            "destination mode 000: Dn",
            "source mode 101: d(An)",
            "source 001: A1",
            "displacement 0000000000000110: 6",
        ]
    );
}

#[test]
fn explaining_leaves_the_run_as_it_would_have_been() {
    let [mut explained, mut plain] = [(); 2].map(|()| Fixture::new(FACTORIALS).session());
    while plain.go(Goal::StepInto) == Reason::Arrived {
        explained.explain();
        explained.go(Goal::StepInto);
        assert_eq!(
            (explained.progress(), explained.registers()),
            (plain.progress(), plain.registers())
        );
    }
    explained.explain();
    assert_eq!(explained.go(Goal::StepInto), Reason::Halted);
    assert_eq!(explained.recording.transcript(), "33");
    assert_eq!(explained.take_output().console, plain.take_output().console);
}

/// Explains the instruction `code` at the program counter, and takes the step.
fn hold_against_the_machine(session: &mut Session, code: Vec<u8>) -> Explanation {
    let (processor, pc) = (session.machine().processor(), session.machine().pc());
    session.apply(Event::Poke { address: pc, bytes: code.clone() });
    let flags = |session: &mut Session| ["N", "Z", "V", "C"].map(|it| (it, session.value(it) == 1));
    let (told, before) = (session.explain(), flags(session));
    let context = format!("{code:02X?}: {told:#?}");
    let bits: String = told.code.iter().map(|field| field.binary()).collect();
    let length = processor.disassemble(pc, &code, NO_SYMBOLS).length as usize;
    assert_eq!(
        bits,
        String::from_iter(code[..length].iter().map(|it| format!("{it:08b}"))),
        "{context}"
    );
    for read in &told.reads {
        let bytes = read_bytes(session.machine(), read.address, read.bytes.into());
        assert_eq!(processor.value_of(&bytes), read.value, "{context}");
    }
    let Some(registers) = &told.registers else { return told };
    session.go(Goal::StepInto);
    assert_eq!(session.registers(), *registers, "{context}");
    if !told.summary.contains("changes by itself") {
        for flag in &told.flags {
            assert_eq!(session.value(flag.name) == 1, flag.is_set, "{} in {context}", flag.name);
        }
        for ((name, was_set), (_, is_set)) in before.into_iter().zip(flags(session)) {
            let is_told = told.flags.iter().any(|flag| flag.name == name && flag.is_change);
            assert_eq!(is_told, was_set != is_set, "{name} in {context}");
        }
    }
    let next = pc + length as u32;
    assert!(told.is_taken != Some(false) || session.machine().pc() == next, "{context}");
    told
}

#[test]
fn what_is_said_of_random_68000_instructions_comes_true() {
    let mut session = Fixture::new(" opt bit\n org $1000\nstart nop\n end start\n").session();
    let (mut random, mut completed) = (fastrand::Rng::with_seed(16), 0);
    let rounds = std::env::var("ROUNDS").map_or(1500, |it| it.parse().unwrap());
    let start = session.save_state();
    for _ in 0..rounds {
        session.load_state(&start).unwrap();
        for index in 0..16 {
            let edges = [0, 1, 0x7F, 0x80, 0x8000, 0x8000_0000, u32::MAX, random.u32(..)];
            let address = 0x20000 + 2 * random.u32(..8);
            let value = if index < 8 { edges[random.usize(..10).min(7)] } else { address };
            session.apply(Event::SetRegister { index, value });
        }
        session.apply(Event::SetRegister { index: 17, value: 0x2000 | random.u32(..32) });
        let mut bytes = |count| Vec::from_iter((0..count).map(|_| random.u8(..)));
        session.apply(Event::Poke { address: 0x20000 - 8, bytes: bytes(32) });
        let told = hold_against_the_machine(&mut session, bytes(12));
        if std::env::var("SHOW").is_ok() {
            println!(
                "{}\t{}\t{:?}\t{:?}",
                told.instruction,
                told.summary,
                told.details,
                told.flag_reasons()
            );
        }
        completed += usize::from(told.registers.is_some());
    }
    assert!(completed > rounds / 3, "{completed}");
}

#[test]
fn what_is_said_of_each_6510_opcode_comes_true() {
    let mut session = Fixture::named("main.a", "* = $c000\nstart sei\n nop\n rts\n").session();
    session.go(Goal::StepInto);
    let (mut random, start) = (fastrand::Rng::with_seed(16), session.save_state());
    for opcode in (0..=255).cycle().take(512) {
        session.load_state(&start).unwrap();
        for index in [0, 1, 2, 5] {
            // Interrupts stay off.
            let value = random.u32(..256) | if index == 5 { 4 } else { 0 };
            session.apply(Event::SetRegister { index, value });
        }
        let bytes = Vec::from_iter((2..256).map(|_| random.u8(0x10..0x90)));
        session.apply(Event::Poke { address: 2, bytes });
        let told = hold_against_the_machine(
            &mut session,
            vec![opcode, random.u8(2..), random.u8(0x10..0x90)],
        );
        if std::env::var("SHOW").is_ok() {
            println!(
                "{}\t{}\t{:?}\t{:?}",
                told.instruction,
                told.summary,
                told.details,
                told.flag_reasons()
            );
        }
    }
}
