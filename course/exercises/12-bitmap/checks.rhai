fn lowest_first(value) {
    [value & 0xFF, (value >> 8) & 0xFF, (value >> 16) & 0xFF, value >> 24]
}

// Puts a BMP of random colours in memory, has it drawn, and looks at every pixel.
fn draws(width, height, header_size, preserved) {
    let file = [0x42, 0x4D];
    file.pad(10, 0);
    for field in [header_size, header_size - 14, width, height, 0x180001] { file += lowest_first(field); }
    file.pad(header_size, 0);
    let rows = [];
    for y in 0..height {
        let row = [];
        for x in 0..width {
            row.push(random(1, 0xFFFFFF));
            file += lowest_first(row[x]).extract(0, 3);
        }
        file.pad(file.len() + width % 4, 0);
        rows.insert(0, row);
    }
    set_bytes(0x20000, file);

    let left = random(1, 300);
    let top = random(1, 200);
    call_routine("draw_bmp", #{ a0: 0x20000, d1: left, d2: top }, preserved);
    for y in 0..height {
        for x in 0..width {
            let what = `RRGGBB at (${x}, ${y}) of a picture of ${width} by ${height}`;
            expect_equal(pixel(left + x, top + y).to_hex(), rows[y][x].to_hex(), what);
        }
    }
    expect_equal(640 * 480 - find_colour(0x000000).count, width * height, "the pixels painted");
}

check("one pixel", 1, || draws(1, 1, 54, ""));
check("one row", 1, || draws(8, 1, 54, ""));
check("the right way up", 2, || draws(8, 6, 54, ""));
check_each("rows with padding", 3, [5, 6, 7], |width| draws(width, 4, 54, ""));
check("a longer header", 1, || draws(4, 3, 138, ""));
check("more than 255 pixels across", 1, || draws(260, 2, 54, ""));
check("preserves every register", 1, || draws(3, 3, 54, "d0-d7/a0-a6"));
