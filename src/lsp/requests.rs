//! The questions that an editor asks.

use std::path::Path;

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit, DocumentSymbol,
    HoverContents, MarkupContent, MarkupKind, Position, Range, TextDocumentIdentifier,
    TextDocumentSyncKind, TextEdit,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use trap15_asm::{Line, SymbolKind, WordKind};

use super::convert::{self, Spans};
use super::workspace::Workspace;
use crate::analysis::{self, Analysis, CompletionKind, Cursor, OutlineItem};
use crate::project::Build;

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
    })
}

/// The parameters of all the requests together.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parameters {
    text_document: TextDocumentIdentifier,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Value,
}

struct Question<'a> {
    build: &'a Build,
    cursor: Cursor<'a>,
    spans: Spans<'a>,
    parameters: &'a Parameters,
}

/// Nothing, if there is nothing to say; an error is shown to the user.
type Answer = Result<Option<Value>, String>;

pub fn answer(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    let handler: fn(&mut Question) -> Answer = match &*method {
        request::HoverRequest::METHOD => |question| Ok(hover(question)),
        request::Completion::METHOD => |question| Ok(Some(completion(question))),
        request::GotoDefinition::METHOD => |question| Ok(definition(question)),
        request::References::METHOD => |question| Ok(references(question)),
        request::PrepareRenameRequest::METHOD => |question| Ok(prepare_rename(question)),
        request::Rename::METHOD => rename,
        request::DocumentSymbolRequest::METHOD => |question| Ok(Some(outline(question))),
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
    };
    let parameters: Parameters = match serde_json::from_value(params) {
        Ok(parameters) => parameters,
        Err(error) => {
            return Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string());
        }
    };
    let mut ask = |path: &Path| {
        // Completion is asked for at each keystroke, and does well enough on the last build.
        let built = match &*method {
            request::Completion::METHOD => workspace.recent_build_of(path),
            _ => workspace.build_of(path),
        };
        let (Ok(build), Some(document)) = (&built, workspace.documents.get(path)) else {
            return Ok(None);
        };
        let (_, text, column) = document.locate(parameters.position);
        let cursor =
            Cursor { path, line: parameters.position.line.saturating_add(1), text, column };
        let spans = Spans::new(&build.assembly, &workspace.documents);
        handler(&mut Question { build, cursor, spans, parameters: &parameters })
    };
    match convert::path(&parameters.text_document.uri).map_or(Ok(None), |path| ask(&path)) {
        Ok(answer) => Response { id, response_result: Ok(answer.unwrap_or_default()) },
        Err(message) => Response::new_err(id, ErrorCode::RequestFailed as i32, message),
    }
}

impl<'a> Question<'a> {
    fn analysis(&self) -> Analysis<'a> {
        Analysis::of(self.build)
    }

    fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        convert::range(self.cursor.line, self.cursor.text, bytes)
    }
}

fn hover(question: &Question) -> Option<Value> {
    let hover = question.analysis().hover(&question.cursor)?;
    let markup =
        MarkupContent { kind: MarkupKind::Markdown, value: convert::markdown(&hover.topic) };
    let (contents, range) = (HoverContents::Markup(markup), Some(question.range(hover.bytes)));
    Some(json!(lsp_types::Hover { contents, range }))
}

fn completion(question: &Question) -> Value {
    let completions = question.analysis().complete(&question.cursor);
    let range = question.range(completions.replaces);
    let item = |(index, item): (usize, analysis::Completion)| CompletionItem {
        kind: Some(match item.kind {
            CompletionKind::Word(WordKind::Mnemonic) => CompletionItemKind::OPERATOR,
            CompletionKind::Word(WordKind::Register)
            | CompletionKind::Symbol(SymbolKind::Registers | SymbolKind::Variable) => {
                CompletionItemKind::VARIABLE
            }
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
    json!(CompletionList { is_incomplete: completions.is_cut_short, items })
}

fn definition(question: &mut Question) -> Option<Value> {
    let span = question.analysis().definition(&question.cursor)?;
    Some(json!(question.spans.location(span)?))
}

fn references(question: &mut Question) -> Option<Value> {
    let (symbol, _) = question.analysis().symbol_at(&question.cursor)?;
    let mut spans = question.analysis().occurrences(symbol);
    if question.parameters.context["includeDeclaration"] == false {
        spans.retain(|&span| Some(span) != symbol.definition);
    }
    Some(spans.into_iter().filter_map(|span| Some(json!(question.spans.location(span)?))).collect())
}

fn prepare_rename(question: &Question) -> Option<Value> {
    Some(json!(question.range(question.analysis().symbol_at(&question.cursor)?.1)))
}

fn rename(question: &mut Question) -> Answer {
    let name = &question.parameters.new_name;
    let spans =
        analysis::rename(question.build, &question.cursor, name).map_err(|it| it.to_string())?;
    let places: Vec<_> =
        spans.into_iter().filter_map(|span| question.spans.location(span)).collect();
    let changes = places.chunk_by(|one, other| one.uri == other.uri).map(|file| {
        let edits = file.iter().map(|place| json!(TextEdit::new(place.range, name.clone())));
        (file[0].uri.as_str().to_owned(), edits.collect())
    });
    Ok(Some(json!({ "changes": changes.collect::<Map<_, _>>() })))
}

fn outline(question: &mut Question) -> Value {
    let items = question.analysis().outline(question.cursor.path);
    json!(document_symbols(&mut question.spans, &items))
}

fn document_symbols(spans: &mut Spans, items: &[OutlineItem]) -> Vec<DocumentSymbol> {
    let symbol = |item: &OutlineItem| {
        let selection_range = spans.location(item.span)?.range;
        let end = spans.whole_line(Line { number: item.last_line, ..item.span.line })?.range.end;
        #[expect(deprecated, reason = "the field must be given")]
        Some(DocumentSymbol {
            name: item.symbol.written_name().into(),
            detail: None,
            kind: match item.symbol.kind {
                SymbolKind::Label => lsp_types::SymbolKind::FUNCTION,
                SymbolKind::Constant => lsp_types::SymbolKind::CONSTANT,
                SymbolKind::Variable | SymbolKind::Registers => lsp_types::SymbolKind::VARIABLE,
                SymbolKind::Macro => lsp_types::SymbolKind::METHOD,
            },
            tags: None,
            deprecated: None,
            range: Range::new(Position::new(selection_range.start.line, 0), end),
            selection_range,
            children: Some(document_symbols(spans, &item.children)).filter(|it| !it.is_empty()),
        })
    };
    items.iter().filter_map(symbol).collect()
}
