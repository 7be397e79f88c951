//! The questions that an editor asks.

use std::collections::BTreeMap;

use lsp_server::ErrorCode;
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit, HoverContents,
    MarkupContent, MarkupKind, Position, Range, TextDocumentSyncKind, TextEdit,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use trap15_asm::{SymbolKind, WordKind};

use super::convert::{self, Location, Spans};
use super::document::Document;
use super::transport::{Json, RequestError};
use super::workspace::{Freshness, Workspace};
use super::{outline, semantic_tokens};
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
        "documentSymbolProvider": true,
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
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Value,
}

#[derive(Deserialize)]
struct TextDocumentIdentifier {
    uri: String,
}

struct Query<'a> {
    build: &'a Build,
    document: &'a Document,
    cursor: Cursor<'a>,
    spans: Spans<'a>,
    parameters: &'a Parameters,
}

type Answer = Result<Json, RequestError>;

/// `null` if there is nothing to say.
pub fn answer(workspace: &mut Workspace, method: &str, parameters: Value) -> Answer {
    let handler: fn(&mut Query) -> Answer = match method {
        request::HoverRequest::METHOD => |query| Ok(Json::of(hover(query))),
        request::Completion::METHOD => |query| Ok(Json::of(completion(query))),
        request::GotoDefinition::METHOD => |query| Ok(Json::of(definition(query))),
        request::References::METHOD => |query| Ok(Json::of(references(query))),
        request::PrepareRenameRequest::METHOD => |query| Ok(Json::of(prepare_rename(query))),
        request::Rename::METHOD => rename,
        request::DocumentSymbolRequest::METHOD => |query| {
            let items = query.analysis().outline(query.cursor.path);
            Ok(Json::of(outline::document_symbols(&mut query.spans, &items)))
        },
        request::SemanticTokensFullRequest::METHOD
        | request::SemanticTokensRangeRequest::METHOD => |query| {
            let (dialect, range) = (query.build.project.dialect, query.parameters.range);
            Ok(Json::of(semantic_tokens::of(dialect, &query.document.text, range)))
        },
        _ => return Err(RequestError(ErrorCode::MethodNotFound, method.into())),
    };
    let parameters: Parameters = serde_json::from_value(parameters)
        .map_err(|error| RequestError(ErrorCode::InvalidParams, error.to_string()))?;
    let path = workspace.path(&parameters.text_document.uri);
    let Some(path) = path.as_deref().filter(|path| workspace.documents.contains_key(*path)) else {
        return Ok(Json::of(()));
    };
    let freshness = match method {
        // These are asked for at each keystroke, and do well enough on the last build.
        request::Completion::METHOD
        | request::SemanticTokensFullRequest::METHOD
        | request::SemanticTokensRangeRequest::METHOD => Freshness::Recent,
        // Edits at old positions would destroy text.
        request::Rename::METHOD => Freshness::Rebuilt,
        _ => Freshness::Current,
    };
    let built = workspace.build_of(path, freshness);
    let (Ok(build), document) = (&built, &workspace.documents[path]) else {
        return Ok(Json::of(()));
    };
    let (_, text, column) = document.locate(parameters.position);
    let cursor = Cursor { path, line: parameters.position.line.saturating_add(1), text, column };
    let spans = Spans::new(&build.assembly, &workspace.documents);
    handler(&mut Query { build, document, cursor, spans, parameters: &parameters })
}

impl<'a> Query<'a> {
    fn analysis(&self) -> Analysis<'a> {
        Analysis::of(self.build)
    }

    fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        convert::range(self.cursor.line, self.cursor.text, bytes)
    }
}

fn hover(query: &Query) -> Option<lsp_types::Hover> {
    let hover = query.analysis().hover(&query.cursor)?;
    let markup =
        MarkupContent { kind: MarkupKind::Markdown, value: convert::markdown(&hover.topic) };
    let (contents, range) = (HoverContents::Markup(markup), Some(query.range(hover.bytes)));
    Some(lsp_types::Hover { contents, range })
}

fn completion(query: &Query) -> CompletionList {
    let completions = query.analysis().complete(&query.cursor);
    let range = query.range(completions.replaces);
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

fn definition(query: &mut Query) -> Option<Location> {
    let span = query.analysis().definition(&query.cursor)?;
    query.spans.location(span)
}

fn references(query: &mut Query) -> Option<Vec<Location>> {
    let (symbol, _) = query.analysis().symbol_at(&query.cursor)?;
    let mut spans = query.analysis().occurrences(symbol);
    if query.parameters.context["includeDeclaration"] == false {
        spans.retain(|&span| Some(span) != symbol.definition);
    }
    Some(spans.into_iter().filter_map(|span| query.spans.location(span)).collect())
}

fn prepare_rename(query: &Query) -> Option<Range> {
    Some(query.range(query.analysis().symbol_at(&query.cursor)?.1))
}

fn rename(query: &mut Query) -> Answer {
    /// The protocol's `WorkspaceEdit`, with its files in a fixed order.
    #[derive(Serialize)]
    struct Edit {
        changes: BTreeMap<String, Vec<TextEdit>>,
    }

    let name = &query.parameters.new_name;
    let spans = trap15_analysis::rename(query.build, &query.cursor, name)
        .map_err(|why| RequestError(ErrorCode::RequestFailed, why.to_string()))?;
    let files = spans.chunk_by(|one, other| one.line.file == other.line.file).filter_map(|spans| {
        let uri = query.spans.location(spans[0])?.uri;
        let edits = spans.iter().map(|&span| TextEdit::new(query.spans.range(span), name.clone()));
        Some((uri, edits.collect()))
    });
    Ok(Json::of(Edit { changes: files.collect() }))
}
