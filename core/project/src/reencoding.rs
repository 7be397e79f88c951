//! Finds out whether converting a file to UTF-8 would change the program.

use std::path::Path;

use encoding_rs::UTF_8;
use trap15_asm::Text;

use super::{BuildOptions, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConversionEffect {
    SameProgram,
    OtherBytes,
    /// The program has errors, or does not read the file as a source.
    Unknown,
}

impl Project {
    /// Builds the program once in each encoding. The file's text must be among the overlays.
    pub fn conversion_effect(&self, path: &Path, options: &BuildOptions) -> ConversionEffect {
        let mut converted = options.clone();
        let Some(Text { encoding, .. }) = converted.overlays.get_mut(path) else {
            return ConversionEffect::Unknown;
        };
        *encoding = UTF_8;
        let build = |options| {
            let build = self.build(options).ok()?;
            (!build.has_errors() && build.sources().any(|source| source == path)).then_some(build)
        };
        match build(options).zip(build(&converted)) {
            Some((old, new)) if old.program() == new.program() => ConversionEffect::SameProgram,
            Some(_) => ConversionEffect::OtherBytes,
            None => ConversionEffect::Unknown,
        }
    }
}
