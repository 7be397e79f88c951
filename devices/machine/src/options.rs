//! What users can choose about a machine, and what they have chosen.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// Machines may have an option in common. They must then give it the same key, flag and kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineOption {
    /// Its name in scripts, stored settings and the machine's configuration struct.
    pub key: &'static str,
    /// Its name on the command line, without the `--`, and in `trap15.toml`.
    pub flag: &'static str,
    /// Its name in the Settings dialog.
    pub label: &'static str,
    /// One line for `--help`.
    pub help: &'static str,
    pub kind: OptionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// Off by default. The texts are the titles of the two states.
    Flag {
        off: &'static str,
        on: &'static str,
    },
    /// One of these names, each given with its title. The first is the default.
    Choice(&'static [(&'static str, &'static str)]),
    /// An amount of memory. The machine refuses to boot with any but these sizes.
    Kilobytes {
        sizes: &'static [u32],
        default: u32,
    },
    /// Any whole number from 0 up, such as a seed, or none.
    Number,
    /// An address for each of these devices, which are given with their defaults.
    Addresses(&'static [(&'static str, u32)]),
    File(FileOption),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileOption {
    /// What stands for the file in `--help`, such as `ADF`.
    pub placeholder: &'static str,
    /// What the machine has when no file is given, as a title.
    pub otherwise: &'static str,
    pub repeats: bool,
    /// ROMs belong to the user, not to a project: project files and scripts cannot name them, and
    /// they are never packed with a game.
    pub is_rom: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum OptionValue {
    Flag(bool),
    Choice(&'static str),
    Number(u64),
    /// Holds every device of the option.
    Addresses(BTreeMap<&'static str, u32>),
    File(PathBuf),
    Files(Vec<PathBuf>),
}

impl MachineOption {
    pub const NTSC: Self = Self {
        key: "ntsc",
        flag: "ntsc",
        label: "Video",
        help: "An NTSC machine in place of a PAL one",
        kind: OptionKind::Flag { off: "PAL, 50 Hz", on: "NTSC, 60 Hz" },
    };

    pub const UNTIDY: Self = Self {
        key: "untidy",
        flag: "untidy",
        label: "Untidy start",
        help: "Start with leftovers in memory and registers, as a real machine does, from this seed",
        kind: OptionKind::Number,
    };

    pub const ROMS: Self = Self {
        key: "roms",
        flag: "rom",
        label: "ROM files",
        help: "Your own ROM in place of the built-in firmware; repeat it if the machine has several",
        kind: OptionKind::File(FileOption {
            placeholder: "FILE",
            otherwise: "Trap15's own firmware",
            repeats: true,
            is_rom: true,
        }),
    };

    pub fn is_rom(&self) -> bool {
        matches!(self.kind, OptionKind::File(FileOption { is_rom: true, .. }))
    }

    pub fn default_value(&self) -> Option<OptionValue> {
        Some(match self.kind {
            OptionKind::Flag { .. } => OptionValue::Flag(false),
            OptionKind::Choice(choices) => OptionValue::Choice(choices[0].0),
            OptionKind::Kilobytes { default, .. } => OptionValue::Number(default.into()),
            OptionKind::Addresses(usual) => OptionValue::Addresses(usual.iter().copied().collect()),
            OptionKind::Number | OptionKind::File(_) => return None,
        })
    }

    /// Reads a value of this option from a project file, a script or stored settings.
    pub fn read<'de, D: Deserializer<'de>>(&self, value: D) -> Result<OptionValue, D::Error> {
        Ok(match self.kind {
            OptionKind::Flag { .. } => OptionValue::Flag(bool::deserialize(value)?),
            OptionKind::Choice(choices) => {
                let name = match ChoiceName::deserialize(value)? {
                    ChoiceName::Text(name) => name,
                    ChoiceName::Number(number) => number.to_string(),
                };
                OptionValue::Choice(known_name(choices, &name).map_err(D::Error::custom)?)
            }
            OptionKind::Kilobytes { .. } => OptionValue::Number(u32::deserialize(value)?.into()),
            OptionKind::Number => OptionValue::Number(u64::deserialize(value)?),
            OptionKind::Addresses(usual) => {
                let moved = BTreeMap::<String, u32>::deserialize(value)?;
                OptionValue::addresses(usual, moved).map_err(D::Error::custom)?
            }
            OptionKind::File(FileOption { repeats: false, .. }) => {
                OptionValue::File(PathBuf::deserialize(value)?)
            }
            OptionKind::File(_) => OptionValue::Files(Vec::deserialize(value)?),
        })
    }
}

/// A name that is all digits, such as a chip's, may be written without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a name")]
enum ChoiceName {
    Text(String),
    Number(u64),
}

fn known_name<T>(known: &[(&'static str, T)], given: &str) -> Result<&'static str, String> {
    let names = || known.iter().map(|(name, _)| *name);
    names()
        .find(|name| name.eq_ignore_ascii_case(given))
        .ok_or_else(|| format!("`{given}` is not one of {}", Vec::from_iter(names()).join(", ")))
}

impl FileOption {
    /// The value that names these files, or only the last of them if the option does not repeat.
    pub fn value(&self, mut paths: Vec<PathBuf>) -> Option<OptionValue> {
        if self.repeats {
            Some(OptionValue::Files(paths))
        } else {
            paths.pop().map(OptionValue::File)
        }
    }
}

impl OptionValue {
    /// The `usual` addresses, except for the devices that are `moved`.
    pub fn addresses(
        usual: &[(&'static str, u32)],
        moved: impl IntoIterator<Item = (String, u32)>,
    ) -> Result<Self, String> {
        let mut addresses: BTreeMap<_, _> = usual.iter().copied().collect();
        for (device, address) in moved {
            addresses.insert(known_name(usual, &device)?, address);
        }
        Ok(Self::Addresses(addresses))
    }

    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::File(path) => std::slice::from_ref(path),
            Self::Files(paths) => paths,
            _ => &[],
        }
    }

    pub fn paths_mut(&mut self) -> &mut [PathBuf] {
        match self {
            Self::File(path) => std::slice::from_mut(path),
            Self::Files(paths) => paths,
            _ => &mut [],
        }
    }
}

/// The values that a user has chosen, by [`MachineOption::key`]. One project can be for several
/// machines, so a machine ignores the options that are not its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct MachineOptions(BTreeMap<&'static str, OptionValue>);

impl MachineOptions {
    pub fn get(&self, option: &MachineOption) -> Option<&OptionValue> {
        self.0.get(option.key)
    }

    /// `None`, or an empty list of files, takes the choice back.
    pub fn set(&mut self, option: &MachineOption, value: Option<OptionValue>) {
        match value.filter(|value| *value != OptionValue::Files(Vec::new())) {
            Some(value) => self.0.insert(option.key, value),
            None => self.0.remove(option.key),
        };
    }

    pub fn is_on(&self, option: &MachineOption) -> bool {
        self.get(option) == Some(&OptionValue::Flag(true))
    }

    /// The files that were chosen for this option.
    pub fn paths(&self, option: &MachineOption) -> &[PathBuf] {
        self.get(option).map_or(&[], OptionValue::paths)
    }

    /// The files that were chosen for any option.
    pub fn all_paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0.values_mut().flat_map(OptionValue::paths_mut)
    }

    /// These, with whatever they leave open taken from `usual`. Lists of files are joined.
    #[must_use]
    pub fn or(mut self, usual: Self) -> Self {
        for (key, usual) in usual.0 {
            match (self.0.get_mut(key), usual) {
                (Some(OptionValue::Files(own)), OptionValue::Files(mut more)) => {
                    more.retain(|path| !own.contains(path));
                    own.append(&mut more);
                }
                (Some(_), _) => {}
                (None, usual) => _ = self.0.insert(key, usual),
            }
        }
        self
    }
}
