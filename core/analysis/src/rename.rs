//! Renaming a symbol, when that leaves the program as it was.

use trap15_asm::{FileKind, NameRules, Span, Symbol, SymbolKind, Text, WordKind};
use trap15_project::{Build, BuildOptions, Overlays, TextFile};

use super::{Analysis, Cursor};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenameError {
    #[error("there is no symbol here to rename")]
    NoSymbol,
    #[error("`{0}` is not defined in this project's sources")]
    Foreign(String),
    #[error("`{0}` is not a valid name")]
    Invalid(String),
    #[error("the new name must be as local as `{0}` is: keep its mark, or lack of one")]
    Scope(String),
    #[error("`{0}` is a word of the assembler's own")]
    Reserved(String),
    #[error("there already is a symbol `{0}`")]
    Clash(String),
    #[error("with the new name the program no longer builds: {0}")]
    Breaks(String),
    #[error("with the new name the program builds to different bytes")]
    Changes,
}

/// The places where `new_name` must replace the name under the cursor, in order. `build` must be of
/// the present text. The result has been tried out: the project is built again with it.
pub fn rename(build: &Build, cursor: &Cursor, new_name: &str) -> Result<Vec<Span>, RenameError> {
    let analysis = Analysis::of(build);
    let (symbol, _) = analysis.symbol_at(cursor).ok_or(RenameError::NoSymbol)?;
    let is_own = |span: &Span| build.assembly.file(span.line.file).kind == FileKind::Source;
    if !symbol.definition.as_ref().is_some_and(is_own) {
        return Err(RenameError::Foreign(symbol.name.clone()));
    }
    check_name(analysis, symbol, new_name)?;
    let mut spans = analysis.occurrences(symbol);
    spans.retain(is_own);
    let overlays = edited(build, &mut spans, symbol.written_name(), new_name);

    let rebuilt = build.project.build(&BuildOptions { overlays, ..BuildOptions::default() });
    let after = rebuilt.map_err(|error| RenameError::Breaks(format!("{error:#}")))?.assembly;
    let before = &build.assembly;
    let is_new = |line| before.errors().all(|old| old.span.line != line);
    if let Some(error) = after.errors().find(|error| is_new(error.span.line)) {
        return Err(RenameError::Breaks(error.message.clone()));
    }
    if !before.has_errors() && before.program.contents != after.program.contents {
        return Err(RenameError::Changes);
    }
    Ok(spans)
}

/// The marks that make a name local, before and after the rest of it.
fn marks(rules: &NameRules, name: &str) -> (Option<char>, Option<char>) {
    let prefix = name.chars().next().filter(|first| rules.local_prefixes.contains(first));
    (prefix, name.chars().next_back().filter(|last| rules.local_suffixes.contains(last)))
}

fn check_name(analysis: Analysis, symbol: &Symbol, new_name: &str) -> Result<(), RenameError> {
    let rules = &analysis.description().names;
    let body = new_name.strip_prefix(rules.local_prefixes).unwrap_or(new_name);
    let body = body.strip_suffix(rules.local_suffixes).unwrap_or(body);
    let is_marked = body != new_name;
    let starts_well = body.starts_with(|first: char| is_marked || !first.is_ascii_digit());
    if !starts_well
        || !body.chars().all(|character| character.is_alphanumeric() || character == '_')
    {
        return Err(RenameError::Invalid(new_name.into()));
    }
    if marks(rules, symbol.written_name()) != marks(rules, new_name) {
        return Err(RenameError::Scope(symbol.written_name().into()));
    }
    let word = analysis.assembly.dialect.classify(new_name);
    if matches!(word, Some(WordKind::Register | WordKind::Mnemonic)) {
        return Err(RenameError::Reserved(new_name.into()));
    }
    let full_name = [&symbol.name[..symbol.scope_len], new_name].concat();
    let is_macro = |symbol: &Symbol| rules.separate_macro_names && symbol.kind == SymbolKind::Macro;
    let clashes = |other: &&Symbol| {
        !std::ptr::eq(*other, symbol)
            && is_macro(other) == is_macro(symbol)
            && analysis.same_name(&other.name, &full_name)
    };
    match analysis.assembly.symbols.iter().find(clashes) {
        Some(other) => Err(RenameError::Clash(other.name.clone())),
        None => Ok(()),
    }
}

/// Every source of the build with the name replaced. Drops the spans that do not spell it, as where
/// a macro puts a name together.
fn edited(build: &Build, spans: &mut Vec<Span>, old_name: &str, new_name: &str) -> Overlays {
    let mut pending = std::mem::take(spans).into_iter().peekable();
    let mut overlays = Overlays::new();
    let files = build.assembly.files.iter().enumerate();
    for (index, file) in files.filter(|(_, file)| file.kind == FileKind::Source) {
        let mut text = String::with_capacity(file.text.len());
        for (line, number) in file.text.split_inclusive('\n').zip(1..) {
            let mut copied = 0;
            let is_due =
                |span: &Span| (span.line.file.index(), span.line.number) <= (index, number);
            while let Some(span) = pending.next_if(is_due) {
                let Some(written) = line.get(span.columns()) else { continue };
                if written.eq_ignore_ascii_case(old_name) && span.columns().start >= copied {
                    text.extend([&line[copied..span.columns().start], new_name]);
                    copied = span.columns().end;
                    spans.push(span);
                }
            }
            text += &line[copied..];
        }
        let input = build.inputs.iter().find(|input| input.path == file.path);
        let saved = input.and_then(|input| {
            TextFile::decode(input.bytes.as_ref()?, build.project.encoding()).ok()
        });
        let encoding = saved.map_or(encoding_rs::UTF_8, |saved| saved.format.encoding);
        overlays.insert(file.path.clone(), Text { text: text.into(), encoding });
    }
    overlays
}
