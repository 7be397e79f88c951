//! Files and lines, between the editor's way of naming them and the debugger's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::{LoadedProgram, Location};
use trap15_project::LineMap;
use url::Url;

use super::adapter::Adapter;
use crate::native::disk;

/// What the editor says of itself in `initialize`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conventions {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
}

/// A file as the editor names it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Source {
    path: Option<String>,
    source_reference: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceRequest {
    source: Option<Source>,
    #[serde(default)]
    source_reference: usize,
}

/// How a program's lines have moved in a file that was saved, but could not be reloaded.
struct MovedLines {
    program: Weak<LoadedProgram>,
    modified: u128,
    lines: LineMap,
}

#[derive(Default)]
pub struct Sources {
    conventions: Conventions,
    /// Real folders that the editor reaches through a link, each with the editor's name for it.
    /// Given the real name, an editor would open the file a second time.
    aliases: Vec<(PathBuf, PathBuf)>,
    /// The file of each `sourceReference`, counted from 1: those whose text only the program has.
    references: Vec<PathBuf>,
    moved_lines: HashMap<PathBuf, MovedLines>,
}

impl Sources {
    pub fn new(conventions: Conventions) -> Self {
        Self { conventions, ..Self::default() }
    }

    /// The real path of a name from the editor, which may be relative to `folder`.
    pub fn path_from(&mut self, folder: Option<&Path>, name: &str) -> PathBuf {
        let from_uri = Url::parse(name).ok().filter(|url| url.scheme() == "file");
        let named = from_uri.and_then(|url| url.to_file_path().ok()).unwrap_or(name.into());
        let named = disk().absolute(&folder.unwrap_or(Path::new("")).join(named));
        let real = disk().real_path(&named);
        let is_alias = |(real, named): &(&Path, &Path)| {
            real.as_os_str() != named.as_os_str() && disk().real_path(named) == *real
        };
        let alias = real.ancestors().zip(named.ancestors()).take_while(is_alias).last();
        if let Some(alias) = alias.map(|(real, named)| (real.to_owned(), named.to_owned()))
            && !self.aliases.contains(&alias)
        {
            self.aliases.push(alias);
        }
        real
    }

    pub fn path_of(&mut self, source: &Source) -> Result<PathBuf> {
        let referred =
            source.source_reference.checked_sub(1).and_then(|it| self.references.get(it));
        match (referred, &source.path) {
            (Some(path), _) => Ok(path.clone()),
            (None, name) => {
                Ok(self.path_from(None, name.as_ref().context("The source has no path")?))
            }
        }
    }

    /// One of the editor's lines, counted from 1.
    pub fn line_from(&self, line: u32) -> u32 {
        line.saturating_add((self.conventions.lines_start_at1 == Some(false)).into())
    }

    /// A line counted from 1, as the editor counts.
    pub fn line_for(&self, line: u32) -> u32 {
        line.saturating_sub((self.conventions.lines_start_at1 == Some(false)).into())
    }

    pub fn first_column(&self) -> u32 {
        self.conventions.columns_start_at1.unwrap_or(true).into()
    }

    /// The protocol's `Source` for a file on disk.
    pub fn file(&self, path: &Path) -> Value {
        let respell = |(real, named): &(PathBuf, PathBuf)| {
            Some(named.iter().chain(path.strip_prefix(real).ok()?).collect::<PathBuf>())
        };
        let path = self.aliases.iter().find_map(respell).unwrap_or(path.to_owned());
        let wants_uris = self.conventions.path_format.as_deref() == Some("uri");
        let uri = Url::from_file_path(&path).ok().filter(|_| wants_uris).map(String::from);
        json!({ "name": name_of(&path), "path": uri.unwrap_or(path.to_string_lossy().into()) })
    }

    /// The protocol's `Source` for a file of the program, unless it is nowhere to be had.
    pub fn source(&mut self, program: &LoadedProgram, path: &Path) -> Option<Value> {
        if disk().is_file(path) {
            return Some(self.file(path));
        }
        program.text_of(path)?;
        let index = self.references.iter().position(|known| known == path).unwrap_or_else(|| {
            self.references.push(path.to_owned());
            self.references.len() - 1
        });
        Some(json!({ "name": name_of(path), "sourceReference": index + 1 }))
    }

    /// The `Source` and the line at which the editor now has a line of the program.
    pub fn place(&mut self, program: &Arc<LoadedProgram>, at: &Location) -> Option<(Value, u32)> {
        let line = self.line_map(program, &at.path).map_or(at.line, |lines| lines.follow(at.line));
        Some((self.source(program, &at.path)?, self.line_for(line)))
    }

    fn line_map(&mut self, program: &Arc<LoadedProgram>, path: &Path) -> Option<&LineMap> {
        let (modified, owner) = (disk().metadata(path).ok()?.modified, Arc::downgrade(program));
        let is_current =
            |moved: &MovedLines| moved.modified == modified && moved.program.ptr_eq(&owner);
        if !self.moved_lines.get(path).is_some_and(is_current) {
            let saved = program.build.project.read_text(path).ok()?.text;
            let lines = LineMap::between(program.text_of(path)?, &saved);
            self.moved_lines
                .insert(path.to_owned(), MovedLines { program: owner, modified, lines });
        }
        Some(&self.moved_lines.get(path)?.lines)
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Adapter {
    pub fn source(&mut self, request: SourceRequest) -> Result<Value> {
        let by_number = Source { path: None, source_reference: request.source_reference };
        let path = self.sources.path_of(&request.source.unwrap_or(by_number))?;
        let program = self.program()?;
        let text = program.text_of(&path).context("The text of this source is not at hand")?;
        Ok(json!({ "content": text }))
    }

    pub fn loaded_sources(&mut self) -> Result<Value> {
        let program = self.program()?;
        let files = program.info.files.iter();
        let sources: Vec<_> =
            files.filter_map(|file| self.sources.source(&program, &file.path)).collect();
        Ok(json!({ "sources": sources }))
    }
}
