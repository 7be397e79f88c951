//! Text that users type: the dialects, what the editor makes of them, and expressions.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use trap15_analysis::{Analysis, Cursor, Language, TabStops};
use trap15_asm::format::{hunk, listing, srecord};
use trap15_asm::{Assembly, Dialect, Layout, Line, MemoryFiles, Options};
use trap15_debugger::Expression;
use trap15_project::{Example, Target, TextFile};

use super::{Inputs, choices, rig, split};

/// Ends the assembly under way. An endless loop takes seconds to meet the limit, which a fuzzer
/// can spare itself by setting this; work that ignores the limit ignores this too.
pub static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// What follows this in an input is the file `part`.
const FILE_BREAK: char = '\x0C';

fn build(dialect: Dialect, text: &str, listing: bool, rng: &mut fastrand::Rng) -> Assembly {
    let (main, part) = text.split_once(FILE_BREAK).unwrap_or((text, "\n"));
    let files = MemoryFiles::new().with("main", main).with("part", part);
    CANCEL.store(false, Ordering::Relaxed);
    let options = Options {
        layout: if rng.bool() { Layout::Absolute } else { Layout::Relocatable },
        modules: (rng.u8(..8) == 0).then(|| "part".into()).into_iter().collect(),
        defines: vec![("given".into(), rng.i64(-2..3) << 30)],
        listing,
        cross_references: rng.u8(..4) > 0,
        cancel: Some(CANCEL.clone()),
        ..Options::new(dialect)
    };
    trap15_asm::assemble(Path::new("main"), &options, &files)
}

pub fn assemble(dialect: Dialect, input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let [mut assembly, listed] =
        [false, true].map(|listing| build(dialect, &text, listing, &mut choices(input)));
    check_assembly(&assembly);
    listing::write(&listed, "");
    check_same(&assembly, &listed);
    let size: u64 = assembly.program.sections().iter().map(|it| u64::from(it.size)).sum();
    if !assembly.has_errors() && size < 1 << 16 {
        hunk::read(&hunk::write(assembly.program.sections())).unwrap();
        assembly.relocate(&assembly.program.packed_bases(0x1000));
        if assembly.program.segments().iter().all(|segment| segment.bytes.len() < 1 << 16) {
            srecord::read(&srecord::write(&assembly.program)).unwrap();
        }
    }
    !assembly.has_errors()
}

/// Asking for a listing turns the assembler's shortcuts off, and must change nothing else.
fn check_same(quick: &Assembly, listed: &Assembly) {
    let reports = [quick, listed].map(Assembly::report);
    if reports.iter().any(|report| report.contains("limit") || report.contains("cancelled")) {
        return;
    }
    // A listing gives generated code rows of its own, so a line may draw a further message there.
    let faulty_lines = |built: &Assembly| -> BTreeSet<_> {
        built.diagnostics.iter().map(|said| said.span.line).collect()
    };
    assert_eq!(faulty_lines(quick), faulty_lines(listed), "{reports:#?}");
    assert_eq!(quick.has_errors(), listed.has_errors(), "{reports:#?}");
    if !quick.has_errors() {
        assert!(quick.program == listed.program, "the programs differ");
        assert_eq!(quick.symbols, listed.symbols);
    }
}

/// Every span must lie in its line, on the boundaries of characters.
pub fn check_assembly(assembly: &Assembly) {
    let names = assembly.symbols.iter().flat_map(|it| it.definition.iter().chain(&it.uses));
    for span in assembly.diagnostics.iter().map(|said| &said.span).chain(names).take(200) {
        let line = assembly.line_text(span.line).unwrap_or("");
        assert!(line.get(span.columns()).is_some(), "{span:?} is outside {line:?}");
    }
    for entry in assembly.map.entries().iter().take(200) {
        assembly.map.find(entry.address);
        assembly.map.statement_starts(entry.site);
    }
}

/// Decodes the input as a source file, and asks all that an editor would along some of its lines.
pub fn analyse(input: &[u8]) -> bool {
    let Ok(TextFile { text, .. }) = TextFile::decode(input, Default::default()) else {
        return false;
    };
    let rng = &mut choices(input);
    let dialect = Dialect::guess(&text).unwrap_or(Dialect::ALL[rng.usize(..3)]);
    let assembly = build(dialect, &text, false, rng);
    let analysis = Analysis::of_assembly(&assembly, Target::usual_for(dialect));
    let path = Path::new("main");
    analysis.outline_rows(path);
    for language in [Language::Assembly(dialect), Language::C, Language::Rhai, Language::Toml] {
        trap15_analysis::folds(language, text.lines());
    }
    let changes = trap15_analysis::format(dialect, &text, TabStops::Every(8));
    let formatted = trap15_analysis::apply_changes(&text, &changes);
    assert_eq!(formatted.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
    let lines: Vec<_> = text.lines().zip(1..).collect();
    for &(text, line) in rng.choose_multiple(&lines, 4) {
        assert!(dialect.tokens(text).iter().all(|token| text.get(token.bytes.clone()).is_some()));
        // The text may be ahead of the build, and so on another line.
        let line = line + u32::from(rng.u8(..8) == 0);
        analysis.cost(Line { file: trap15_asm::FileId::MAIN, number: line });
        let cursor = Cursor { path, line, text, column: rng.usize(..text.len() + 2) };
        analysis.definition(&cursor);
        analysis.symbol_at(&cursor).map(|(symbol, _)| analysis.occurrences(symbol));
        assert!(analysis.hover(&cursor).is_none_or(|hover| text.get(hover.bytes).is_some()));
        assert!(text.get(analysis.complete(&cursor).replaces).is_some());
    }
    true
}

pub fn evaluate(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let symbol = |name: &str| (name == "score").then_some(0x1000);
    let target = if choices(input).bool() { Target::Easy68k } else { Target::C64 };
    let Ok(expression) = Expression::parse(&text, target.processor(), &symbol) else {
        return false;
    };
    _ = (expression.is_constant(), expression.bits());
    rig::with_machine(target, false, |machine| expression.evaluate(machine));
    true
}

/// A source that uses the dialect's rarer parts, and the examples in pieces.
pub fn seeds(dialect: Dialect) -> Inputs {
    let tour = match dialect {
        Dialect::Easy68k => include_str!("tours/easy68k.X68"),
        Dialect::Devpac => include_str!("tours/devpac.s"),
        Dialect::Acme => include_str!("tours/acme.a"),
        Dialect::Kick => include_str!("tours/kick.asm"),
    };
    let mut seeds = vec![format!("{tour}{FILE_BREAK}\n nop\n").into_bytes()];
    for example in Example::all().iter().filter(|it| it.target.usual_dialect() == dialect) {
        let code = example.main_text().lines().filter_map(|line| line.split(';').next());
        let lines: Vec<_> = code.filter(|line| !line.trim().is_empty()).collect();
        seeds.extend(lines.chunks(20).step_by(3).map(|lines| lines.join("\n").into_bytes()));
    }
    seeds
}

pub fn words(dialect: Dialect) -> Inputs {
    let marks = "\\@|\\1|\\0|.b|.w|.l|.s|é|\r|\n |\x0C|part|main|given|$7FFFFFFF|$80000000|$FFFFFFFF|\
                 $FFFF|-1|<<|>>|(pc)|(a0,d0)|<EQ>|{|}|\"|'|1.5e30|$7FFFFFFFFFFFFFFF";
    dialect.words().into_iter().map(|(word, _)| word.into()).chain(split(marks)).collect()
}
