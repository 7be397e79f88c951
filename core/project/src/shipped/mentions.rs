//! Finds the names of files among a program's bytes.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use anyhow::Result;
use trap15_asm::{MapKind, Segment};
use trap15_files::slashed;

use super::without_1541_extension;
use crate::{Build, Format};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Mention {
    /// The name is a word in a sentence, or the end of a path that leads elsewhere.
    InPassing,
    /// The file's name and its folder's stand apart, to be joined as the program runs.
    InParts,
    /// The name stands by itself, spelled with these bytes.
    Named(Vec<u8>),
}

impl Mention {
    pub fn into_spelling(self) -> Option<Vec<u8>> {
        match self {
            Self::InPassing | Self::InParts => None,
            Self::Named(spelling) => Some(spelling),
        }
    }

    /// Of two spellings, one in capitals is kept: a C64's drive is usually given those.
    fn rank(&self) -> u8 {
        match self {
            Self::InPassing => 0,
            Self::InParts => 1,
            Self::Named(bytes) if bytes.iter().any(|byte| *byte >= b'a') => 2,
            Self::Named(_) => 3,
        }
    }
}

/// How much of a file's path a pattern holds, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum PathPart {
    WholePath,
    /// The last part only. The program may join it to the folder's name as it runs.
    FileName,
    FolderName,
}

struct Pattern {
    text: Vec<u8>,
    part: PathPart,
    /// Indexes of the names that it stands for.
    owners: Vec<usize>,
}

/// Which of `names`, each a path from the program's folder, stand in the program.
pub(super) fn find<'a>(
    build: &Build,
    names: &'a [PathBuf],
) -> Result<BTreeMap<&'a PathBuf, Mention>> {
    // There is nothing to search in a disk on which no program can be found.
    let Ok(program) = build.absolute_program() else { return Ok(BTreeMap::new()) };
    let has_1541 = build.project.target.formats().contains(&Format::D64);
    let patterns = patterns(build, names, has_1541);
    let searcher = AhoCorasick::new(patterns.iter().map(|pattern| &pattern.text))?;
    let layout = LineLayout::of(build);

    let mut best: BTreeMap<usize, Mention> = BTreeMap::new();
    for segment in program.segments().iter().chain(&build.data) {
        let folded: Vec<u8> = segment.bytes.iter().map(|&byte| fold(byte, has_1541)).collect();
        let text = SegmentText { segment, folded: &folded, layout: &layout };
        let mut hits: Vec<_> = searcher
            .find_overlapping_iter(&folded)
            .map(|hit| (hit.range(), hit.pattern().as_usize()))
            .filter(|(range, index)| text.is_whole_name(range, patterns[*index].part))
            .collect();
        // Of names that end together, the longest is meant: `hiscore.dat` does not name `score.dat`.
        let group = |(range, index): &(Range<usize>, usize)| {
            (range.end, patterns[*index].part == PathPart::FolderName)
        };
        hits.sort_by_key(|hit| (group(hit), hit.0.start, patterns[hit.1].part));
        hits.dedup_by_key(|hit| group(hit));
        for (range, index) in hits {
            let mention = match patterns[index].part {
                PathPart::WholePath if text.continues_path(range.start) => Mention::InPassing,
                _ if text.is_in_sentence(&range) => Mention::InPassing,
                _ => Mention::Named(segment.bytes[range].to_vec()),
            };
            keep_best(&mut best, index, mention);
        }
    }

    let is_named_folder = |(index, mention): &(&usize, &Mention)| {
        patterns[**index].part == PathPart::FolderName && **mention != Mention::InPassing
    };
    let in_named_folder: HashSet<_> = best
        .iter()
        .filter(is_named_folder)
        .flat_map(|(&index, _)| &patterns[index].owners)
        .collect();
    let mut found = BTreeMap::new();
    for (&index, mention) in &best {
        for owner in &patterns[index].owners {
            let name = &names[*owner];
            let mention = match patterns[index].part {
                PathPart::WholePath => mention.clone(),
                PathPart::FileName
                    if *mention != Mention::InPassing && in_named_folder.contains(owner) =>
                {
                    Mention::InParts
                }
                PathPart::FileName => Mention::InPassing,
                PathPart::FolderName => continue,
            };
            keep_best(&mut found, name, mention);
        }
    }
    // A plain word in a sentence, such as `license`, is not worth telling the user about.
    found.retain(|name, mention| {
        let is_plain_word = name.extension().is_none() || without_1541_extension(name).is_some();
        *mention != Mention::InPassing || !is_plain_word
    });
    Ok(found)
}

fn keep_best<K: Ord>(mentions: &mut BTreeMap<K, Mention>, key: K, mention: Mention) {
    let kept = mentions.entry(key).or_insert(Mention::InPassing);
    if mention.rank() > kept.rank() {
        *kept = mention;
    }
}

fn patterns(build: &Build, names: &[PathBuf], has_1541: bool) -> Vec<Pattern> {
    let (own_name, legacy) = (build.project.name(), build.project.encoding().encoding());
    let mut owners: BTreeMap<(Vec<u8>, PathPart), Vec<usize>> = BTreeMap::new();
    for (index, name) in names.iter().enumerate() {
        // A title is often the program's own name, and does not ask for its earlier build.
        let short = without_1541_extension(name)
            .filter(|short| has_1541 && !short.as_os_str().eq_ignore_ascii_case(&own_name));
        let mut spellings = Vec::new();
        for path in short.iter().chain([name]) {
            spellings.push((slashed(path), PathPart::WholePath));
            if let Some(folder) = path.parent().and_then(Path::file_name) {
                let file = path.file_name().unwrap_or_default();
                spellings.push((file.to_string_lossy().into(), PathPart::FileName));
                spellings.push((folder.to_string_lossy().into(), PathPart::FolderName));
            }
        }
        for (text, part) in spellings {
            // Accented letters stand in the program in either case, and in its source's encoding.
            for text in [text.to_lowercase(), text.to_uppercase(), text] {
                for bytes in [text.as_bytes(), &legacy.encode(&text).0] {
                    let folded = bytes.iter().map(|&byte| fold(byte, has_1541)).collect();
                    let owners = owners.entry((folded, part)).or_default();
                    if owners.last() != Some(&index) {
                        owners.push(index);
                    }
                }
            }
        }
    }
    owners.into_iter().map(|((text, part), owners)| Pattern { text, part, owners }).collect()
}

/// Folds letter case and the two slashes, which do not matter in a file's name.
fn fold(byte: u8, is_petscii: bool) -> u8 {
    match byte {
        b'\\' => b'/',
        0xC1..=0xDA if is_petscii => (byte - 0x80).to_ascii_lowercase(),
        _ => byte.to_ascii_lowercase(),
    }
}

/// What the source map tells of where strings can be. It is empty for an assembled file.
struct LineLayout {
    /// The addresses at which the data of a source line begins or ends.
    edges: HashSet<u32>,
    /// The addresses of instructions, in order.
    code: Vec<Range<u32>>,
}

impl LineLayout {
    fn of(build: &Build) -> Self {
        let bases = build.packed_bases();
        let (mut edges, mut code) = (HashSet::new(), Vec::new());
        for entry in build.assembly.map.entries() {
            let start = entry.address.relocated(&bases).offset;
            let end = start.saturating_add(entry.len);
            match entry.kind {
                MapKind::Code => code.push(start..end),
                _ => edges.extend([start, end]),
            }
        }
        code.sort_by_key(|range| range.start);
        Self { edges, code }
    }

    fn is_code(&self, address: u32) -> bool {
        let after = self.code.partition_point(|range| range.start <= address);
        self.code[..after].last().is_some_and(|range| range.contains(&address))
    }
}

/// A stretch of the program, read as text.
struct SegmentText<'a> {
    segment: &'a Segment,
    folded: &'a [u8],
    layout: &'a LineLayout,
}

impl SegmentText<'_> {
    fn address(&self, at: usize) -> u32 {
        self.segment.address.wrapping_add(at as u32)
    }

    /// The bytes before `at` that belong to the same source line, as far as that is known.
    fn before(&self, at: usize) -> &[u8] {
        if self.layout.edges.contains(&self.address(at)) { &[] } else { &self.folded[..at] }
    }

    fn after(&self, at: usize) -> &[u8] {
        if self.layout.edges.contains(&self.address(at)) { &[] } else { &self.folded[at..] }
    }

    /// Whether the bytes are a name of their own, and not a part of a longer one or of an instruction.
    fn is_whole_name(&self, range: &Range<usize>, part: PathPart) -> bool {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
        let is_folder = part == PathPart::FolderName;
        let next = self.after(range.end).first();
        let ends = !next.is_some_and(|byte| is_in_name(byte) || *byte == b'/' && !is_folder);
        // The byte before a string may be a letter by chance, as part of an instruction or a table.
        // So a letter there rules out only a name with no extension.
        let begins = self.folded[range.clone()].contains(&b'.')
            || !self.before(range.start).last().is_some_and(is_in_name);
        ends && begins && !self.layout.is_code(self.address(range.start))
    }

    fn continues_path(&self, at: usize) -> bool {
        match self.before(at) {
            [.., b'.', b'.', b'/'] => true,
            [.., b'.', b'/'] => false,
            [.., before, b'/'] => before.is_ascii_graphic(),
            _ => false,
        }
    }

    /// Whether one space parts it from another word.
    fn is_in_sentence(&self, range: &Range<usize>) -> bool {
        matches!(self.before(range.start), [.., last, b' '] if last.is_ascii_graphic())
            || matches!(self.after(range.end), [b' ', first, ..] if first.is_ascii_alphanumeric())
    }
}
