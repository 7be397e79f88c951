import "bmp" as bmp;

limit(#{ cycles: 5000000 });

check("a whole picture", 15, || {
    leaderboard("cycles", bmp::draws(bmp::make(8, 6, 24, 54), 0, 0, 8, 6, "").cycles);
});
check("a part of it", 15, || bmp::draws(bmp::make(8, 6, 24, 54), 2, 1, 4, 3, ""));
check_each("rows with padding", 6, [5, 6, 7], |width| {
    bmp::draws(bmp::make(width, 3, 24, 54), 0, 0, width, 3, "")
});
check("32 bits a pixel", 5, || bmp::draws(bmp::make(4, 3, 32, 54), 0, 0, 4, 3, ""));
check("preserves every register", 5, || {
    bmp::draws(bmp::make(4, 1, 24, 54), 0, 0, 4, 1, "d0-d7/a0-a6")
});
check("uses at most 128 bytes of stack", 4, || {
    let stack = bmp::draws(bmp::make(4, 1, 24, 54), 0, 0, 4, 1, "").stack;
    expect(stack <= 128, `it uses ${stack} bytes`);
});

load("game.X68");
check("the game shows its square", 5, || {
    run_frames(10);
    expect_equal(bmp::square(), #{ x: 24, y: 20, width: 8, height: 8 }, "the square");
    bmp::expect_boat();
});
check_each("the square moves, and leaves no trail", 10, [["left", -1], ["right", 1]], |way| {
    run_frames(10);
    press(way[0], 10);
    expect((bmp::square().x - 24) * way[1] > 0, `the square did not move ${way[0]}`);
    expect_equal(bmp::square().count, 64, "the pixels of the square's colour");
    bmp::expect_boat();
});
