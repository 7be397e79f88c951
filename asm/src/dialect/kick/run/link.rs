//! What a segment is made of, and how its own blocks, other segments and files are put together.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::super::value::number_text;
use crate::engine::limits::{Budget, INCLUDE_DEPTH};
use crate::engine::{Origin, Problem, Result, excerpt};
use crate::format::binary;
use crate::format::prg::{BASIC_START, sys_line};
use crate::{ItemFormat, Line, MapKind};

/// The bytes from one `* =` to the next.
#[derive(Clone, Default)]
pub struct MemoryBlock {
    pub name: String,
    pub origin: Origin,
    pub start: Option<u32>,
    pub bytes: Vec<u8>,
    /// A statement of unknown length is in it, so `bytes` are not all.
    pub is_open_ended: bool,
    /// Some of its bytes only hold the place of others.
    pub has_placeholders: bool,
    /// It takes up addresses, but goes into no file.
    pub is_virtual: bool,
    pub pieces: Vec<Piece>,
    /// The line of each label in it, its offset, and its value.
    pub labels: Vec<(Line, u32, u32)>,
}

/// The bytes of one statement.
#[derive(Clone)]
pub struct Piece {
    pub origin: Origin,
    pub length: u32,
    pub kind: MapKind,
    pub item: ItemFormat,
    /// Where it is meant to run, inside `.pseudopc`.
    pub runs_at: Option<u32>,
    /// The segment whose bytes it repeats, for a `.segmentout`.
    pub copy_of: Option<u32>,
}

impl MemoryBlock {
    pub fn holding(name: &str, origin: Origin, start: u32, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), origin, start: Some(start), bytes, ..Self::default() }
    }

    pub fn end(&self) -> Option<u32> {
        self.start.filter(|_| !self.is_open_ended).map(|_| self.addresses().end)
    }

    /// For a block whose start is known.
    pub fn addresses(&self) -> Range<u32> {
        let start = self.start.unwrap_or(0);
        start..start.saturating_add(self.bytes.len() as u32)
    }

    fn describe(&self) -> String {
        let Range { start, end } = self.addresses();
        format!("the block `{}` (${start:04X}-${:04X})", excerpt(&self.name), end - 1)
    }

    /// The block that a program begins in has no statement of its own.
    fn place(&self) -> Origin {
        let first = self.pieces.first().filter(|_| self.origin.serial == 0);
        first.map_or(self.origin, |piece| piece.origin)
    }
}

/// A named segment, or the nameless one that a directive such as `.file` makes of its parameters.
#[derive(Default)]
pub struct Segment {
    pub name: String,
    pub origin: Origin,
    /// Its own, in the order of the source.
    pub blocks: Vec<MemoryBlock>,
    pub composition: Composition,
    pub is_virtual: bool,
    /// The segment that it starts after, and its alignment.
    pub follows: Option<(String, u32)>,
}

/// What a segment holds beside its own blocks, and the rules for its content.
#[derive(Default)]
pub struct Composition {
    pub files: Vec<MemoryBlock>,
    pub segments: Vec<String>,
    pub min: Option<u32>,
    pub max: Option<u32>,
    pub is_filled: bool,
    pub fill_byte: u8,
    pub allows_overlap: bool,
    pub has_upstart: bool,
    /// Where the line from the `BasicUpstart` modifier jumps to.
    pub entry: Option<i64>,
    /// A parameter depends on a label with no address yet.
    pub is_waiting: bool,
}

#[derive(Default)]
pub struct SegmentList {
    pub all: Vec<Segment>,
    pub by_name: FxHashMap<String, usize>,
}

impl SegmentList {
    pub fn find(&self, name: &str) -> Result<usize> {
        self.by_name.get(name).copied().ok_or_else(|| {
            Problem::error(format!("there is no segment `{}`", excerpt(name)))
                .help("a segment is defined, before its first use, by `.segmentdef`")
                .suggest(name, self.all.iter().take(1000).map(|segment| &*segment.name))
        })
    }

    /// The segments that start after one which does not exist, with the error for each.
    pub fn missing_leaders(&self) -> impl Iterator<Item = (Origin, Problem)> {
        self.all
            .iter()
            .filter_map(|it| Some((it.origin, self.find(&it.follows.as_ref()?.0).err()?)))
    }
}

pub fn to_address(number: f64) -> Result<u32> {
    let address = u32::try_from(number as i64).ok().filter(|&address| address < 1 << 24);
    address.ok_or_else(|| Problem::error(format!("{} is not an address", number_text(number))))
}

/// All that a segment holds.
#[derive(Default)]
pub struct Linked<'s> {
    /// Each has a start. Where they overlap, the later one wins.
    blocks: Vec<Cow<'s, MemoryBlock>>,
    /// The addresses that are taken, each with the index of a block that lies there.
    taken: Vec<(Range<u32>, usize)>,
}

type Linking<T> = std::result::Result<T, (Origin, Problem)>;

/// `None` while the place or the length of some part is not known.
pub fn link<'s>(
    list: &'s SegmentList,
    index: usize,
    budget: &mut Budget,
) -> Linking<Option<Linked<'s>>> {
    link_within(list, index, budget, 0)
}

fn link_within<'s>(
    list: &'s SegmentList,
    index: usize,
    budget: &mut Budget,
    depth: u32,
) -> Linking<Option<Linked<'s>>> {
    let segment = &list.all[index];
    let (rules, here) = (&segment.composition, |problem| (segment.origin, problem));
    if depth > INCLUDE_DEPTH {
        return Err(here(Problem::error(format!(
            "the segment `{}` includes itself",
            segment.name
        ))));
    }
    if rules.is_waiting || segment.blocks.iter().any(|block| block.end().is_none()) {
        return Ok(None);
    }
    let mut linked = Linked::default();
    rules.files.iter().chain(&segment.blocks).for_each(|block| linked.add(Cow::Borrowed(block)));
    for name in &rules.segments {
        let Some(part) = link_within(list, list.find(name).map_err(here)?, budget, depth + 1)?
        else {
            return Ok(None);
        };
        let base = linked.blocks.len();
        linked.taken.extend(part.taken.into_iter().map(|(range, block)| (range, base + block)));
        linked.blocks.extend(part.blocks);
    }
    let made =
        |name, start, bytes| Cow::Owned(MemoryBlock::holding(name, segment.origin, start, bytes));
    if rules.has_upstart {
        let entry =
            rules.entry.ok_or_else(|| here(Problem::error("`BasicUpstart` needs `_start`")))?;
        linked.add(made("Basic", BASIC_START.into(), sys_line(BASIC_START, entry)));
    }
    let size: usize = linked.blocks.iter().map(|block| 256 + block.bytes.len()).sum();
    budget.spend(size + 64 * (1 + segment.blocks.len())).map_err(here)?;
    linked.check_overlaps(rules.allows_overlap)?;
    linked.check_bounds(rules.min.unwrap_or(0), rules.max.unwrap_or(u32::MAX))?;
    if rules.is_filled {
        let Some((min, max)) = rules.min.zip(rules.max).filter(|(min, max)| min <= max) else {
            return Err(here(Problem::error(
                "`fill` needs a `min`, and a `max` that is not below it",
            )));
        };
        let bytes = vec![rules.fill_byte; (max - min) as usize + 1];
        budget.spend(bytes.len()).map_err(here)?;
        linked.blocks.insert(0, made("Fill", min, bytes));
        linked.taken = vec![(min..max + 1, 0)];
    }
    Ok(Some(linked))
}

impl<'s> Linked<'s> {
    fn add(&mut self, block: Cow<'s, MemoryBlock>) {
        if !block.bytes.is_empty() {
            if !block.is_virtual {
                self.taken.push((block.addresses(), self.blocks.len()));
            }
            self.blocks.push(block);
        }
    }

    /// Where overlaps are allowed, it merges them, so that a segment around this one sees none.
    fn check_overlaps(&mut self, are_allowed: bool) -> Linking<()> {
        self.taken.sort_by_key(|(range, _)| range.start);
        let mut clash = None;
        self.taken.dedup_by(|(later, one), (earlier, other)| {
            let overlaps = later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
                clash.get_or_insert([(*one).min(*other), (*one).max(*other)]);
            }
            overlaps
        });
        let Some([first, second]) = clash.filter(|_| !are_allowed) else { return Ok(()) };
        let (first, second) = (&self.blocks[first], &self.blocks[second]);
        let message = format!("{} overlaps {}", second.describe(), first.describe());
        Err((second.place(), Problem::error(message)))
    }

    fn check_bounds(&self, min: u32, max: u32) -> Linking<()> {
        let is_outside = |range: Range<u32>| range.start < min || range.end - 1 > max;
        match self.blocks.iter().find(|block| is_outside(block.addresses())) {
            Some(block) => {
                let (what, max) = (block.describe(), max.min(0xFFFF));
                let message = format!("{what} does not fit in its segment, ${min:04X}-${max:04X}");
                Err((block.place(), Problem::error(message)))
            }
            None => Ok(()),
        }
    }

    /// The blocks that go into a file.
    pub fn stored(&self) -> impl Iterator<Item = &MemoryBlock> {
        self.blocks.iter().map(|block| &**block).filter(|block| !block.is_virtual)
    }

    pub fn is_complete(&self) -> bool {
        self.stored().all(|block| !block.has_placeholders)
    }

    /// The lowest address, and the bytes from there with zeros in the gaps.
    pub fn image(&self) -> Result<(u32, Vec<u8>)> {
        let segment = |block: &MemoryBlock| crate::Segment {
            address: block.addresses().start,
            bytes: block.bytes.clone(),
        };
        let segments: Vec<_> = self.stored().map(segment).collect();
        let extent = binary::extent(&segments);
        let image = binary::image(&segments, extent.clone(), 0);
        Ok((extent.start as u32, image.map_err(|why| Problem::error(why.to_string()))?))
    }

    /// The image as a file, which begins with its load address if it is to have one.
    pub fn file(&self, has_address: bool) -> Result<Vec<u8>> {
        self.image().map(|(start, image)| with_address(has_address.then_some(start), &image))
    }
}

pub fn with_address(address: Option<u32>, bytes: &[u8]) -> Vec<u8> {
    let address = address.into_iter().flat_map(|address| (address as u16).to_le_bytes());
    address.chain(bytes.iter().copied()).collect()
}
