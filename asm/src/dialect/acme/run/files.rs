//! Finds files, and parses each when it is first run.

use std::path::PathBuf;
use std::rc::Rc;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use super::super::parse::parse;
use super::super::symbols::Site;
use super::super::tree::{FileName, Items, Name, Tree};
use super::{Assembler, Flow, columns};
use crate::engine::{Lines, Result};
use crate::{ExpansionKind, FileId, FileKind, Span};

/// Our own versions of the files in ACME's library, with lower-case paths.
static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/include/acme");

/// The path and text of the library's file with this name.
fn library_file(name: &FileName) -> Option<(String, &'static str)> {
    let path = name.is_in_library.then(|| name.text.replace('\\', "/").to_ascii_lowercase())?;
    let text = LIBRARY.get_file(&path)?.contents_utf8()?;
    Some((path, text))
}

#[derive(Default)]
pub struct ParsedFiles(FxHashMap<FileId, Rc<Tree>>);

impl ParsedFiles {
    pub fn span(&self, (file, place): Site) -> Span {
        self.0[&file].span(place)
    }

    /// See [`Tree::mentions`].
    pub fn mentions(&self) -> impl Iterator<Item = (FileId, Name, bool)> {
        self.0.values().flat_map(|tree| {
            tree.mentions.iter().map(|&(name, of_macro)| (tree.file, name, of_macro))
        })
    }
}

impl Assembler<'_, '_> {
    pub(super) fn file(&mut self, id: FileId) -> Flow {
        let tree = self.files.0.get(&id).cloned().unwrap_or_else(|| self.parse_file(id));
        match self.block(&tree, Items { start: 0, end: tree.statements.len() as u32 }) {
            Flow::Next | Flow::EndOfFile => Flow::Next,
            Flow::Stop => Flow::Stop,
        }
    }

    fn parse_file(&mut self, id: FileId) -> Rc<Tree> {
        let text = self.engine.sources.file(id).text.clone();
        // Room that is never used costs nothing, while growing copies. Typical sources have a new
        // name for every 100 bytes, but each call of a macro makes more symbols.
        self.names.reserve(text.len() / 128);
        self.symbols.reserve(text.len() / 8);
        self.pass.unresolved.reserve(text.len() / 32);
        let tree = Rc::new(parse(self.engine, Lines::new(id, text), &mut self.names));
        self.files.0.insert(id, tree.clone());
        tree
    }

    #[inline(never)]
    pub(super) fn include(&mut self, tree: &Tree, name: &FileName) -> Result<Flow> {
        let file = match (self.locate(tree, name), library_file(name)) {
            (Err(_), Some((path, text))) => self.engine.sources.open_built_in(&path, text),
            (path, _) => self.engine.sources.open(&path?)?,
        };
        let caller = self.engine.enter(ExpansionKind::Include, name.text.as_str().into())?;
        let flow = self.file(file);
        self.engine.leave(caller);
        Ok(flow)
    }

    /// Finds a file as ACME does when started in the main file's folder, or else beside the file
    /// that names it.
    pub(super) fn locate(&mut self, tree: &Tree, name: &FileName) -> Result<PathBuf> {
        let sources = &mut self.engine.sources;
        let has_folder = sources.file(tree.file).kind == FileKind::Source;
        let beside = if has_folder { &[FileId::MAIN, tree.file][..] } else { &[FileId::MAIN] };
        let found = sources.locate(&name.text, beside);
        let found = found.and_then(|path| path.ok_or_else(|| sources.not_found(&name.text)));
        found.map_err(|problem| problem.at(columns(tree, name.place)))
    }
}
