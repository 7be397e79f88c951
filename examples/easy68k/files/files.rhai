check("it counts three runs, and then starts over", || {
    write_file("runs.dat", "");
    for count in [1, 2, 3, 1, 2, 3] {
        load("files.X68");
        run_to_end();
        expect_equal(console(), `This is run number ${count}`);
    }
});
