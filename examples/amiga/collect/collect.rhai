// Run with: trap15 test collect.rhai

run_frames(5);

fn collect_the_first_gem() {
    let red = find_colour(0xFF3366).count;
    hold("joy-right");
    run_until(|| word("score") > 0);
    release_all();
    expect_equal(word("robot_x"), 138, "where the boxes first overlap");
    run_frames(10);
    expect_near(sound_pitch(), 523, 3);
    run_frames(10);
    run_frames(10);
    expect(sound_level() < 0.001, "the chime does not end");
    expect_equal(word("score"), 1, "the score after staying there");
    expect(find_colour(0xFF3366).count < red, "the gem is still on the screen");
}

check("a gem scores once, chimes and disappears", || collect_the_first_gem());

check("the robot stops at all four fences", || {
    for corner in [["joy-left", "joy-up", 16, 40], ["joy-right", "joy-down", 288, 168]] {
        hold(corner[0]);
        hold(corner[1]);
        run_frames(150);
        release_all();
        expect_equal([word("robot_x"), word("robot_y")], [corner[2], corner[3]]);
    }
});

check("Fire puts everything back, once for each press", || {
    let start = picture_hash();
    collect_the_first_gem();
    hold("joy-fire");
    run_frames(3);
    expect_equal(picture_hash(), start);
    collect_the_first_gem();
});
