//! The short cut through the second pass against the full passes, which a listing always takes.

use fastrand::Rng;
use trap15_asm::{Dialect, Options};

use crate::random::pick;
use crate::{build, build_with, prg};

const MACROS: &str = "\
    !macro m .x {lda .x}
    !macro nested .x {+m .x+1 : !word .x : bne + : nop\n+}
    !macro global g {lda g}
    !macro twice .x, .x {lda .x}
    !macro store ~.x, .y {!set .x = .y}";

const COMMON: &str = "lda ?|lda ?,x|lda #<(?)|jmp ?|lda+2 ?|!32 ?|!be24 1,?|!tx \"ab\",<(?)|+m ?|\
    +nested ?|bne +|bne -|+|-|nop|!for i,0,1 {lda ?}|!pseudopc $2000 {jmp ?}|!zone|* = $1000,overlay";

/// Each of these can make a second pass differ from the first.
const HAZARDS: &str = "!set v=?|!set v=?|!set v=$0005|!set v=\"s\"|!set v+2=3|!set a=2|a=2|a=$0002|\
    b=?|!ifndef a {a=?}|!ifndef b {a=2}|!ifdef a {lda #1} else {lda #2}|!ifndef b {!byte 1} else {!byte 2}|!skip 2|!initmem 7|\
    !fill 2,<(?)|!xor 1 {jmp ?}|+global ?|lda g|+twice ?,?|+store ~v,?|!byte is_number(b)|\
    !byte [b,1][1]|!32 [?,2]|!cpu 65816 {!al {lda #?}}|!pseudopc $2000 {p jmp &p+b}|!warn ?";

fn program(rng: &mut Rng) -> String {
    let mut lines: Vec<_> = (0..rng.usize(1..5)).map(|_| pick(rng, COMMON, 2)).collect();
    let definitions =
        ["a|a=2|!ifndef a {a=2}|a=$0002|a=b+1|a=<b|a+2=b", "b|b|b=300|b=1.5", ".l|.l=a"];
    for choices in definitions.into_iter().chain([HAZARDS; 3].into_iter().take(rng.usize(..=3))) {
        lines.insert(rng.usize(..=lines.len()), pick(rng, choices, 1));
    }
    let variable = pick(rng, "!set v=1|!set v=1|!set v=1|", 0);
    format!("{MACROS}\n{variable}\n-\n{}\n+", lines.join("\n"))
}

/// Gives whether the source assembles.
fn compare(source: &str) -> bool {
    let full = Options { listing: true, ..Options::new(Dialect::Acme) };
    let (quick, slow) = (build(source), build_with(source, &full));
    assert_eq!(quick.report(), slow.report(), "{source}");
    assert_eq!(quick.program, slow.program, "{source}");
    assert_eq!(quick.symbols, slow.symbols, "{source}");
    assert_eq!(quick.map.entries(), slow.map.entries(), "{source}");
    !quick.has_errors()
}

#[test]
fn patching_gives_what_the_full_passes_give() {
    let mut rng = Rng::with_seed(3);
    let assembled = (0..20_000).filter(|_| compare(&program(&mut rng))).count();
    assert!(assembled > 5000, "only {assembled} programs got as far as patches");
}

#[test]
fn so_it_does_where_only_a_second_pass_shows_the_truth() {
    for (source, assembles) in [
        ("x = later\nx = 5\nlda #x\nlater = $0005", false),
        ("!cpu 65816\nlda later\nlater = $000005\nnop", true),
        ("!byte is_number(v)\n!set v = \"s\"\njmp end\nend", true),
        ("lda v\n!set v = \"s\"\n!set v = 1", true),
        ("x = end\njmp y\ny = x\nend", true),
    ] {
        assert_eq!(compare(source), assembles, "{source}");
    }
}

#[test]
fn a_long_file_is_read_again_when_its_end_calls_for_a_second_pass() {
    let lines = "jmp end\n".repeat(2000);
    let patched = prg(&build(&format!("{lines}end !byte 2")));
    let ending = "!ifdef later {!byte 2} else {!byte 1}\nlater = 1";
    assert_eq!(prg(&build(&format!("{lines}end {ending}"))).data, patched.data);
    assert_eq!(patched.data[5997..], [0x4C, 0x70, 0x27, 2]);
}

#[test]
fn a_mistake_far_into_a_file_has_its_own_line() {
    let assembly = build(&format!("{}!zone {{\nnop\n", "nop\n".repeat(1000)));
    assert_eq!(assembly.report(), "main.a:1002:7: error: this block is never closed\n");
}
