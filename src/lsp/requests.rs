//! The questions that an editor asks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lsp_server::ErrorCode;
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CodeActionKind, CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit,
    HoverContents, MarkupContent, MarkupKind, Position, Range, TextDocumentSyncKind, TextEdit,
};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_asm::{SymbolKind, WordKind};

use super::convert::{self, Location, Spans, WorkspaceEdit};
use super::document::TextDocument;
use super::open_files::{Freshness, OpenFiles};
use super::transport::{Json, RequestError};
use super::{code_actions, colours, layout, outline, semantic_tokens};
use trap15_analysis::{Analysis, CompletionKind, Cursor};
use trap15_project::Build;

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": {
            "openClose": true,
            "change": TextDocumentSyncKind::INCREMENTAL,
            "save": true,
        },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["!", "+", ".", "@", "#"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
        "foldingRangeProvider": true,
        "colorProvider": true,
        "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true, "range": true },
    })
}

/// The parameters of all the requests together.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parameters {
    text_document: TextDocumentIdentifier,
    #[serde(default)]
    position: Position,
    range: Option<Range>,
    color: Option<lsp_types::Color>,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Value,
}

#[derive(Deserialize)]
struct TextDocumentIdentifier {
    uri: String,
}

struct RequestContext<'a> {
    build: &'a Build,
    document: &'a TextDocument,
    documents: &'a BTreeMap<PathBuf, TextDocument>,
    cursor: Cursor<'a>,
    spans: Spans<'a>,
    parameters: &'a Parameters,
}

type RequestResult = Result<Json, RequestError>;

/// `null` if there is nothing to say.
pub fn answer(open_files: &mut OpenFiles, method: &str, parameters: Value) -> RequestResult {
    let handler: fn(&mut RequestContext) -> RequestResult = match method {
        request::HoverRequest::METHOD => |context| Ok(Json::of(hover(context))),
        request::Completion::METHOD => |context| Ok(Json::of(completion(context))),
        request::GotoDefinition::METHOD => |context| Ok(Json::of(definition(context))),
        request::References::METHOD => |context| Ok(Json::of(references(context))),
        request::PrepareRenameRequest::METHOD => |context| Ok(Json::of(prepare_rename(context))),
        request::Rename::METHOD => rename,
        request::CodeActionRequest::METHOD => |context| {
            let RequestContext { build, spans, document, parameters, .. } = context;
            let range = parameters.range.unwrap_or_default();
            Ok(Json::of(code_actions::quick_fixes(build, spans, &document.uri, range)))
        },
        request::Formatting::METHOD | request::RangeFormatting::METHOD => format,
        request::FoldingRangeRequest::METHOD => |context| {
            Ok(Json::of(layout::folding_ranges(&context.build.project, &context.document.text)))
        },
        request::DocumentColor::METHOD => {
            |context| Ok(Json::of(colours::in_file(context.analysis(), context.cursor.path)))
        }
        request::ColorPresentationRequest::METHOD => {
            |context| Ok(Json::of(Vec::from_iter(colour_presentation(context))))
        }
        request::DocumentSymbolRequest::METHOD => |context| {
            let items = context.analysis().outline(context.cursor.path);
            Ok(Json::of(outline::document_symbols(&mut context.spans, &items)))
        },
        request::SemanticTokensFullRequest::METHOD
        | request::SemanticTokensRangeRequest::METHOD => |context| {
            let (dialect, range) = (context.build.project.dialect, context.parameters.range);
            Ok(Json::of(semantic_tokens::of(dialect, &context.document.text, range)))
        },
        // An extension such as `.asm` does not tell an editor which comment marks to use.
        "trap15/dialect" => |context| Ok(Json::of(context.build.project.dialect.name())),
        _ => return Err(RequestError(ErrorCode::MethodNotFound, method.into())),
    };
    let parameters: Parameters = serde_json::from_value(parameters)
        .map_err(|error| RequestError(ErrorCode::InvalidParams, error.to_string()))?;
    let path = open_files.path(&parameters.text_document.uri);
    let Some(path) = path.as_deref().filter(|path| open_files.documents.contains_key(*path)) else {
        return Ok(Json::of(()));
    };
    let freshness = match method {
        // These are asked for at each keystroke, and do well enough on the last build.
        request::Completion::METHOD
        | request::FoldingRangeRequest::METHOD
        | request::SemanticTokensFullRequest::METHOD
        | request::SemanticTokensRangeRequest::METHOD => Freshness::Recent,
        // Edits at old positions would destroy text.
        request::Rename::METHOD => Freshness::Rebuilt,
        _ => Freshness::Current,
    };
    let built = open_files.build_of(path, freshness);
    let (Ok(build), document) = (&built, &open_files.documents[path]) else {
        return Ok(Json::of(()));
    };
    let (_, text, column) = document.locate(parameters.position);
    let cursor = Cursor { path, line: parameters.position.line.saturating_add(1), text, column };
    let spans = Spans::new(build, &open_files.documents);
    let documents = &open_files.documents;
    handler(&mut RequestContext {
        build,
        document,
        documents,
        cursor,
        spans,
        parameters: &parameters,
    })
}

impl<'a> RequestContext<'a> {
    fn analysis(&self) -> Analysis<'a> {
        Analysis::of(self.build)
    }

    fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        convert::range(self.cursor.line, self.cursor.text, bytes)
    }
}

fn hover(context: &RequestContext) -> Option<lsp_types::Hover> {
    let hover = context.analysis().hover(&context.cursor)?;
    let markup =
        MarkupContent { kind: MarkupKind::Markdown, value: convert::markdown(&hover.topic) };
    let (contents, range) = (HoverContents::Markup(markup), Some(context.range(hover.bytes)));
    Some(lsp_types::Hover { contents, range })
}

fn completion(context: &RequestContext) -> CompletionList {
    let completions = context.analysis().complete(&context.cursor);
    let range = context.range(completions.replaces);
    let item = |(index, item): (usize, trap15_analysis::Completion)| CompletionItem {
        kind: Some(match item.kind {
            CompletionKind::Word(WordKind::Mnemonic) => CompletionItemKind::OPERATOR,
            CompletionKind::Word(WordKind::Register)
            | CompletionKind::Symbol(
                SymbolKind::Registers | SymbolKind::Variable | SymbolKind::Valueless,
            ) => CompletionItemKind::VARIABLE,
            CompletionKind::Word(_) => CompletionItemKind::KEYWORD,
            CompletionKind::Symbol(SymbolKind::Label) => CompletionItemKind::FUNCTION,
            CompletionKind::Symbol(SymbolKind::Constant) => CompletionItemKind::CONSTANT,
            CompletionKind::Symbol(SymbolKind::Macro) => CompletionItemKind::METHOD,
        }),
        sort_text: Some(format!("{index:03}")),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, item.text.clone()))),
        ..CompletionItem::new_simple(item.text, item.detail)
    };
    let items = completions.items.into_iter().enumerate().map(item).collect();
    CompletionList { is_incomplete: completions.is_cut_short, items }
}

fn colour_presentation(context: &RequestContext) -> Option<lsp_types::ColorPresentation> {
    let (range, picked) = context.parameters.range.zip(context.parameters.color)?;
    let ((_, text, start), (.., end)) =
        (context.document.locate(range.start), context.document.locate(range.end));
    Some(colours::presentation(context.analysis(), text.get(start..end)?, picked))
}

fn definition(context: &mut RequestContext) -> Option<Location> {
    let span = context.analysis().definition(&context.cursor)?;
    context.spans.location(span)
}

fn references(context: &mut RequestContext) -> Option<Vec<Location>> {
    let (symbol, _) = context.analysis().symbol_at(&context.cursor)?;
    let mut spans = context.analysis().occurrences(symbol);
    if context.parameters.context["includeDeclaration"] == false {
        spans.retain(|&span| Some(span) != symbol.definition);
    }
    Some(spans.into_iter().filter_map(|span| context.spans.location(span)).collect())
}

fn format(context: &mut RequestContext) -> RequestResult {
    let RequestContext { build, documents, cursor, parameters, .. } = context;
    layout::formatting_edits(&build.project, documents, cursor.path, parameters.range)
        .map(Json::of)
        .map_err(|why| RequestError(ErrorCode::RequestFailed, format!("not formatted: {why}")))
}

fn prepare_rename(context: &RequestContext) -> Option<Range> {
    Some(context.range(context.analysis().symbol_at(&context.cursor)?.1))
}

fn rename(context: &mut RequestContext) -> RequestResult {
    let name = &context.parameters.new_name;
    let spans = trap15_analysis::rename(context.build, &context.cursor, name)
        .map_err(|why| RequestError(ErrorCode::RequestFailed, why.to_string()))?;
    let files = spans.chunk_by(|one, other| one.line.file == other.line.file).filter_map(|spans| {
        let uri = context.spans.location(spans[0])?.uri;
        let edits =
            spans.iter().map(|&span| TextEdit::new(context.spans.range(span), name.clone()));
        Some((uri, edits.collect()))
    });
    Ok(Json::of(WorkspaceEdit { changes: files.collect() }))
}
