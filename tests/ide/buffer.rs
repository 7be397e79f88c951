//! The text under the editor.

use std::ops::Range;

use trap15::ide::text::{Buffer, Finder, Indent, Motion, Query, TabStops, Vertical};
use trap15_analysis::Language;
use trap15_asm::Dialect;

fn buffer(text: &str) -> Buffer {
    Buffer::new(text, TabStops::Every(4))
}

/// In `before` and `after`, `|` is the caret and `[` the other end of the selection.
#[track_caller]
fn check(before: &str, act: impl FnOnce(&mut Buffer), after: &str) {
    let position =
        |mark: char, other: char| before.replace(other, "").chars().position(|c| c == mark);
    let caret = position('|', '[').unwrap();
    let mut buffer = buffer(&before.replace(['|', '['], ""));
    buffer.select(Range { start: position('[', '|').unwrap_or(caret), end: caret });
    act(&mut buffer);
    let (mut text, selection) = (buffer.text().clone(), buffer.selection());
    text.insert_char(selection.caret, '|');
    if !selection.is_empty() {
        text.insert_char(selection.anchor + usize::from(selection.anchor > selection.caret), '[');
    }
    assert_eq!(text.to_string(), after);
}

#[test]
fn a_new_line_is_indented_as_the_instructions_are() {
    check("  nop|", Buffer::new_line, "  nop\n  |");
    check("      nop\nloop:|", Buffer::new_line, "      nop\nloop:\n      |");
    check("* remark|", Buffer::new_line, "* remark\n|");
    check("  nop\n  |", Buffer::new_line, "  nop\n\n  |");
    check("|loop:", Buffer::new_line, "\n|loop:");
}

#[test]
fn the_lines_inside_a_block_comment_follow_edits() {
    let mut buffer = buffer(" nop\n rem\nwords\n erem\n rts\n");
    let inside = |buffer: &Buffer| -> Vec<usize> {
        (0..5)
            .filter(|&line| {
                buffer.state_before(line, Language::Assembly(Dialect::Devpac)).is_in_comment()
            })
            .collect()
    };
    assert_eq!(inside(&buffer), [2, 3]);
    buffer.replace(1..4, "rem");
    assert_eq!(inside(&buffer), [1, 2, 3]);
}

#[test]
fn tab_and_backspace_go_by_tab_stops() {
    check("ab|", Buffer::tab, "ab  |");
    check("a\n\tb\n|", Buffer::tab, "a\n\tb\n\t|");
    check("      |x", Buffer::backspace, "    |x");
    check("a   |x", Buffer::backspace, "a  |x");
    let by_fields = |buffer: &mut Buffer| {
        buffer.tab_stops = TabStops::Fields;
        buffer.tab();
        buffer.type_text("nop");
        buffer.tab();
    };
    check("|", by_fields, "            nop     |");
}

#[test]
fn blocks_are_indented_and_commented() {
    check("[a\n\n b\n|c", Buffer::tab, "[    a\n\n    b\n|c");
    check("[\ta\n  b|", |b| b.outdent(Indent::Space), "[   a\n b|");
    check("[\t\ta\n  b|", |b| b.outdent(Indent::TabStop), "[\ta\nb|");
    check("[a\n; b|", |b| b.toggle_comment(&["*", ";"]), "[*a\n*; b|");
    check("[*a\n ;b|", |b| b.toggle_comment(&["*", ";"]), "[a\n b|");
    check("* = $801|", |b| b.toggle_comment(&[";", "//"]), ";* = $801|");
    check(" // a|", |b| b.toggle_comment(&[";", "//"]), "  a|");
    check("a|b", Buffer::duplicate_lines, "ab\na|b");
}

#[test]
fn overtype_stops_at_the_end_of_the_line() {
    let overtype = |buffer: &mut Buffer| {
        buffer.overtype = true;
        buffer.type_text("xyz");
    };
    check("a|é\nc", overtype, "axyz|\nc");
}

#[test]
fn the_caret_keeps_its_column_past_short_lines_and_tabs() {
    let down_twice = |buffer: &mut Buffer| (0..2).for_each(|_| buffer.move_caret(Motion::Lines(1)));
    check("abcde|f\nx\n\tyz", down_twice, "abcdef\nx\n\ty|z");
    check("move.l  d0|,d1", |b| b.move_caret(Motion::WordLeft), "move.l  |d0,d1");
    check("  no|p", |b| b.extend_selection(Motion::LineStart), "  |no[p");
}

#[test]
fn replacing_honours_words_case_and_groups() {
    let replace = |query: Query, with: &'static str| {
        move |buffer: &mut Buffer| buffer.edit(Finder::new(&query).unwrap().edits(buffer, with))
    };
    let query = |text: &str| Query { text: text.into(), ..Query::default() };
    check("|é d0 D0 d01", replace(Query { whole_word: true, ..query("d0") }, "$1"), "|é $1 $1 d01");
    check("|d0 D0", replace(Query { match_case: true, ..query("d0") }, "x"), "|x D0");
    check("|d0\nd7", replace(Query { regex: true, ..query(r"^d(\d)") }, "a$1"), "|a0\na7");
}

#[test]
fn lines_are_followed_through_edits() {
    let mut buffer = buffer("a\n  b\nc\nd\n");
    let start = buffer.revision();
    let lines = |buffer: &Buffer| [0, 1, 2, 3].map(|line| buffer.line_now(start, line));
    buffer.replace(4..4, "\n  ");
    assert_eq!(lines(&buffer), [0, 2, 3, 4], "Enter before the text of a line moves it down");
    buffer.replace(1..1, "\n");
    assert_eq!(lines(&buffer), [0, 3, 4, 5], "Enter after it does not");
    assert_eq!([1, 3].map(|line| buffer.line_then(start, line)), [None, Some(1)]);
    buffer.set_text("new\na\n\n  \n  b\nd\n");
    assert_eq!(lines(&buffer), [1, 4, 5, 5], "a deleted line gives way to the next");
}

fn random_text(random: &mut fastrand::Rng) -> String {
    let pieces = ["a", "move", " ", "\t", "\n", "\n", "*", ";", "é", "漢", "😀", "\r\n"];
    (0..random.usize(0..8)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

fn random_step(random: &mut fastrand::Rng, buffer: &mut Buffer) {
    use Motion::{End, Left, LineEnd, LineStart, Lines, Right, Start, WordLeft, WordRight};
    let motions =
        [Left, Right, WordLeft, WordRight, Lines(-1), Lines(3), LineStart, LineEnd, Start, End];
    let motion = motions[random.usize(..motions.len())];
    let by = if random.bool() { Indent::TabStop } else { Indent::Space };
    let end = buffer.text().len_chars();
    match random.u8(..17) {
        0 | 1 => buffer.type_text(&random_text(random)),
        2 => buffer.paste(&random_text(random)),
        3 => buffer.delete(motion),
        4 => buffer.backspace(),
        5 => buffer.new_line(),
        6 => buffer.tab(),
        7 => buffer.indent(by),
        8 => buffer.outdent(by),
        9 => buffer.toggle_comment(&["*", ";"]),
        10 => buffer.duplicate_lines(),
        11 => buffer.move_caret(motion),
        12 => buffer.extend_selection(motion),
        13 => buffer.select(random.usize(..=end)..random.usize(..=end)),
        14 => buffer.overtype ^= true,
        15 => buffer.edit(
            Finder::new(&Query { text: "a".into(), ..Query::default() })
                .unwrap()
                .edits(buffer, "\n"),
        ),
        _ => {
            let old = buffer.text().to_string();
            let change = |line: &str| {
                [line.to_owned(), line.repeat(2), random_text(random)][random.usize(..3)].clone()
            };
            let new: String = old.split_inclusive('\n').take(30).map(change).collect();
            buffer.set_text(&new);
            assert_eq!(*buffer.text(), new);
        }
    }
}

#[test]
fn random_edits_and_undos_restore_the_text() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let original = random_text(&mut random).repeat(4);
        let (mut buffer, mut saved) = (buffer(&original), original.clone());
        let mut seen = vec![original.clone()];
        for _ in 0..60 {
            let before = buffer.text().to_string();
            match random.u8(..10) {
                0 if buffer.undo() => {
                    assert!(seen.contains(&buffer.text().to_string()), "seed {seed}")
                }
                1 if buffer.undo() => {
                    assert!(buffer.redo() && *buffer.text() == before, "seed {seed}")
                }
                2 => {
                    buffer.set_saved(true);
                    saved = before;
                }
                _ => random_step(&mut random, &mut buffer),
            }
            seen.push(buffer.text().to_string());
            assert!(
                buffer.is_modified() || *buffer.text() == saved,
                "seed {seed}: edits look saved"
            );
        }
        while buffer.redo() {}
        let last = buffer.text().to_string();
        while buffer.undo() {}
        assert_eq!(*buffer.text(), original, "seed {seed}");
        while buffer.redo() {}
        assert_eq!(*buffer.text(), last, "seed {seed}");
    }
}

#[test]
fn a_long_text_can_be_replaced_by_its_own_lines_in_another_order() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lines: Vec<_> = (0..20_000).map(|n| format!(" dc.w {}\n", n % 5000)).collect();
    let mut buffer = buffer(&lines.concat());
    random.shuffle(&mut lines);
    buffer.set_text(&lines.concat());
    assert!(*buffer.text() == lines.concat());
}

#[test]
fn lines_move_with_their_selection_and_stop_at_the_ends() {
    check("a\n[b\nc|", |b| b.move_lines(Vertical::Up), "[b\nc|\na");
    check("[a\n|bb\nc", |b| b.move_lines(Vertical::Down), "bb\n[a\n|c");
    check("[a\n|b", |b| b.move_lines(Vertical::Down), "b\n[a|");
    check("a|\nb", |b| b.move_lines(Vertical::Up), "a|\nb");
    check("a\nb|", |b| b.move_lines(Vertical::Down), "a\nb|");
}
