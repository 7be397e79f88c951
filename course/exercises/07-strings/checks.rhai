fn run(message) {
    set_word("length", 0x5A5A);
    set_text("message", message);
    run_to_end();
}

fn capitalises(message) {
    run(message);
    expect_equal(text("message"), message.to_upper(), `message, which was "${message}"`);
}

check_each("makes capitals", 4, ["quiet", "az"], |message| capitalises(message));
check_each("leaves the rest", 3, ["Route 66, East", "@a[ `z{~"], |message| capitalises(message));
check_each("counts the characters", 3, ["", "x", "twenty-one characters"], |message| {
    run(message);
    expect_equal(word("length"), message.len(), `the length of "${message}"`);
});
