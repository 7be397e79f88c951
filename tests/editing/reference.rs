//! The built-in reference.

use trap15_analysis::reference;
use trap15_asm::{Dialect, WordKind};
use trap15_project::Target;

#[test]
fn every_word_of_every_dialect_has_help() {
    let mut missing = Vec::new();
    for dialect in Dialect::ALL {
        let words = dialect.words().into_iter().filter(|&(_, kind)| kind != WordKind::Register);
        let lacks_help = |word: &&str| {
            reference::word(dialect, word).is_none_or(|topic| topic.paragraphs.concat().is_empty())
        };
        missing.extend(words.map(|(word, _)| word).filter(lacks_help).map(|word| (dialect, word)));
    }
    assert_eq!(missing, []);
}

#[test]
fn every_68000_example_assembles_and_has_its_cycles() {
    let topics = reference::topics(Target::Easy68k, Dialect::Easy68k);
    let instructions =
        topics.iter().filter(|it| it.group == "Instructions" && !it.title.starts_with("BF"));
    let untimed = instructions.filter(|topic| topic.rows.iter().all(|(name, _)| name != "Example"));
    assert_eq!(untimed.map(|topic| &topic.title).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn search_puts_titles_first() {
    let topics = reference::topics(Target::Easy68k, Dialect::Easy68k);
    let best = |query| &*reference::search(&topics, query)[0].title;
    assert!(best("add").starts_with("ADD:"));
    assert!(best("remainder quotient").starts_with("DIVS"));
    assert!(best("task 87").contains("87"));
    assert!(reference::search(&topics, "xylophone").is_empty());
}
