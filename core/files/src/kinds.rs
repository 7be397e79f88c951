//! What a file's name says about it.

use std::ffi::OsStr;
use std::path::Path;

use trap15_asm::Dialect;
pub use trap15_asm::has_extension;

pub const PROJECT_FILE: &str = "trap15.toml";
pub const SCRIPT_EXTENSION: &str = "rhai";

/// Whether the file is named as a source that may be a whole program.
pub fn is_main_source(path: &Path) -> bool {
    Dialect::from_extension(path).is_some() || has_extension(path, &["s", "asm"])
}

/// Whether the file is named as a source of any kind, or as a part of one.
pub fn is_source(path: &Path) -> bool {
    is_main_source(path) || has_extension(path, &["inc", "i", "68k", "h", "src"])
}

/// Whether the file is named as C or C++, which another toolchain compiles.
pub fn is_c_source(path: &Path) -> bool {
    has_extension(path, &["c", "h", "cc", "cpp", "hpp"])
}

pub fn is_project_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE))
}

/// Whether the name begins with a dot, or is that of the folder which macOS adds to its archives.
pub fn is_hidden_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// The words for a file that the user writes by hand, and that nothing may therefore replace.
pub(crate) fn handwritten_kind(path: &Path) -> Option<&'static str> {
    if is_source(path) || is_c_source(path) {
        Some("a source")
    } else if has_extension(path, &[SCRIPT_EXTENSION]) {
        Some("a script")
    } else if is_project_file(path) {
        Some("a project file")
    } else {
        None
    }
}
