//! What can be chosen about a project: on the command line, in the IDE, or in `trap15.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use trap15_asm::Dialect;
use trap15_machine::MachineOptions;

use super::{LegacyEncoding, Target, machine_options};

/// Whatever is left out comes from `trap15.toml`, or else from the main file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub target: Option<Target>,
    pub dialect: Option<Dialect>,
    /// Of the text files that are not Unicode.
    pub encoding: Option<LegacyEncoding>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<(String, i64)>,
    /// Values that replace those the source gives to its constants.
    pub overrides: Vec<(String, i64)>,
    /// Further sources, joined to the main one by `XDEF` and `XREF`.
    pub modules: Vec<PathBuf>,
    /// S-record files loaded beside the program.
    pub data: Vec<PathBuf>,
    /// The address or label at which to begin.
    pub start: Option<String>,
    /// Where a raw binary is loaded.
    pub origin: Option<u32>,
    /// Only the project file has these.
    #[serde(skip)]
    pub disk: DiskSettings,
    #[serde(flatten, deserialize_with = "machine_options::read_stored")]
    pub machine: MachineOptions,
}

/// What a disk that is made of the program is called, and what else it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiskSettings {
    pub name: Option<String>,
    /// Files and folders, beside those that the program names.
    pub with: Vec<PathBuf>,
    /// For a boot block: the file that begins on each of these tracks.
    pub tracks: BTreeMap<u32, PathBuf>,
}

impl Settings {
    /// Every file and folder that these name.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let mut paths = [&self.include_folders[..], &self.modules, &self.data].concat();
        paths.extend(self.machine.clone().all_paths_mut().map(std::mem::take));
        paths
    }

    /// These, with whatever they leave open taken from `usual`. Lists are joined.
    #[must_use]
    pub fn or(self, usual: Self) -> Self {
        fn joined<T>(mut own: Vec<T>, usual: Vec<T>, is_same: fn(&T, &T) -> bool) -> Vec<T> {
            for item in usual {
                if !own.iter().any(|other| is_same(other, &item)) {
                    own.push(item);
                }
            }
            own
        }
        let paths = |own, usual| joined(own, usual, PathBuf::eq);
        let values = |own, usual| joined(own, usual, |a: &(String, i64), b| a.0 == b.0);
        Self {
            target: self.target.or(usual.target),
            dialect: self.dialect.or(usual.dialect),
            encoding: self.encoding.or(usual.encoding),
            include_folders: paths(self.include_folders, usual.include_folders),
            defines: values(self.defines, usual.defines),
            overrides: values(self.overrides, usual.overrides),
            modules: paths(self.modules, usual.modules),
            data: paths(self.data, usual.data),
            start: self.start.or(usual.start),
            origin: self.origin.or(usual.origin),
            disk: if self.disk == DiskSettings::default() { usual.disk } else { self.disk },
            machine: self.machine.or(usual.machine),
        }
    }
}
