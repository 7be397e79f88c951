//! Finding and building the program that a script asks for, and describing it for the record.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use trap15_asm::Dialect;

use super::options::Confinement;
use super::report::Checked;
use super::{Failure, Options, Script};
use crate::debugger::{Location, Session};
use crate::paths::{self, has_extension};
use crate::project::{Build, BuildOptions, PROJECT_FILE, Project, Settings, Target};

/// The extensions of a main source file.
pub const SOURCES: [&str; 5] = ["x68", "s", "a", "asm", "acme"];
/// How deep in a submission its main file may lie, as when an archive unpacks to a folder.
const SUBMISSION_DEPTH: u32 = 3;

/// The second argument of a script's `load`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoadOptions {
    target: Option<Target>,
    dialect: Option<Dialect>,
    ntsc: Option<bool>,
    start: Option<String>,
    define: std::collections::BTreeMap<String, i64>,
    set: std::collections::BTreeMap<String, i64>,
    chip_ram: Option<u32>,
    slow_ram: Option<u32>,
    fast_ram: Option<u32>,
}

impl LoadOptions {
    fn over(self, mut settings: Settings) -> Settings {
        settings.defines.retain(|(name, _)| !self.define.contains_key(name));
        settings.defines.extend(self.define);
        settings.overrides.extend(self.set);
        Settings {
            target: self.target.or(settings.target),
            dialect: self.dialect.or(settings.dialect),
            ntsc: self.ntsc.or(settings.ntsc),
            start: self.start.or(settings.start),
            chip_ram: self.chip_ram.or(settings.chip_ram),
            slow_ram: self.slow_ram.or(settings.slow_ram),
            fast_ram: self.fast_ram.or(settings.fast_ram),
            ..settings
        }
    }
}

pub fn build(
    script: &Script,
    options: &Options,
    confinement: Option<&Confinement>,
    name: Option<&str>,
    chosen: LoadOptions,
) -> Checked<Build> {
    let path = match confinement {
        Some(confinement) => find_in_submission(script, &confinement.folder, name)?,
        None => find_beside(script, options, name)?,
    };
    let build_options = BuildOptions {
        overlays: options.overlays.clone(),
        cancel: options.cancel.clone(),
        confined_to: confinement.map(|confinement| confinement.folder.clone()),
        ..BuildOptions::default()
    };
    let project = Project::open(&path, &chosen.over(options.settings.clone()));
    let build = project.and_then(|project| project.build(&build_options));
    let build = build.map_err(|error| Failure::of_script(format!("{error:#}")))?;
    let assembly = &build.assembly;
    if let Some(error) = assembly.errors().next() {
        let line = error.span.line;
        let location = Location { path: assembly.file(line.file).path.clone(), line: line.number };
        let mut failure =
            Failure::of_script(format!("the program does not build: {}", error.message));
        failure.guest_line = Some((location, assembly.line_text(line).unwrap_or("").trim().into()));
        return Err(failure);
    }
    // The project file could name a main file elsewhere, and with it the folder for file tasks.
    if confinement.is_none() && !is_reachable(script, options, &build.project.main) {
        return Err(out_of_reach(&build.project.main));
    }
    Ok(build)
}

fn is_reachable(script: &Script, options: &Options, path: &Path) -> bool {
    let mut roots = options.root.as_deref().into_iter().chain([script.folder()]);
    roots.any(|root| paths::confine(root, path).is_some())
}

fn out_of_reach(path: &Path) -> Box<Failure> {
    let path = path.display();
    Failure::of_script(format!("{path} is outside both the script's folder and the working folder"))
}

/// With no name: the source that is named like the script, or else the folder's project.
fn find_beside(script: &Script, options: &Options, name: Option<&str>) -> Checked<PathBuf> {
    let folder = script.folder();
    if let Some(name) = name {
        let path = paths::resolve(folder, name).map_err(Failure::of_script)?;
        return if is_reachable(script, options, &path) {
            Ok(path)
        } else {
            Err(out_of_reach(&path))
        };
    }
    let files = paths::files_under(folder, 0).map_err(Failure::of_script)?;
    default_main(script, &files).ok_or_else(|| {
        Failure::of_script("no source has the script's name; say which to use with load(\"FILE\")")
    })
}

/// Students name their files as they please, so the only source will do if the name is not found.
fn find_in_submission(script: &Script, folder: &Path, name: Option<&str>) -> Checked<PathBuf> {
    let mut files = paths::files_under(folder, SUBMISSION_DEPTH).map_err(Failure::of_script)?;
    // Shallowest first, so that a copy in a folder of backups is not taken for the work itself.
    files.sort_by_key(|path| path.components().count());
    let named = name.and_then(|name| {
        let wanted = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let is_named =
            |path: &&PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        files.iter().find(is_named).cloned()
    });
    named.or_else(|| default_main(script, &files)).ok_or_else(|| {
        let wanted = name.unwrap_or("source named like the script");
        Failure::of_script(format!(
            "the submission has no {wanted}, and no single source to use instead"
        ))
    })
}

fn default_main(script: &Script, files: &[PathBuf]) -> Option<PathBuf> {
    let sources: Vec<_> = files.iter().filter(|path| has_extension(path, &SOURCES)).collect();
    let stem = script.path.file_stem()?;
    let namesake = sources
        .iter()
        .find(|path| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)));
    let only = sources.first().filter(|_| sources.len() == 1);
    let project_file = || files.iter().find(|path| path.ends_with(PROJECT_FILE));
    namesake.or(only).copied().or_else(project_file).cloned()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What was run, in enough detail to tell whether another run is of the same thing. The machine
/// must not have run yet.
pub fn describe(session: &mut Session) -> Value {
    let build = session.program().build.clone();
    let Project { main, target, dialect, settings, format, .. } = &build.project;
    let file = |path: &Path, bytes: &[u8]| {
        let name = path.strip_prefix(build.project.folder()).unwrap_or(path);
        json!({ "file": name.to_string_lossy(), "sha256": sha256(bytes) })
    };
    let sources =
        build.inputs.iter().filter_map(|input| Some(file(&input.path, input.bytes.as_ref()?)));
    let formats = format.iter().chain(target.formats());
    let binary = formats.copied().find_map(|format| {
        let bytes = build.export(format).ok()?;
        Some(
            json!({ "format": format.extension(), "bytes": bytes.len(), "sha256": sha256(&bytes) }),
        )
    });
    let roms = settings.roms.iter().chain(&settings.extended_rom);
    let roms: Vec<_> =
        roms.filter_map(|path| Some((path, crate::project::read_limited(path).ok()?))).collect();
    let mut firmware: Vec<_> = roms.iter().map(|(path, image)| file(path, image)).collect();
    let built_in = built_in_firmware(session, &roms);
    if !built_in.is_empty() {
        firmware.push(file(Path::new("built in"), &built_in));
    }
    let pairs = |list: &[(String, i64)]| Value::from_iter(list.iter().cloned());
    json!({
        "main": main.file_name().map(|name| name.to_string_lossy()),
        "sources": sources.collect::<Vec<_>>(),
        "binary": binary,
        "firmware": firmware,
        "build": { "dialect": dialect, "define": pairs(&settings.defines), "set": pairs(&settings.overrides) },
        "machine": {
            "target": target,
            "ntsc": build.project.is_ntsc(),
            "start": settings.start,
            "chip_ram": settings.chip_ram,
            "slow_ram": settings.slow_ram,
            "fast_ram": settings.fast_ram,
        },
    })
}

/// What Trap15 supplies beside the user's own ROMs.
fn built_in_firmware(session: &mut Session, own: &[(&PathBuf, Vec<u8>)]) -> Vec<u8> {
    match session.program().build.project.target {
        Target::Amiga if own.is_empty() => {
            let mut rom = vec![0; 0x8_0000];
            session.machine().peek(0xF8_0000, &mut rom);
            rom
        }
        Target::Easy68k | Target::Amiga => Vec::new(),
        Target::C64 => {
            let mut roms = trap15_c64::Roms::default();
            // The machine has started with these, so it refuses none.
            own.iter().for_each(|(_, image)| _ = roms.add(image));
            roms.built_in_parts()
        }
    }
}
