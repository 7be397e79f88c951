//! The work of each frame, and the chart of one.

use trap15_debugger::{Cost, FrameChart, Session, SpanKind, Travel};
use trap15_machine::{ActivityKind, Event, Until};

use crate::{Drive, Fixture, spike};

fn played() -> impl Iterator<Item = (&'static str, Session)> {
    spike::games(30).into_iter().map(|(name, source)| {
        let mut session = Fixture::named(name, &source).session();
        session.run_frames(50);
        (name, session)
    })
}

fn overruns(session: &Session) -> usize {
    session.recording.frame_loads().overruns(0..u64::MAX).len()
}

fn names(session: &Session, chart: &FrameChart, kind: SpanKind) -> Vec<String> {
    let spans = chart.rows.iter().flatten().filter(|span| span.kind == kind);
    spans.map(|span| session.program().describe(span.routine)).collect()
}

#[test]
fn the_worst_frame_is_the_one_overrun_and_its_chart_names_the_routine() {
    for (name, mut session) in played() {
        assert_eq!(overruns(&session), 1, "{name}");
        session.back(Travel::WorstFrame).unwrap();
        let present = session.progress();
        let chart = session.frame_chart(present.frames).unwrap();
        assert_eq!(session.progress(), present, "{name}");
        assert!(chart.overrun.is_some_and(|length| length > chart.ticks_per_frame), "{name}");
        let routine = chart.routines[0];
        assert_eq!(session.program().describe(routine.routine), "spike", "{name}");

        session.back(Travel::To(routine.costliest_at + 1000));
        assert_eq!(session.call_stack()[0].routine, Some(routine.routine), "{name}");
    }
}

#[test]
fn every_charts_cycles_add_up_to_its_frames() {
    for (name, mut session) in played() {
        for frame in [1, 2, 10, 29, 30, 31, 32, 49] {
            let chart = session.frame_chart(frame).unwrap();
            let load = session.recording.frame_loads().get(frame).unwrap();
            let [start, end] = [frame, frame + 1].map(|frame| {
                let start = session.recording.frame_loads().get(frame).unwrap().ticks.start;
                session.back(Travel::To(start));
                session.progress().cycles
            });
            let cycles = if chart.raster.is_some() { chart.ticks_per_frame } else { end - start };
            assert_eq!(chart.cost.total(), cycles, "{name}, frame {frame}");
            assert_eq!(chart.cost.work(), load.cycles, "{name}, frame {frame}");
            let outermost = chart.rows[0].iter().fold(Cost::default(), |sum, it| sum + it.cost);
            let routines = chart.routines.iter().fold(Cost::default(), |sum, it| sum + it.cost);
            assert_eq!([outermost, routines], [chart.cost; 2], "{name}, frame {frame}");
        }
    }
}

#[test]
fn a_usual_frame_mostly_waits_and_shows_what_the_chips_took() {
    use ActivityKind::*;
    let lanes = [&[][..], &[Blitter, Copper, Bitplanes], &[BadLine, Sprites]];
    for ((name, mut session), lanes) in played().zip(lanes) {
        let load = session.recording.frame_loads().heaviest(10..20).unwrap();
        assert!(load.work < (load.ticks.end - load.ticks.start) / 4, "{name}: {load:?}");
        let chart = session.frame_chart(load.frame).unwrap();
        assert_eq!(chart.lanes.keys().copied().collect::<Vec<_>>(), lanes, "{name}");
        assert_eq!(chart.cost.lost > 0, chart.raster.is_some(), "{name}");
        assert_eq!(names(&session, &chart, SpanKind::Call), ["update"], "{name}");
        let interrupts = Vec::from_iter(chart.raster.map(|_| "blank"));
        assert_eq!(names(&session, &chart, SpanKind::Interrupt), interrupts, "{name}");
    }
}

#[test]
fn what_the_vic_takes_from_a_routine_is_kept_apart_from_its_own_cycles() {
    let (_, mut session) = played().last().unwrap();
    let chart = session.frame_chart(10).unwrap();
    let update = chart.rows[1].iter().find(|span| span.kind == SpanKind::Call).unwrap();
    // LDX, 200 passes of DEX and BNE, and RTS.
    assert_eq!(update.cost.own, 2 + 200 * 5 - 1 + 6);
    let bad_lines = &chart.lanes[&ActivityKind::BadLine];
    assert_eq!(bad_lines.len(), 25);
    let within = bad_lines.iter().filter(|line| update.ticks.contains(&line.ticks.start));
    assert!(update.cost.lost >= within.count() as u64 * 40 && update.cost.lost > 80);
}

#[test]
fn an_overrun_goes_with_the_future_that_held_it_and_a_replay_counts_nothing_twice() {
    for (name, mut session) in played() {
        let load = session.recording.frame_loads().get(15);
        session.back(Travel::To(0));
        session.run_frames(20);
        assert_eq!(session.recording.frame_loads().get(15), load, "{name}");
        assert_eq!(overruns(&session), 1, "{name}");

        let address = session.value("passes") as u32;
        session.apply(Event::Poke { address, bytes: vec![0x40; 2] });
        session.run_frames(30);
        assert_eq!(overruns(&session), 0, "{name}");
        assert_eq!(session.recording.frame_loads().complete(), 0..50, "{name}");
    }
}

#[test]
fn start_up_is_no_overrun() {
    for (name, source) in spike::games(2) {
        let mut session = Fixture::named(name, &source).session();
        session.run_frames(30);
        assert_eq!(overruns(&session), 0, "{name}");
        session.back(Travel::WorstFrame).unwrap();
        assert!(session.progress().frames > 5, "{name}");
    }
}

/// Each replaces the game's own wait.
const AMIGA_WAITS: [&str; 6] = [
    ".again: move.l 4(a5),d0\n and.l #$1ff00,d0\n cmp.l #300<<8,d0\n bne.s .again",
    ".again: cmp.b #$f0,6(a5)\n bne.s .again",
    ".again: move.w 6(a5),d0\n cmp.w #$f000,d0\n blo.s .again",
    ".again: btst #0,5(a5)\n beq.s .again",
    ".again: btst #6,$bfe001\n tst.w has_blanked\n beq.s .again",
    ".again: bra.s .again",
];
const C64_WAITS: [&str; 6] = [
    "- lda $d012\n cmp #250\n bne -",
    " sei\n lda #250\n- cmp $d012\n bne -",
    "- bit $d011\n bpl -",
    "- lda #$7f\n sta $dc00\n lda $dc01\n and #$10\n bne -",
    "- jsr $ffe4\n beq -",
    "- jmp -",
];

fn waiting_games() -> Vec<(&'static str, String)> {
    let [_, (amiga, amiga_source), (c64, c64_source)] = spike::games(1000);
    let replaced = |source: &str, own: &str, wait: &str| {
        assert!(source.contains(own));
        source.replace(own, wait)
    };
    let own = ".again: tst.w   has_blanked\n        beq.s   .again";
    let mut games = AMIGA_WAITS.map(|wait| (amiga, replaced(&amiga_source, own, wait))).to_vec();
    let own = "-       lda has_blanked\n        beq -";
    games.extend(C64_WAITS.map(|wait| (c64, replaced(&c64_source, own, wait))));
    games.extend([(amiga, amiga_source), (c64, c64_source)]);
    games
}

#[test]
fn the_usual_ways_to_wait_are_left_out_of_the_work() {
    for (name, source) in waiting_games() {
        let mut session = Fixture::named(name, &source).session();
        session.run_frames(6);
        let load = session.recording.frame_loads().get(4).unwrap();
        assert!(load.work < (load.ticks.end - load.ticks.start) / 2, "{load:?} of\n{source}");
    }
}

/// A run of one instruction has no room to pass over anything.
#[test]
fn passing_over_a_waiting_loop_ends_in_the_state_that_single_steps_do() {
    let mut random = fastrand::Rng::with_seed(20);
    for (name, source) in waiting_games() {
        let fixture = Fixture::named(name, &source);
        let (mut fast, mut stepped) = (fixture.session(), fixture.session());
        let (fast, stepped) = (fast.machine(), stepped.machine());
        for _ in 0..6 {
            let until =
                Until::clock(fast.progress().clock + random.u64(1..fast.ticks_per_frame() * 2));
            fast.run(until);
            while !until.is_reached(&stepped.progress()) {
                stepped.run(Until { instructions: stepped.progress().instructions + 1, ..until });
            }
            assert_eq!(fast.progress(), stepped.progress(), "{source}");
            assert!(fast.snapshot(None) == stepped.snapshot(None), "{source}");
        }
    }
}

#[test]
fn a_footprint_holds_what_was_written_and_reached_and_not_what_lies_beside() {
    for (name, mut session) in played() {
        let [passes, update, spike] =
            ["passes", "update", "spike"].map(|it| session.value(it) as u32);
        let machine = session.machine();
        machine.take_footprint();
        machine.run(Until::frames(53));
        let footprint = machine.take_footprint().unwrap();
        let was_written = |address| footprint.written.overlaps(&(address..=address));
        let was_reached = |address| footprint.reached.overlaps(&(address..=address));
        assert_eq!([passes, passes - 1].map(was_written), [true, false], "{name}");
        assert_eq!([update, spike].map(was_reached), [true, false], "{name}");
        if name == "game.s" {
            // The blitter's first and last words, and the copper's colour.
            let others = [0x6_0000, 0x6_0000 + 7999, 0x6_0000 + 8000, 0xDF_F180];
            assert_eq!(others.map(was_written), [true, true, false, true]);
        }
    }
}

#[test]
fn a_search_finds_either_byte_of_a_word_in_the_middle_of_a_blit() {
    let (_, mut session) = played().nth(1).unwrap();
    let (end, update) = (session.progress().clock, session.value("update") as u32);
    for address in [0x6_0100, 0x6_0101] {
        session.back(Travel::To(end));
        session.back(Travel::LastWrite { address, length: 1 }).unwrap();
        assert!((update..update + 24).contains(&session.machine().pc()));
        assert_eq!(session.progress().frames, 49);
    }
}
