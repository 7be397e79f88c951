check("it prints the 168 primes below 1000", || {
    run_to_end();
    let printed = console().split();
    expect_equal(printed.len(), 168);
    expect_equal(printed.extract(0, 6), ["2", "3", "5", "7", "11", "13"]);
    expect_equal(printed[167], "997");
});
