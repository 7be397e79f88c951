run_frames(5);

check("the bars are straight from edge to edge", || {
    for frame in 0..4 {
        run_frames(25);
        for y in 0..230 {
            expect_equal(find_colour(pixel(0, y), 0, y, 384, 1).count, 384, `row ${y}`);
        }
        expect(find_colour(0xFFFFFF, 0, 0, 384, 230).count >= 384, "a bar is on the screen");
    }
});

check("sprites show in the lower border", || {
    expect(find_colour(0xFFFFFF, 0, 236, 384, 36).count > 400);
});
