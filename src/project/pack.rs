//! A program and its assets, packed into a copy of Trap15 that plays them.
//!
//! The copy ends in a gzipped [`Pack`] in MessagePack, its length as eight big-endian bytes, and
//! [`MARK`]. Only the copy itself ever reads that, so the format needs no version.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_asm::format::srecord;

use super::{Build, Format, Project, Settings, Target, read_limited};
use crate::paths;

const MARK: &[u8; 12] = b"TRAP15 PACK\n";
const TRAILER_SIZE: usize = 8 + MARK.len();

#[derive(Debug, Serialize, Deserialize)]
pub struct Pack {
    main: PathBuf,
    settings: Settings,
    /// By their paths from the project's folder.
    files: BTreeMap<PathBuf, ByteBuf>,
}

impl Pack {
    /// Takes the assembled program, not its source, and of the project's other files only those that
    /// the program mentions by name or that are in or under `also`.
    pub fn of(build: &Build, also: &[PathBuf]) -> Result<Self> {
        let (project, given) = (&build.project, &build.project.settings);
        ensure!(given.roms.is_empty(), "a ROM cannot be packed; leave out --rom");
        let format = project.format.unwrap_or(match project.target {
            Target::Amiga if build.is_boot_block() => Format::Adf,
            Target::Amiga if build.assembly.program.sections().is_empty() => Format::SRecords,
            target => target.formats()[0],
        });
        let main = PathBuf::from(format!("{}.{}", project.name(), format.extension()));
        let mut files = BTreeMap::new();

        let image = build.raw_image(None).unwrap_or_default().to_ascii_lowercase();
        let also: Vec<_> = also.iter().map(|path| inside(project, path)).collect::<Result<_>>()?;
        for path in paths::nearest_files(project.folder()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_named = !build.inputs.iter().any(|input| input.path == path)
                && is_mentioned(&image, &encoding_rs::WINDOWS_1252.encode(&name).0);
            if is_named || also.iter().any(|wanted| path.starts_with(wanted)) {
                let bytes =
                    read_limited(&path).with_context(|| super::build::cannot_read(&path))?;
                files.insert(path.strip_prefix(project.folder())?.to_owned(), bytes.into());
            }
        }
        files.insert(main.clone(), build.export(format)?.into());

        // S-records have no place for the simulator's options, but a listing's comments do.
        let options = &build.assembly.program.simulator;
        if options.bit_fields || options.simhalt_off {
            let listing = build.listing().context("its simulator options need the source")?;
            let is_kept = |(number, line): &(usize, &str)| {
                *number < 4 || line.to_lowercase().contains("*[sim68k]")
            };
            let kept: String = listing
                .split_inclusive('\n')
                .enumerate()
                .filter(is_kept)
                .map(|(_, line)| line)
                .collect();
            files.insert(main.with_extension("L68"), kept.into_bytes().into());
        }
        let mut data = Vec::new();
        if !build.data.is_empty() {
            data.push(main.with_extension("data.S68"));
            let records = srecord::write(&trap15_asm::Program::absolute(build.data.clone()));
            files.insert(data[0].clone(), records.into());
        }
        let df1 = build.df1.as_ref().map(|disk| {
            let name = main.with_extension("df1.adf");
            files.insert(name.clone(), disk.image.clone().into());
            name
        });
        let start = build.chosen_start()?.map(|address| address.to_string());
        let Settings { ntsc, origin, chip_ram, slow_ram, fast_ram, .. } = *given;
        let target = Some(project.target);
        let settings = Settings {
            target,
            ntsc,
            data,
            start,
            origin,
            chip_ram,
            slow_ram,
            fast_ram,
            df1,
            ..Settings::default()
        };
        Ok(Self { main, settings, files })
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// What to add to the end of a copy of Trap15.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        std::io::Write::write_all(&mut packed, &rmp_serde::to_vec_named(self)?)?;
        let packed = packed.finish()?;
        Ok([&packed[..], &(packed.len() as u64).to_be_bytes(), MARK].concat())
    }

    /// The pack at the end of a program, if it has one.
    pub fn in_program(path: &Path) -> Option<Result<Self>> {
        let (mut file, mut trailer) = (File::open(path).ok()?, [0; TRAILER_SIZE]);
        let end = file.seek(SeekFrom::End(-(TRAILER_SIZE as i64))).ok()?;
        file.read_exact(&mut trailer).ok()?;
        let length = u64::from_be_bytes(trailer.strip_suffix(MARK)?.try_into().ok()?);
        let mut read = || {
            file.seek(SeekFrom::Start(end.saturating_sub(length)))?;
            let mut bytes = Vec::new();
            GzDecoder::new(&file).read_to_end(&mut bytes)?;
            anyhow::Ok(rmp_serde::from_slice(&bytes)?)
        };
        Some(read().context("this file is damaged"))
    }

    /// Unpacks into a folder of its own under `parent`. What an earlier play saved there stays.
    pub fn install(&self, parent: &Path) -> Result<Project> {
        let mut hasher = DefaultHasher::new();
        self.files.hash(&mut hasher);
        let name = self.main.file_stem().unwrap_or_default().display();
        let folder = parent.join(format!("{name}-{:016x}", hasher.finish()));
        for (name, bytes) in &self.files {
            paths::write_if_missing(&folder.join(name), bytes)?;
        }
        let data = self.settings.data.iter().map(|name| folder.join(name)).collect();
        let df1 = self.settings.df1.as_ref().map(|name| folder.join(name));
        Project::open(&folder.join(&self.main), &Settings { data, df1, ..self.settings.clone() })
    }
}

fn inside(project: &Project, path: &Path) -> Result<PathBuf> {
    let real = paths::canonical(path).with_context(|| super::build::cannot_read(path))?;
    ensure!(
        real.starts_with(project.folder()),
        "{} is outside the project's folder",
        path.display()
    );
    Ok(real)
}

/// Whether the name stands in the bytes as a whole name, and not as part of a longer one.
fn is_mentioned(image: &[u8], name: &[u8]) -> bool {
    let is_part =
        |byte: Option<&u8>| byte.is_some_and(|&b| b.is_ascii_alphanumeric() || b"._-".contains(&b));
    // What comes before a string is often the end of an instruction, so only a short name is doubted.
    memchr::memmem::find_iter(image, name).any(|at| {
        !is_part(image.get(at + name.len()))
            && (name.contains(&b'.') || !is_part(image[..at].last()))
    })
}
