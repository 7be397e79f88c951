//! The files that a source asks for, and the choice of the one that is the program.

use rustc_hash::FxHashSet;

use super::super::tree::Parameter;
use super::Assembler;
use super::disk::DiskPlan;
use super::link::{Linked, MemoryBlock, link, with_address};
use super::storage::{EntryStarts, storage};
use crate::engine::{Engine, Origin, Problem, Result};
use crate::format::crt;
use crate::format::d64::Disk;
use crate::format::prg::BASIC_START;
use crate::{Address, ExtraFile, FileId, MapKind, OutputFile};

pub struct Request {
    pub name: String,
    pub packaging: Packaging,
    /// Of a disk, it is that of the first program.
    pub segment: usize,
    pub origin: Origin,
}

pub enum Packaging {
    Prg,
    Bin,
    /// A file for each block.
    Blocks {
        has_address: bool,
    },
    Disk(DiskPlan),
}

/// The index of the segment that takes what is not sent elsewhere.
const DEFAULT_SEGMENT: usize = 0;

impl Assembler<'_, '_> {
    #[inline(never)]
    pub(super) fn request_file(&mut self, parameters: &[Parameter]) -> Result<()> {
        let (mut name, mut has_address, mut is_split) = (None, true, false);
        let segment = self.intermediate_segment(parameters, |key, value| {
            match (key, value.string().as_deref()) {
                ("name", _) => name = Some(value.string()?),
                ("type", Ok(kind @ ("prg" | "bin"))) => has_address = kind == "prg",
                ("type", _) => return Err(Problem::error(r#"the type is "prg" or "bin""#)),
                ("mbfiles", _) => is_split = value.boolean()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let name = name.ok_or_else(|| Problem::error("a file needs a `name`"))?;
        let packaging = match (is_split, has_address) {
            (true, _) => Packaging::Blocks { has_address },
            (false, true) => Packaging::Prg,
            (false, false) => Packaging::Bin,
        };
        self.requests.push(Request { name, packaging, segment, origin: self.runtime.engine.at });
        Ok(())
    }

    /// Links the segments of the last pass, and hands the program and the other files to the engine.
    pub(super) fn finish_output(&mut self) {
        let (engine, list) = (&mut *self.runtime.engine, &self.segments.list);
        let mut linked = Vec::new();
        for index in 0..list.all.len() {
            let outcome =
                if engine.stopped() { Ok(None) } else { link(list, index, &mut engine.budget) };
            let outcome = outcome.map_err(|(origin, problem)| engine.report_at(origin, problem));
            linked.push(outcome.ok().flatten().unwrap_or_default());
        }
        let main_file = engine.sources.file(FileId::MAIN).path.file_stem().unwrap_or_default();
        let stem = main_file.to_string_lossy().into_owned();
        self.requests.iter_mut().for_each(|it| it.name = it.name.replace("%o", &stem));

        let chosen = program_request(&self.requests, &linked, &stem);
        let program = &linked[chosen.map_or(DEFAULT_SEGMENT, |index| self.requests[index].segment)];
        for (index, request) in self.requests.iter().enumerate() {
            engine.at = request.origin;
            if !engine.stopped() {
                let outcome = fulfil(engine, request, &linked, program, chosen == Some(index));
                engine.check(outcome);
            }
        }
        for (name, text) in self.runtime.created_files.drain(..) {
            let bytes = text.into_bytes();
            engine.extra_files.push(ExtraFile { name, bytes, is_program_part: false });
        }

        // Where the map has several entries for an address the last wins, so the program goes last.
        let own: FxHashSet<_> = program.stored().map(std::ptr::from_ref).collect();
        let blocks = list.all.iter().flat_map(|segment| &segment.blocks);
        let others = blocks.filter(|&block| !own.contains(&std::ptr::from_ref(block)));
        engine.output.overlap_intended = true;
        let mut starts = EntryStarts::default();
        for (block, is_stored) in
            others.map(|it| (it, false)).chain(program.stored().map(|it| (it, true)))
        {
            let outcome = output_block(engine, block, is_stored, starts.of(block));
            engine.check(outcome);
        }
        if engine.reporter.errors() == 0 {
            match storage(program, &linked, &starts, &mut engine.budget) {
                Ok(storage) => engine.output.storage = Some(storage),
                Err(problem) => engine.report(problem),
            }
        }
    }
}

/// The request that holds the program to run, unless the default segment does.
fn program_request(requests: &[Request], linked: &[Linked], stem: &str) -> Option<usize> {
    let start = |segment: usize| linked[segment].stored().map(|it| it.addresses().start).min();
    let has_default = start(DEFAULT_SEGMENT).is_some();
    let is_crt_file = |segment: usize| {
        let first = linked[segment].stored().min_by_key(|it| it.addresses().start);
        first.is_some_and(|block| block.bytes.starts_with(crt::SIGNATURE))
    };
    let rank = |request: &Request| match (&request.packaging, start(request.segment)?) {
        (Packaging::Prg, _) if request.name.eq_ignore_ascii_case(&format!("{stem}.prg")) => Some(0),
        (Packaging::Bin, _)
            if is_crt_file(request.segment)
                && start(DEFAULT_SEGMENT) != Some(BASIC_START.into()) =>
        {
            Some(1)
        }
        _ if has_default => None,
        (Packaging::Disk(_), _) => Some(1),
        (Packaging::Prg, start) if start == BASIC_START.into() => Some(2),
        (Packaging::Prg, _) => Some(3),
        _ => Some(4),
    };
    let ranked = requests.iter().enumerate().filter_map(|(index, it)| Some((rank(it)?, index)));
    ranked.min().map(|(_, index)| index)
}

fn fulfil(
    engine: &mut Engine,
    request: &Request,
    linked: &[Linked],
    program_content: &Linked,
    is_program: bool,
) -> Result<()> {
    let (name, content) = (request.name.clone(), &linked[request.segment]);
    let program = &mut engine.output.program;
    let mut name_program = |name, format: &str| {
        program.output = Some(OutputFile { name, format: Some(format.into()) });
        Vec::new()
    };
    let files = match &request.packaging {
        Packaging::Prg if is_program => name_program(name, "cbm"),
        Packaging::Bin if is_program => name_program(name, "plain"),
        Packaging::Disk(plan) if is_program => {
            let nothing = name_program(name, "d64");
            program.disk = Some(plan.image(linked)?);
            nothing
        }
        Packaging::Prg => vec![(name, content.file(true)?)],
        Packaging::Bin => vec![(name, content.file(false)?)],
        Packaging::Disk(plan) => {
            let image = plan.image(linked)?;
            if program.disk.is_none() && starts_with(&image, program_content) {
                program.disk = Some(image.clone());
            }
            vec![(name, image)]
        }
        Packaging::Blocks { has_address } => {
            let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
            let file = |block: &MemoryBlock| {
                let bytes = with_address(block.start.filter(|_| *has_address), &block.bytes);
                (format!("{stem}_{}{extension}", block.name), bytes)
            };
            content.stored().map(file).collect()
        }
    };
    for (name, bytes) in files {
        engine.budget.spend(FILE_COST + bytes.len())?;
        engine.extra_files.push(ExtraFile { name, bytes, is_program_part: true });
    }
    Ok(())
}

/// Whether the disk's first program is `program`, which then expects the disk in its drive.
fn starts_with(image: &[u8], program: &Linked) -> bool {
    let first = Disk::open(image.to_vec())
        .ok()
        .and_then(|disk| disk.read(&disk.first_program().ok()??).ok());
    first.is_some() && first == program.file(true).ok()
}

/// What each file costs of the budget, which so allows about two thousand.
const FILE_COST: usize = 1 << 18;

/// Enters a block in the source map and, if it is part of the program, outputs its bytes.
/// `starts` gets the number of entries in the map before each piece, and after the last.
fn output_block(
    engine: &mut Engine,
    block: &MemoryBlock,
    is_stored: bool,
    starts: &mut Vec<usize>,
) -> Result<()> {
    *starts = vec![engine.output.entry_count()];
    let Some(start) = block.start else { return Ok(()) };
    if block.pieces.is_empty() && is_stored {
        return engine.pad(Address::absolute(start), &block.bytes);
    }
    let mut offset = 0;
    for piece in &block.pieces {
        engine.at = piece.origin;
        let address = Address::absolute(start.wrapping_add(offset));
        // In a `.pseudopc` block, code is data until the program has copied it to where it runs.
        let runs_at = piece.runs_at.filter(|_| piece.kind == MapKind::Code);
        let kind = match runs_at {
            _ if block.is_virtual => MapKind::Reserved,
            Some(_) => MapKind::Data,
            None => piece.kind,
        };
        if is_stored {
            let bytes = &block.bytes[offset as usize..][..piece.length as usize];
            engine.emit(address, bytes, kind, piece.item)?;
        } else {
            engine.map(address, piece.length, kind, piece.item);
        }
        if let Some(address) = runs_at {
            engine.map(Address::absolute(address), piece.length, piece.kind, piece.item);
        }
        offset += piece.length;
        starts.push(engine.output.entry_count());
    }
    Ok(())
}
