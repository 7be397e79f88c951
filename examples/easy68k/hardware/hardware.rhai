const SWITCHES = 0;
const BUTTONS = 1;

run_frames(75);

check("the stopwatch shows 1.2", || expect_equal([byte(0xE0000C), byte(0xE0000E)], [0x86, 0x5B]));

check("the switches light the LEDs", || {
    set_switch(SWITCHES, 0xA5);
    run_frames(6);
    expect_equal(byte("LEDS"), 0xA5);
});

check("a button clears the stopwatch", || {
    set_switch(BUTTONS, 0xFE);
    run_frames(6);
    expect_equal([byte(0xE0000C), byte(0xE0000E)], [0xBF, 0x3F]);
});
