// Run with: trap15 test bullseye-amiga.rhai

load("bullseye-amiga.s");
run_until(|| long("frames_drawn") > 2);

check("a tap of Fire starts the game", || {
    press("joy-fire", 1);
    expect_equal(word("state"), symbol("PLAYING"));
});

check("the joystick and the keys both steer", || {
    press("enter");
    for device in ["joy-", ""] {
        for way in [["left", -1, 0], ["up", 0, -1], ["right", 1, 0], ["down", 0, 1]] {
            let before = [word("archer_x"), word("archer_y")];
            press(device + way[0], 4);
            let moved = [sign(word("archer_x") - before[0]), sign(word("archer_y") - before[1])];
            expect_equal(moved, [way[1], way[2]], device + way[0]);
        }
    }
});

check("the starting tune plays once, on both sides, at its pitch", || {
    press("enter");
    run_frames(5);
    run_frames(6);
    expect_near(sound_pitch("left"), 587, 10);
    expect_near(sound_pitch("right"), 587, 10);
    run_frames(20);
    run_frames(30);
    expect(sound_level() < 0.001, "the tune repeats");
});

check("Esc gives the machine back", || {
    hold("escape");
    run_to_end();
    expect_equal(word(0xDFF01C), 0x602C, "the interrupts enabled");
    expect_equal(long(0x6C), long("old_level3"), "the vertical blank's handler");
});
