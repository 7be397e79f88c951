//! Assembles the text in the background as it is typed: the main program, and the program of each
//! source on show that is not part of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use trap15_project::{Build, Project, Settings, is_source};
use trap15_workspace::{Built, ProjectModel};

use super::CheckedBuild;
use crate::ide::documents::{Documents, Drafts, Revisions};
use crate::ide::folders;
use crate::ide::host::SharedHost;
use crate::ide::task::Task;

/// A build starts once typing has paused for this long.
const TYPING_PAUSE: Duration = Duration::from_millis(200);

/// How the latest build of a program came out.
#[derive(Default)]
pub enum CheckStatus {
    #[default]
    Pending,
    Built(CheckedBuild),
    /// Why there can be no build at all, such as a damaged main file.
    Failed(String),
    /// The file is a header, which means nothing alone, and no program includes it.
    NotIncluded,
    /// The project's own command has not made the program yet.
    NotMade,
}

impl CheckStatus {
    pub fn built(&self) -> Option<&CheckedBuild> {
        match self {
            Self::Built(checked) => Some(checked),
            _ => None,
        }
    }
}

#[derive(Default)]
struct CheckResults {
    main: CheckStatus,
    /// By source, for those outside the main program.
    others: BTreeMap<PathBuf, CheckStatus>,
}

/// What is known of a program that the project's own command makes.
#[derive(Default)]
struct CommandResults {
    /// From the command's last run, if that reported anything.
    problems: Option<CheckStatus>,
}

pub struct Checker {
    host: SharedHost,
    /// `None` while the task is using it. Only one task runs at a time.
    model: Option<ProjectModel>,
    task: Option<Task<(ProjectModel, CheckResults)>>,
    /// When the next build starts, on the host's clock. The task's results are outdated until then.
    due: Option<Duration>,
    /// The revisions that the latest request was for.
    requested: Revisions,
    /// What has changed on disk since the model was last told.
    touched: BTreeSet<PathBuf>,
    /// The sources on show when the latest build started.
    shown: BTreeSet<PathBuf>,
    results: CheckResults,
    /// `None` if the sources are ours to assemble.
    command: Option<CommandResults>,
}

impl Checker {
    pub fn new(host: SharedHost) -> Self {
        let (model, task, requested, touched, shown, results) = Default::default();
        Self {
            due: Some(host.clock().now()),
            host,
            model,
            task,
            requested,
            touched,
            shown,
            results,
            command: None,
        }
    }

    /// The latest build of the main program.
    pub fn main(&self) -> Option<&CheckedBuild> {
        self.results.main.built()
    }

    /// That of the program that a source belongs to. For any other file, that of the main program.
    pub fn status_of(&self, path: Option<&Path>) -> &CheckStatus {
        if let Some(command) = &self.command {
            return command.problems.as_ref().unwrap_or(&self.results.main);
        }
        let is_outside =
            |path: &&Path| is_source(path) && self.main().is_some_and(|it| !it.uses(path));
        match path.and_then(|path| self.results.others.get(path)) {
            Some(status) => status,
            None if path.filter(is_outside).is_some() => &CheckStatus::Pending,
            None => &self.results.main,
        }
    }

    fn statuses(&self) -> impl Iterator<Item = &CheckStatus> {
        self.results.others.values().chain([&self.results.main])
    }

    /// The files that the latest builds read or looked for.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.statuses().filter_map(CheckStatus::built).flat_map(CheckedBuild::inputs)
    }

    /// Whether the results are older than the text.
    pub fn is_busy(&self) -> bool {
        self.due.is_some() || self.task.is_some()
    }

    /// For another project, or the same with other settings.
    pub fn start_afresh(&mut self) {
        (self.results, self.command) = Default::default();
        self.request(Duration::ZERO);
    }

    /// Shows what the project's own command has reported, until it has run again.
    pub fn set_command_problems(&mut self, problems: Arc<Build>) {
        let checked = Some(problems).filter(|build| !build.diagnostics().is_empty());
        let checked = checked.map(|build| CheckedBuild::new(build, Revisions::default()));
        self.command = Some(CommandResults { problems: checked.map(CheckStatus::Built) });
        self.touched.extend(self.results.main.built().map(|it| it.build().project.main.clone()));
        self.request(Duration::ZERO);
    }

    /// Builds again if one of the `touched` paths leads to an input that has changed.
    pub fn files_changed(&mut self, touched: &BTreeSet<PathBuf>) {
        self.touched.extend(touched.iter().cloned());
        let files = &**self.host.files();
        let is_outdated = |status: &CheckStatus| {
            status.built().is_none_or(|checked| {
                checked.build().inputs.iter().any(|input| input.has_changed(files, touched))
            })
        };
        // Any source may now include one that was a program of its own.
        let may_regroup = !self.results.others.is_empty() && touched.iter().any(|it| is_source(it));
        if may_regroup || self.statuses().any(is_outdated) {
            self.request(TYPING_PAUSE);
        }
    }

    fn request(&mut self, delay: Duration) {
        self.task.iter().for_each(Task::cancel);
        self.due = Some(self.host.clock().now() + delay);
    }

    /// Takes in a finished build, and says whether there was one.
    pub fn poll(&mut self) -> bool {
        let results = match Task::take_finished(&mut self.task) {
            None => return false,
            Some(Ok((model, results))) => {
                self.model = Some(model);
                results
            }
            Some(Err(why)) => CheckResults {
                main: CheckStatus::Failed(why.to_string()),
                ..CheckResults::default()
            },
        };
        let is_current = self.due.is_none();
        if is_current {
            self.results = results;
        }
        is_current
    }

    /// Starts a build when one is due. `shown` are the files whose editors can be seen.
    pub fn update<'a>(
        &mut self,
        project: &Project,
        documents: &Documents,
        shown: impl Iterator<Item = &'a Path>,
    ) {
        self.command = project.command.as_ref().map(|_| self.command.take().unwrap_or_default());
        let is_ours = |path: &&Path| is_source(path) && project.command.is_none();
        let shown: BTreeSet<_> = shown.filter(is_ours).map(Path::to_owned).collect();
        let requested = |path: &Path| self.requested.get(path).copied().unwrap_or(0);
        let is_unchecked = |path: &PathBuf| self.main().is_none_or(|main| !main.uses(path));
        if documents.iter().any(|it| it.buffer.revision() != requested(&it.path)) {
            self.requested = documents.revisions();
            self.request(TYPING_PAUSE);
        } else if !self.is_busy() && shown.difference(&self.shown).any(is_unchecked) {
            self.request(Duration::ZERO);
        }
        let Some(due) = self.due.filter(|_| self.task.is_none()) else { return };
        match due.saturating_sub(self.host.clock().now()) {
            Duration::ZERO => self.start(project, documents, shown),
            left => self.host.wake_after(left),
        }
    }

    fn start(&mut self, project: &Project, documents: &Documents, shown: BTreeSet<PathBuf>) {
        let new_model = || ProjectModel::new(self.host.files().clone(), Settings::default());
        let mut model = self.model.take().unwrap_or_else(new_model);
        let check = CheckRequest {
            project: project.clone(),
            drafts: documents.drafts(),
            revisions: documents.revisions(),
            touched: std::mem::take(&mut self.touched),
            shown: shown.clone(),
        };
        (self.due, self.shown) = (None, shown);
        self.task = Some(Task::new(&*self.host, move |cancel| {
            model.set_cancel_flag(cancel.clone());
            let results = check.run(&mut model);
            (model, results)
        }));
    }
}

/// What the task is given.
struct CheckRequest {
    project: Project,
    drafts: Drafts,
    revisions: Revisions,
    touched: BTreeSet<PathBuf>,
    shown: BTreeSet<PathBuf>,
}

impl CheckRequest {
    fn run(self, model: &mut ProjectModel) -> CheckResults {
        model.set_texts(self.drafts.into_overlays());
        model.files_changed(&self.touched);
        let status = |built: Built| match built {
            Ok(build) => CheckStatus::Built(CheckedBuild::new(build, self.revisions.clone())),
            Err(why) => CheckStatus::Failed(why),
        };
        let main = match self.project.command.as_ref().and(self.project.missing_product()) {
            Some(_) => CheckStatus::NotMade,
            None => status(model.build_project(&self.project)),
        };
        let is_outside = |path: &PathBuf| {
            *path != self.project.main && main.built().is_none_or(|main| !main.uses(path))
        };
        let (mut others, mut mains) = (BTreeMap::new(), vec![self.project.main.clone()]);
        for path in self.shown.into_iter().filter(is_outside) {
            let its_main = model.main_of(&path);
            let its_status = match its_main == path && folders::is_header(&path) {
                true => CheckStatus::NotIncluded,
                false => status(model.build_of(&path)),
            };
            others.insert(path, its_status);
            mains.push(its_main);
        }
        model.retain_builds(|main| mains.iter().any(|wanted| wanted == main));
        CheckResults { main, others }
    }
}
