//! Segments and their blocks of memory, into which statements store their bytes.

use rustc_hash::FxHashMap;

use super::super::tree::{ExpressionId, Name, Parameter, Statement};
use super::super::value::Value;
use super::Assembler;
use super::link::{Composition, MemoryBlock, Piece, Segment, SegmentList, link, to_address};
use super::outputs::{Packaging, Request};
use crate::engine::limits::check_output_size;
use crate::engine::{Origin, Problem, Result, excerpt};
use crate::{ItemFormat, MapKind};

const DEFAULT: &str = "Default";
/// Where a segment begins if nothing says.
const USUAL_START: u32 = 0x2000;

#[derive(Default)]
pub struct Segments {
    pub list: SegmentList,
    /// Those of the pass before, for `.segmentout`.
    previous: SegmentList,
    /// The starts that earlier passes have found for segments that follow others.
    starts: FxHashMap<usize, u32>,
    pub current: usize,
    /// Inside `.pseudopc`, the address at which the next byte is meant to run.
    pub pseudo_pc: Option<Option<u32>>,
    size: u64,
}

impl Segments {
    pub fn restart(&mut self) {
        self.previous = std::mem::take(&mut self.list);
        (self.pseudo_pc, self.size) = (None, 0);
        self.current = self.add_plain(DEFAULT);
        self.list.by_name.insert(DEFAULT.into(), self.current);
    }

    /// Adds a segment with no parameters, which no name leads to.
    pub fn add_plain(&mut self, name: &str) -> usize {
        let blocks = vec![MemoryBlock::holding(name, Origin::default(), USUAL_START, Vec::new())];
        self.add(Segment { name: name.into(), blocks, ..Segment::default() })
    }

    fn add(&mut self, segment: Segment) -> usize {
        self.list.all.push(segment);
        self.list.all.len() - 1
    }

    /// Places the segments that follow others, as far as the pass just ended allows. Gives how
    /// many are placed.
    pub fn settle(&mut self) -> usize {
        for index in 0..self.list.all.len() {
            let Some((leader, alignment)) = &self.list.all[index].follows else { continue };
            let leader = self.list.by_name.get(leader).map(|&leader| &self.list.all[leader]);
            let end = leader.and_then(|leader| leader.blocks.last()?.end());
            if let Some(start) = end.and_then(|end| end.checked_next_multiple_of(*alignment)) {
                self.starts.insert(index, start);
                self.list.all[index].blocks[0].start = Some(start);
            }
        }
        self.starts.len()
    }

    /// The value of `*`.
    pub fn counter(&self) -> Option<u32> {
        self.pseudo_pc.unwrap_or_else(|| self.list.all[self.current].blocks.last()?.end())
    }

    fn block(&mut self) -> &mut MemoryBlock {
        self.list.all[self.current].blocks.last_mut().expect("a segment in use has a block")
    }
}

impl Assembler<'_, '_> {
    /// The value of `*`, for a statement that cannot do without it.
    pub(super) fn address(&mut self) -> Option<u32> {
        let address = self.segments.counter();
        if address.is_none() {
            self.wait();
        }
        address
    }

    pub(super) fn store(&mut self, bytes: &[u8], kind: MapKind, item: ItemFormat) -> Result<()> {
        self.segments.size += bytes.len() as u64;
        check_output_size(self.segments.size)?;
        self.engine().budget.spend(2 * size_of::<Piece>() + bytes.len())?;
        let (origin, length) = (self.runtime.engine.at, bytes.len() as u32);
        let runs_at = self.segments.pseudo_pc.flatten();
        if let Some(counter) = &mut self.segments.pseudo_pc {
            *counter = counter.and_then(|counter| counter.checked_add(length));
        }
        let block = self.segments.block();
        block.bytes.extend_from_slice(bytes);
        block.pieces.push(Piece { origin, length, kind, item, runs_at, copy_of: None });
        Ok(())
    }

    /// The value of a label that is defined here.
    pub(super) fn label_address(&mut self) -> Option<u32> {
        let (address, line) = (self.address()?, self.runtime.engine.at.line);
        let block = self.segments.block();
        block.labels.push((line, block.bytes.len() as u32, address));
        Some(address)
    }

    /// Notes that the current statement's bytes only hold a place.
    pub(super) fn wait_for_bytes(&mut self) {
        self.wait();
        self.segments.block().has_placeholders = true;
    }

    pub(super) fn store_unknown_length(&mut self) -> Result<()> {
        self.wait_for_bytes();
        self.segments.block().is_open_ended = true;
        self.segments.pseudo_pc = self.segments.pseudo_pc.map(|_| None);
        Ok(())
    }

    pub(super) fn origin(
        &mut self,
        address: Option<ExpressionId>,
        name: Option<ExpressionId>,
        is_virtual: bool,
    ) -> Result<()> {
        let start = match address {
            Some(address) => self.number(address)?.map(to_address).transpose()?,
            None => self.address(),
        };
        let name = name.map(|name| self.text(name)).transpose()?.flatten();
        self.begin_block(start, name.unwrap_or_else(|| "Unnamed".into()), is_virtual)
    }

    pub(super) fn begin_block(
        &mut self,
        start: Option<u32>,
        name: String,
        is_virtual: bool,
    ) -> Result<()> {
        self.refuse_in_pseudo_pc()?;
        self.engine().budget.spend(2 * size_of::<MemoryBlock>() + name.len())?;
        let segment = &mut self.segments.list.all[self.segments.current];
        let (origin, is_virtual) = (self.runtime.engine.at, is_virtual || segment.is_virtual);
        segment.blocks.push(MemoryBlock {
            name,
            origin,
            start,
            is_virtual,
            ..MemoryBlock::default()
        });
        Ok(())
    }

    fn refuse_in_pseudo_pc(&self) -> Result<()> {
        match self.segments.pseudo_pc {
            Some(_) => Err(Problem::error("the origin cannot be changed inside `.pseudopc`")),
            None => Ok(()),
        }
    }

    pub(super) fn pseudo_pc(
        &mut self,
        address: ExpressionId,
        statements: &[Statement],
    ) -> Result<()> {
        self.refuse_in_pseudo_pc()?;
        self.segments.pseudo_pc = Some(self.number(address)?.map(to_address).transpose()?);
        self.run_all(statements);
        self.segments.pseudo_pc = None;
        Ok(())
    }

    pub(super) fn segment(
        &mut self,
        name: Name,
        definition: Option<&[Parameter]>,
        switches: bool,
        block: Option<Name>,
    ) -> Result<()> {
        let name = self.tree.text(name);
        if let Some(parameters) = definition {
            self.define_segment(name, parameters)?;
        }
        if switches {
            self.refuse_in_pseudo_pc()?;
            self.segments.current = self.segments.list.find(name)?;
        }
        if let Some(block) = block {
            let start = self.address();
            self.begin_block(start, self.tree.text(block).into(), false)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn define_segment(&mut self, name: &str, parameters: &[Parameter]) -> Result<()> {
        if self.segments.list.by_name.contains_key(name) {
            return Err(Problem::error(format!(
                "the segment `{}` is defined twice",
                excerpt(name)
            )));
        }
        let (mut start, mut leader, mut alignment, mut is_virtual) = (USUAL_START, None, 1, false);
        let mut files = Vec::new();
        let index = self.intermediate_segment(parameters, |key, value| {
            match key {
                "start" => start = to_address(value.number()?)?,
                "startAfter" => leader = Some(value.string()?),
                "align" => alignment = to_address(value.number()?)?.max(1),
                "virtual" => is_virtual = value.boolean()?,
                "outPrg" => files.push((value.string()?, Packaging::Prg)),
                "outBin" => files.push((value.string()?, Packaging::Bin)),
                "dest" => {}
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let start = match leader {
            Some(_) => self.segments.starts.get(&index).copied(),
            None => start.checked_next_multiple_of(alignment),
        };
        if start.is_none() {
            self.wait();
        }
        let list = &mut self.segments.list;
        let segment = &mut list.all[index];
        let (name, origin) = (name.to_owned(), segment.origin);
        list.by_name.insert(name.clone(), index);
        (segment.name, segment.is_virtual) = (name.clone(), is_virtual);
        segment.follows = leader.map(|leader| (leader, alignment));
        segment.blocks.push(MemoryBlock {
            name,
            origin,
            start,
            is_virtual,
            ..MemoryBlock::default()
        });
        for (name, packaging) in files {
            self.requests.push(Request { name, packaging, segment: index, origin });
        }
        Ok(())
    }

    /// Makes a nameless segment. Each parameter is first offered to `take`, which says whether it
    /// knows it; the rest must be those that all segments have.
    pub(super) fn intermediate_segment(
        &mut self,
        parameters: &[Parameter],
        mut take: impl FnMut(&str, &Value) -> Result<bool>,
    ) -> Result<usize> {
        self.engine().budget.spend(4 * size_of::<Segment>())?;
        let mut composition = Composition::default();
        self.read_parameters(parameters, |assembler, key, value| {
            Ok(take(key, value)? || assembler.compose(&mut composition, key, value)?)
        })?;
        let origin = self.runtime.engine.at;
        Ok(self.segments.add(Segment { origin, composition, ..Segment::default() }))
    }

    pub(super) fn read_parameters(
        &mut self,
        parameters: &[Parameter],
        mut take: impl FnMut(&mut Self, &str, &Value) -> Result<bool>,
    ) -> Result<()> {
        for &Parameter { name, span, value } in parameters {
            let (key, value) = (self.tree.text(name), self.evaluate(value)?);
            self.runtime.caller = span.line.file;
            let unknown = || Problem::error(format!("`{}` is not a parameter here", excerpt(key)));
            let taken = take(self, key, &value).and_then(|is| is.then_some(()).ok_or_else(unknown));
            taken.inspect_err(|_| self.failure_span = Some(span))?;
        }
        Ok(())
    }

    /// Takes a parameter that every segment has. Says whether it is one.
    fn compose(&mut self, into: &mut Composition, key: &str, value: &Value) -> Result<bool> {
        let names = || -> Result<Vec<String>> {
            let list = value.string()?;
            Ok(list
                .split(',')
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect())
        };
        match key {
            "_start" | "marg1" | "min" | "max" | "fillByte" if value.is_unknown() => {
                self.wait();
                into.is_waiting = true;
            }
            "_start" | "marg1" => into.entry = Some(value.integer()?),
            "min" => into.min = Some(to_address(value.number()?)?),
            "max" => into.max = Some(to_address(value.number()?)?),
            "fillByte" => into.fill_byte = value.integer()? as u8,
            "fill" => into.is_filled = value.boolean()?,
            "allowOverlap" => into.allows_overlap = value.boolean()?,
            "segments" => into.segments = names()?,
            "prgFiles" | "sidFiles" => {
                for name in names()? {
                    let (start, bytes) = match key {
                        "sidFiles" => {
                            self.runtime.read_tune(&name).map(|it| (it.load_address, it.data))
                        }
                        _ => self.runtime.read_prg(&name).map(|it| (it.load_address, it.data)),
                    }?;
                    into.files.push(MemoryBlock::holding(
                        &name,
                        self.engine().at,
                        start.into(),
                        bytes,
                    ));
                }
            }
            "modify" if value.string()? == "BasicUpstart" => into.has_upstart = true,
            "modify" => return Err(super::super::no_plug_ins()),
            // It keeps a segment out of a printed map of memory, and none is printed.
            "hide" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A segment may still grow further on, so this stores what it held in the pass before.
    #[inline(never)]
    pub(super) fn segment_out(&mut self, parameters: &[Parameter]) -> Result<()> {
        let index = self.intermediate_segment(parameters, |_, _| Ok(false))?;
        let (budget, segments) = (&mut self.runtime.engine.budget, &self.segments);
        let linked = match segments.previous.all.get(index) {
            Some(_) => link(&segments.previous, index, budget).map_err(|(_, problem)| problem)?,
            None => None,
        };
        let Some(linked) = linked else { return self.store_unknown_length() };
        let (bytes, is_complete) = (linked.image()?.1, linked.is_complete());
        if !is_complete {
            self.wait_for_bytes();
        }
        self.store(&bytes, MapKind::Data, ItemFormat::BYTES)?;
        let piece = self.segments.block().pieces.last_mut();
        piece.expect("it has just been stored").copy_of = Some(index as u32);
        Ok(())
    }
}
