//! Which of a project's files go into a link. Its folder may hold much that is not meant for others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_files::{
    EntryKind, SCRIPT_EXTENSION, has_extension, is_main_source, is_source, slashed,
};
use trap15_project::{Assignment, Build, BuildOptions, Overlays, Project, Settings};

use crate::{Bundle, Link, LinkContent};

/// How far below a script the pictures and data that it names are looked for.
const SCRIPT_DATA_DEPTH: u32 = 3;

impl Link {
    /// A link with what the project's builds read, the files that its programs name, the scripts
    /// beside its main file with their data, and all that is in or under `also`. With it comes a
    /// sentence for each thing that was left out. `chosen` is what the project was opened with.
    pub fn to_project(
        project: &Project,
        chosen: &Settings,
        overlays: &Overlays,
        also: &[PathBuf],
    ) -> Result<(Self, Vec<String>)> {
        ensure!(
            chosen.modules.is_empty() && chosen.data.is_empty(),
            "a link takes modules and data files only from trap15.toml; list them there"
        );
        let (files, mut left_out) = (&project.files, Vec::new());
        let options = BuildOptions { overlays: overlays.clone(), ..BuildOptions::default() };
        let mut paths = BTreeSet::from([project.main.clone()]);
        paths.extend(Some(project.project_file()).filter(|path| files.is_file(path)));
        add_build(&project.build(&options)?, &mut paths, &mut left_out)?;
        for main in project.mains.values().filter(|main| **main != project.main) {
            match Project::open(files, main, &Settings::default()).and_then(|it| it.build(&options))
            {
                Ok(build) => add_build(&build, &mut paths, &mut left_out)?,
                Err(error) => left_out.push(format!("{} was left out: {error:#}", main.display())),
            }
        }
        add_scripts(project, &mut paths, &mut left_out)?;
        if let Some(assignment) = Assignment::of_file(files, &project.project_file())? {
            paths.extend(Some(assignment.brief.clone()).filter(|brief| files.is_file(brief)));
            if !assignment.is_secret(&project.main) {
                paths.retain(|path| !assignment.is_secret(path));
            }
        }
        for path in also.iter().chain(&project.settings.disk.with) {
            let path =
                files.canonical(path).with_context(|| format!("cannot read {}", path.display()))?;
            match files.is_folder(&path) {
                true => paths.extend(files.files_under(&path, u32::MAX)?),
                false => _ = paths.insert(path),
            }
        }

        let mut settings = Settings { include_folders: Vec::new(), ..chosen.clone() };
        if !settings.named_paths().is_empty() {
            settings.machine = Default::default();
            left_out.push("the machine's options were left out, as they name ROMs or disks".into());
        }
        if !chosen.include_folders.is_empty() {
            left_out.push("include folders go into a link only from trap15.toml".into());
        }
        let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
        let folder = project.root.ancestors().find(holds_all);
        let folder = folder.context("its files are on more than one drive")?;
        let main = Some(slashed(project.main.strip_prefix(folder)?));
        let content = LinkContent::Project(Bundle::of_files(&**files, folder, paths, overlays)?);
        Ok((Self { content, main, settings }, left_out))
    }
}

/// Adds the files that a build read and those that its program names.
pub fn add_build(
    build: &Build,
    paths: &mut BTreeSet<PathBuf>,
    left_out: &mut Vec<String>,
) -> Result<()> {
    let read = build.inputs.iter().filter(|input| input.bytes.is_some());
    paths.extend(read.map(|input| input.path.clone()));
    // Another toolchain's program may name its system headers, which are not the project's to share.
    let own_sources = build.sources().filter(|path| path.starts_with(&build.project.root));
    paths.extend(own_sources.filter(|_| build.imported.is_some()).cloned());
    let (assets, not_taken) = build.shipped_paths()?;
    paths.extend(assets);
    left_out.extend(not_taken);
    if build.has_errors() {
        let name = build.project.name();
        left_out
            .push(format!("{name} has errors, so files that it opens as it runs may be missing"));
    }
    Ok(())
}

/// A script that is named after a program that is not being shared belongs to that program.
fn add_scripts(
    project: &Project,
    paths: &mut BTreeSet<PathBuf>,
    left_out: &mut Vec<String>,
) -> Result<()> {
    let (files, folder) = (&project.files, project.folder());
    let mut beside = files.visible_entries(folder)?;
    beside.retain(|entry| entry.kind == EntryKind::File);
    let beside: Vec<_> = beside.into_iter().map(|entry| entry.path).collect();
    let is_for_another = |script: &Path| {
        let mut namesakes = beside.iter().filter(|it| it.file_stem() == script.file_stem());
        let is_shared = namesakes.clone().any(|it| paths.contains(it));
        !is_shared && namesakes.any(|it| is_main_source(it))
    };
    let is_script = |path: &Path| has_extension(path, &[SCRIPT_EXTENSION]);
    let scripts: Vec<_> = beside.iter().filter(|it| is_script(it) && !is_for_another(it)).collect();
    for script in scripts {
        let text = project.read_text(script)?.text;
        if text.contains("hidden_check") {
            left_out.push(format!("{} was left out, as it has hidden checks", script.display()));
            continue;
        }
        let is_named = |path: &PathBuf| {
            path.strip_prefix(folder)
                .is_ok_and(|name| text.contains(&format!("\"{}\"", slashed(name))))
        };
        // A source that a script names, but the program does not, may be the model answer.
        let data = files.files_under(folder, SCRIPT_DATA_DEPTH).unwrap_or_default().into_iter();
        paths.extend(data.filter(|path| is_named(path) && !is_source(path)));
        paths.insert(script.clone());
    }
    Ok(())
}
