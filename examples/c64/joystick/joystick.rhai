run_frames(2);

// The picture starts at sprite position (-8, 15).
fn expect_saucer_at(x, y) {
    expect_equal(find_colour(0xEDF171), #{ x: x + 8, y: y - 15, width: 24, height: 21 });
}

fn clamp(value, least, most) {
    max(least, min(value, most))
}

// Every combination of directions, from both sides of each edge and of X = 256.
fn sweep() {
    for x in [24, 25, 26, 27, 254, 255, 256, 257, 317, 318, 319, 320] {
        for y in [50, 51, 52, 53, 54, 140, 141, 225, 226, 227, 228, 229] {
            for held in 0..16 {
                set_word("position_x", x);
                set_byte("position_y", y);
                call_routine("move", #{ a: held });
                let across = 2 * ((held >> 3 & 1) - (held >> 2 & 1));
                let down = 2 * ((held >> 1 & 1) - (held & 1));
                expect_equal(
                    [word("position_x"), byte("position_y")],
                    [clamp(x + across, 24, 320), clamp(y + down, 50, 229)],
                    `from (${x}, ${y}) with directions ${held}`
                );
            }
        }
    }
}

check("the joystick takes the saucer into both corners", || {
    expect_saucer_at(172, 140);
    hold("joy-right");
    hold("joy-down");
    run_frames(100);
    expect_saucer_at(320, 229);
    release_all();
    hold("joy-left");
    hold("joy-up");
    run_frames(170);
    expect_saucer_at(24, 50);
});

check("2,304 moves near the edges all end in the right place", || sweep());

check("the other sprites' X bits are left alone", || {
    for x in [255, 256] {
        set_byte(0xD010, 0xAA);
        set_word("position_x", x);
        call_routine("place");
        expect_equal(byte(0xD010), 0xAA + x / 256);
    }
});

check_fails("a right edge one pixel too far is caught", || {
    load(#{ set: #{ right_edge: 321 } });
    run_frames(2);
    sweep();
});
