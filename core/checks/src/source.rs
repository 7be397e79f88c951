//! A script's file.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use regex::Regex;
use serde::{Deserialize, Serialize};
use trap15_files::{SCRIPT_EXTENSION, SharedFiles, has_extension};
use trap15_project::{Assignment, LegacyEncoding, Overlays, TextFile};

use crate::provenance::sha256;
use crate::{Failure, functions};

/// How far below a folder its scripts are looked for.
const SEARCH_DEPTH: u32 = 4;

static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)^\s*import\s+"([^"]+)""#).unwrap());

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    /// Absolute.
    pub path: PathBuf,
    pub text: String,
    /// Of the file's bytes.
    pub sha256: String,
    /// The assignment that it belongs to.
    pub assignment: Option<Assignment>,
    /// An assignment's hidden checks, which run after its public ones.
    pub hidden: Option<Box<Script>>,
}

impl Script {
    /// The stack that a thread needs to run any script.
    pub const STACK_SIZE: usize = 16 << 20;

    pub fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        let read = || {
            let bytes = files.read_limited(path)?;
            let text = TextFile::decode(&bytes, LegacyEncoding::default())?.text;
            std::io::Result::Ok((files.canonical(path)?, text, sha256(&bytes)))
        };
        let (path, text, sha256) =
            read().with_context(|| format!("cannot read {}", path.display()))?;
        let assignment = Assignment::of_file(files, &path)?;
        let hidden = assignment.as_ref().filter(|it| it.checks == path && it.hidden_checks != path);
        let hidden = hidden.map(|it| &it.hidden_checks).filter(|hidden| files.exists(hidden));
        let hidden = hidden.map(|hidden| Self::read(files, hidden).map(Box::new)).transpose()?;
        Ok(Self { path, text, sha256, assignment, hidden })
    }

    /// The scripts in a folder and in those below it, in order. Hidden folders are left out, as are
    /// modules that another script imports, and all but the checks of an assignment.
    pub fn find(files: &SharedFiles, folder: &Path) -> Vec<PathBuf> {
        let mut found = files.files_under(folder, SEARCH_DEPTH).unwrap_or_default();
        found.retain(|path| has_extension(path, &[SCRIPT_EXTENSION]));
        let mut parts = Vec::new();
        for script in found.iter().filter_map(|path| Self::read(files, path).ok()) {
            let imports = IMPORT.captures_iter(&script.text);
            parts.extend(imports.filter_map(|import| script.module_path(files, &import[1])));
            if script.is_hidden() && script.assignment.iter().any(|it| files.exists(&it.checks)) {
                parts.push(script.path);
            }
        }
        found.retain(|path| !parts.contains(&files.real_path(path)));
        found
    }

    /// Takes an editor's unsaved text in place of what was read.
    pub fn apply(&mut self, overlays: &Overlays) {
        if let Some(unsaved) = overlays.get(&self.path) {
            self.text = unsaved.text.to_string();
        }
        self.hidden.iter_mut().for_each(|hidden| hidden.apply(overlays));
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The folder of the programs that it checks: its assignment's, or else its own.
    pub fn home(&self) -> &Path {
        self.assignment.as_ref().map_or(self.folder(), |assignment| &assignment.root)
    }

    /// What the pages of results are headed with.
    pub fn title(&self) -> String {
        let name = || self.path.file_stem().unwrap_or_default().display().to_string();
        self.assignment.as_ref().map_or_else(name, |assignment| assignment.title.clone())
    }

    /// Whether it lies in the teacher's folder, which makes each of its checks a hidden one.
    pub fn is_hidden(&self) -> bool {
        self.assignment.as_ref().is_some_and(|assignment| assignment.is_secret(&self.path))
    }

    /// Itself, and then any script of hidden checks.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.hidden.as_deref())
    }

    pub fn check_syntax(&self) -> Result<()> {
        functions::parser().compile(&self.text).map(drop).map_err(|error| {
            let failure = Failure::of_error(&error.into());
            let line = failure.script_line.unwrap_or(1);
            anyhow!("{}:{line}: {}", self.path.display(), failure.message)
        })
    }

    /// The real path of the file that `import "name"` means, if there is one.
    pub(crate) fn module_path(&self, files: &SharedFiles, name: &str) -> Option<PathBuf> {
        let name = match has_extension(name.as_ref(), &[SCRIPT_EXTENSION]) {
            true => name.to_owned(),
            false => format!("{name}.{SCRIPT_EXTENSION}"),
        };
        let found = |folder| files.canonical(&files.resolve(folder, &name).ok()?).ok();
        found(self.folder()).or_else(|| found(self.home()))
    }
}
