import "listing" as listing;

limit(#{ cycles: 5000000 });

check("a whole program", 10, || listing::decodes("teacher/cases/mixed.X68"));
check("a count of 8", 3, || listing::decodes("teacher/cases/eights.X68"));
check("long branches backwards", 3, || listing::decodes("teacher/cases/far.X68"));
check("modes that are not allowed", 4, || listing::decodes("teacher/cases/illegal.X68"));

check_each("random moves, with their addresses", 10, [0x9000, 0x7ABC0], |first| {
    let code = [];
    for instruction in 0..12 {
        let destination = (random(0, 7) << 9) | (random_choice([0, 2, 3, 4]) << 6);
        code.push((random(2, 3) << 12) | destination | (random(0, 4) << 3) | random(0, 7));
    }
    let list = || {
        set_words(first, code);
        listing::of_range(first, first + 22)
    };
    expect_equal(list.call(), with_solution(list), "the listing");
});
