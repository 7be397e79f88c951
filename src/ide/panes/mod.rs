//! The panes around the editor, apart from the debugger's.

pub mod brief;
pub mod console;
mod crop;
pub mod files;
pub mod guest_keys;
pub mod guest_pads;
pub mod hardware;
pub mod messages;
pub mod outline;
pub mod problems;
pub mod screen;
pub mod search;
pub mod size_map;
