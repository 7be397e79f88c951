//! Reads the options of every machine from wherever users write them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use trap15_machine::{MachineOption, MachineOptions};

use super::Target;

/// The options of all machines. One that several have is given once.
pub fn all_machine_options() -> Vec<&'static MachineOption> {
    let mut all: Vec<&MachineOption> = Vec::new();
    for option in Target::ALL.into_iter().flat_map(|target| target.description().options) {
        if all.iter().all(|known| known.key != option.key) {
            all.push(option);
        }
    }
    all
}

/// The keys of a project file, or of a script's `load`, that are left for the machines.
/// It goes into a struct with `#[serde(flatten)]`.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct WrittenOptions(BTreeMap<String, Value>);

impl WrittenOptions {
    /// `spelling` gives the name that each option has in this place. Files keep their names as
    /// written, for the caller to find. ROMs cannot be named.
    pub fn read(self, spelling: fn(&MachineOption) -> &'static str) -> Result<MachineOptions> {
        let mut known = all_machine_options();
        known.retain(|option| !option.is_rom());
        let mut options = MachineOptions::default();
        for (name, value) in self.0 {
            let Some(option) = known.iter().find(|option| spelling(option) == name) else {
                let names: Vec<_> = known.iter().map(|option| spelling(option)).collect();
                bail!("unknown field `{name}`; the machines' options are {}", names.join(", "));
            };
            let value = Some(value).filter(|value| !value.is_null()).map(|it| option.read(it));
            options.set(option, value.transpose().with_context(|| format!("`{name}` is wrong"))?);
        }
        Ok(options)
    }
}

/// For settings that Trap15 stored itself. An option that only another release knows is left out,
/// so that it does not cost the user the others.
pub(super) fn read_stored<'de, D: Deserializer<'de>>(map: D) -> Result<MachineOptions, D::Error> {
    let WrittenOptions(stored) = WrittenOptions::deserialize(map)?;
    let mut options = MachineOptions::default();
    for option in all_machine_options() {
        options.set(option, stored.get(option.key).and_then(|value| option.read(value).ok()));
    }
    Ok(options)
}
