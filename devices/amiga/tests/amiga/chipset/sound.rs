//! The voices and the filters.

use super::rig::{self, Guest, loudness, pitch};

const SQUARE: &str = "wave: dcb.b 4,100\n dcb.b 4,-100";

fn voice(number: usize, period: u16, volume: u16) -> String {
    format!(
        "
        move.l  #wave,aud{number}(a5)
        move.w  #4,aud{number}+4(a5)
        move.w  #{period},aud{number}+6(a5)
        move.w  #{volume},aud{number}+8(a5)
        move.w  #$8200+1<<{number},dmacon(a5)\n"
    )
}

fn play(body: &str) -> Guest {
    rig::run(body, SQUARE, 10)
}

#[test]
fn each_voice_plays_its_period_on_its_side() {
    for (number, side) in [0, 1, 1, 0].into_iter().enumerate() {
        let guest = play(&voice(number, 1008, 64));
        assert!((pitch(&guest.side(side)) - 3_546_895.0 / 8.0 / 1008.0).abs() < 0.5);
        assert_eq!(loudness(&guest.side(1 - side)), 0.0);
        assert!(guest.output.sound.len().abs_diff(10 * 142_102 * 48_000 / 7_093_790) <= 2);
    }
}

#[test]
fn volume_is_linear_up_to_64() {
    let [quarter, full, over] =
        [16, 64, 100].map(|volume| loudness(&play(&voice(0, 500, volume)).side(0)));
    assert!((full / quarter - 4.0).abs() < 0.01 && full == over && full > 8000.0);
}

#[test]
fn the_power_light_switches_in_a_filter_for_high_notes() {
    let kept = |period| {
        let level = |switch| {
            loudness(&play(&format!(" {switch} #1,$bfe001{}", voice(0, period, 64))).side(0))
        };
        level("bclr") / level("bset")
    };
    assert!(kept(2000) > 0.95 && kept(124) < 0.65);
}

#[test]
fn a_voice_can_set_the_next_ones_volume_and_period() {
    let modulated = |adkcon: &str, word: u16| {
        let modulator = voice(0, 2000, 64).replace("#wave", "#table");
        let body = format!(" move.w #{adkcon},adkcon(a5){modulator}{}", voice(1, 500, 64));
        let guest = rig::run(&body, &format!("{SQUARE}\ntable: dcb.w 4,{word}"), 10);
        assert_eq!(loudness(&guest.side(0)), 0.0);
        guest.side(1)[2000..].to_vec()
    };
    let ratio = loudness(&modulated("$8001", 64)) / loudness(&modulated("$8001", 16));
    assert!((ratio - 4.0).abs() < 0.1);
    assert!((pitch(&modulated("$8010", 1008)) - 439.8).abs() < 1.0);
}

#[test]
fn the_interrupt_comes_at_the_start_and_at_each_repeat() {
    let count = "
.wait:  btst    #7,intreqr+1(a5)
        beq.s   .wait
        move.w  #$80,intreq(a5)
        report.b vhposr(a5)
        bra.s   .wait";
    let lines =
        rig::run(&format!(" line $10{}{count}", voice(0, 4 * 227, 64)), SQUARE, 1).reported();
    assert_eq!(lines[..4], [0x11, 0x2A, 0x4A, 0x6A]);
}

#[test]
fn the_processor_can_feed_a_voice_itself() {
    let body = "
        move.w  #4032,aud0+6(a5)
        move.w  #64,aud0+8(a5)
.feed:  move.w  #$80,intreq(a5)
        move.w  #$649c,aud0+10(a5)
.wait:  btst    #7,intreqr+1(a5)
        beq.s   .wait
        bra.s   .feed";
    assert!((pitch(&play(body).side(0)) - 439.8).abs() < 0.5);
}
