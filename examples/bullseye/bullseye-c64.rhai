// Run with: trap15 test bullseye-c64.rhai

load("bullseye-c64.a");
run_frames(5);

fn set_input(input, down) {
    if down { hold(input) } else { release(input) }
}

// Plays as a good archer would: up at the line, shooting at where the target is going to be.
fn win() {
    press("joy-fire");
    hold("joy-up");
    while byte("state") == symbol("PLAYING") {
        expect(byte("score") > 0 || frames() < 500, "no shot scores");

        // The arrow takes ten frames to get there, and a step is in 256ths of a pixel.
        let lead = signed(word("target_step"), 16) * 10 / 256;
        let gap = byte("target_x+1") + lead - byte("archer_x+1");
        set_input("joy-left", gap < -3);
        set_input("joy-right", gap > 3);
        set_input("joy-fire", abs(gap) < 6 && byte("hit_age") > symbol("RESPAWN_STEPS"));
        run_frames(1);
    }
    release_all();
    expect_equal(byte("state"), symbol("WON"), "state");
    expect_equal(byte("score"), 10, "score");
}

check("ten hits win, and the archer walks out into the daylight", || {
    let sky = 0x75CEC8;
    let before = find_colour(sky).count;
    win();
    run_until(|| byte("escaped") == 1);
    run_frames(3);
    expect(find_colour(sky).count > before + 100, "the door is still shut");
});

check_fails("arrows that pass through the target do not win", || {
    load("bullseye-c64.a", #{ set: #{ TARGET_RADIUS: -1 } });
    run_frames(5);
    win();
});

check("the time runs out after 45 seconds, on PAL and on NTSC, and Fire starts again", || {
    for standard in [[false, 50], [true, 60]] {
        load("bullseye-c64.a", #{ ntsc: standard[0] });
        run_frames(5);
        press("joy-fire");
        let start = frames();
        run_until(|| byte("state") == symbol("LOST"));
        expect_near(frames() - start, 45 * standard[1], 8);
        press("joy-fire");
        expect_equal(byte("state"), symbol("LOST"), "a late shot");
        run_frames(70);
        press("joy-fire");
        expect_equal([byte("state"), byte("seconds_left")], [symbol("PLAYING"), 45]);
    }
});

check("no frame is dropped in play", || {
    press("joy-fire");
    run_frames(5);
    hold("joy-fire");
    for frame in 0..300 {
        run_frames(1);
        expect_equal(byte("frames_played"), byte("frames_passed"));
    }
});

check("the starting tune plays once, at its pitch", || {
    press("joy-fire");
    run_frames(4);
    run_frames(4);
    expect_near(sound_pitch(), 587, 15);
    run_frames(60);
    run_frames(10);
    expect(sound_level() < 0.01, "the tune goes on");
});
