//! The files that `trap15 test` writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use trap15_checks::Script;
use trap15_checks::output::{self, ClassSummary, Feedback};
use trap15_files::Outputs;
use trap15_project::{Settings, find_root};

use super::grading::GradingOptions;
use super::{Run, named};
use crate::cli::cannot_write;
use crate::native::disk;

/// In bytes. File systems take 255, and the name of a file that is being written is longer.
const LONGEST_PAGE_NAME: usize = 180;

#[derive(clap::Args)]
pub struct ResultOptions {
    /// Save a row for each submission or script, and a column for each check
    #[arg(long, value_name = "CSV")]
    csv: Option<PathBuf>,
    /// Save a page for each student here, which reveals nothing of the hidden checks
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Save a page of how the class did on each check
    #[arg(long, value_name = "HTML")]
    summary: Option<PathBuf>,
    /// Save Gradescope's results.json; the exit status is 0 whatever the marks
    #[arg(long, value_name = "JSON")]
    gradescope: Option<PathBuf>,
    /// Save the mark and comments for Moodle's VPL
    #[arg(long, value_name = "FILE", requires = "submission")]
    vpl: Option<PathBuf>,
    /// Scale VPL's mark to this
    #[arg(long, value_name = "N", requires = "vpl")]
    out_of: Option<f64>,
    /// Save the result for Moodle's CodeRunner
    #[arg(long, value_name = "JSON", requires = "submission")]
    coderunner: Option<PathBuf>,
    /// Save the results as JUnit XML
    #[arg(long, value_name = "XML")]
    junit: Option<PathBuf>,
    /// Save the results with the hashes of all that was run
    #[arg(long, value_name = "JSON")]
    pub record: Option<PathBuf>,
}

impl ResultOptions {
    pub fn is_for_platform(&self) -> bool {
        self.gradescope.is_some()
    }

    /// Refuses a bad name for a result now, and not after a whole class has been graded.
    pub fn outputs(
        &self,
        grading: &GradingOptions,
        settings: &Settings,
        scripts: &[Script],
    ) -> Result<Outputs> {
        ensure!(
            self.out_of.is_none_or(|top| top.is_finite() && top > 0.0),
            "--out-of must be above 0"
        );
        let mut outputs = Outputs::new(disk());
        for script in scripts {
            outputs.add_project(&find_root(&*disk(), script.folder()));
            outputs.add_input(&script.path);
            script.assignment.iter().for_each(|assignment| outputs.add_input(&assignment.brief));
        }
        if let Some(work) = grading.work() {
            outputs.add_project(work);
            outputs.add_input(work);
        }
        settings.named_paths().iter().for_each(|path| outputs.add_input(path));
        let Self { csv, summary, gradescope, vpl, coderunner, junit, record, .. } = self;
        let paths = [csv, summary, gradescope, vpl, coderunner, junit, record, &grading.similarity];
        outputs.check_all(paths.into_iter().flatten().map(PathBuf::as_path))?;
        if let Some(folder) = &self.feedback {
            ensure!(!folder.is_file(), "{} is a file, and not a folder", folder.display());
            outputs.check(&folder.join("page.html"))?;
        }
        Ok(outputs)
    }

    pub(super) fn save(&self, mut outputs: Outputs, script: &Script, runs: &[Run]) -> Result<()> {
        // Most are the teacher's, and the same for every submission.
        let inputs: HashSet<_> = runs.iter().flat_map(|run| &run.report.inputs).collect();
        inputs.into_iter().for_each(|path| outputs.add_input(path));
        let (reports, title) = (named(runs), script.title());
        let first = || Feedback::of(&runs[0].report);
        let writers: [(_, &dyn Fn() -> Result<Vec<u8>>); 7] = [
            (&self.csv, &|| Ok(output::csv(&reports)?)),
            (&self.junit, &|| Ok(output::junit(&reports).into())),
            (&self.record, &|| Ok(output::record(&reports).into())),
            (&self.summary, &|| Ok(ClassSummary::of(&reports).page(&title).into())),
            (&self.gradescope, &|| Ok(format!("{:#}\n", gradescope(runs)).into())),
            (&self.vpl, &|| Ok(first().vpl(self.out_of).into())),
            (&self.coderunner, &|| Ok(format!("{}\n", first().coderunner()).into())),
        ];
        for (path, bytes) in writers {
            path.iter().try_for_each(|path| write(&outputs, path, &bytes()?))?;
        }
        self.feedback.iter().try_for_each(|folder| write_pages(&outputs, folder, &title, runs))
    }
}

/// Gradescope takes one student at a time. The results of several are listed by name.
fn gradescope(runs: &[Run]) -> Value {
    let results = |run: &Run| Feedback::of(&run.report).gradescope();
    match runs {
        [only] => results(only),
        _ => runs.iter().map(|run| (run.name.clone(), results(run))).collect::<Map<_, _>>().into(),
    }
}

fn write_pages(outputs: &Outputs, folder: &Path, title: &str, runs: &[Run]) -> Result<()> {
    let mut taken = HashSet::new();
    for Run { name, page_name, report } in runs {
        let is_unfit = |it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it);
        let stem =
            page_name[..page_name.floor_char_boundary(LONGEST_PAGE_NAME)].replace(is_unfit, "_");
        // On some systems, names that differ only in letter case are one file.
        let mut stems = [stem.clone()].into_iter().chain((2..).map(|it| format!("{stem} ({it})")));
        let stem = stems.find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default();
        let page = Feedback::of(report).page(title, name);
        write(outputs, &folder.join(format!("{stem}.html")), page.as_bytes())?;
    }
    Ok(())
}

/// Writes a file, and makes its folder if need be.
pub fn write(outputs: &Outputs, path: &Path, bytes: &[u8]) -> Result<()> {
    outputs.check(path)?;
    if let Some(folder) = path.parent().filter(|it| *it != Path::new("") && !it.exists()) {
        disk().create_folder(folder).with_context(|| cannot_write(path))?;
    }
    Ok(outputs.write(path, bytes)?)
}
