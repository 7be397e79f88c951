//! What the later passes see.

use crate::{build, prg};

#[test]
fn a_second_pass_can_show_a_mistake_or_clear_a_doubt() {
    for (source, assembles) in [
        ("x = later\nx = 5\nlda #x\nlater = $0005", false),
        ("!cpu 65816\nlda later\nlater = $000005\nnop", true),
        ("!byte is_number(v)\n!set v = \"s\"\njmp end\nend", true),
        ("lda v\n!set v = \"s\"\n!set v = 1", true),
        ("x = end\njmp y\ny = x\nend", true),
    ] {
        assert_eq!(!build(source).has_errors(), assembles, "{source}");
    }
}

#[test]
fn a_symbol_that_is_defined_later_counts_as_defined_in_the_second_pass() {
    let source = "jmp end\nend !ifdef later {!byte 2} else {!byte 1}\nlater = 1";
    assert_eq!(prg(&build(source)).data, [0x4C, 0x03, 0x10, 2]);
}

#[test]
fn a_mistake_far_into_a_file_has_its_own_line() {
    let assembly = build(&format!("{}!zone {{\nnop\n", "nop\n".repeat(1000)));
    assert_eq!(assembly.report(), "main.a:1002:7: error: this block is never closed\n");
}

#[test]
fn the_symbol_list_has_the_global_numbers_and_can_be_included() {
    let source = "!sl \"game.sym\"\n!sl \"other\"\nwide = $0010\ntext = \"x\"\n.own jmp end\nend";
    let assembly = build(source);
    let [list] = &assembly.extra_files[..] else { panic!("{:?}", assembly.extra_files) };
    let text = str::from_utf8(&list.bytes).unwrap();
    assert_eq!((&*list.name, text), ("game.sym", "\twide+2\t= $10\t; unused\n\tend\t= $1003\n"));
    assert_eq!(prg(&build(&format!("{text}lda wide"))).data, [0xAD, 0x10, 0]);
}
