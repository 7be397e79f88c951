check("the text comes in from the right, two pixels a frame", || {
    run_frames(60);
    let before = find_colour(0xFFFFFF).x;
    run_frames(5);
    expect_equal(find_colour(0xFFFFFF).x, before - 10);
});

check("the tune plays", || {
    run_frames(50);
    run_frames(50);
    expect(sound_level() > 0.05);
});
