fn finds(a, b, preserved) {
    let wanted = a;
    let rest = b;
    while rest != 0 {
        let remainder = wanted % rest;
        wanted = rest;
        rest = remainder;
    }
    let after = call_routine("gcd", #{ d0: a, d1: b }, preserved);
    expect_equal(after.d0, wanted, `D0, for ${a} and ${b}`);
}

check_each("finds the divisor", 4, [[1071, 462], [12, 18], [17, 5], [65535, 255]], |pair| {
    finds(pair[0], pair[1], "")
});
check_each("finds it for random numbers", 3, [2, 7, 30], |factor| {
    finds(factor * random(1, 2000), factor * random(1, 2000), "")
});
check("preserves the other registers", 3, || finds(84, 36, "d1-d7/a0-a6"));
