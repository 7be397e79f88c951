// What the public and the hidden checks share.

// Types the text, and gives what the program prints from then until it wants more.
fn reply_to(typed) {
    run_to_input();
    let before = console().len();
    type_text(typed);
    run_to_input();
    console().sub_string(before)
}

// Types a range of addresses, and gives the lines that are printed.
fn of_range(first, last) {
    let printed = reply_to(first.to_hex() + "\n" + last.to_hex() + "\n");
    for page in 0..10 {
        if matches(printed, #"(?i)again *\?"#) { break; }
        printed += reply_to("\n");
    }
    lines_in(printed)
}

// The lines that show an instruction, with single spaces.
fn lines_in(printed) {
    let lines = find_all(printed, #"[0-9A-F]{8}[ \t]+[A-Z][^\r\n]*"#);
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
