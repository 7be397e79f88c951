// Run with: trap15 test game-loop.rhai

fn updates_in_30_frames() {
    let before = word("updates");
    run_frames(30);
    word("updates") - before
}

fn measure() {
    run_frames(2);
    expect_equal(updates_in_30_frames(), 30, "updates at full speed");
    hold("joy-fire");
    expect_equal(updates_in_30_frames(), 6, "updates with Fire held");
    release("joy-fire");
    expect_equal(updates_in_30_frames(), 30, "updates afterwards");
}

check("30 updates in 30 frames, 6 with Fire held, then 30 again", || measure());

check_fails("a loop that does not wait for the frame is caught", || {
    set_word("wait_for_frame", 0x4E75); // RTS
    measure();
});

check("the bar moves, and is red while the loop is late", || {
    run_frames(3);
    let first = find_colour(0x55DD66);
    run_frames(10);
    expect(first.count > 0 && find_colour(0x55DD66).y > first.y, "no green bar moves down");
    hold("joy-fire");
    run_frames(3);
    expect_equal(find_colour(0xFF4433).count, first.count, "red pixels");
});
