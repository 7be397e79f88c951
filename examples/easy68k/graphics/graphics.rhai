check("the ball is drawn where it is, and stays in the window", || {
    for look in 0..10 {
        let before = word("ball_x");
        run_frames(31);
        let ball = find_colour(0x30A0C8);
        expect_equal([ball.x, ball.y], [word("ball_x") + 1, word("ball_y") + 1]);
        expect_equal([ball.width, ball.height], [47, 47]);
        expect(word("ball_x") != before, "the ball has not moved");
    }
});
