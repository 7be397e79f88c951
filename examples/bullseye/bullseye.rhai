// Run with: trap15 test bullseye.rhai

load("bullseye.X68");
limit(#{ cycles: 2000000000 });
run_frames(3);

fn set_key(key, down) {
    if down { hold(key) } else { release(key) }
}

// Plays as a good archer would: up at the line, shooting at where the target is going to be.
fn win() {
    press("enter");
    hold("up");
    while word("state") == symbol("PLAYING") {
        expect(word("score") > 0 || frames() < 400, "no shot scores");

        // The arrow takes 58 ticks to get there, and a step is in 65536ths of a pixel.
        let lead = signed(long("target_step"), 32) * 58 / 65536;
        let gap = word("target_x") + lead - word("archer_x");
        set_key("left", gap < -3);
        set_key("right", gap > 3);
        set_key("space", abs(gap) < 6 && word("hit_age") > symbol("RESPAWN_TICKS"));
        run_frames(2);
    }
    expect_equal(word("state"), symbol("WON"), "state");
    expect_equal(word("score"), 10, "score");
}

check("ten hits win, and the archer walks out into the daylight", || {
    win();
    release_all();
    run_until(|| word("escaped") == 1);
    expect(find_colour(0xFFFFBB, 288, 48, 64, 80).count > 200, "the door is still shut");
});

check_fails("arrows that pass through the target do not win", || {
    load("bullseye.X68", #{ set: #{ TARGET_RADIUS: -1 } });
    win();
});

check("the archer stops at the walls and at the line", || {
    press("enter");
    for corner in [["left", "up", 40, 182], ["right", "down", 280, 222]] {
        hold(corner[0]);
        hold(corner[1]);
        run_frames(140);
        release_all();
        expect_equal([word("archer_x"), word("archer_y")], [corner[2], corner[3]]);
    }
});

// Shoots past a target that stands still, so many pixels to the right of its middle.
fn shoot(offset) {
    load("bullseye.X68", #{ set: #{ TARGET_SPEED: 0 } });
    press("enter");
    set_word("target_x", word("archer_x") - offset);
    press("space");
    run_frames(25);
    [word("score"), word("seconds_left")]
}

check("the rim counts, and only the very middle wins time", || {
    for side in [-1, 1] {
        expect_equal(shoot(13 * side), [0, 45]);
        expect_equal(shoot(12 * side), [1, 45]);
        expect_equal(shoot(3 * side), [1, 45]);
        expect_equal(shoot(2 * side), [1, 47]);
    }
});

check("a picture that cannot be read is reported", || {
    load("bullseye.X68");
    set_byte("bow_art+BMP_BITS", 4);
    run_to_end();
    expect_contains(console(), "not an uncompressed BMP");
});
