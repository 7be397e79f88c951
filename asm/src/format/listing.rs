//! The `.L68` listing.

use std::path::Path;
use std::sync::Arc;

use crate::{Assembly, Program};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a listing: no line has an address and a line number")]
pub struct NotAListing;

/// The listing's text, with `created` as its date; `None` unless the options asked for one.
pub fn write(assembly: &Assembly, _created: &str) -> Option<String> {
    assembly.listing.as_ref().map(|listing| listing.body.clone())
}

/// Joins a program read from S-records with its listing. The listing becomes the one source
/// file, and gives the source map, the symbols and the simulator's options.
pub fn read(_path: &Path, _text: Arc<str>, _program: Program) -> Result<Assembly, NotAListing> {
    Err(NotAListing)
}
