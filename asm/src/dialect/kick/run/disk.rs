//! The `.disk` directive.

use super::super::tree::{Parameter, Parameters};
use super::Assembler;
use super::link::Linked;
use super::outputs::{Packaging, Request};
use crate::engine::{Problem, Result};
use crate::format::d64::{FileKind, Master, MasterFile};

const USUAL_INTERLEAVE: u8 = 10;
/// The sectors of the longest track.
const MOST_SECTORS: usize = 21;

pub struct DiskPlan {
    master: Master,
    files: Vec<PlannedFile>,
}

struct PlannedFile {
    entry: MasterFile,
    segment: usize,
    has_address: bool,
}

impl DiskPlan {
    pub fn image(&self, linked: &[Linked]) -> Result<Vec<u8>> {
        let files = self.files.iter().map(|file| {
            let content = &linked[file.segment];
            Ok((&file.entry, content.file(file.has_address && content.stored().next().is_some())?))
        });
        let disk = self.master.write(files.collect::<Result<Vec<_>>>()?);
        Ok(disk.map_err(|why| Problem::error(why.to_string()))?.image().to_vec())
    }
}

impl Assembler<'_, '_> {
    #[inline(never)]
    pub(super) fn request_disk(
        &mut self,
        disk: &[Parameter],
        entries: &[Parameters],
    ) -> Result<()> {
        let mut master =
            Master { name: b"UNNAMED".into(), id: b"   2A".into(), ..Master::default() };
        let (mut name, mut interleave) = (None, USUAL_INTERLEAVE);
        self.read_parameters(disk, |_, key, value| {
            match key {
                "filename" => name = Some(value.string()?),
                "name" => master.name = low_bytes(&value.string()?),
                "id" => master.id = low_bytes(&value.string()?),
                "interleave" => interleave = value.index(MOST_SECTORS)? as u8,
                "dontSplitFilesOverDir" => master.keeps_files_on_one_side = value.boolean()?,
                "storeFilesInDir" => master.uses_directory_track = value.boolean()?,
                "format" if value.string()? != "commodore" => {
                    return Err(Problem::error("only disks of 35 tracks can be made"));
                }
                "format" | "showInfo" => {}
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let name = name.ok_or_else(|| Problem::error("a disk needs a `filename`"))?;
        let files = entries.iter().map(|entry| self.disk_entry(entry, interleave));
        let files = files.collect::<Result<Vec<_>>>()?;
        let segment = match files.iter().find(|file| file.entry.kind == FileKind::Program) {
            Some(program) => program.segment,
            None => self.segments.add_plain(""),
        };
        let packaging = Packaging::Disk(DiskPlan { master, files });
        self.requests.push(Request { name, packaging, segment, origin: self.runtime.engine.at });
        Ok(())
    }

    fn disk_entry(&mut self, parameters: &[Parameter], interleave: u8) -> Result<PlannedFile> {
        let (name, kind, mut has_address) = (Vec::new(), FileKind::Program, true);
        let mut entry = MasterFile { name, kind, interleave, is_locked: false, is_hidden: false };
        let segment = self.intermediate_segment(parameters, |key, value| {
            match key {
                "name" => entry.name = low_bytes(&value.string()?),
                "type" => (entry.kind, entry.is_locked) = file_kind(&value.string()?)?,
                "interleave" => entry.interleave = value.index(MOST_SECTORS)? as u8,
                "noStartAddr" => has_address = !value.boolean()?,
                "hide" => entry.is_hidden = value.boolean()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(PlannedFile { entry, segment, has_address })
    }
}

/// A type such as `prg`, and whether a `<` after it locks the file.
fn file_kind(written: &str) -> Result<(FileKind, bool)> {
    let kind = match written.trim_end_matches('<') {
        "del" => FileKind::Deleted,
        "seq" => FileKind::Sequential,
        "prg" => FileKind::Program,
        "usr" => FileKind::User,
        "rel" => FileKind::Relative,
        _ => return Err(Problem::error("the types are del, seq, prg, usr and rel")),
    };
    Ok((kind, written.ends_with('<')))
}

fn low_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}
