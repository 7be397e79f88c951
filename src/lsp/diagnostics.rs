//! Keeps the editor's lists of problems up to date.

use std::collections::{BTreeMap, HashSet};

use lsp_types::{DiagnosticSeverity, Range};
use serde::Serialize;
use trap15_asm::{ExpansionKind, Severity};

use super::convert::{self, Location, Spans, whole};
use super::open_files::OpenFiles;

/// The parameters of `publishDiagnostics`.
#[derive(Serialize)]
pub struct FileDiagnostics {
    uri: String,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub range: Range,
    severity: DiagnosticSeverity,
    source: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_information: Vec<Related>,
}

#[derive(Clone, PartialEq, Serialize)]
struct Related {
    location: Location,
    message: String,
}

impl Diagnostic {
    fn new(range: Range, severity: Severity, message: String) -> Self {
        let severity = match severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        };
        Self { range, severity, source: "trap15", message, related_information: Vec::new() }
    }
}

/// What the editor was last told, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<String, Vec<Diagnostic>>);

impl Published {
    /// Builds what has changed, and gives the lists that differ now.
    pub fn update(&mut self, open_files: &mut OpenFiles) -> Vec<FileDiagnostics> {
        let builds = open_files.all_builds();
        // An empty list tells the editor that a file has been looked at.
        let documents = open_files.documents.values();
        let mut now: BTreeMap<_, _> = documents.map(|it| (it.uri.clone(), Vec::new())).collect();
        let mut add = |(uri, diagnostic)| now.entry(uri).or_default().push(diagnostic);
        for (main, built) in builds {
            match built {
                Ok(build) => {
                    let mut spans = Spans::new(&build, &open_files.documents);
                    let found = build.diagnostics().iter();
                    found.filter_map(|it| translate(&mut spans, it)).for_each(&mut add);
                }
                Err(message) => {
                    if let Some(uri) = convert::uri(&open_files.documents, &main) {
                        add((uri, Diagnostic::new(Range::default(), Severity::Error, message)));
                    }
                }
            }
        }
        // Two programs that include the same file may find the same fault in it.
        for list in now.values_mut() {
            let mut seen = HashSet::new();
            list.retain(|it| seen.insert((it.range, it.message.clone())));
        }
        let before = std::mem::replace(&mut self.0, now);
        let gone = before.keys().filter(|uri| !self.0.contains_key(*uri));
        let cleared = gone.map(|uri| (uri.clone(), Vec::new()));
        let changed = self.0.iter().filter(|&(uri, list)| before.get(uri) != Some(list));
        let lists = cleared.chain(changed.map(|(uri, list)| (uri.clone(), list.clone())));
        lists.map(|(uri, diagnostics)| FileDiagnostics { uri, diagnostics }).collect()
    }
}

/// A fault inside a macro is shown at the call, with the chain of calls as related information.
pub fn translate(
    spans: &mut Spans,
    found: &trap15_asm::Diagnostic,
) -> Option<(String, Diagnostic)> {
    let mut chain: Vec<(Location, String)> = Vec::new();
    chain.extend(spans.location(found.span).map(|place| (place, "here".into())));
    for step in &found.via {
        let verb = if step.kind == ExpansionKind::Macro { "called" } else { "included" };
        let words = format!("`{}` is {verb} here", step.name);
        chain.extend(spans.location(whole(step.line)).map(|place| (place, words)));
    }
    let site = spans.location(whole(found.site()));
    let is_site = |(place, _): &(Location, String)| {
        site.as_ref()
            .is_some_and(|it| it.uri == place.uri && it.range.start.line == place.range.start.line)
    };
    let index = chain.iter().position(is_site).or((!chain.is_empty()).then_some(0))?;
    let (Location { uri, range }, _) = chain.remove(index);
    let related = chain.into_iter().map(|(location, message)| Related { location, message });
    let help = found.help.as_ref().map_or(String::new(), |help| format!("\n{help}"));
    let diagnostic = Diagnostic::new(range, found.severity, format!("{}{help}", found.message));
    Some((uri, Diagnostic { related_information: related.collect(), ..diagnostic }))
}
