//! How the chip bus is shared.

use trap15_amiga::Config;
use trap15_machine::{Machine, Probes, Stop, Until};

use super::rig::{self, Guest};

const LINE: u64 = 2 * 227;

/// The processor's cycles from the label `from` to the label `to`.
fn cycles_of(mut guest: Guest) -> u64 {
    let breakpoints = ["from", "to"].map(|label| guest.address(label)).into();
    guest.amiga.set_probes(&Probes { breakpoints, ..Probes::default() });
    let [from, to] = [(); 2].map(|()| {
        assert_eq!(guest.amiga.run(Until::frames(5)), Stop::Breakpoint);
        guest.amiga.progress().cycles
    });
    to - from
}

fn under_planes(mode: &str) -> String {
    format!(
        "
        move.l  #$2c812cc1,diwstrt(a5)
        move.l  #$003800d0,ddfstrt(a5)
        move.w  #{mode},bplcon0(a5)
        move.w  #$8300,dmacon(a5)
        line    $30
from:   dcb.w   3000,$4e71
to:     nop"
    )
}

#[test]
fn planes_beyond_four_take_the_processors_slots() {
    // A NOP is one access, and an empty line has room for 113.
    for (mode, accesses) in
        [("$4200", 113), ("$5200", 93), ("$6200", 73), ("$b200", 73), ("$c200", 33)]
    {
        let cycles = cycles_of(rig::start(&under_planes(mode), ""));
        assert!((3000 * LINE / cycles).abs_diff(accesses) <= 1, "{mode}: {cycles}");
    }
}

#[test]
fn slow_ram_waits_for_the_chips_and_fast_ram_does_not() {
    let source = rig::source(&under_planes("$c200"), "").replace("code_c", "code");
    let in_memory = |fast_kb| {
        cycles_of(Guest::with(Config { fast_kb, ..Config::default() }, &source, None).unwrap())
    };
    assert!(in_memory(0) > 3 * 12_000);
    assert_eq!(in_memory(512), 12_000);
}

fn blit(channels: u16, mode: u16, dma: &str) -> u64 {
    let body = format!(
        "
        move.l  #{channels}<<24!{mode},bltcon0(a5)
        move.l  #SCRATCH,bltdpt(a5)
        move.l  #0,bltamod(a5)
        move.w  #{dma},dmacon(a5)
from:   move.w  #100*64+50,bltsize(a5)
        blitted
to:     nop"
    );
    cycles_of(rig::start(&body, ""))
}

#[test]
fn a_word_takes_the_slots_in_the_manuals_table() {
    let table = [2, 2, 2, 3, 3, 3, 3, 4, 2, 2, 2, 3, 3, 3, 3, 4];
    let fills = [(0x9, 0x0A, 3), (0xB, 0x0A, 3), (0xD, 0x0A, 4)];
    for (channels, mode, slots) in
        (0..16).map(|used| (used, 0, table[usize::from(used)])).chain(fills)
    {
        let expected = 5000 * slots * LINE / 223;
        assert!(blit(channels, mode, "$8640").abs_diff(expected) < 80, "{channels:X}");
    }
}

#[test]
fn without_priority_the_blitter_lets_a_waiting_processor_in() {
    let ratio = blit(0xF, 0, "$8240") as f64 / blit(0xF, 0, "$8640") as f64;
    assert!((1.15..1.3).contains(&ratio), "{ratio}");
}

#[test]
fn a_cia_access_waits_for_the_e_clock() {
    let body = " lea $bfe001,a0\nfrom: dcb.w 100,$4a10\nto: nop";
    assert!(cycles_of(rig::start(body, "")).abs_diff(100 * 20) < 12);
}

#[test]
fn the_copper_wakes_a_stopped_processor_at_once() {
    let body = "
        move.l  #handler,$6c
        move.l  #asleep,$80
        move.l  #list,cop1lc(a5)
        move.w  #$8280,dmacon(a5)
        move.w  #$c010,intena(a5)
        trap    #0
asleep: stop    #$2000
        bra.s   asleep
handler:
        move.w  vhposr(a5),d0
        report.w d0
        move.w  #$10,intreq(a5)
        rte";
    let list = "list: dc.w $5061,$fffe,intreq,$8010,$ffff,$fffe";
    let positions = rig::run(body, list, 4).reported();
    assert!(
        positions.len() >= 3 && positions.iter().all(|at| (0x5084..=0x5085).contains(at)),
        "{positions:X?}"
    );
}

#[test]
fn interrupts_are_sampled_before_a_prefetch_waits_for_the_bus() {
    let handler_entry = |column: u32| {
        let body = "
        move.l  #$2c812cc1,diwstrt(a5)
        move.l  #$003800d0,ddfstrt(a5)
        move.w  #$6200,bplcon0(a5)
        move.l  #handler,$6c
        move.l  #list,cop1lc(a5)
        move.w  d0,copjmp1(a5)
        move.w  #$8380,dmacon(a5)
        move.w  #$c010,intena(a5)
        line    $4f
        dcb.w   300,$4e71
handler:
        move.w  vhposr(a5),d0
        report.w d0";
        let list = format!("list: dc.w $5001+{column},$fffe,intreq,$8010,$ffff,$fffe");
        rig::run(body, &list, 1).reported()[0]
    };
    assert_eq!([0x60, 0x64, 0x68].map(handler_entry), [0x50A9, 0x50AD, 0x50B1]);
}

#[test]
fn the_copper_takes_the_first_slot_of_a_frame_as_it_starts_again() {
    // The blit has every free slot, and runs across the top of the frame.
    let cycles = |copper: u16| {
        let body = format!(
            "
        move.l  #list,cop1lc(a5)
        move.w  d0,copjmp1(a5)
        move.l  #$0f000000,bltcon0(a5)
        move.l  #SCRATCH,bltdpt(a5)
        move.w  #$8640+{copper},dmacon(a5)
        line    $f0
        move.w  #1000*64+8,bltsize(a5)
from:   blitted
to:     nop"
        );
        cycles_of(rig::start(&body, "list: dc.l -2"))
    };
    // A slot for the jump, and two for the list's WAIT.
    assert_eq!(cycles(0x80) - cycles(0), 2 * 3);
}

/// For each column at which the copper interrupts a run of `instruction`, how many ran first.
fn instructions_before_interrupt(instruction: &str) -> Vec<u32> {
    let count = |column: u32| {
        let body = format!(
            "
        move.l  #handler,$6c
        move.l  #list,cop1lc(a5)
        move.w  d0,copjmp1(a5)
        move.w  #$8280,dmacon(a5)
        move.w  #$c010,intena(a5)
        lea     SCRATCH,a0
        line    $50
run:    rept    60
        {instruction}
        endr
handler:
        move.l  2(sp),d0
        sub.l   #run,d0
        report.l d0"
        );
        let list = format!("list: dc.w $5001+{column},$fffe,intreq,$8010,$ffff,$fffe");
        rig::run(&body, &list, 1).reported()[0] / 2
    };
    (0x60..0x78).step_by(2).map(count).collect()
}

#[test]
fn instructions_of_one_length_sample_interrupts_at_different_points() {
    // Both take eight cycles, but the second samples in its write, before its prefetch.
    let [late, early] = ["move.w d0,(a0)", "move.w d0,(a0)+"].map(instructions_before_interrupt);
    let missed: Vec<_> = early.iter().zip(&late).map(|(early, late)| early - late).collect();
    assert!(missed == [0, 1].repeat(6) || missed == [1, 0].repeat(6), "{missed:?}");
}

#[test]
fn a_loop_that_polls_the_vertical_blank_sees_it_before_the_handler_clears_it() {
    let body = "
        move.l  #handler,$6c
        move.w  #$c020,intena(a5)
.poll:  btst    #5,$dff000+intreqr+1
        beq.s   .poll
        report.b #1
        bra.s   .poll
handler:
        move.w  #$20,intreq(a5)
        @
        rte";
    // Whether it wins the race depends on where in the loop the frame begins.
    let wins = |nops| rig::run(&body.replace('@', &" nop\n".repeat(nops)), "", 20).reported().len();
    assert!((0..8).map(wins).sum::<usize>() >= 16);
}

#[test]
fn a_genlock_that_is_not_there_stops_the_beam_until_it_is_given_up() {
    let body = "
        line    $64
        move.w  #$0202,bplcon0(a5)
        move.w  #20000,d0
        dbf     d0,*
        report.w vhposr(a5)
        report.w intreqr(a5)
        move.w  #$0200,bplcon0(a5)
        line    $66
        report.b #1";
    let mut guest = rig::run(body, "", 4);
    assert_eq!(guest.reported(), [0x6400, 0, 1]);
    assert!(guest.output.notes.iter().any(|note| note.text.contains("ERSY")));
}
