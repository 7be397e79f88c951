//! All that is known about the file in an editor, and the marks that this puts on its lines.

use std::collections::BTreeMap;

use trap15_asm::{Dialect, Line, Severity, SymbolKind};

use super::gutter::BYTES_LENGTH;
use super::marks::{BreakpointMark, HintPlace, Inset, InsetKind, Listing, RowMarks};
use crate::ide::breakpoints::Breakpoints;
use crate::ide::colour_picker;
use crate::ide::documents::Document;
use crate::ide::source::{CheckedBuild, Problem, TotalCost, TrackedProgram};
use crate::ide::theme::{Palette, icon};
use trap15_analysis::{Analysis, Cost, Cursor, Language, Swatch};
use trap15_debugger::{Breakpoint, Explanation, Location, ProfileReport, Reason, Status, View};
use trap15_files::has_extension;
use trap15_project::{Project, is_source};

/// Each is laid out in every frame, in view or not. Further hints stay beside their lines.
const MOST_HINT_INSETS: usize = 100;

#[derive(Clone, Copy)]
pub struct SourceInfo<'a> {
    pub project: &'a Project,
    pub checked: Option<&'a CheckedBuild>,
    pub running: Option<&'a TrackedProgram>,
    pub view: &'a View,
}

impl<'a> SourceInfo<'a> {
    /// `None` for a file that is not assembly source.
    pub fn dialect_of(&self, document: &Document) -> Option<Dialect> {
        let path = &document.path;
        let is_built = || {
            self.checked.is_some_and(|checked| checked.uses(path)) && !has_extension(path, &["l68"])
        };
        let own = self.project.dialect;
        let by_extension = Dialect::from_extension(path);
        let mut mains = self.project.mains.iter();
        if let Some((target, _)) =
            mains.find(|&(_, main)| main == path && *main != self.project.main)
        {
            return Some(by_extension.unwrap_or(target.usual_dialect()));
        }
        let is_for_other_processor =
            |other: &Dialect| other.description().processor != own.description().processor;
        let foreign = by_extension.filter(|other| is_for_other_processor(other) && !is_built());
        foreign.or_else(|| (is_source(path) || is_built()).then_some(own))
    }

    /// How a file is coloured. A `.h` file is C, unless the program has it as assembly source.
    pub fn language_of(&self, document: &Document) -> Option<Language> {
        let path = &document.path;
        let other = match self.project.format {
            Some(_) => {
                Language::of_foreign_file(path, self.project.dialect.description().processor)
            }
            None => Language::of_file(path).filter(|_| {
                !self.checked.is_some_and(|it| it.build().sources().any(|source| source == path))
            }),
        };
        other.or_else(|| self.dialect_of(document).map(Language::Assembly))
    }

    /// Whether the latest build has a macro of this name.
    pub(super) fn is_macro(&self, name: &str) -> bool {
        self.checked.is_some_and(|checked| {
            let mut symbols = checked.tracked.analysis().symbols().iter();
            symbols.any(|it| it.kind == SymbolKind::Macro && it.name.eq_ignore_ascii_case(name))
        })
    }

    /// The running program while it is this text, since it has the real addresses.
    fn listed(&self, document: &Document) -> Option<&'a TrackedProgram> {
        let running = self.running.filter(|running| !running.differs(document));
        running
            .into_iter()
            .chain(self.checked.map(|c| &c.tracked))
            .find(|t| t.file_of(document).is_some())
    }

    pub fn has_listing(&self, document: &Document) -> bool {
        self.listed(document).is_some_and(|listed| listed.program.build.imported.is_none())
    }

    /// Whether a compiler translated the file for the running program, or for the latest build.
    pub fn is_compiled(&self, document: &Document) -> bool {
        self.listed(document).is_some_and(|listed| listed.program.is_compiled(&document.path))
    }

    pub fn has_typed_variables(&self, document: &Document) -> bool {
        self.is_compiled(document)
            && self.listed(document).is_some_and(|listed| listed.program.has_typed_variables())
    }

    pub fn cost(&self, document: &Document, line: usize) -> Option<Cost> {
        let listed = self.listed(document)?;
        listed.cost(listed.line_then(document, line)?)
    }

    /// Asks the analysis about a position in the text.
    pub fn analyse<T>(
        &self,
        document: &Document,
        position: usize,
        ask: impl FnOnce(Analysis<'a>, &Cursor) -> Option<T>,
    ) -> Option<T> {
        let tracked = &self
            .checked
            .filter(|_| self.dialect_of(document) == Some(self.project.dialect))?
            .tracked;
        let (line, column) = document.buffer.line_and_byte(position);
        let text = document.buffer.line(line).to_string();
        let line = tracked.line_near(document, line).map_or(line as u32 + 1, |built| built.number);
        ask(tracked.analysis(), &Cursor { path: &document.path, line, text: &text, column })
    }

    pub fn problems(
        &self,
        document: &Document,
        line: usize,
    ) -> impl Iterator<Item = &'a Problem> + use<'a> {
        let on_line = |checked: &'a CheckedBuild| {
            Some(checked.problems_on(checked.tracked.line_then(document, line)?))
        };
        self.checked.and_then(on_line).into_iter().flatten()
    }

    fn swatches(&self, document: &Document, line: usize) -> Option<Vec<(Swatch, egui::Color32)>> {
        let checked @ CheckedBuild { tracked, colours, .. } = self.checked?;
        let line = tracked.line_then(document, line)?;
        let text = tracked.program.line_text(line);
        let swatches = colours.on_line(Analysis::of(checked.build()), line, text).into_iter();
        let shade = |value| colour_picker::opaque(colours.gamut.colour(value));
        Some(swatches.map(|swatch| (swatch.clone(), shade(swatch.value))).collect())
    }

    /// The document's line for one of the running program's, if it is in this file.
    pub fn running_line(&self, document: &Document, location: &Location) -> Option<usize> {
        let running = self.running.filter(|_| location.path == document.path)?;
        Some(running.line_now(document, location.line))
    }

    pub fn address_digits(&self) -> usize {
        self.project.target.processor().address_digits()
    }

    /// In a program that a loader will place, it is the offset into a section.
    pub fn address_of(&self, cost: &Cost) -> String {
        let (offset, digits) = (cost.address.offset, self.address_digits());
        match cost.address.section {
            Some(_) => format!("+{offset:0digits$X}", digits = digits - 1),
            None => format!("{offset:0digits$X}"),
        }
    }

    /// In groups of the processor's word.
    pub fn bytes_of(&self, cost: &Cost) -> String {
        let group = self.project.target.processor().word_size();
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>();
        cost.bytes.chunks(group).map(hex).collect::<Vec<_>>().join(" ")
    }

    fn fault(&self, document: &Document) -> Option<Inset> {
        let Status::Paused(Reason::Fault(fault)) = &self.view.status else { return None };
        let line = self.running_line(document, self.view.location.as_ref()?)?;
        let kind = InsetKind::Fault { title: fault.title.clone() };
        Some(Inset { line, kind, text: fault.explanation.clone() })
    }
}

/// Makes the marks of one file for one frame.
pub(super) struct RowMarker<'a> {
    pub palette: &'a Palette,
    pub source_info: SourceInfo<'a>,
    pub breakpoints: &'a Breakpoints,
    pub profile: Option<&'a ProfileReport>,
    pub hints: &'a BTreeMap<usize, &'a str>,
    /// The line of the next instruction, and the values of its operands.
    pub next: Option<(usize, String)>,
    pub explanation: Option<&'a Explanation>,
    /// A line that is being typed, whose mistakes may only be unfinished.
    pub unfinished: Option<usize>,
}

impl RowMarker<'_> {
    pub fn marks(&self, document: &Document, line: usize, hint_place: HintPlace) -> RowMarks {
        let (palette, source_info) = (self.palette, self.source_info);
        let breakpoint = self.breakpoints.index_at(&document.path, line);
        let mut marks = RowMarks {
            breakpoint: breakpoint.map(|index| mark_of(&self.breakpoints.list[index])),
            heat: self.heat(document, line).unwrap_or(0.0),
            listing: source_info.cost(document, line).map(|cost| self.listing(&cost)),
            swatches: source_info.swatches(document, line).unwrap_or_default(),
            ..RowMarks::default()
        };
        if let Some((_, values)) = self.next.as_ref().filter(|(next, _)| *next == line) {
            let is_fault = matches!(source_info.view.status, Status::Paused(Reason::Fault(_)));
            marks.arrow = Some(if is_fault { palette.error } else { palette.current });
            marks.note = (!values.is_empty()).then(|| (values.clone(), palette.warning));
        }
        if let Some(hint) = self.hints.get(&line).filter(|_| hint_place == HintPlace::Beside) {
            marks.note = Some((format!("{}  {hint}", icon::HINT), palette.warning));
        }
        let status = breakpoint.and_then(|index| source_info.view.breakpoints.get(index));
        if let Some(problem) = status.and_then(|status| status.problem.as_ref()) {
            marks.note = Some((format!("Breakpoint: {problem}"), palette.warning));
        }
        let problems =
            source_info.problems(document, line).filter(|_| self.unfinished != Some(line));
        for (index, problem) in problems.enumerate() {
            let (_, colour) = Problem::badge(problem.severity, palette);
            if index == 0 {
                marks.note = Some((problem.message.replace('\n', " "), colour));
            }
            marks.squiggles.extend(
                (problem.severity > Severity::Note).then(|| (problem.bytes.clone(), colour)),
            );
        }
        marks
    }

    /// In the order of their lines.
    pub fn insets(&self, document: &Document) -> Vec<Inset> {
        let hints = self.hints.iter().take(MOST_HINT_INSETS);
        let hints =
            hints.map(|(&line, &text)| Inset { line, kind: InsetKind::Hint, text: text.into() });
        let mut insets: Vec<_> = self
            .source_info
            .fault(document)
            .into_iter()
            .chain(self.explanation(document))
            .chain(hints)
            .collect();
        insets.sort_by_key(|inset| inset.line);
        insets
    }

    fn explanation(&self, document: &Document) -> Option<Inset> {
        let (told, program) = (self.explanation?, self.source_info.view.program.as_ref()?);
        // Under a line of C, the account of one instruction would pass for that of the line.
        let location = program.locate(told.address).filter(|it| !program.is_compiled(&it.path))?;
        let line = self.source_info.running_line(document, &location)?;
        let changes = |earlier: &Explanation| {
            let flags = Some(earlier.changed_flags()).filter(|flags| !flags.is_empty())?;
            Some(format!("After the last step, {flags}"))
        };
        let flags = told.flags_just_set_by().and_then(changes).unwrap_or_default();
        Some(Inset { line, kind: InsetKind::Explanation { flags }, text: told.summary.clone() })
    }

    fn heat(&self, document: &Document, line: usize) -> Option<f32> {
        let profile = self.profile?;
        let line: Line = self.source_info.running?.line_then(document, line)?;
        Some((profile.lines.get(&line)?.cycles as f32 / profile.hottest.max(1) as f32).min(1.0))
    }

    fn listing(&self, cost: &Cost) -> Listing {
        let mut bytes = self.source_info.bytes_of(cost);
        if bytes.len() > BYTES_LENGTH {
            bytes.truncate(BYTES_LENGTH - 1);
            bytes.push('…');
        }
        // A range that does not fit shows its least.
        let cycles = TotalCost::from(cost).cycles().map(|cycles| match cycles.split_once('–') {
            Some((least, most)) if least.len() + most.len() > 3 => format!("{least}+"),
            _ => cycles,
        });
        Listing {
            address: self.source_info.address_of(cost),
            bytes,
            cycles: cycles.unwrap_or_default(),
        }
    }
}

fn mark_of(breakpoint: &Breakpoint) -> BreakpointMark {
    match breakpoint {
        Breakpoint { enabled: false, .. } => BreakpointMark::Disabled,
        Breakpoint { log, .. } if !log.is_empty() => BreakpointMark::Logging,
        Breakpoint { condition, from_hit: 0 | 1, .. } if condition.is_empty() => {
            BreakpointMark::Plain
        }
        _ => BreakpointMark::Conditional,
    }
}
