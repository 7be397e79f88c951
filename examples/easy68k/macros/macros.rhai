check("the table holds the squares", || {
    expect_equal(words("table", 10), [1, 4, 9, 16, 25, 36, 49, 64, 81, 100]);
});

check("they are printed", || {
    run_to_end();
    expect_contains(console(), "  9 squared is  81\n 10 squared is 100\n");
});
