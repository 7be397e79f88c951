//! The native host: this computer's files, threads, clock and devices.

mod clock;
mod disk;
#[cfg(feature = "ide")]
pub mod gamepad;
mod heap;
mod host;
pub mod packed;
mod saving;
mod serial;
mod socket;
mod watcher;

pub use clock::clock;
pub use disk::disk;
pub use heap::return_freed_memory;
pub use host::{host, host_with_dialogs};
pub use saving::remove_leftovers;

/// The local date and time, as the heading of a listing shows them.
pub fn timestamp() -> String {
    jiff::Zoned::now().strftime("%Y-%m-%d %H:%M:%S").to_string()
}
