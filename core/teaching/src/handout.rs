//! The students' copy of an assignment.
//!
//! It holds only what the assignment is seen to need. A teacher's folder also gathers listings,
//! backups and marks, and a list of what to leave out would miss some.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use trap15_checks::output::{points, points_line};
use trap15_checks::{Environment, Grader, Limits, Options, Report, Script, Submission};
use trap15_files::{
    MemoryFileSystem, PROJECT_FILE, SCRIPT_EXTENSION, SharedFiles, has_extension, is_source,
    slashed,
};
use trap15_project::{Assignment, LegacyEncoding, Settings, TextFile};
use trap15_share::{Bundle, Link, LinkContent};

use crate::{MAX_DEPTH, files_at};

static TEACHERS_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(hidden_check|hidden_check_each|with_reference|with_solution)\s*\(").unwrap()
});
static TABLE_HEADING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*\[assignment\].*$").unwrap());

pub struct Handout {
    pub bundle: Bundle,
    /// What trying the checks has shown, a sentence each.
    pub findings: Vec<String>,
    main: Option<String>,
}

impl Handout {
    /// It runs the checks on the starter and on the solution, and so can take seconds.
    pub fn make(assignment: &Assignment, environment: &Environment) -> Result<Self> {
        let files = &environment.files;
        let script = assignment.script(files).context("the assignment has no checks.rhai")?;
        let script = Script::read(files, script)?;
        let mut paths = public_files(files, assignment)?;

        let public = Script { hidden: None, ..script.clone() };
        let has_solution = files.is_folder(&assignment.solution);
        let furthest = if has_solution { &assignment.solution } else { &assignment.root };
        if !public.is_hidden() {
            let report = grade(&public, furthest, environment)?;
            let is_given =
                |it: &PathBuf| !it.starts_with(&assignment.solution) && files.is_file(it);
            paths.extend(report.inputs.into_iter().filter(is_given));
        }
        refuse_secrets(files, assignment, &paths)?;

        let starter = grade(&script, &assignment.root, environment)?;
        ensure!(
            !starter.passed(),
            "the starter passes every check, so it seems to be the solution; that belongs in \
             teacher/solution"
        );
        let mut findings = vec![format!("the starter gets {}", points_line(&starter))];
        if has_solution {
            let report = grade(&script, &assignment.solution, environment)?;
            if let Some((check, failure)) = report.failures().next() {
                let check = check.unwrap_or("the set-up");
                bail!("teacher/solution fails `{check}`: {}", failure.message);
            }
            findings.push(format!("the solution gets {}", points_line(&report)));
        } else {
            findings.push("there is no teacher/solution to try the checks on".into());
        }

        let hidden = starter.counted().filter(|check| check.is_hidden).map(|check| check.points);
        let bundle = Bundle::of_files(&**files, &assignment.root, paths, &Default::default())?;
        let bundle = with_hidden_points(&bundle, hidden.sum())?;
        if has_solution && !public.is_hidden() {
            try_in_copy(&bundle, assignment, environment)?;
        }
        Ok(Self { bundle, findings, main: assignment.main.clone() })
    }

    pub fn into_link(self) -> Link {
        let content = LinkContent::Project(self.bundle);
        Link { content, main: self.main, settings: Settings::default() }
    }
}

fn grade(script: &Script, work: &Path, environment: &Environment) -> Result<Report> {
    let files = &environment.files;
    let submission = Submission::at(files, work, script)?;
    let grader = Grader::new(files, script.clone(), &[], work, Options::default(), Limits::USUAL)?;
    let mut report = grader.grade(&submission, environment).report;
    grader.complete(&mut [&mut report], environment);
    if let Some((_, slip)) = report.failures().find(|(_, failure)| failure.is_slip) {
        bail!("the checks have a mistake: {}", slip.message);
    }
    Ok(report)
}

/// The files that students get, as far as can be told without running anything.
pub(crate) fn public_files(
    files: &SharedFiles,
    assignment: &Assignment,
) -> Result<BTreeSet<PathBuf>> {
    let fixed = [&assignment.project_file, &assignment.brief, &assignment.checks];
    let mut paths: BTreeSet<_> =
        fixed.into_iter().filter(|it| files.is_file(it)).cloned().collect();
    let with = assignment.with.iter().filter(|path| !assignment.is_secret(path));
    for path in with.chain(&assignment.starter) {
        paths.extend(files_at(files, path)?);
    }
    paths.extend(assignment.starter_inputs(files)?);
    let text = |path| TextFile::read(&**files, path, LegacyEncoding::default()).map(|it| it.text);
    for event in Parser::new(&text(&assignment.brief).unwrap_or_default()) {
        if let Event::Start(Tag::Image { dest_url, .. } | Tag::Link { dest_url, .. }) = event {
            paths.extend(assignment.linked_file(files, &dest_url));
        }
    }
    // A check that fails early does not get to read all of its files.
    let checks = text(&assignment.checks).unwrap_or_default();
    paths.extend(files.files_under(&assignment.root, MAX_DEPTH)?.into_iter().filter(|path| {
        let name = slashed(path.strip_prefix(&assignment.root).unwrap_or(path));
        let readers: &[_] = match is_source(path) {
            true => &["load", "load_data"],
            false => &["load_data", "read_teacher_file", "read_teacher_bytes", "expect_picture"],
        };
        let is_input = readers.iter().any(|call| checks.contains(&format!("{call}(\"{name}\"")));
        is_input && !assignment.is_secret(path)
    }));
    Ok(paths)
}

fn refuse_secrets(
    files: &SharedFiles,
    assignment: &Assignment,
    paths: &BTreeSet<PathBuf>,
) -> Result<()> {
    for path in paths {
        let name = path.strip_prefix(&assignment.root).ok();
        let name =
            name.with_context(|| format!("{} lies outside the assignment", path.display()))?;
        let name = name.display();
        ensure!(
            !assignment.is_secret(path),
            "the starter, the brief or the public checks need {name}, which students must not get"
        );
        if has_extension(path, &[SCRIPT_EXTENSION])
            && let Some(call) = TEACHERS_FUNCTION.captures(&Script::read(files, path)?.text)
        {
            bail!("students get {name}, so its `{}` belongs in teacher/hidden.rhai", &call[1]);
        }
    }
    Ok(())
}

/// Tells the Checks pane how many points it cannot show.
fn with_hidden_points(bundle: &Bundle, hidden: f64) -> Result<Bundle> {
    let mut contents = bundle.files().clone();
    if let Some(file) = bundle.find(PROJECT_FILE).and_then(|name| contents.get_mut(name)) {
        let text = TextFile::decode(file, LegacyEncoding::default())?.text;
        if hidden > 0.0 && !text.contains("hidden_points") {
            let heading = format!("$0\nhidden_points = {}", points(hidden));
            *file = TABLE_HEADING.replace(&text, heading).into_owned().into();
        }
    }
    Bundle::new(bundle.name(), contents)
}

/// Makes sure that a student who writes the solution into the copy passes its checks.
fn try_in_copy(bundle: &Bundle, assignment: &Assignment, environment: &Environment) -> Result<()> {
    let copy = MemoryFileSystem::shared();
    let folder = bundle.install(&*copy, Path::new("/"))?;
    for path in files_at(&environment.files, &assignment.solution)? {
        let name = slashed(path.strip_prefix(&assignment.solution)?);
        let target = copy.resolve(&folder, &name)?;
        copy.create_folder(target.parent().unwrap_or(&folder))?;
        copy.write(&target, &environment.files.read_limited(&path)?)?;
    }
    let script =
        Script::read(&copy, &folder.join(assignment.checks.file_name().unwrap_or_default()))?;
    let report =
        script.run(&Options::default(), &Environment { files: copy, ..environment.clone() });
    match report.failures().next() {
        None => Ok(()),
        Some((check, failure)) => bail!(
            "in the students' copy the solution fails `{}`: {}; name its files as the starter's, \
             and list any file that the copy lacks under `starter` in {PROJECT_FILE}",
            check.unwrap_or("the set-up"),
            failure.message
        ),
    }
}
