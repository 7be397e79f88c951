fn reports(numbers) {
    for n in numbers + [0] { type_text(`${n}` + "\n"); }
    run_to_end();
    let total = numbers.reduce(|sum, n| sum + n, 0);
    let wanted = [`Count: ${numbers.len()}`, `Total: ${total}`];
    let found = find_all(console(), #"(Count|Total): -?\d+"#);
    expect_equal(found, wanted, `what is printed for ${numbers}`);
}

check("10, 20 and 30", 3, || reports([10, 20, 30]));
check("large and negative numbers", 3, || reports([random(70000, 99999), random(-99, -1), 65536]));
check("0 at once", 2, || reports([]));
check("the total is on a line of its own", 2, || {
    reports([5]);
    expect_match(console(), #"\nTotal"#, "what is printed");
});
