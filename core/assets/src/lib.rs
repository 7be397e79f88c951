//! Turns the files that artists save into the data that a machine's chips want.
//!
//! `read` makes an [`Asset`] of a file's bytes. A [`Recipe`], which is a [`Kind`] of result and its
//! options, makes a [`Converted`] of that. A [`Drawing`] is painted on, and `write` puts it back
//! into its file. Nothing here opens a file: a caller passes a [`Reader`].

mod cache;
pub mod colour;
mod convert;
mod dither;
mod drawing;
mod failure;
mod gamut;
mod kind;
mod options;
mod read;
mod sheet;
mod usual;
mod write;

use std::sync::Arc;

pub use cache::convert_cached;
pub use convert::{Converted, Preview};
pub use drawing::{Brush, Drawing, Ink, Point, Shape};
pub use failure::{Failure, Mark};
pub use gamut::Gamut;
pub use kind::Kind;
pub use options::{ByteOrder, Dither, OPTIONS, OptionInfo, Options, Recipe, Rect, Size, ValueKind};
pub use read::{Art, Asset, Samples, Tag};
pub use trap15_asm::format::picture::{Picture, Pixels, Rgba};
pub use write::encode_png;

/// Reads a file by its name, in which `/` separates folders and `..` may occur. The error can follow
/// "cannot read NAME: ".
pub type Reader<'a> = &'a dyn Fn(&str) -> Result<Arc<[u8]>, String>;
