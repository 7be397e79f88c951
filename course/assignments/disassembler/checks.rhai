import "listing" as listing;

limit(#{ cycles: 5000000 });

check("NOP and RTS", 3, || listing::decodes("cases/plain.X68"));
check("MOVE, MOVEA and MOVEQ", 10, || listing::decodes("cases/moves.X68"));
check("MOVEM", 5, || listing::decodes("cases/lists.X68"));
check("ADD, ADDA, ADDQ and SUB", 10, || listing::decodes("cases/arithmetic.X68"));
check("AND, OR and NOT", 5, || listing::decodes("cases/logic.X68"));
check("shifts", 10, || listing::decodes("cases/shifts.X68"));
check("branches, JSR and LEA", 10, || listing::decodes("cases/jumps.X68"));
check("other words are data", 5, || listing::decodes("cases/data.X68"));

check_each("refuses a bad range, and starts over", 3, ["9001\n", "90G0\n", "9004\n9000\n"], |typed| {
    expect_match(listing::reply_to(typed), "(?i)invalid", "what is printed");
    listing::decodes("cases/plain.X68");
});

check("waits after 20 lines", 2, || {
    for line in 0..30 { set_word(0x9000 + 2 * line, 0x4E71); }
    let lines_after = |typed| listing::lines_in(listing::reply_to(typed)).len();
    expect_equal(lines_after.call("9000\n903A\n"), 20, "the lines before Enter");
    expect_equal(lines_after.call("\n"), 10, "the lines after Enter");
});

check("Y starts over", 2, || {
    listing::decodes("cases/plain.X68");
    type_text("Y\n");
    listing::decodes("cases/plain.X68");
});

check("begins at $1000, and uses only tasks 0 to 14", 5, || {
    let used = measure(|| {
        listing::decodes("cases/plain.X68");
        type_text("N\n");
        run_to_end();
    });
    expect_equal(code_start().to_hex(), "1000", "the address of the first instruction");
    expect_equal(used.tasks.filter(|task| task > 14), [], "the tasks above 14");
});
