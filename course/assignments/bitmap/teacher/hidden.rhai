import "bmp" as bmp;

limit(#{ cycles: 5000000 });

check_each("parts past an edge", 12, [[5, 0], [0, 4], [9, 0]], |corner| {
    bmp::draws(bmp::make(8, 6, 24, 54), corner[0], corner[1], 6, 5, "")
});
check("a longer header", 5, || bmp::draws(bmp::make(4, 3, 24, 138), 0, 0, 4, 3, ""));
check("more than 255 pixels across", 4, || bmp::draws(bmp::make(260, 2, 24, 54), 250, 0, 10, 2, ""));
check("a part with 32 bits a pixel", 4, || bmp::draws(bmp::make(7, 5, 32, 54), 3, 2, 2, 2, ""));

load("game.X68");
check_each("the square stops at the edge", 10, [["left", 0], ["right", 53]], |way| {
    run_frames(10);
    press(way[0], 60);
    expect_equal(bmp::square(), #{ x: way[1], count: 64 }, "the square");
    bmp::expect_boat();
});
