//! One small game for each way of keeping time. Each counts its frames in D7.

use trap15_easy68k::{Options, PaceSetting};
use trap15_machine::{Machine, Pace, Probes, Stop, Until};

use crate::rig::{Rig, run};

/// About 20,000 instructions, a poll and a flip.
const FRAME: &str = "MOVE.W #9999,D6 | work: MOVE.W D6,$8000 | DBRA D6,work
    MOVEQ #32,D1 | TASK 19 | TASK 94 | ADDQ.L #1,D7";

/// The frames shown and the instructions run in the game's third second.
fn play(start: &str, wait: &str, rest: &str) -> (u32, u64) {
    let source =
        format!("MOVEQ #17,D1 | TASK 92 | {start} | again: {wait} | {FRAME} | BRA again | {rest}");
    let mut rig = Rig::new(&source);
    rig.frames(120);
    let (frames, instructions) = (rig.d(7), rig.machine.progress().instructions);
    assert_eq!((rig.frames(60), rig.machine.pace()), (Stop::Reached, Pace::RealTime));
    (rig.d(7) - frames, rig.machine.progress().instructions - instructions)
}

#[test]
fn a_game_that_keeps_no_time_runs_at_the_original_speed() {
    let (frames, instructions) = play("TASK 8", "NOP", "");
    assert!((85..95).contains(&frames) && instructions < 2_000_000, "{frames} {instructions}");
}

#[test]
fn a_heavy_game_that_keeps_no_time_is_still_playable() {
    let sprites = "MOVE.W #15000,D5 | plot: TASK 80 | DCB.W 30,$4E71 | TASK 82 | DBRA D5,plot";
    let (frames, _) = play("", sprites, "");
    assert!((10..=12).contains(&frames), "{frames}");
}

#[test]
fn an_occasional_look_at_the_clock_is_not_keeping_time() {
    let (frames, _) = play("", "MOVEQ #7,D1 | AND.L D7,D1 | BNE skip | TASK 8 | skip: NOP", "");
    assert!((85..95).contains(&frames), "{frames}");
}

/// The milliseconds that each of the first ten frames takes, from when the program reaches `again`.
fn frame_times(start: &str, frame: &str, pace: PaceSetting) -> Vec<f64> {
    let mut rig = Rig::new(&format!("{start} | again: {frame} | BRA again"))
        .with_options(Options { pace, ..Options::default() });
    let breakpoints = [rig.address("again")].into_iter().collect();
    rig.machine.set_probes(&Probes { breakpoints, ..Probes::default() });
    let mut reach_next = || {
        assert_eq!(rig.frames(600), Stop::Breakpoint);
        1000.0 * rig.seconds()
    };
    let times: Vec<_> = (0..=10).map(|_| reach_next()).collect();
    times.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn work(instructions: u32) -> String {
    format!("MOVE.W #{},D6 | work: MOVE.W D6,$8000 | DBRA D6,work", instructions / 2)
}

const TWO_BUFFERS: &str = "MOVEQ #17,D1 | TASK 92";

#[track_caller]
fn assert_all_near(times: &[f64], expected: f64) {
    assert!(times.iter().all(|time| (time / expected - 1.0).abs() < 0.1), "{times:?}");
}

#[test]
fn a_frame_that_reads_the_clock_takes_what_it_did_in_the_original_up_to_a_sixtieth() {
    let title_screens =
        ["NOP", "MOVEQ #50,D1 | TASK 23", "MOVE.W #999,D6 | poll: TASK 19 | DBRA D6,poll"];
    for (instructions, expected) in [(1000, 1.5), (6000, 4.0), (24_000, 13.0), (100_000, 16.67)] {
        for title in title_screens {
            let start = format!("{TWO_BUFFERS} | {title} | TASK 8 | TASK 94");
            let frame = format!("TASK 8 | {} | TASK 94", work(instructions));
            assert_all_near(&frame_times(&start, &frame, PaceSetting::Auto), expected);
        }
    }
}

#[test]
fn with_one_buffer_reading_the_clock_ends_the_frame() {
    let frame = format!("{} | TASK 87 | TASK 8", work(10_000));
    assert_all_near(&frame_times("NOP", &frame, PaceSetting::Auto), 5.0);
}

#[test]
fn a_guard_against_a_frame_of_no_time_is_not_a_wait() {
    let guard = "NOP | spin: TASK 8 | CMP.L D1,D5 | BEQ spin | MOVE.L D1,D5";
    let title = "MOVEQ #20,D4 | title: TASK 8 | CMP.L D1,D5 | BEQ title | MOVE.L D1,D5 | TASK 94
        DBRA D4,title";
    let frame = format!("{guard} | {} | TASK 94", work(100_000));
    let times = frame_times(&format!("{TWO_BUFFERS} | {title}"), &frame, PaceSetting::Auto);
    assert_all_near(&times[1..], 16.67);
}

#[test]
fn a_game_that_waits_for_each_frame_is_not_held() {
    let frame = format!("TASK 8 | MOVEQ #1,D1 | TASK 23 | {} | TASK 94", work(40_000));
    assert_all_near(&frame_times(TWO_BUFFERS, &frame, PaceSetting::Auto)[1..], 10.4);
}

#[test]
fn the_pace_option_overrides_every_rule() {
    for timing in ["NOP", "TASK 8"] {
        let frame = format!("{timing} | {} | TASK 94", work(120_000));
        assert_all_near(&frame_times(TWO_BUFFERS, &frame, PaceSetting::Original), 61.0);
        assert_all_near(&frame_times(TWO_BUFFERS, &frame, PaceSetting::Fast), 1.16);
    }
}

#[test]
fn a_saved_state_does_not_bring_its_pace_with_it() {
    let source = "again: ADD.L D6,D5 | ADDQ.L #1,D6 | BRA again";
    let mut slow = Rig::new(source)
        .with_options(Options { pace: PaceSetting::Original, ..Options::default() });
    slow.machine.restore(&Rig::new(source).machine.snapshot(None)).unwrap();
    slow.frames(3);
    assert_eq!(
        (slow.machine.progress().instructions, slow.machine.pace()),
        (100_000, Pace::RealTime)
    );
}

#[test]
fn a_game_that_spins_on_the_clock_sets_its_own_rate_cheaply() {
    let (frames, instructions) =
        play("", "TASK 8 | CMP.L D5,D1 | BLO again | MOVE.L D1,D5 | ADDQ.L #2,D5", "");
    assert!(frames == 50 && instructions < 1_200_000, "{frames} {instructions}");
}

#[test]
fn a_game_that_sleeps_gets_the_delay_it_asks_for() {
    assert!((48..=50).contains(&play("", "MOVEQ #2,D1 | TASK 23", "").0));
}

#[test]
fn a_game_that_waits_for_its_timer_sets_its_own_rate_cheaply() {
    let timer =
        "MOVE.L #tick,$64 | MOVEQ #6,D1 | MOVE.B #$81,D2 | MOVEQ #10,D3 | TASK 32 | CLR.B $9000";
    let (frames, instructions) =
        play(timer, "TST.B $9000 | BEQ again | CLR.B $9000", "tick: ST $9000 | RTE");
    assert!(frames == 100 && instructions < 6_000_000, "{frames} {instructions}");
}

#[test]
fn a_spin_sees_every_value_of_the_clock() {
    let rig =
        run("TASK 8 | MOVE.L D1,D5 | ADD.L #333,D5 | again: TASK 8 | CMP.L D1,D5 | BNE again");
    assert!((3.32..3.34).contains(&rig.seconds()));
}

#[test]
fn a_delay_loop_takes_as_long_as_in_the_original() {
    let rig = run("MOVEQ #'.',D1 | TASK 6 | MOVE.L #3000000,D6 | again: SUBQ.L #1,D6 | BNE again");
    assert!((2.9..3.1).contains(&rig.seconds()), "{}", rig.seconds());
}

#[test]
fn computation_is_not_tied_to_the_wall_clock() {
    let mut rig = Rig::new("TASK 3 | again: ADD.L D6,D5 | ADDQ.L #1,D6 | BRA again");
    rig.run(Until { instructions: 3_000_000, ..Until::NEVER });
    assert!(rig.machine.pace() == Pace::Computing && rig.seconds() < 0.03);
}

#[test]
fn a_picture_loads_quickly_in_a_slow_game() {
    let polls = "MOVEQ #99,D6 | poll: TASK 19 | DBRA D6,poll";
    let rig = run(&format!(
        "{polls} | MOVE.L #307200,D6 | plot: TASK 80 | TASK 82 | SUBQ.L #1,D6 | BNE plot"
    ));
    assert!(rig.seconds() < 0.25, "{}", rig.seconds());
}

#[test]
fn an_idle_loop_still_meets_a_limit_on_cycles() {
    let mut rig = Rig::new("again: BRA again");
    assert_eq!(rig.run(Until { cycles: 1_000_000, ..Until::NEVER }), Stop::Reached);
    assert_eq!(rig.machine.progress().cycles, 1_000_000);
}
