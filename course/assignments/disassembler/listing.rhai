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

// Loads a source beside the program, at $9000, and gives the address of its last word.
fn load_case(file) {
    load(#{ data: [file] });
    // Memory that nothing was loaded into holds $FF.
    let last = 0x9100;
    while word(last) == 0xFFFF { last -= 2; }
    last
}

// The program must print the instructions of a source just as they are written there.
fn expect_source(file, last) {
    let written = find_all(read_teacher_file(file), #"\S[^\r\n]*"#);
    let lines = of_range(0x9000, last);
    for index in 0..written.len() - 2 {
        let wanted = replace_all(written[index + 1], " +", " ");
        let found = if index < lines.len() { lines[index].sub_string(9) } else { "" };
        expect_equal(found, wanted, `instruction ${index + 1} of ${file}`);
    }
    expect_equal(lines.len(), written.len() - 2, `the number of lines for ${file}`);
}

fn decodes(file) {
    expect_source(file, load_case(file));
}
