run_to_input();
run_frames(60);

for bell in [["1", 523], ["2", 659], ["3", 784]] {
    let key = bell[0];
    let pitch = bell[1];
    check(`key ${key} rings its bell`, || {
        type_text(key);
        run_frames(15);
        run_frames(15);
        expect_near(sound_pitch(), pitch, 15);
    });
}

check("q quits", || {
    type_text("q");
    run_to_end();
    expect_contains(console(), "ding dang dong dang ding");
});
