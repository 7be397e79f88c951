//! `trap15 fmt`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_analysis::{Language, apply_changes, format_checked};
use trap15_files::{Outputs, is_source};
use trap15_project::{Overlays, Settings, TextFile, TextFormat};
use trap15_workspace::ProjectModel;

use super::{Exit, diagnostics};
use crate::native::disk;

#[derive(clap::Args)]
pub struct Arguments {
    /// The sources to lay out. Each is read in the dialect of the program that it belongs to
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing: name the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let mut model = ProjectModel::new(disk(), settings.clone());
    model.set_search_roots(vec![disk().real_path(Path::new("."))]);
    let mut exit = Exit::Done;
    for path in &arguments.files {
        let formatted = format_file(&mut model, path, arguments.check);
        match formatted.with_context(|| format!("{} was not formatted", path.display())) {
            Ok(Some(line)) if arguments.check => {
                writeln!(std::io::stdout(), "{}:{line}: not formatted", path.display())?;
                exit = Exit::Failed;
            }
            Ok(_) => {}
            Err(error) => {
                diagnostics::print_error(&error);
                exit = Exit::Failed;
            }
        }
    }
    Ok(exit)
}

/// Returns the number of the first line that has to change, if any does.
fn format_file(model: &mut ProjectModel, path: &Path, only_checks: bool) -> Result<Option<usize>> {
    let files = disk();
    let (bytes, real) = (files.read_limited(path)?, files.real_path(path));
    let is_named_as_source = is_source(&real) && Language::of_file(&real).is_none();
    ensure!(is_named_as_source || model.main_of(&real) != real, "it is not assembly source");
    let build = model.build_of(&real).map_err(anyhow::Error::msg)?;
    let project = &build.project;
    let file = TextFile::decode(&bytes, project.encoding())?;
    ensure!(!file.text.contains('\0'), "it is not a text file");

    let changes = format_checked(project, &Overlays::new(), &real, &file)?;
    if !only_checks && !changes.is_empty() {
        // The text as it is stored, so that each line keeps its end even where they are mixed.
        let stored = apply_changes(&file.format.encoding.decode(&bytes).0, &changes);
        let format = TextFormat { line_end: "\n", trailer: String::new(), ..file.format };
        let mut outputs = Outputs::new(files.clone());
        [&project.root, Path::new(".")].into_iter().for_each(|root| outputs.add_project(root));
        outputs.rewrite_source(path, &format.encode(&stored)?)?;
    }
    Ok(changes.first().map(|change| change.line + 1))
}
