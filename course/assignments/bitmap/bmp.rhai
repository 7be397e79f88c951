// What the public and the hidden checks share.

fn lowest_first(value) {
    [value & 0xFF, (value >> 8) & 0xFF, (value >> 16) & 0xFF, value >> 24]
}

// Puts a BMP of random colours at $40000, and gives its rows from the top.
fn make(width, height, bits, header_size) {
    let file = [0x42, 0x4D];
    file.pad(10, 0);
    for field in [header_size, header_size - 14, width, height, (bits << 16) + 1] {
        file += lowest_first(field);
    }
    file.pad(header_size, 0);
    let rows = [];
    for y in 0..height {
        let row = [];
        for x in 0..width {
            row.push(random(1, 0xFFFFFF));
            file += lowest_first(row[x] + 0xFF000000).extract(0, bits / 8);
        }
        while (file.len() - header_size) % 4 != 0 { file.push(0); }
        rows.insert(0, row);
    }
    set_bytes(0x40000, file);
    rows
}

// Has a part of that BMP drawn somewhere, and looks at every pixel. Gives what the call measured.
fn draws(rows, left, top, width, height, preserved) {
    let screen_x = random(1, 300);
    let screen_y = random(1, 200);
    for argument in [screen_y, screen_x, height, width, top, left] { push_word(argument); }
    push_long(0x40000);
    let used = measure(|| call_routine("draw_part", #{}, preserved));

    let columns = max(0, min(width, rows[0].len() - left));
    let lines = max(0, min(height, rows.len() - top));
    for y in 0..lines {
        for x in 0..columns {
            let found = pixel(screen_x + x, screen_y + y);
            if found == rows[top + y][left + x] { continue; }
            let what = `RRGGBB at (${x}, ${y}) of a part of ${width} by ${height}`;
            expect_equal(found.to_hex(), rows[top + y][left + x].to_hex(), what);
        }
    }
    expect_equal(640 * 480 - find_colour(0x000000).count, columns * lines, "the pixels painted");
    used
}

fn square() {
    find_colour(0xFF00FF, 0, 0, 100, 100)
}

// The boat must show all around the square. Three of its rows stand for the rest.
fn expect_boat() {
    let file = read_teacher_bytes("boat.bmp");
    let left = square().x;
    for y in [0, 24, 47] {
        for x in 0..61 {
            if y == 24 && x in left..left + 8 { continue; }
            let at = file[10] + (47 - y) * 184 + x * 3;
            let wanted = (file[at + 2] << 16) | (file[at + 1] << 8) | file[at];
            if pixel(x, y) != wanted { fail(`the boat is missing at (${x}, ${y})`); }
        }
    }
}
