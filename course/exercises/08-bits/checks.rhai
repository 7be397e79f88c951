check_each("swaps red and blue", 5, [0xFF0000, 0x0080FF, random(0x100000, 0xFFFFFF), 0x010203], |colour| {
    set_long("colour", colour);
    run_to_end();
    let wanted = ((colour & 0xFF) << 16) | (colour & 0xFF00) | (colour >> 16);
    expect_equal(long("swapped").to_hex(), wanted.to_hex(), `swapped, for hex ${colour.to_hex()}`);
});

check_each("counts the ones", 5, [0, 1, 0x80000000, 0xFFFFFFFF, random(2, 0xFFFFFFFF)], |pattern| {
    set_long("pattern", pattern);
    set_word("ones", 0x5A5A);
    run_to_end();
    let wanted = find_all(pattern.to_binary(), "1").len();
    expect_equal(word("ones"), wanted, `ones, for hex ${pattern.to_hex()}`);
});
