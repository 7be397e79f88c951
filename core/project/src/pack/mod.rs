//! A program and its assets, packed into a copy of Trap15 that plays them.
//!
//! Only the copy itself ever reads its [`Pack`], so the format needs no version.

mod assets;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_asm::format::srecord;
use trap15_files::SharedFiles;

use super::{Build, Format, Project, Settings, Target};

const LISTING_HEADING_LINES: usize = 4;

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
        let mut files = assets::gather(build, also)?;
        files.insert(main.clone(), build.export(format)?.into());

        let options = &build.assembly.program.simulator;
        if options.bit_fields || options.simhalt_off {
            files.insert(main.with_extension("L68"), options_listing(build)?.into_bytes().into());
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
        let Settings { ntsc, origin, chip_ram, slow_ram, fast_ram, wrap, hardware, .. } = *given;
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
            wrap,
            hardware,
            ..Settings::default()
        };
        Ok(Self { main, settings, files })
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(rmp_serde::to_vec_named(self)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(rmp_serde::from_slice(bytes)?)
    }

    /// Unpacks into a folder of its own under `parent`. What an earlier play saved there stays.
    pub fn install(&self, files: &SharedFiles, parent: &Path) -> Result<Project> {
        let mut hasher = DefaultHasher::new();
        self.files.hash(&mut hasher);
        let name = self.main.file_stem().unwrap_or_default().display();
        let folder = parent.join(format!("{name}-{:016x}", hasher.finish()));
        for (name, bytes) in &self.files {
            files.write_if_missing(&folder.join(name), bytes)?;
        }
        let data = self.settings.data.iter().map(|name| folder.join(name)).collect();
        let df1 = self.settings.df1.as_ref().map(|name| folder.join(name));
        Project::open(
            files,
            &folder.join(&self.main),
            &Settings { data, df1, ..self.settings.clone() },
        )
    }
}

/// S-records have no place for the simulator's options, but a listing's heading and comments do.
fn options_listing(build: &Build) -> Result<String> {
    let listing = build.listing("").context("its simulator options need the source")?;
    let lines = listing.split_inclusive('\n');
    let options = lines.clone().skip(LISTING_HEADING_LINES);
    let options = options.filter(|line| line.to_lowercase().contains("*[sim68k]"));
    Ok(lines.take(LISTING_HEADING_LINES).chain(options).collect())
}
