check("greets the world and gives its own size", || {
    run_to_end();
    let size = symbol("end") - symbol("start");
    expect_equal(console(), `Hello, world!` + "\n" + `Bytes in this program: ${size}` + "\n");
});

check("the greeting is on the screen, in white", || {
    run_to_end();
    expect_equal(find_colour(0xFFFFFF), #{ x: 33, y: 35 });
});
