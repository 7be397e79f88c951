//! Finding, listing and saving files in the same way on every system.

mod listing;
mod names;
mod saving;

pub use listing::{files_under, nearest_files, visible_entries_and_links};
pub use names::{canonical, confine, has_extension, real_path, resolve};
pub use saving::{remove_leftovers, write_atomically, write_if_missing, write_without_waiting};
