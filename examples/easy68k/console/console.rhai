check("halving the range wins within seven guesses", || {
    let low = 1;
    let high = 100;
    for guesses in 1..=7 {
        let guess = (low + high) / 2;
        type_text(`${guess}` + "\n");
        run_frames(1);
        if halted() {
            expect_contains(console(), `Guesses: ${guesses}`);
            break;
        }
        if console().ends_with("Higher.\nYour guess? ") { low = guess + 1; } else { high = guess - 1; }
    }
    expect(halted(), "the number was not found");
});
