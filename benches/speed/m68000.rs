//! The 68000 on the EASy68K machine, against the `r68k` crate.
//!
//! Our time is that of a whole `trap15 run`, assembly included. The peer gets the assembled bytes
//! in a flat array, and must reach the same checksum.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use r68k::cpu::{Callbacks, ConfiguredCore, Core, Cycles, Exception, ProcessingState};
use r68k::interrupts::AutoInterruptController;
use r68k::ram::{AddressBus, AddressSpace};
use trap15_asm::Program;
use trap15_project::{BuildOptions, Project, Settings};

use crate::measure::{self, child_seconds, geometric_mean, own_seconds, trap15};
use crate::table::{Line, Table};
use trap15::native::disk;

const TARGET_FOR_EACH: f64 = 2.0;
const TARGET_FOR_MEAN: f64 = 3.0;

const MEMORY_SIZE: usize = 1 << 24;

pub fn row(table: &mut Table) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for source in sources()? {
        let (our_speed, their_speed) = speeds(&source)?;
        let name = source.file_stem().unwrap_or_default().display();
        table.add(line(&format!("68000: {name}"), our_speed, their_speed, TARGET_FOR_EACH));
        ours.push(our_speed);
        theirs.push(their_speed);
    }
    let (ours, theirs) = (geometric_mean(&ours), geometric_mean(&theirs));
    table.add(line("68000: geometric mean", ours, theirs, TARGET_FOR_MEAN));
    Ok(())
}

fn line(work: &str, ours: f64, theirs: f64, target: f64) -> Line {
    let text = |speed: f64| format!("{:.0} million instructions/s", speed / 1e6);
    Line::against(work, text(ours), format!("r68k: {}", text(theirs)), ours / theirs, target)
}

fn sources() -> Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    let own = measure::in_repository("benches/programs");
    for folder in measure::shared_programs().into_iter().chain([own]) {
        for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
            sources.push(entry?.path());
        }
    }
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "X68"));
    sources.sort();
    Ok(sources)
}

/// Instructions a second, ours and the peer's.
fn speeds(source: &Path) -> Result<(f64, f64)> {
    let report = tempfile::NamedTempFile::new()?;
    let ours = child_seconds(trap15().arg("run").arg(source).arg("--report").arg(report.path()))?;
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(report.path())?)?;
    let instructions = report["instructions"].as_f64().context("the report has no count")?;

    let build =
        Project::open(&disk(), source, &Settings::default())?.build(&BuildOptions::default())?;
    let theirs = own_seconds(|| {
        let checksum = run_peer(&build.assembly.program);
        ensure!(report["registers"]["d0"] == checksum, "{}: D0 differs", source.display());
        Ok(())
    })?;
    Ok((instructions / ours, instructions / theirs))
}

/// Runs to the first exception, which is SIMHALT, and gives D0.
fn run_peer(program: &Program) -> u32 {
    let mut memory = vec![0; MEMORY_SIZE + 3];
    for segment in program.segments() {
        memory[segment.address as usize..segment.end() as usize].copy_from_slice(&segment.bytes);
    }
    let memory = Memory(memory.try_into().expect("the size just given"));
    let start = program.start.unwrap_or_default().offset;
    let mut core = ConfiguredCore::new_with(start, AutoInterruptController::new(), memory);
    core.processing_state = ProcessingState::Normal;
    core.dar[15] = MEMORY_SIZE as u32;
    while core.processing_state == ProcessingState::Normal {
        core.execute_with_state(1 << 30, &mut StopAtException);
    }
    core.dar[0]
}

struct StopAtException;

impl Callbacks for StopAtException {
    fn exception_callback(
        &mut self,
        core: &mut impl Core,
        _: Exception,
    ) -> r68k::cpu::Result<Cycles> {
        core.stop_instruction_processing();
        Ok(Cycles(0))
    }
}

/// With spare bytes at the end, so that no access needs a bounds check.
struct Memory(Box<[u8; MEMORY_SIZE + 3]>);

impl Memory {
    #[inline]
    fn load<const N: usize>(&self, address: u32) -> [u8; N] {
        self.0[address as usize % MEMORY_SIZE..][..N].try_into().expect("N bytes")
    }

    #[inline]
    fn store<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        self.0[address as usize % MEMORY_SIZE..][..N].copy_from_slice(&bytes);
    }
}

impl AddressBus for Memory {
    fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0[..]);
    }

    #[inline]
    fn read_byte(&self, _: AddressSpace, address: u32) -> u32 {
        u8::from_be_bytes(self.load(address)).into()
    }

    #[inline]
    fn read_word(&self, _: AddressSpace, address: u32) -> u32 {
        u16::from_be_bytes(self.load(address)).into()
    }

    #[inline]
    fn read_long(&self, _: AddressSpace, address: u32) -> u32 {
        u32::from_be_bytes(self.load(address))
    }

    #[inline]
    fn write_byte(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, [value as u8]);
    }

    #[inline]
    fn write_word(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, (value as u16).to_be_bytes());
    }

    #[inline]
    fn write_long(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, value.to_be_bytes());
    }
}
