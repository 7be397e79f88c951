//! The analysis behind the editor, and the language server over it.

mod adapter;
mod analysis;
mod editors;
#[path = "../support/folder.rs"]
mod folder;
mod formatting;
mod hardware;
mod languages;
mod reference;
mod server;
mod tool_messages;

use folder::Folder;
