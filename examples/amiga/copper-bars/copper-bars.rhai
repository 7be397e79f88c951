// Run with: trap15 test copper-bars.rhai

run_frames(5);

check("the bars turn one step in every frame", || {
    let before = byte("angle");
    let picture = picture_hash();
    run_frames(64);
    expect_equal(byte("angle") - before, 64);
    expect(picture_hash() != picture, "nothing moved");
    run_frames(192);
    expect_equal(picture_hash(), picture, "the picture after a whole turn");
});

check("the red bar spans the screen, and swings to below line 255", || {
    run_until(|| byte("angle") == 130);
    let middle = find_colour(0xFF3344);
    expect(middle.width >= 640 && middle.height == 4, "its brightest two lines are not whole");
    run_until(|| byte("angle") == 66);
    expect_near(find_colour(0xFF3344).y - middle.y, 2 * 113, 8);
});
