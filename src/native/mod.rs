//! The native host: this computer's files, threads, clock and devices.

mod clock;
pub mod command;
#[cfg(feature = "ide")]
pub mod desktop;
mod disk;
#[cfg(feature = "ide")]
mod gamepad;
mod heap;
mod host;
pub mod packed;
mod runner;
mod saving;
pub mod scripts;
mod serial;
mod socket;
#[cfg(feature = "sound")]
mod speaker;
mod user_folders;
mod watcher;

pub use clock::clock;
pub use disk::disk;
pub use heap::return_freed_memory;
pub use host::{host, host_with_dialogs};
pub use runner::{ENGINE_BUDGET, cores, platform, speaker, threaded_runner};
pub use saving::{remove_leftovers, write as write_whole};
pub use user_folders::{data_folder, projects_folder};

/// The local date and time, as the heading of a listing shows them.
pub fn timestamp() -> String {
    jiff::Zoned::now().strftime("%Y-%m-%d %H:%M:%S").to_string()
}
