//! What a machine is given to start from.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use trap15_asm::{Assembly, Segment};

use crate::{DiskFile, Format, MachineOption, MachineOptions, OptionValue};

/// The argument of [`crate::Description::boot`]. A machine opens no file itself.
pub struct BootRequest<'a> {
    pub main: &'a Path,
    /// Of the main file; `None` for a source.
    pub format: Option<Format>,
    /// Empty for a main file that the machine's own loader reads, such as a disk.
    pub assembly: &'a Assembly,
    /// Gives the program as a file. In the main file's own format, that is the main file.
    pub export: &'a dyn Fn(Format) -> Result<Vec<u8>>,
    /// Bytes to load beside the program.
    pub data: &'a [Segment],
    /// Where the user wants the program to begin.
    pub start: Option<u32>,
    pub options: &'a MachineOptions,
    /// Gives the bytes of a file that an option names.
    pub read: &'a dyn Fn(&Path) -> Result<Vec<u8>>,
}

/// A field of a machine's configuration.
#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Plain(OptionValue),
    File(DiskFile),
    Files(Vec<DiskFile>),
}

impl BootRequest<'_> {
    /// Fills a struct that has a field for each of `options`, named by its key, with the chosen
    /// value or else the default. A file arrives as a [`DiskFile`]. An option that has neither a
    /// value nor a default is left out, so its field must be an `Option` or have a serde default.
    pub fn config<T: DeserializeOwned>(&self, options: &[MachineOption]) -> Result<T> {
        let load = |path: &Path| {
            let name = path.display().to_string();
            let image = (self.read)(path).with_context(|| format!("cannot read {name}"))?;
            anyhow::Ok(DiskFile { path: name, image })
        };
        let mut fields = BTreeMap::new();
        for option in options {
            let field = match self.options.get(option).cloned().or(option.default_value()) {
                None => continue,
                Some(OptionValue::File(path)) => Field::File(load(&path)?),
                Some(OptionValue::Files(paths)) => {
                    Field::Files(paths.iter().map(|path| load(path)).collect::<Result<_>>()?)
                }
                Some(plain) => Field::Plain(plain),
            };
            fields.insert(option.key, field);
        }
        Ok(rmp_serde::from_slice(&rmp_serde::to_vec_named(&fields)?)?)
    }
}
