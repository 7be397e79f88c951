fn times(laps, lap_time, rest) {
    set_word("laps", laps);
    set_word("lap_time", lap_time);
    set_word("rest", rest);
    run_to_end();
    let total = laps * lap_time + rest;
    expect_equal(
        #{ minutes: word("minutes"), seconds: word("seconds") },
        #{ minutes: total / 60, seconds: total % 60 },
        `${laps} laps of ${lap_time} and a rest of ${rest}`
    );
}

check("4 laps of 75 and a rest of 30 take 5:30", 2, || times(4, 75, 30));
check_each("other short runs", 4, [1, 3, 8, 25], |laps| times(laps, random(50, 200), random(1, 99)));
check("a run of more than 65,535 seconds", 2, || times(900, random(100, 200), 45));
check("a rest that carries past 65,535 seconds", 2, || times(655, 100, random(40, 99)));
