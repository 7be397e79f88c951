//! Assembles the text as it is typed, on a thread of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use trap15_asm::{Line, Severity};

use super::{Problem, Tracked};
use crate::ide::documents::{Documents, Drafts, Revisions};
use trap15_debugger::Program;
use trap15_project::{BuildOptions, Project};

/// A build starts once typing has paused for this long.
const QUIET: Duration = Duration::from_millis(200);

struct Job {
    project: Project,
    drafts: Drafts,
    revisions: Revisions,
    cancel: Arc<AtomicBool>,
}

/// A finished build of the text.
pub struct Checked {
    pub tracked: Tracked,
    /// Errors first.
    pub problems: Vec<Problem>,
    by_line: BTreeMap<Line, Vec<usize>>,
}

impl Checked {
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
        self.inputs().any(|input| input == path)
            || self.tracked.program.assembly.file_id(path).is_some()
    }
}

/// The flag tells which job it answers.
type Outcome = (Arc<AtomicBool>, Result<Checked, String>);

pub struct Checker {
    jobs: Sender<Job>,
    outcomes: Receiver<Outcome>,
    /// The flag that cancels the job under way.
    pending: Option<Arc<AtomicBool>>,
    requested: Revisions,
    pub latest: Option<Checked>,
    /// Why there can be no build at all, such as a damaged main file.
    pub failure: Option<String>,
}

impl Checker {
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let (outbox, outcomes) = mpsc::channel();
        std::thread::spawn(move || {
            let mut quiet = Duration::ZERO;
            while let Ok(first) = inbox.recv() {
                let job =
                    std::iter::from_fn(|| inbox.recv_timeout(quiet).ok()).fold(first, |_, b| b);
                quiet = QUIET;
                if outbox.send((job.cancel.clone(), job.run())).is_ok() {
                    wake();
                }
            }
        });
        Self {
            jobs,
            outcomes,
            pending: None,
            requested: <_>::default(),
            latest: None,
            failure: None,
        }
    }

    /// Starts again, giving up the build under way.
    pub fn check(&mut self, project: &Project, documents: &Documents) {
        self.cancel();
        self.requested = documents.revisions();
        let _ = self.jobs.send(Job {
            project: project.clone(),
            drafts: documents.drafts(),
            revisions: self.requested.clone(),
            cancel: self.pending.insert(Arc::default()).clone(),
        });
    }

    pub fn check_if_edited(&mut self, project: &Project, documents: &Documents) {
        let requested = |path: &Path| self.requested.get(path).copied().unwrap_or(0);
        if documents.iter().any(|document| document.buffer.revision() != requested(&document.path))
        {
            self.check(project, documents);
        }
    }

    fn cancel(&mut self) {
        self.pending.take().inspect(|flag| flag.store(true, Ordering::Relaxed));
    }

    /// Whether [`Self::latest`] is older than the text.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Takes in a finished build, and says whether there was one.
    pub fn poll(&mut self) -> bool {
        let Some((flag, outcome)) = self.outcomes.try_iter().last() else { return false };
        if self.pending.take_if(|pending| Arc::ptr_eq(pending, &flag)).is_none() {
            return false;
        }
        self.failure = outcome.as_ref().err().cloned();
        self.latest = outcome.ok();
        true
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Job {
    fn run(self) -> Result<Checked, String> {
        let options = BuildOptions {
            overlays: self.drafts.into_overlays(),
            cross_references: true,
            cancel: Some(self.cancel),
            ..BuildOptions::default()
        };
        let build = self.project.build(&options).map_err(|error| format!("{error:#}"))?;
        let program = Arc::new(Program::new(Arc::new(build), None));
        // These build their indexes when first used, which should not be while a key waits.
        program.assembly.map.on_line(Line::default()).next();
        for file in self.revisions.keys().filter_map(|path| program.assembly.file_id(path)) {
            program.line_text(Line { file, number: 1 });
        }
        let diagnostics = program.assembly.diagnostics.iter();
        let mut problems: Vec<_> = diagnostics.map(|found| Problem::new(found, &program)).collect();
        problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        let mut by_line = BTreeMap::<Line, Vec<usize>>::new();
        for (index, problem) in problems.iter().enumerate() {
            by_line.entry(problem.line).or_default().push(index);
        }
        Ok(Checked { tracked: Tracked::new(program, self.revisions), problems, by_line })
    }
}
