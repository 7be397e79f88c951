fn clamps(value, lowest, highest) {
    set_word("value", value);
    set_word("lowest", lowest);
    set_word("highest", highest);
    run_to_end();
    let wanted = min(max(value, lowest), highest);
    let what = `result, for ${value} within ${lowest} to ${highest}`;
    expect_equal(signed(word("result"), 16), wanted, what);
}

check_each("a value within the bounds stays", 3, [10, 55, 90], |value| clamps(value, 10, 90));
check("a value above them is lowered", 2, || clamps(random(200, 999), 10, random(50, 150)));
check("a value below them is raised", 2, || clamps(random(1, 9), random(10, 40), 90));
check_each("negative numbers", 3, [-300, -5, 300], |value| clamps(value, -20, 100));
