//! Runs a file, parsing each part of it when it is needed.
//!
//! Fresh memory costs about as much as parsing does. So while patches promise to make the first
//! pass the only one, a part is dropped as soon as it has run.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::lines::Lines;
use super::super::parse::{Bookmark, parse};
use super::super::symbols::Site;
use super::super::tree::{FileName, Items, Name, Tree};
use super::{Assembler, Flow, columns};
use crate::engine::Result;
use crate::{ExpansionKind, FileId, Span};

struct Part {
    start: Bookmark,
    tree: Option<Rc<Tree>>,
}

struct File {
    lines: Rc<Lines>,
    /// Those found so far. Parsing one finds the start of the next.
    parts: Vec<Part>,
}

#[derive(Default)]
pub struct Files(FxHashMap<FileId, File>);

impl Files {
    pub fn span(&self, (file, place): Site) -> Span {
        self.0[&file].lines.span(place)
    }

    /// See [`Tree::mentions`].
    pub fn mentions(&self) -> impl Iterator<Item = (FileId, Name, bool)> {
        let parts = self.0.values().flat_map(|file| &file.parts);
        let trees = parts.filter_map(|part| part.tree.as_ref());
        trees.flat_map(|tree| {
            tree.mentions.iter().map(|&(name, of_macro)| (tree.file, name, of_macro))
        })
    }
}

impl Assembler<'_, '_> {
    pub(super) fn file(&mut self, id: FileId) -> Flow {
        let is_new = !self.files.0.contains_key(&id);
        if is_new {
            self.open(id);
        }
        let mut index = 0;
        while let Some(tree) = self.part(id, index, !(is_new && self.patches.is_promising())) {
            match self.block(&tree, Items { start: 0, end: tree.statements.len() as u32 }) {
                Flow::Next => index += 1,
                Flow::EndOfFile => break,
                Flow::Stop => return Flow::Stop,
            }
        }
        Flow::Next
    }

    fn open(&mut self, id: FileId) {
        let text = self.engine.sources.file(id).text.clone();
        // Room that is never used costs nothing, while growing copies. Typical sources have a new
        // name for every 100 bytes, but each call of a macro makes more symbols.
        self.names.reserve(text.len() / 128);
        self.symbols.reserve(text.len() / 8);
        self.patches.reserve(text.len() / 32);
        self.pass.unresolved.reserve(text.len() / 32);
        let parts = vec![Part { start: Bookmark::START, tree: None }];
        self.files.0.insert(id, File { lines: Rc::new(Lines::new(id, text)), parts });
        // Names are cross-referenced even where assembly never gets to.
        let mut index = 0;
        while self.engine.options.cross_references && self.part(id, index, true).is_some() {
            index += 1;
        }
    }

    /// `None` past the last one.
    fn part(&mut self, id: FileId, index: usize, keep: bool) -> Option<Rc<Tree>> {
        let File { lines, parts } = self.files.0.get_mut(&id)?;
        let part = parts.get_mut(index)?;
        if part.tree.is_some() {
            return part.tree.clone();
        }
        let (tree, next) = parse(self.engine, lines, part.start, &mut self.names);
        let tree = Rc::new(tree);
        part.tree = keep.then(|| tree.clone());
        if index + 1 == parts.len() {
            parts.extend(next.map(|start| Part { start, tree: None }));
        }
        Some(tree)
    }

    #[inline(never)]
    pub(super) fn include(&mut self, tree: &Tree, name: &FileName) -> Result<Flow> {
        let path = self.locate(tree, name)?;
        let file = self.engine.sources.open(&path)?;
        let caller = self.engine.enter(ExpansionKind::Include, name.text.as_str().into())?;
        let flow = self.file(file);
        self.engine.leave(caller);
        Ok(flow)
    }

    /// Finds a file as ACME does when started in the main file's folder, or else beside the file
    /// that names it.
    pub(super) fn locate(&mut self, tree: &Tree, name: &FileName) -> Result<PathBuf> {
        let sources = &mut self.engine.sources;
        let found = sources.locate(&name.text, &[FileId::MAIN, tree.file]);
        let found = found.and_then(|path| path.ok_or_else(|| sources.not_found(&name.text)));
        found.map_err(|problem| problem.at(columns(tree, name.place)))
    }
}
