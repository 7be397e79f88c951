// Runs the program with a random value at `given`, and gives that value.
fn run() {
    let given = random(1, 999999);
    set_long("given", given);
    run_to_end();
    given
}

check("D0 holds 42", 2, || {
    run();
    expect_equal(register("d0"), 42, "D0");
});

check("D1 holds the value at given", 4, || {
    let given = run();
    expect_equal(register("d1"), given, `D1, with ${given} at given`);
});

check("answer holds the same value", 4, || {
    let given = run();
    expect_equal(long("answer"), given, `answer, with ${given} at given`);
});
