//! Seeded random sources.

use fastrand::Rng;
use trap15_asm::{Dialect, Options};

use crate::{build, build_with, hex, prg, reference};

/// One of the `|`-separated `choices`, with an expression for each `?` in it.
fn pick(rng: &mut Rng, choices: &str, depth: u32) -> String {
    let choices: Vec<_> = choices.split('|').collect();
    let mut pieces = choices[rng.usize(..choices.len())].split('?');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| text + &expression(rng, depth) + piece)
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    match depth > 0 && rng.bool() {
        true => {
            pick(rng, "< ?|> ?|- ?|(?)|int(?)|? + ?|? - ?|? * ?|? & ?|? >> 1|? == ?", depth - 1)
        }
        false => pick(rng, "a|b|v|.l|1|200|256|$0012|'a'|*|1.5", 0),
    }
}

fn program(rng: &mut Rng) -> String {
    let statements =
        "lda ?|lda ?,x|ldx ?,y|jmp ?|!32 ?|+m ?|!set v=?|!for i,0,1 {lda ?}|!align 3,1";
    let mut lines: Vec<_> = (0..rng.usize(1..6)).map(|_| pick(rng, statements, 2)).collect();
    for definitions in ["a|a=2|a=$0002|a=<b", "b|b=3|b=300", ".l|.l=4", "!set v=1"] {
        lines.insert(rng.usize(..=lines.len()), pick(rng, definitions, 0));
    }
    format!("!macro m .x {{lda .x}}\n{}", lines.join("\n"))
}

#[test]
fn mutated_sources_never_panic_and_point_inside_their_lines() {
    let splinters = "{|}|\"|'|\\|(|)|[|]|,|:|;|\n|\r|é|\0|+|-|~|&|@|.|#|$|%|*=|!if |!ifdef a |else |\
        !zone |!pseudopc |!tx |!skip |!eof|!for i in |!set |!macro n |top |!cpu 65816:|99999999999999999999";
    let options = Options { cross_references: true, listing: true, ..Options::new(Dialect::Acme) };
    let mut rng = Rng::with_seed(1);
    for _ in 0..10_000 {
        let mut source = program(&mut rng);
        for _ in 0..rng.usize(1..6) {
            let at = source.floor_char_boundary(rng.usize(..=source.len()));
            let end = source.ceil_char_boundary(at + rng.usize(..3));
            source.replace_range(at..end, &pick(&mut rng, splinters, 0));
        }
        let assembly = build_with(&source, &options);
        let names = assembly.symbols.iter().flat_map(|it| it.uses.iter().chain(&it.definition));
        for span in names.chain(assembly.diagnostics.iter().map(|it| &it.span)) {
            let line = assembly.line_text(span.line).unwrap_or("");
            assert!(line.get(span.columns()).is_some(), "{source:?} {span:?}");
        }
    }
}

#[test]
#[ignore = "needs the acme program"]
fn random_programs_give_the_bytes_that_acme_gives() {
    let mut rng = Rng::with_seed(2);
    let mut compared = 0;
    for source in (0..1000).map(|_| program(&mut rng)) {
        if let Some(expected) = reference("random", &source) {
            assert_eq!(hex(&prg(&build(&source)).data), expected, "{source}");
            compared += 1;
        }
    }
    assert!(compared > 500);
}
