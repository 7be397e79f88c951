fn finds(n, preserved) {
    let pair = [0, 1];
    for step in 0..n { pair = [pair[1], pair[0] + pair[1]]; }
    push_word(n);
    let after = call_routine("fibonacci", #{ d0: 0x5A5A5A5A }, preserved);
    expect_equal(after.d0, pair[0], `D0, for ${n}`);
}

check_each("0 and 1", 2, [0, 1], |n| finds(n, ""));
check_each("larger numbers", 4, [2, 3, 10, 18], |n| finds(n, ""));
check("preserves the other registers", 2, || finds(6, "d1-d7/a0-a6"));
check("calls itself", 2, || {
    let used = measure(|| finds(8, ""));
    expect(used.call_depth >= 7, "fibonacci(8) should go at least 7 calls deep");
});
