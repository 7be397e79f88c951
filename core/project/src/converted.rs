//! Serves the results of a project's asset rules to one build, as if they were files.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::ensure;
use trap15_asm::{Diagnostic, Dialect, FileError, Files, Severity, Text};
use trap15_assets::{Converted, Failure, convert_cached};
use trap15_files::{FileSystem, FolderAccess, case_folded};

use crate::build::general_diagnostic;
use crate::files::BuildFiles;
use crate::rules::AssetRule;
use crate::{BuildOptions, Project};

/// The include that has the constants of all the rules. It seems to lie in the root.
const ASSETS_INCLUDE: &str = "assets.i";
/// Begins the comment by which an include that was written out is told from a source.
const INCLUDE_MARK: &str = "Made by trap15 convert";
/// Of all that one build's rules make, with the pictures that they make it from.
const MOST_BYTES: usize = 512 << 20;

type Outcome = Result<Arc<Converted>, FileError>;
type Read = Result<Arc<[u8]>, String>;

/// A rule, and what has come of it in this build.
struct RuleState<'a> {
    rule: &'a AssetRule,
    outcome: OnceCell<Outcome>,
    /// The assembler has asked for it, and so has reported any failure.
    is_reported: Cell<bool>,
}

pub(crate) struct FilesWithAssets<'a> {
    pub plain: BuildFiles<'a>,
    project: &'a Project,
    options: &'a BuildOptions,
    root: FolderAccess,
    rules: Vec<RuleState<'a>>,
    /// Which rule makes each file. Where rules share a name, it is that of the project's target.
    by_path: HashMap<String, usize>,
    read: RefCell<HashMap<String, Read>>,
    bytes_made: Cell<usize>,
}

impl<'a> FilesWithAssets<'a> {
    pub fn new(project: &'a Project, options: &'a BuildOptions) -> Self {
        let state =
            |rule| RuleState { rule, outcome: OnceCell::new(), is_reported: Cell::new(false) };
        let mut ranked: Vec<_> = project.asset_rules.iter().enumerate().collect();
        ranked.sort_by_key(|(_, rule)| (rule.is_for(project.target), rule.target.is_some()));
        Self {
            plain: BuildFiles::new(project, options),
            project,
            options,
            root: FolderAccess::new(project.files.clone(), &project.root),
            rules: project.asset_rules.iter().map(state).collect(),
            by_path: ranked
                .into_iter()
                .map(|(index, rule)| (case_folded(&rule.path), index))
                .collect(),
            read: RefCell::default(),
            bytes_made: Cell::new(0),
        }
    }

    /// The rules of the project's target.
    fn own_rules(&self) -> impl Iterator<Item = &RuleState<'a>> {
        let is_own = |&(index, state): &(usize, &RuleState)| {
            state.rule.is_for(self.project.target)
                && self.by_path[&case_folded(&state.rule.path)] == index
        };
        self.rules.iter().enumerate().filter(is_own).map(|(_, state)| state)
    }

    fn outcome(&self, state: &RuleState) -> Outcome {
        let convert = || {
            let is_cancelled =
                self.options.cancel.as_ref().is_some_and(|it| it.load(Ordering::Relaxed));
            if is_cancelled {
                return Err(FileError::Other("the build was cancelled".into()));
            } else if self.bytes_made.get() > MOST_BYTES {
                let limit = MOST_BYTES >> 20;
                return Err(FileError::Other(format!(
                    "the assets are over the limit of {limit} MB"
                )));
            }
            let recipe = self.project.target.complete(state.rule.recipe.clone());
            let converted =
                convert_cached(&recipe, &state.rule.from, &|name| self.read_source(name));
            let converted = converted.map_err(|failure| not_made(state.rule, &failure))?;
            self.bytes_made.update(|made| made + converted.size());
            Ok(converted)
        };
        state.outcome.get_or_init(convert).clone()
    }

    /// Each file is read once, however many rules use it.
    fn read_source(&self, name: &str) -> Read {
        let read = || {
            let path = self.root.readable(name).map_err(|refusal| refusal.to_string())?;
            self.plain.input(&path).map_err(|why| why.to_string())
        };
        self.read.borrow_mut().entry(name.into()).or_insert_with(read).clone()
    }

    /// The rule that makes the file, and the name of its part unless it is the main one.
    fn rule_for(&self, path: &Path) -> Option<(&RuleState<'a>, Option<String>)> {
        let name = case_folded(path);
        let state = |name: &str| self.by_path.get(name).map(|&index| &self.rules[index]);
        state(&name).map(|state| (state, None)).or_else(|| {
            let (owner, part) = name.rsplit_once('.')?;
            let has_part =
                |state: &&RuleState| self.outcome(state).is_ok_and(|it| it.part(part).is_ok());
            let owner =
                state(owner).filter(|state| !self.project.files.exists(path) || has_part(state));
            Some((owner?, Some(part.into())))
        })
    }

    fn is_include(&self, path: &Path) -> bool {
        !self.rules.is_empty()
            && case_folded(path) == case_folded(&self.project.root.join(ASSETS_INCLUDE))
            && (!self.project.files.exists(path) || is_made_include(&*self.project.files, path))
    }

    fn all_constants(&self) -> Result<Vec<(String, i64)>, FileError> {
        let (mut constants, mut owners) = (Vec::new(), HashMap::new());
        for state in self.own_rules() {
            state.is_reported.set(true);
            for (name, value) in self.outcome(state)?.constants_for(&state.rule.name) {
                if let Some(other) = owners.insert(name.clone(), &state.rule.name) {
                    let own = &state.rule.name;
                    return Err(FileError::Other(format!(
                        "{other} and {own} both give {name}; rename one"
                    )));
                }
                constants.push((name, value));
            }
        }
        Ok(constants)
    }

    /// Every file that the rules make for this program, which may load them as it runs, and what
    /// there is to say about them that the assembler has not said.
    pub fn convert_rest(&self) -> (BTreeMap<PathBuf, Arc<[u8]>>, Vec<Diagnostic>) {
        let (mut files, mut diagnostics) = (BTreeMap::new(), Vec::new());
        // An assembled file has no place for a diagnostic, and its assets are beside it.
        let wants_all = self.project.owns_asset_rules && self.project.format.is_none();
        let is_wanted = |state: &&RuleState| wants_all || state.outcome.get().is_some();
        for state in self.own_rules().filter(is_wanted) {
            let AssetRule { path, from, .. } = state.rule;
            match self.outcome(state) {
                Ok(converted) => {
                    files.insert(path.clone(), converted.bytes.clone());
                    for (part, bytes) in &converted.parts {
                        files.entry(path.with_added_extension(part)).or_insert(bytes.clone());
                    }
                    let warn = |warning| {
                        general_diagnostic(Severity::Warning, format!("{from}: {warning}"))
                    };
                    diagnostics.extend(converted.warnings.iter().map(warn));
                }
                Err(_) if state.is_reported.get() => {}
                Err(error) => {
                    let mut diagnostic = general_diagnostic(Severity::Error, error.to_string());
                    if let FileError::NotMade { help, .. } = error {
                        diagnostic.help = help;
                    }
                    diagnostics.push(diagnostic);
                }
            }
        }
        (files, diagnostics)
    }
}

impl Project {
    /// All that the rules make for the project's target, and the include, by their names from the
    /// root. With these files another assembler can build the same source.
    pub fn asset_files(&self) -> anyhow::Result<AssetFiles> {
        ensure!(!self.asset_rules.is_empty(), "{} has no assets", self.project_file().display());
        let (project, options) =
            (Self { owns_asset_rules: true, ..self.clone() }, BuildOptions::default());
        let with_assets = FilesWithAssets::new(&project, &options);
        let (made, diagnostics) = with_assets.convert_rest();
        let (errors, warnings): (Vec<_>, _) =
            diagnostics.into_iter().partition(|it| it.severity == Severity::Error);
        let messages =
            |all: Vec<Diagnostic>| all.into_iter().map(|it| it.message).collect::<Vec<_>>();
        ensure!(errors.is_empty(), messages(errors).join("\n"));
        let include = made_include(self.dialect, &with_assets.all_constants()?);
        let mut files = BTreeMap::from([(ASSETS_INCLUDE.into(), include.into_bytes().into())]);
        for (path, bytes) in made {
            files.insert(path.strip_prefix(&self.root)?.to_owned(), bytes);
        }
        let inputs = with_assets.plain.finish().0.into_iter().map(|input| input.path).collect();
        Ok(AssetFiles { files, inputs, warnings: messages(warnings) })
    }
}

pub struct AssetFiles {
    pub files: BTreeMap<PathBuf, Arc<[u8]>>,
    /// The files that they were made from.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// The text of an include that is written out, and that a later conversion may replace.
pub fn made_include(dialect: Dialect, constants: &[(String, i64)]) -> String {
    let comment = dialect.description().comment_marks[0];
    format!(
        "{comment} {INCLUDE_MARK}, which will replace it.\n{}",
        dialect.write_constants(constants)
    )
}

pub fn is_made_include(files: &dyn FileSystem, path: &Path) -> bool {
    let text = files.read_limited(path).unwrap_or_default();
    String::from_utf8_lossy(&text).lines().next().is_some_and(|line| line.contains(INCLUDE_MARK))
}

fn not_made(rule: &AssetRule, failure: &Failure) -> FileError {
    let message = match rule.recipe.kind.needs_file() {
        true => failure.to_string(),
        false => format!("cannot make {}: {failure}", rule.name),
    };
    let marks = "the IDE marks the cells on the picture, as does `trap15 convert --marks`";
    let help =
        failure.help.iter().map(String::as_str).chain((!failure.marks.is_empty()).then_some(marks));
    let help = help.collect::<Vec<_>>().join("; ");
    FileError::NotMade { message, help: Some(help).filter(|help| !help.is_empty()) }
}

impl Files for FilesWithAssets<'_> {
    fn pause(&self) {
        self.plain.pause();
    }

    /// A rule's result hides a file of its name, which can only be from an earlier conversion.
    fn locate(&self, folder: &Path, name: &str) -> Result<PathBuf, FileError> {
        let path = (!self.rules.is_empty()).then(|| self.project.files.resolve(folder, name).ok());
        match path.flatten() {
            Some(path) if self.is_include(&path) => Ok(self.project.root.join(ASSETS_INCLUDE)),
            Some(path) if self.rule_for(&path).is_some() => Ok(path),
            _ => self.plain.locate(folder, name),
        }
    }

    fn text(&self, path: &Path) -> Result<Text, FileError> {
        match self.rule_for(path) {
            Some(_) => {
                Err(FileError::Other(format!("it is binary; its sizes are in {ASSETS_INCLUDE}")))
            }
            None => self.plain.text(path),
        }
    }

    fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        let Some((state, part)) = self.rule_for(path) else { return self.plain.bytes(path) };
        state.is_reported.set(true);
        let converted = self.outcome(state)?;
        let Some(part) = part else { return Ok(converted.bytes.clone()) };
        converted.part(&part).cloned().map_err(|why| FileError::Other(why.to_string()))
    }

    fn constants(&self, path: &Path) -> Option<Result<Vec<(String, i64)>, FileError>> {
        self.is_include(path).then(|| self.all_constants())
    }

    fn files_under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        self.plain.files_under(folder, depth)
    }
}
