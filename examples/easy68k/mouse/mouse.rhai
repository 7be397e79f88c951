const RED = 0xE84040;

move_mouse(100, 20);
press("mouse-left");
move_mouse(100, 200);
run_frames(2);

check("dragging paints in the chosen colour", || {
    hold("mouse-left");
    move_mouse(300, 200);
    run_frames(2);
    expect_equal(find_colour(RED, 0, 100, 640, 300), #{ x: 97, y: 197, width: 207, height: 7 });
});

check("the right button fills", || {
    press("mouse-right");
    expect_equal(pixel(600, 400), RED);
});
