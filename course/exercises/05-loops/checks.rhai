fn adds(numbers) {
    set_long("sum", 0x5A5A5A5A);
    set_word("count", numbers.len());
    // The word after the list must not be counted.
    set_words("numbers", numbers + [1000]);
    run_to_end();
    let wanted = numbers.reduce(|sum, n| sum + n, 0);
    expect_equal(signed(long("sum"), 32), wanted, `the sum of ${numbers}`);
}

fn some(count, lowest, highest) {
    let numbers = [];
    for n in 0..count { numbers.push(random(lowest, highest)); }
    numbers
}

check_each("adds small numbers", 4, [1, 2, 5, 12], |count| adds(some(count, 1, 99)));
check("adds negative numbers", 2, || adds(some(6, -99, -1)));
check("a sum that needs a long", 2, || adds(some(8, 20000, 32767)));
check("an empty list", 2, || adds([]));
