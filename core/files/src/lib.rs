//! The only way from `core/` to files, and the rules that hold on every file system.
//!
//! A host implements [`FileSystem`]. Everything else is written once on top of it: finding names as
//! Windows does, listing, keeping other people's code inside its folder ([`FolderAccess`]) and
//! writing a command's results ([`Outputs`]).

mod access;
mod file_system;
mod kinds;
mod listing;
mod memory;
mod names;
mod outputs;

pub use access::{FolderAccess, Refusal, is_makefile};
pub use file_system::{
    Entry, EntryKind, FileSystem, MAX_FILE_SIZE, Metadata, OnChange, SharedFiles, Watcher,
};
pub use kinds::{
    PROJECT_FILE, SCRIPT_EXTENSION, has_extension, is_c_source, is_hidden_name, is_main_source,
    is_project_file, is_source,
};
pub use memory::MemoryFileSystem;
pub use names::{BadName, case_folded, slashed};
pub use outputs::{OutputError, Outputs};
