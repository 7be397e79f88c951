//! The one ZIP that a student hands in.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_checks::output::html;
use trap15_files::{Outputs, has_extension, is_source};
use trap15_project::{Assignment, BuildOptions, Format, Overlays, Project};
use trap15_share::{Bundle, add_build, slashed};

use crate::MAX_DEPTH;

pub struct HandIn {
    pub bundle: Bundle,
    /// A sentence for each thing that the student should know before handing it in.
    pub warnings: Vec<String>,
}

impl HandIn {
    /// The sources and assets, with the program, its listing and a page to print made afresh from
    /// them. `created` is the date and time that the listing shows.
    pub fn make(project: &Project, overlays: &Overlays, created: &str) -> Result<Self> {
        let files = &project.files;
        let options =
            BuildOptions { overlays: overlays.clone(), listing: true, ..Default::default() };
        let build = project.build(&options)?;
        let (mut paths, mut warnings) = (BTreeSet::from([project.main.clone()]), Vec::new());
        paths.extend(Some(project.project_file()).filter(|path| files.is_file(path)));
        add_build(&build, &mut paths, &mut warnings)?;
        let assignment = Assignment::read(files, &project.root)?;
        if let Some(assignment) = &assignment {
            // An assignment may have parts that its main file does not include.
            let all = files.files_under(&assignment.root, MAX_DEPTH)?.into_iter();
            paths.extend(all.filter(|path| is_source(path) && !assignment.is_secret(path)));
        }
        let holds_all = |folder: &&Path| paths.iter().all(|it| it.starts_with(folder));
        let top = project.root.ancestors().find(holds_all);
        let top = top.context("its files are on more than one drive")?;
        let sources = Bundle::of_files(&**files, top, paths, overlays)?;

        let mut contents = sources.files().clone();
        let main = project.main.strip_prefix(top)?;
        let mut add = |extension: &str, bytes: Vec<u8>| {
            contents.entry(slashed(&main.with_extension(extension))).or_insert(bytes);
        };
        let format = build.usual_format();
        match build.export(format) {
            Ok(program) => add(format.extension(), program),
            Err(why) => warnings.push(format!("it has no .{} file: {why}", format.extension())),
        }
        if let Some(listing) = build.listing(created) {
            let title = assignment.map_or_else(|| project.name(), |assignment| assignment.title);
            let text = html::lines(listing.lines().map(html::without_tabs));
            add("html", html::page(&title, &format!("<pre>{text}</pre>")).into());
            add(if format == Format::SRecords { "L68" } else { "lst" }, listing.into());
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
