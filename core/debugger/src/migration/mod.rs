//! Brings the chips of a state that an earlier release saved to their present shape.
//!
//! The steps work on the untyped MessagePack value, so the chips' own structs carry no trace of
//! their past. A new field with a `#[serde(default)]` needs no step. For any other change, such as
//! a rename, add a step to [`STEPS`], which raises [`VERSION`]. A step leaves alone whatever is not
//! as it expects: the machine checks the result, and refuses a damaged state.

use std::io::{self, Read};

use anyhow::{Context, Result};
use rmpv::Value;
use trap15_project::Target;

/// The step at index 0 takes format version 1 to version 2, and so on.
const STEPS: &[fn(Target, &mut Value)] = &[to_version_2];

/// The format version that this release writes.
pub const VERSION: u16 = STEPS.len() as u16 + 1;

/// Both are far above what real states need. Without limits, a small file could swell in memory.
const MAX_DEPTH: usize = 64;
const MAX_READS: usize = 4 << 20;

/// `version` is at most [`VERSION`].
pub fn upgrade(version: u16, target: Target, chips: Vec<u8>) -> Result<Vec<u8>> {
    let steps = &STEPS[usize::from(version.checked_sub(1).context("there is no version 0")?)..];
    if steps.is_empty() {
        return Ok(chips);
    }
    let mut reader = CountedReads { bytes: &chips, left: MAX_READS };
    let mut value = rmpv::decode::read_value_with_max_depth(&mut reader, MAX_DEPTH)?;
    for step in steps {
        step(target, &mut value);
    }
    let mut upgraded = Vec::with_capacity(chips.len());
    rmpv::encode::write_value(&mut upgraded, &value)?;
    Ok(upgraded)
}

/// Version 1 was written by releases 0.1.0 and 0.2.0.
fn to_version_2(target: Target, root: &mut Value) {
    match target {
        Target::Easy68k => type_the_requested_pane(root),
        Target::Amiga => {
            complete_amiga_of_0_1_0(root);
            nest_amiga_drives(root);
        }
        Target::C64 => give_c64_its_firmware(root),
    }
}

/// The pane was a name, which was empty for none.
fn type_the_requested_pane(root: &mut Value) {
    let name = take(root, &["state", "pane_shown"]).filter(|name| name.as_str() != Some(""));
    put(root, &["state", "requested_pane"], name.unwrap_or(Value::Nil));
}

fn complete_amiga_of_0_1_0(root: &mut Value) {
    // It had at most one disk, and stored only that disk's raw tracks.
    if field(root, &["disks"]).is_none() {
        let tracks = take(root, &["raw_tracks"]).filter(|tracks| !tracks.is_nil());
        let disk = tracks.map(|tracks| Value::Map(vec![("raw_tracks".into(), tracks)]));
        put(root, &["disks"], Value::Array(disk.into_iter().collect()));
    }
    // Its states did not carry the firmware's code, though their memory points into it.
    if field(root, &["firmware", "code"]).is_none() {
        let code = include_bytes!("amiga-firmware-0.1.0.rom");
        put(root, &["firmware", "code"], code[..].into());
    }
    if let Some(step) = field(root, &["chips", "copper", "step"])
        && step.as_str() == Some("Wake")
    {
        *step = "Compare".into();
    }
}

/// Its states did not carry the firmware's code, though they may stand inside it.
fn give_c64_its_firmware(root: &mut Value) {
    let mut packed = &include_bytes!("c64-firmware-0.2.0.msgpack")[..];
    if let Ok(firmware) = rmpv::decode::read_value(&mut packed) {
        put(root, &["built_in"], firmware);
    }
}

/// The fields of the internal drive lay directly in `drive`, beside the external drive.
fn nest_amiga_drives(root: &mut Value) {
    let Some(mut internal) = take(root, &["chips", "drive"]) else { return };
    let external = take(&mut internal, &["external"]).unwrap_or(Value::Nil);
    let drives = vec![("internal".into(), internal), ("external".into(), external)];
    put(root, &["chips", "drives"], Value::Map(drives));
}

/// The value that a path of field names leads to.
fn field<'a>(root: &'a mut Value, path: &[&str]) -> Option<&'a mut Value> {
    path.iter().try_fold(root, |value, name| {
        let Value::Map(fields) = value else { return None };
        fields.iter_mut().find(|(key, _)| key.as_str() == Some(name)).map(|(_, value)| value)
    })
}

/// Removes the field at the end of the path.
fn take(root: &mut Value, path: &[&str]) -> Option<Value> {
    let (name, parents) = path.split_last()?;
    let Value::Map(fields) = field(root, parents)? else { return None };
    let index = fields.iter().position(|(key, _)| key.as_str() == Some(name))?;
    Some(fields.remove(index).1)
}

/// Sets the field at the end of the path, if the struct that holds it is there.
fn put(root: &mut Value, path: &[&str], value: Value) {
    take(root, path);
    if let Some((&name, parents)) = path.split_last()
        && let Some(Value::Map(fields)) = field(root, parents)
    {
        fields.push((name.into(), value));
    }
}

/// Bounds the number of values that are decoded, since each takes at least one read.
struct CountedReads<'a> {
    bytes: &'a [u8],
    left: usize,
}

impl Read for CountedReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.left = self.left.checked_sub(1).ok_or_else(|| io::Error::other("too many values"))?;
        self.bytes.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map<const N: usize>(fields: [(&str, Value); N]) -> Value {
        Value::Map(fields.map(|(name, value)| (name.into(), value)).into())
    }

    #[test]
    fn an_amiga_of_0_1_0_gets_its_disk_its_firmware_and_its_copper_step() {
        let tracks = Value::Map(vec![(3.into(), Value::Binary(vec![0xAA]))]);
        let chips = [("copper", map([("step", "Wake".into())])), ("drive", map([]))];
        let mut root =
            map([("raw_tracks", tracks.clone()), ("firmware", map([])), ("chips", map(chips))]);
        to_version_2(Target::Amiga, &mut root);
        assert_eq!(root["disks"], Value::Array(vec![map([("raw_tracks", tracks)])]));
        assert_eq!(root["firmware"]["code"].as_slice().unwrap()[4..6], [0x00, 0xF8]);
        assert_eq!(root["chips"]["copper"]["step"].as_str(), Some("Compare"));
        assert_eq!(root["chips"]["drives"], map([("internal", map([])), ("external", Value::Nil)]));
    }

    #[test]
    fn an_amiga_with_the_users_rom_is_not_given_firmware() {
        let mut root = map([("firmware", Value::Nil), ("raw_tracks", Value::Nil)]);
        to_version_2(Target::Amiga, &mut root);
        assert_eq!(root, map([("firmware", Value::Nil), ("disks", Value::Array(Vec::new()))]));
    }

    #[test]
    fn chips_that_would_swell_in_memory_are_refused() {
        let count = 2 * MAX_READS;
        let nils = [&[0xDD][..], &(count as u32).to_be_bytes(), &vec![0xC0; count]].concat();
        let error = upgrade(1, Target::C64, nils).unwrap_err();
        assert!(format!("{error:#}").contains("too many values"));
    }
}
