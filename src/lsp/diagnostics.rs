//! Keeps the editor's lists of problems up to date.

use std::collections::{BTreeMap, HashSet};

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location,
    PublishDiagnosticsParams, Range, Uri,
};
use trap15_asm::{ExpansionKind, Severity};

use super::convert::{self, Spans, whole};
use super::workspace::Workspace;

/// What the editor was last told, by file.
#[derive(Default)]
pub struct Published(BTreeMap<String, (Uri, Vec<Diagnostic>)>);

impl Published {
    /// Builds what has changed, and gives the lists that differ now.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        let builds = workspace.all_builds();
        let mut now = Self::default();
        // An empty list tells the editor that a file has been looked at.
        workspace.documents.values().for_each(|document| _ = now.list(&document.uri));
        for (main, built) in &builds {
            match built {
                Ok(build) => {
                    let mut spans = Spans::new(&build.assembly, &workspace.documents);
                    let found = build.assembly.diagnostics.iter();
                    found.filter_map(|it| translate(&mut spans, it)).for_each(|it| now.add(it));
                }
                Err(message) => {
                    let problem = Diagnostic::new_simple(Range::default(), message.clone());
                    convert::uri(&workspace.documents, main)
                        .into_iter()
                        .for_each(|uri| now.add((uri, problem.clone())));
                }
            }
        }
        // Two programs that include the same file may find the same fault in it.
        for (_, list) in now.0.values_mut() {
            let mut seen = HashSet::new();
            list.retain(|it| seen.insert((it.range, it.message.clone())));
        }
        let before = std::mem::replace(self, now).0;
        let gone = before.iter().filter(|(key, _)| !self.0.contains_key(*key));
        let cleared = gone.map(|(_, (uri, _))| (uri.clone(), Vec::new()));
        let changed = self.0.iter().filter(|&(key, list)| before.get(key) != Some(list));
        let lists = cleared.chain(changed.map(|(_, list)| list.clone()));
        lists.map(|(uri, list)| PublishDiagnosticsParams::new(uri, list, None)).collect()
    }

    fn list(&mut self, uri: &Uri) -> &mut Vec<Diagnostic> {
        &mut self.0.entry(uri.as_str().into()).or_insert_with(|| (uri.clone(), Vec::new())).1
    }

    fn add(&mut self, (uri, diagnostic): (Uri, Diagnostic)) {
        self.list(&uri).push(Diagnostic { source: Some("trap15".into()), ..diagnostic });
    }
}

/// A fault inside a macro is shown at the call, with the way in as related information.
fn translate(spans: &mut Spans, found: &trap15_asm::Diagnostic) -> Option<(Uri, Diagnostic)> {
    let mut trail: Vec<(Location, String)> = Vec::new();
    trail.extend(spans.location(found.span).map(|place| (place, "here".into())));
    for step in &found.via {
        let verb = if step.kind == ExpansionKind::Macro { "called" } else { "included" };
        let words = format!("`{}` is {verb} here", step.name);
        trail.extend(spans.location(whole(step.line)).map(|place| (place, words)));
    }
    let site = spans.location(whole(found.site()));
    let is_site = |(place, _): &(Location, String)| {
        site.as_ref()
            .is_some_and(|it| it.uri == place.uri && it.range.start.line == place.range.start.line)
    };
    let index = trail.iter().position(is_site).or((!trail.is_empty()).then_some(0))?;
    let (Location { uri, range }, _) = trail.remove(index);
    let related = trail
        .into_iter()
        .map(|(location, message)| DiagnosticRelatedInformation { location, message });
    let help = found.help.as_ref().map_or(String::new(), |help| format!("\n{help}"));
    let diagnostic = Diagnostic {
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        related_information: Some(related.collect::<Vec<_>>()).filter(|list| !list.is_empty()),
        ..Diagnostic::new_simple(range, format!("{}{help}", found.message))
    };
    Some((uri, diagnostic))
}
