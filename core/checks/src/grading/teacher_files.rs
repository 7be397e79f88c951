//! The drivers, includes, pictures and data that go with every submission.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use trap15_files::{SCRIPT_EXTENSION, SharedFiles, has_extension};
use trap15_project::Assignment;

use crate::Script;

const MAX_SIZE: usize = 256 << 20;
const MAX_DEPTH: u32 = 16;

#[derive(Debug)]
pub struct TeacherFile {
    /// Where it really lies.
    pub path: PathBuf,
    /// Where a program finds it, from the program's folder.
    pub names: Vec<PathBuf>,
    pub bytes: Arc<[u8]>,
    /// It comes from the teacher's own folder, and exists only for hidden checks.
    pub is_secret: bool,
    /// It came with the starter, and serves only where a submission lacks it.
    pub is_spare: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TeacherFiles(Arc<[TeacherFile]>);

impl TeacherFiles {
    /// Those of the script's assignment, and all that is in or under `with`. A folder's files have
    /// their names both with and without the folder's own, since sources are written either way.
    /// `class` holds the work that is to be graded.
    pub fn read(
        files: &SharedFiles,
        script: &Script,
        with: &[PathBuf],
        class: Option<&Path>,
    ) -> Result<Self> {
        let assignment = script.assignment.as_ref();
        let (mut all, mut size) = (Vec::new(), 0);
        for given in with.iter().chain(assignment.iter().flat_map(|it| &it.with)) {
            let given = files
                .canonical(given)
                .with_context(|| format!("cannot find {}", given.display()))?;
            let (is_folder, above) = (files.is_folder(&given), given.parent().unwrap_or(&given));
            let (members, mut bases) = match is_folder {
                true => (files.files_under(&given, MAX_DEPTH)?, vec![&*given, above]),
                false => (vec![given.clone()], vec![above]),
            };
            bases.push(script.home());
            let is_meant = |path: &PathBuf| {
                let is_work =
                    class.is_some_and(|it| path.starts_with(it) && !given.starts_with(it));
                !is_folder || !is_work && !is_answer(script, path)
            };
            for path in members.into_iter().filter(is_meant) {
                ensure!(
                    assignment.is_none_or(|it| !path.starts_with(&it.solution)),
                    "{} is part of the solution, and cannot go with a submission",
                    path.display()
                );
                let bytes = files.read_limited(&path);
                let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
                size += bytes.len();
                ensure!(size <= MAX_SIZE, "the teacher's files are over {} MB", MAX_SIZE >> 20);
                let names = bases.iter().filter_map(|base| path.strip_prefix(base).ok());
                let mut names: Vec<_> = names.map(Path::to_owned).collect();
                names.dedup();
                let is_secret = assignment.is_some_and(|it| it.is_secret(&path));
                let bytes = bytes.into();
                all.push(TeacherFile { path, names, bytes, is_secret, is_spare: false });
            }
        }
        if let Some(assignment) = assignment.filter(|_| class.is_some()) {
            all.extend(spares(files, assignment)?);
        }
        Ok(Self(all.into()))
    }

    pub fn all(&self) -> &[TeacherFile] {
        &self.0
    }

    pub(crate) fn spares(&self) -> impl Iterator<Item = &TeacherFile> {
        self.0.iter().filter(|file| file.is_spare)
    }

    /// Those that the programs of this script can see. A later one wins over an earlier one.
    pub(crate) fn for_script(&self, script: &Script) -> impl Iterator<Item = &TeacherFile> {
        let is_hidden = script.is_hidden();
        let given = || self.0.iter().rev().filter(|file| !file.is_spare);
        let of_kind = |is_secret| given().filter(move |file| file.is_secret == is_secret);
        of_kind(false).chain(of_kind(true).filter(move |_| is_hidden))
    }
}

/// Students often upload only what they wrote, and a solution holds nothing else.
fn spares(files: &SharedFiles, assignment: &Assignment) -> Result<Vec<TeacherFile>> {
    // A starter need not even be there for the work to be marked.
    let mut paths = assignment.starter_inputs(files).unwrap_or_default();
    for given in &assignment.starter {
        paths.extend(files.files_under(given, MAX_DEPTH).unwrap_or_else(|_| vec![given.clone()]));
    }
    let mut spares = Vec::new();
    for path in paths.into_iter().filter(|path| !assignment.is_secret(path)) {
        let Ok(name) = path.strip_prefix(&assignment.root).map(Path::to_owned) else { continue };
        let bytes = files.read_limited(&path);
        let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?.into();
        let names = vec![name];
        spares.push(TeacherFile { path, names, bytes, is_secret: false, is_spare: true });
    }
    Ok(spares)
}

/// A folder may be as wide as `.`, but that must not hand out the scripts or what they compare with.
fn is_answer(script: &Script, path: &Path) -> bool {
    static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
        let functions = "with_reference|read_teacher_file|load_data|expect_picture";
        Regex::new(&format!(r#"(?:{functions})\s*\(\s*["`](?:[^"`]*[/\\])?([^"`]+)"#)).unwrap()
    });
    let name = path.file_name().unwrap_or_default();
    let mut named = script.parts().flat_map(|part| COMPARISON.captures_iter(&part.text));
    has_extension(path, &[SCRIPT_EXTENSION])
        || named.any(|found| name.eq_ignore_ascii_case(&found[1]))
}
