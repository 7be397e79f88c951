//! Files: the program's, the submission's and the teacher's.

use std::io;
use std::path::PathBuf;

use rhai::{Array, Engine, INT};
use trap15_files::{FolderAccess, is_source};
use trap15_project::{LegacyEncoding, TextFile};

use super::{Shared, define};
use crate::Failure;
use crate::guest::Guest;
use crate::harness::Harness;
use crate::limits::MAX_ITEMS;
use crate::report::Checked;

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "read_file", |harness, name: &str| read_file(harness, name));
    define!(engine, shared, "write_file", |harness, name: &str, text: &str| {
        write_file(harness.guest()?, name, text)
    });
    define!(engine, shared, "read_submitted_file", |harness, name: &str| {
        let guest = harness.observe()?;
        let bytes = guest.files.read_original(&readable(guest, name)?);
        decode(bytes, encoding(guest), name).map_err(Failure::of_program)
    });
    define!(engine, shared, "read_teacher_file", |harness, name: &str| {
        let loader = &mut harness.loader;
        let path = loader.use_teacher_file(name)?;
        let bytes = loader.environment.files.read_limited(&path);
        let encoding = loader.options.settings.encoding.unwrap_or_default();
        decode(bytes, encoding, name).map_err(Failure::of_script)
    });
    define!(engine, shared, "read_teacher_bytes", |harness, name: &str| {
        let bytes = harness.loader.read_teacher_bytes(name)?;
        if bytes.len() > MAX_ITEMS {
            return Err(Failure::of_slip(format!("{name} is over the limit of {MAX_ITEMS} bytes")));
        }
        Ok(bytes.into_iter().map(|byte| INT::from(byte).into()).collect::<Array>())
    });
}

pub fn encoding(guest: &Guest) -> LegacyEncoding {
    guest.session.program().build.project.encoding()
}

/// Text as the program's own 8-bit strings would hold it.
pub fn encode(guest: &Guest, text: &str) -> Checked<Vec<u8>> {
    let encoding = encoding(guest);
    match encoding.encoding().encode(text) {
        (bytes, _, false) => Ok(bytes.into_owned()),
        _ => Err(Failure::of_script(format!(
            "the text has a character that is not in {}, the project's encoding",
            encoding.name()
        ))),
    }
}

fn decode(
    bytes: io::Result<Vec<u8>>,
    legacy: LegacyEncoding,
    name: &str,
) -> Result<String, String> {
    let file = bytes.and_then(|bytes| TextFile::decode(&bytes, legacy));
    file.map(|file| file.text).map_err(|error| format!("cannot read {name}: {error}"))
}

/// A script reaches the files that its program does, and no others.
fn program_folder(guest: &Guest) -> FolderAccess {
    let project = &guest.session.program().build.project;
    FolderAccess::new(project.files.clone(), project.folder())
}

fn readable(guest: &Guest, name: &str) -> Checked<PathBuf> {
    let path = program_folder(guest).readable(name);
    path.map_err(|why| Failure::of_script(format!("cannot read {name}: {why}")))
}

fn read_file(harness: &mut Harness, name: &str) -> Checked<String> {
    let expects_output = harness.loader.grading.is_some() && harness.has_run;
    let guest = harness.observe()?;
    let (path, files) = (readable(guest, name)?, &guest.session.program().build.project.files);
    let was_handed_in = guest.owner.student_file().is_some()
        && files.exists(&path)
        && !guest.files.was_written(&path);
    if expects_output && was_handed_in && !is_source(&path) {
        return Err(Failure::of_program(format!(
            "{name} came with the submission, and the program did not write it"
        )));
    }
    decode(files.read_limited(&path), encoding(guest), name).map_err(Failure::of_program)
}

fn write_file(guest: &mut Guest, name: &str, text: &str) -> Checked<()> {
    let cannot_write = |why: String| Failure::of_script(format!("cannot write {name}: {why}"));
    let path = program_folder(guest).writable(name).map_err(|why| cannot_write(why.to_string()))?;
    guest.files.provide(&path, &encode(guest, text)?).map_err(|why| cannot_write(why.to_string()))
}
