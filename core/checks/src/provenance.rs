//! What was run, for the execution record.

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use trap15_debugger::Session;
use trap15_project::{Project, all_machine_options};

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
    let mut firmware: Vec<_> = (build.project.roms())
        .filter_map(|path| Some(file(path, &build.project.files.read_limited(path).ok()?)))
        .collect();
    let built_in = build.built_in_firmware(session.machine());
    if !built_in.is_empty() {
        firmware.push(file(Path::new("built in"), &built_in));
    }
    // Every record has the same keys, whichever machine it is of.
    let options = all_machine_options().into_iter().filter(|option| !option.is_rom());
    let mut machine = Value::from_iter(options.map(|option| (option.key, Value::Null)));
    for (key, value) in script_options(&build.project) {
        machine[key] = value;
    }
    machine["target"] = json!(target);
    machine["start"] = json!(settings.start);
    machine["ntsc"] = json!(build.project.is_ntsc());
    let pairs = |list: &[(String, i64)]| Value::from_iter(list.iter().cloned());
    json!({
        "main": main.file_name().map(|name| name.to_string_lossy()),
        "sources": sources.collect::<Vec<_>>(),
        "binary": binary,
        "firmware": firmware,
        "build": { "dialect": dialect, "define": pairs(&settings.defines), "set": pairs(&settings.overrides) },
        "machine": machine,
    })
}

/// The machine's options that were chosen, as a script beside the main file would give them.
pub fn script_options(project: &Project) -> impl Iterator<Item = (&'static str, Value)> {
    project.chosen_options().filter(|(option, _)| !option.is_rom()).map(|(option, value)| {
        let mut value = value.clone();
        for path in value.paths_mut() {
            let name = path.strip_prefix(project.folder()).unwrap_or(path);
            *path = name.to_string_lossy().into_owned().into();
        }
        (option.key, json!(value))
    })
}
