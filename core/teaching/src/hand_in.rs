//! The one ZIP that a student hands in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_checks::output::html;
use trap15_files::{Outputs, has_extension, is_main_source, is_source, slashed};
use trap15_project::{Assignment, Build, BuildOptions, Format, Overlays, Project, Settings};
use trap15_share::{Bundle, add_build};

use crate::MAX_DEPTH;

pub struct HandIn {
    pub bundle: Bundle,
    /// A sentence for each thing that the student should know before handing it in.
    pub warnings: Vec<String>,
}

impl HandIn {
    /// The sources and assets, with each program, its listing and a page to print made afresh from
    /// them. `created` is the date and time that a listing shows.
    pub fn make(project: &Project, overlays: &Overlays, created: &str) -> Result<Self> {
        let files = &project.files;
        let options =
            BuildOptions { overlays: overlays.clone(), listing: true, ..Default::default() };
        let mut builds = vec![project.build(&options)?];
        let (mut paths, mut warnings) = (BTreeSet::from([project.main.clone()]), Vec::new());
        paths.extend(Some(project.project_file()).filter(|path| files.is_file(path)));
        let assignment = Assignment::read(files, &project.root)?;
        if let Some(assignment) = &assignment {
            let mut sources = files.files_under(&assignment.root, MAX_DEPTH)?;
            sources.retain(|path| is_source(path) && !assignment.is_secret(path));
            builds.extend(other_parts(&builds[0], assignment, &sources, &options));
            paths.extend(sources);
        }
        builds.iter().try_for_each(|build| add_build(build, &mut paths, &mut warnings))?;
        let holds_all = |folder: &&Path| paths.iter().all(|it| it.starts_with(folder));
        let top = project.root.ancestors().find(holds_all);
        let top = top.context("its files are on more than one drive")?;
        let sources = Bundle::of_files(&**files, top, paths, overlays)?;

        let mut contents = sources.files().clone();
        let title = assignment.map_or_else(|| project.name(), |assignment| assignment.title);
        for build in &builds {
            let main = build.project.main.strip_prefix(top)?;
            let name = |extension| slashed(&main.with_extension(extension));
            let mut add = |extension, bytes| _ = contents.entry(name(extension)).or_insert(bytes);
            let format = build.usual_format();
            match build.export(format) {
                Ok(program) => add(format.extension(), program),
                Err(why) => warnings.push(format!("it has no {}: {why}", name(format.extension()))),
            }
            if let Some(listing) = build.listing(created) {
                let text = html::lines(listing.lines().map(html::without_tabs));
                add("html", html::page(&title, &format!("<pre>{text}</pre>")).into());
                add(if format == Format::SRecords { "L68" } else { "lst" }, listing.into());
            }
        }
        Ok(Self { bundle: Bundle::new(sources.name(), contents)?, warnings })
    }

    /// Only a ZIP may be replaced, which rules out the student's own work.
    pub fn write(&self, project: &Project, path: &Path) -> Result<()> {
        ensure!(has_extension(path, &["zip"]), "{} must end in .zip", path.display());
        let mut outputs = Outputs::new(project.files.clone());
        outputs.add_project(&project.root);
        Ok(outputs.write(path, &self.bundle.to_zip()?)?)
    }

    /// The name to offer for the ZIP.
    pub fn file_name(project: &Project) -> String {
        format!("{}-hand-in.zip", project.root.file_name().unwrap_or_default().display())
    }
}

/// The builds of the student's further programs, such as a game beside the teacher's driver.
fn other_parts(
    main: &Build,
    assignment: &Assignment,
    sources: &[PathBuf],
    options: &BuildOptions,
) -> Vec<Build> {
    let is_read = |build: &Build, path: &Path| build.inputs.iter().any(|input| input.path == path);
    let own = sources.iter().filter(|path| is_main_source(path) && !assignment.is_given(path));
    let build = |path: &PathBuf| {
        let project = Project::open_for(&main.project.files, path, &Settings::default(), options);
        project.and_then(|project| project.build(options)).ok()
    };
    let mut parts: Vec<_> = own.filter(|path| !is_read(main, path)).filter_map(build).collect();
    let included: BTreeSet<_> = parts
        .iter()
        .flat_map(|part| part.sources().filter(|path| **path != part.project.main).cloned())
        .collect();
    parts.retain(|part| !included.contains(&part.project.main));
    parts
}
