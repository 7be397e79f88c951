//! A build of the text as it was at some moment, with its problems.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trap15_analysis::{Analysis, Colours};
use trap15_asm::{Line, Severity};
use trap15_debugger::LoadedProgram;
use trap15_files::is_main_source;
use trap15_project::{Build, Input};

use super::{Problem, TrackedProgram};
use crate::ide::documents::Revisions;

pub struct CheckedBuild {
    pub tracked: TrackedProgram,
    /// Errors first.
    pub problems: Vec<Problem>,
    pub colours: Colours,
    by_line: BTreeMap<Line, Vec<usize>>,
}

impl CheckedBuild {
    /// `revisions` are those of the documents that it was built from.
    pub(super) fn new(build: Arc<Build>, revisions: Revisions) -> Self {
        let program = Arc::new(LoadedProgram::new(build, None));
        // These make their indexes when first used. Here in the background, that delays no typing.
        Analysis::of(&program.build).cost(Line::default());
        for file in revisions.keys().filter_map(|path| program.info.file_id(path)) {
            program.line_text(Line { file, number: 1 });
        }
        let diagnostics = program.build.diagnostics().iter();
        let mut problems: Vec<_> = diagnostics.map(|found| Problem::new(found, &program)).collect();
        problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        let mut by_line = BTreeMap::<Line, Vec<usize>>::new();
        for (index, problem) in problems.iter().enumerate() {
            by_line.entry(problem.line).or_default().push(index);
        }
        let colours = Colours::of(Analysis::of(&program.build));
        Self { tracked: TrackedProgram::new(program, revisions), problems, colours, by_line }
    }

    pub fn build(&self) -> &Arc<Build> {
        &self.tracked.program.build
    }

    pub fn problems_on(&self, line: Line) -> impl Iterator<Item = &Problem> {
        self.by_line.get(&line).into_iter().flatten().map(|&index| &self.problems[index])
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    /// The files that the build read or looked for.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.tracked.program.build.inputs.iter().map(|input| &input.path)
    }

    pub fn uses(&self, path: &Path) -> bool {
        // A source may have been read only in the search for a module.
        let counts = |input: &Input| input.bytes.is_none() || !is_main_source(path);
        self.tracked.program.build.inputs.iter().any(|input| input.path == path && counts(input))
            || self.tracked.program.info.file_id(path).is_some()
    }
}
