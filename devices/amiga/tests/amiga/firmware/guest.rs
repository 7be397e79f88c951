//! Runs a few lines of assembly, which `report` values for the test to check.

use std::collections::BTreeMap;
use std::path::Path;

use trap15_amiga::{Amiga, BootError, BootProgram, Config, Disk, Media};
use trap15_asm::format::hunk;
use trap15_asm::{Assembly, Dialect, Layout, MemoryFiles, Options};
use trap15_machine::{
    DiskFile, Event, Fault, FolderEntry, HostError, HostReply, HostRequest, Machine, Output,
    Picture, Stop, Until,
};

/// Free chip RAM: a count of bytes, then the values.
const REPORTS: u32 = 0x7_0000;

const PRELUDE: &str = r#"
        include "exec/exec.i"
        include "dos/dosextens.i"
        include "devices/input.i"
        include "devices/trackdisk.i"
        include "graphics/gfxbase.i"
        include "graphics/text.i"
        include "graphics/view.i"
        include "hardware/custom.i"
        include "hardware/intbits.i"
        include "lvo/lvo.i"
call    macro
        jsr     _LVO\1(a6)
        endm
string  macro
        bra.s   .after\@
.text\@ dc.b    \1,0
        even
.after\@
        pea     .text\@(pc)
        move.l  (sp)+,\2
        endm
library macro
        move.l  4.w,a6
        string  "\1.library",a1
        call    OldOpenLibrary
        move.l  d0,a6
        endm
report  macro
        movem.l d0/a0,-(sp)
        move.\0 \1,-(sp)
        moveq   #0,d0
        move.\0 (sp)+,d0
        addq.l  #4,$70000
        move.l  $70000,a0
        add.l   #$70000,a0
        move.l  d0,(a0)
        movem.l (sp)+,d0/a0
        endm
"#;

pub const FAILED: u32 = u32::MAX;

pub fn assemble(body: &str, layout: Layout) -> Assembly {
    let files = MemoryFiles::new().with("test.s", format!("{PRELUDE}{body}\n"));
    let options = Options { layout, ..Options::new(Dialect::Devpac) };
    let assembly = trap15_asm::assemble(Path::new("test.s"), &options, &files);
    assert!(!assembly.has_errors(), "{}", assembly.report());
    assembly
}

pub fn executable(body: &str) -> Vec<u8> {
    hunk::write(assemble(body, Layout::Relocatable).program.sections())
}

/// The values that a program reports before it returns.
pub fn reports(body: &str) -> Vec<u32> {
    Guest::new(body).finish()
}

pub struct Guest {
    pub amiga: Amiga,
    pub output: Output,
    /// Stands for the project's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    pub assembly: Assembly,
}

impl Guest {
    pub fn new(body: &str) -> Self {
        Self::with(Config::default(), body, None).unwrap()
    }

    pub fn with(config: Config, body: &str, disk: Option<Vec<u8>>) -> Result<Self, BootError> {
        let mut assembly = assemble(body, Layout::Relocatable);
        let program = match assembly.program.segments() {
            [] => BootProgram::Executable(
                hunk::read(&hunk::write(assembly.program.sections())).unwrap(),
            ),
            segments => BootProgram::Absolute {
                start: segments[0].address,
                segments: segments.iter().map(|part| (part.address, part.bytes.clone())).collect(),
            },
        };
        let disk = disk.map(|image| Disk::from_adf(image).unwrap());
        let guest = Self::start(config, Media::Program { program, disk })?;
        assembly.relocate(&guest.amiga.section_addresses().unwrap_or_default());
        Ok(Self { assembly, ..guest })
    }

    pub fn boot(image: Vec<u8>) -> Result<Self, BootError> {
        Self::start(Config::default(), Media::Disk(Disk::from_adf(image)?))
    }

    pub fn start(config: Config, media: Media) -> Result<Self, BootError> {
        let amiga = Amiga::new(config, media)?;
        let (output, files, assembly) = Default::default();
        Ok(Self { amiga, output, files, assembly })
    }

    pub fn address(&self, label: &str) -> u32 {
        self.assembly.symbol(label).unwrap().value
    }

    pub fn long(&mut self, address: u32) -> u32 {
        let mut bytes = [0; 4];
        self.amiga.peek(address, &mut bytes);
        u32::from_be_bytes(bytes)
    }

    pub fn run(&mut self, frames: u64) -> Stop {
        let until = Until::frames(self.amiga.progress().frames + frames);
        loop {
            let stop = self.amiga.run(until);
            self.amiga.take_output(&mut self.output);
            let Stop::Host(request) = stop else { return stop };
            let reply = self.serve(request).unwrap_or(HostReply::Failed(HostError::NotFound));
            self.amiga.apply(&Event::HostReply(reply));
        }
    }

    fn serve(&mut self, request: HostRequest) -> Option<HostReply> {
        Some(match request {
            HostRequest::ReadFile { name } => HostReply::Bytes(self.files.get(&name)?[..].into()),
            HostRequest::ReadAt { name, position, length } => {
                let bytes = self.files.get(&name)?.iter().skip(position as usize);
                HostReply::Bytes(bytes.take(length as usize).copied().collect())
            }
            HostRequest::WriteFile { name, bytes } => {
                self.files.insert(name, bytes);
                HostReply::Done
            }
            HostRequest::WriteAt { name, position, bytes } => {
                let (file, start) = (self.files.get_mut(&name)?, position as usize);
                file.splice(start..file.len().min(start + bytes.len()), bytes);
                HostReply::Done
            }
            HostRequest::DeleteFile { name } => {
                self.files.remove(&name).map(|_| HostReply::Done)?
            }
            HostRequest::ListFolder { name } => {
                let entry = |(path, bytes): (&String, &Vec<u8>)| {
                    let name = path.strip_prefix(&name)?.strip_prefix('/')?.into();
                    Some(FolderEntry { name, size: Some(bytes.len() as u64) })
                };
                let entries = Vec::from_iter(self.files.iter().filter_map(entry));
                (!entries.is_empty()).then_some(HostReply::Entries(entries))?
            }
            other => panic!("unexpected {other:?}"),
        })
    }

    pub fn insert(&mut self, drive: u8, path: &str, image: Vec<u8>) {
        let disk = Some(Box::new(DiskFile { path: path.into(), image }));
        self.amiga.apply(&Event::Disk { drive, disk });
    }

    pub fn reported(&mut self) -> Vec<u32> {
        (1..=self.long(REPORTS) / 4).map(|index| self.long(REPORTS + 4 * index)).collect()
    }

    pub fn finish(&mut self) -> Vec<u32> {
        assert_eq!(self.run(100), Stop::Halted, "after reporting {:X?}", self.reported());
        self.reported()
    }

    pub fn fault(&mut self) -> Fault {
        match self.run(10) {
            Stop::Fault(fault) => fault,
            other => panic!("no fault, but {other:?}"),
        }
    }

    /// The colour in the middle of the picture, as `$0RGB`.
    pub fn screen_colour(&mut self) -> u32 {
        let Picture { width, height, .. } = self.amiga.picture();
        self.colour_at(width / 2, height / 2)
    }

    pub fn colour_at(&mut self, x: u32, y: u32) -> u32 {
        let picture = self.amiga.picture();
        let [red, green, blue, _] = picture.pixels[(y * picture.width + x) as usize].to_le_bytes();
        [red, green, blue].into_iter().fold(0, |colour, part| colour << 4 | u32::from(part >> 4))
    }
}
