check("it counts seconds and keys", || {
    run_frames(190);
    press("a");
    press("left");
    expect_contains(console(), "Seconds: 3\nKeys pressed: 2");
});
