fn draw(squares) {
    set_word("squares", squares);
    run_to_end();
}

fn expect_square(column, row) {
    // Scripts write colours as 0xRRGGBB.
    let is_light = (column + row) % 2 == 0;
    let colour = if is_light { 0xF0D9B5 } else { 0xB58863 };
    let what = `${if is_light { "light" } else { "dark" }} pixels in row ${row}, column ${column}`;
    expect_equal(find_colour(colour, column * 40, row * 40, 40, 40).count, 40 * 40, what);
}

check("the first square is light", 2, || {
    draw(8);
    expect_square(0, 0);
});

check("the first row", 2, || {
    draw(8);
    for column in 0..8 { expect_square(column, 0); }
});

check_each("whole boards", 6, [8, 5, 1], |squares| {
    draw(squares);
    for row in 0..squares {
        for column in 0..squares { expect_square(column, row); }
    }
    let painted = 640 * 480 - find_colour(0x000000).count;
    expect_equal(painted, squares * squares * 40 * 40, `pixels painted for ${squares} squares a side`);
});
