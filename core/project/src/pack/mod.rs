//! A program and its files, packed into a copy of Trap15 that plays them.
//!
//! Only the copy itself ever reads its [`Pack`], so the format needs no version.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_asm::SimulatorOptions;
use trap15_asm::format::srecord;
use trap15_files::SharedFiles;
use trap15_machine::MachineOptions;

use super::{Build, Project, Settings};
use crate::shipped::ShippedFiles;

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
    /// the program mentions by name or that are in or under `also`. With the pack comes a sentence
    /// for each file that the program may need, but that was left out.
    pub fn of(build: &Build, also: &[PathBuf]) -> Result<(Self, Vec<String>)> {
        let project = &build.project;
        ensure!(project.roms().next().is_none(), "a ROM cannot be packed; leave out --rom");
        let runnable_format = project.target.description().runnable_format;
        let format = project.format.unwrap_or_else(|| runnable_format(&build.assembly.program));
        let main = PathBuf::from(format!("{}.{}", project.name(), format.extension()));
        let ShippedFiles { files, left_out } = ShippedFiles::gather(build, also)?;
        let mut files: BTreeMap<_, ByteBuf> =
            files.into_iter().map(|(name, asset)| (name, asset.bytes.into())).collect();
        files.insert(main.clone(), build.export(format)?.into());

        if build.program().simulator != SimulatorOptions::default() {
            files.insert(main.with_extension("L68"), options_listing(build)?.into_bytes().into());
        }
        let mut data = Vec::new();
        if !build.data.is_empty() {
            data.push(main.with_extension("data.S68"));
            let records = srecord::write(&trap15_asm::Program::absolute(build.data.clone()));
            files.insert(data[0].clone(), records.into());
        }
        let mut machine = MachineOptions::default();
        for (option, value) in project.chosen_options() {
            let mut value = value.clone();
            for (index, path) in value.paths_mut().iter_mut().enumerate() {
                let bytes = build.media[&project.files.real_path(path)].to_vec();
                let extension = path.extension().unwrap_or_default().display();
                *path = main.with_extension(format!("{}-{index}.{extension}", option.flag));
                files.insert(path.clone(), bytes.into());
            }
            machine.set(option, Some(value));
        }
        let start = build.chosen_start()?.map(|address| address.to_string());
        let (target, origin) = (Some(project.target), project.settings.origin);
        let settings = Settings { target, data, start, origin, machine, ..Settings::default() };
        Ok((Self { main, settings, files }, left_out))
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
        let mut settings = self.settings.clone();
        for name in settings.data.iter_mut().chain(settings.machine.all_paths_mut()) {
            *name = folder.join(&*name);
        }
        Project::open(files, &folder.join(&self.main), &settings)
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
