// Run with: trap15 test bobs.rhai

run_until(|| word("frame") > 3);

check("every frame is drawn in time, and the balls leave no trail", || {
    let before = word("frame");
    run_frames(100);
    expect_equal(word("frame") - before, 100);
    // A ball's highlight has 18 pixels, which the picture shows two by two.
    let highlights = find_colour(0xEEFFFF).count;
    expect(highlights > 16 * 18 * 4 && highlights <= 32 * 18 * 4, `${highlights} highlight pixels`);
});

// Where a stretch of a row of the picture has this colour.
fn shape(colour, x, y) {
    let found = [];
    for column in 0..200 {
        found.push(pixel(x + 2 * column, y) == colour);
    }
    found
}

check("the near hills scroll four times as fast as the far ones", || {
    set_word("draw_balls", 0x4E75); // RTS, for a clear view
    run_frames(4);
    let far = find_colour(0x553366);
    let near = find_colour(0x332255);
    let rows = [[0x553366, far.y + far.height - 1, 1], [0x332255, near.y + near.height - 12, 4]];
    for row in rows {
        let before = shape(row[0], 200, row[1]);
        expect(true in before && false in before, "there is no hill to follow");
        run_frames(10);
        expect_equal(shape(row[0], 200 - 10 * row[2], row[1]), before);
    }
});
