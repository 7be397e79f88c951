fn run(place, value) {
    for n in 0..8 { set_register(`d${n}`, 0x5A5A5A5A); }
    set_byte(place, value);
    run_to_end();
}

check_each("widens an unsigned byte", 5, [0, 7, 127, 128, 255], |age| {
    run("age", age);
    expect_equal(long("long_age"), age, `long_age, for an age of ${age}`);
});

check_each("widens a signed byte", 5, [21, 127, -1, -40, -128], |degrees| {
    run("degrees", degrees);
    expect_equal(signed(long("long_degrees"), 32), degrees, `long_degrees, for ${degrees}`);
});
