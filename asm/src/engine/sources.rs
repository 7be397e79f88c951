//! Finds and reads each file once.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashMap;

use super::limits::SOURCE_SIZE;
use super::problem::{Problem, Result, excerpt};
use crate::{FileError, FileId, FileKind, Files, Options, SourceFile, Text};

pub struct Sources<'a> {
    host: &'a dyn Files,
    options: &'a Options,
    files: Vec<SourceFile>,
    encodings: Vec<&'static Encoding>,
    text_size: usize,
    texts: FxHashMap<PathBuf, FileId>,
    binaries: FxHashMap<PathBuf, Arc<[u8]>>,
    located: FxHashMap<(PathBuf, String), std::result::Result<PathBuf, FileError>>,
}

/// Ctrl-Z, with which old editors ended a file.
pub const END_OF_FILE: u8 = 0x1A;

/// How many different places one assembly may look in.
const LOOKUPS: usize = 50_000;

impl<'a> Sources<'a> {
    pub fn new(host: &'a dyn Files, options: &'a Options) -> Self {
        Self {
            host,
            options,
            files: Vec::new(),
            encodings: Vec::new(),
            text_size: 0,
            texts: FxHashMap::default(),
            binaries: FxHashMap::default(),
            located: FxHashMap::default(),
        }
    }

    /// Reads [`FileId::MAIN`], which exists afterwards even if that fails.
    pub fn open_main(&mut self, path: &Path) -> Result<()> {
        self.open(path).map(drop).inspect_err(|_| {
            self.add(path, FileKind::Source, Text::utf8(""));
        })
    }

    pub fn open(&mut self, path: &Path) -> Result<FileId> {
        if let Some(&id) = self.texts.get(path) {
            return Ok(id);
        }
        if let Some(constants) = self.host.constants(path) {
            // Without them, every use of a name would be a further error.
            let constants = constants.map_err(|error| unreadable(path, &error).made_fatal())?;
            let text = self.options.dialect.write_constants(&constants);
            return Ok(self.add(path, FileKind::BuiltIn, Text::utf8(text)));
        }
        let text = self.host.text(path).map_err(|error| unreadable(path, &error))?;
        self.text_size += text.text.len();
        if self.text_size > SOURCE_SIZE {
            let (path, limit) = (path.display(), SOURCE_SIZE >> 20);
            let message = format!("with `{path}`, the sources are over the limit of {limit} MB");
            return Err(Problem::fatal(message).help("large data can be included as a binary file"));
        }
        Ok(self.add(path, FileKind::Source, text))
    }

    pub fn open_built_in(&mut self, name: &str, text: &str) -> FileId {
        let path = Path::new("<built in>").join(name);
        let known = self.texts.get(&path).copied();
        known.unwrap_or_else(|| self.add(&path, FileKind::BuiltIn, Text::utf8(text)))
    }

    pub fn open_binary(&mut self, path: &Path) -> Result<Arc<[u8]>> {
        if let Some(bytes) = self.binaries.get(path) {
            return Ok(bytes.clone());
        }
        let bytes = self.host.bytes(path).map_err(|error| unreadable(path, &error))?;
        self.add(path, FileKind::Binary, Text::utf8(""));
        self.binaries.insert(path.to_owned(), bytes.clone());
        Ok(bytes)
    }

    /// Looks for a written name beside each of the files in `beside`, then in the include
    /// folders.
    pub fn locate(&mut self, name: &str, beside: &[FileId]) -> Result<Option<PathBuf>> {
        let folders: Vec<_> = beside.iter().map(|&file| self.folder(file).to_owned()).collect();
        for folder in folders.iter().chain(&self.options.include_folders) {
            if self.located.len() > LOOKUPS {
                let message =
                    format!("files are sought in more than the limit of {LOOKUPS} places");
                return Err(Problem::fatal(message));
            }
            let entry = self.located.entry((folder.clone(), name.to_owned()));
            match entry.or_insert_with(|| self.host.locate(folder, name)) {
                Ok(path) => return Ok(Some(path.clone())),
                Err(FileError::NotFound) => {}
                Err(error) => return Err(unreadable(Path::new(name), error)),
            }
        }
        Ok(None)
    }

    /// The error for a name that [`Self::locate`] did not find.
    pub fn not_found(&self, name: &str) -> Problem {
        let folder = self.folder(FileId::MAIN);
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Problem::root_cause(format!("cannot find the file `{}`", excerpt(name)))
            .help(format!("names are relative to the main file's folder, {}", folder.display()))
    }

    pub fn host(&self) -> &'a dyn Files {
        self.host
    }

    /// The file with this path, if it has been read.
    pub fn id_of(&self, path: &Path) -> Option<FileId> {
        self.files.iter().zip(0..).find(|(file, _)| file.path == path).map(|(_, id)| FileId(id))
    }

    /// The first few of these paths, for a message.
    pub fn listed(&self, paths: &[PathBuf]) -> String {
        const MOST: usize = 4;
        let folder = self.folder(FileId::MAIN);
        let short =
            |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).display().to_string();
        let more = (paths.len() > MOST).then(|| format!("{} more", paths.len() - MOST));
        paths.iter().take(MOST).map(short).chain(more).collect::<Vec<_>>().join(", ")
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    /// The files that were read as source text.
    pub(super) fn source_ids(&self) -> impl Iterator<Item = FileId> {
        let files = self.files.iter().zip(0..);
        files.filter(|(file, _)| file.kind == FileKind::Source).map(|(_, id)| FileId(id))
    }

    /// The part of a file's text that is source: after the header in which AsmOne's editor saves
    /// its bookmarks, and before any Ctrl-Z.
    pub fn body(&self, id: FileId) -> Range<usize> {
        let text = &self.file(id).text;
        let after =
            |characters| text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at);
        let has_bookmarks = *self.file_bytes(id, &text[..after(4)]) == *b"\xF9\xFA\xF9\xFA";
        let start = if has_bookmarks { after(44) } else { 0 };
        let len = memchr::memchr(END_OF_FILE, &text.as_bytes()[start..]);
        start..len.map_or(text.len(), |len| start + len)
    }

    /// The encoding of an 8-bit file; `None` for a Unicode one.
    pub fn legacy_encoding(&self, id: FileId) -> Option<&'static Encoding> {
        Some(self.encodings[id.index()].output_encoding()).filter(|&encoding| encoding != UTF_8)
    }

    /// Text of a file as the file's own bytes, which for any Unicode file are UTF-8.
    pub fn file_bytes<'t>(&self, id: FileId, text: &'t str) -> Cow<'t, [u8]> {
        self.encodings[id.index()].encode(text).0
    }

    pub(super) fn into_files(self) -> Vec<SourceFile> {
        self.files
    }

    pub fn folder(&self, id: FileId) -> &Path {
        self.file(id).path.parent().unwrap_or(Path::new(""))
    }

    fn add(&mut self, path: &Path, kind: FileKind, mut text: Text) -> FileId {
        let id = FileId(self.files.len() as u32);
        // The classic Mac OS ends lines with CR, and AsmOne's editor with NUL.
        for line_end in ['\r', '\0'] {
            if !text.text.contains('\n') && text.text.contains(line_end) {
                text.text = text.text.replace(line_end, "\n").into();
            }
        }
        self.files.push(SourceFile { path: path.to_owned(), kind, text: text.text });
        self.encodings.push(text.encoding);
        if kind != FileKind::Binary {
            self.texts.insert(path.to_owned(), id);
        }
        id
    }
}

fn unreadable(path: &Path, error: &FileError) -> Problem {
    match error {
        FileError::NotMade { message, help: Some(help) } => {
            Problem::root_cause(message.clone()).help(help.clone())
        }
        FileError::NotMade { message, help: None } => Problem::root_cause(message.clone()),
        _ => Problem::root_cause(format!("cannot read `{}`: {error}", path.display())),
    }
}
