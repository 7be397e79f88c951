// What the public and the hidden checks share.

// Types a range of addresses, and gives the lines that are printed, with single spaces.
fn of_range(first, last) {
    type_text(first.to_hex() + "\n" + last.to_hex() + "\n");
    for page in 0..10 {
        run_to_input();
        if matches(console(), "(?i)again") { break; }
        type_text("\n");
    }
    printed()
}

fn printed() {
    let lines = find_all(console(), #"[0-9A-F]{8}[ \t]+[A-Z][^\r\n]*"#);
    lines.map(|line| replace_all(replace_all(line, #"\s+"#, " "), " $", ""))
}

// Loads a source beside the program, which must print its instructions just as they are written.
fn decodes(file) {
    let code = load_data(file);
    let lines = of_range(code.start, code.end - 2);
    // The first line is ORG, and the last is END.
    let written = find_all(read_teacher_file(file), #"\S[^\r\n]*"#);
    for index in 0..written.len() - 2 {
        let wanted = replace_all(written[index + 1], " +", " ");
        let found = if index < lines.len() { lines[index].sub_string(9) } else { "" };
        expect_equal(found, wanted, `instruction ${index + 1} of ${file}`);
    }
    expect_equal(lines.len(), written.len() - 2, `the number of lines for ${file}`);
}
