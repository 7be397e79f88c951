//! The browser host: the IDE on one thread of a web page, with its files in memory.
//!
//! The scripts in `web/` start this module, and do for it what takes a browser's own interfaces
//! ([`page`]). They keep a copy of the files in the browser's storage, and run this same module in
//! a Web Worker for work that cannot be cut into slices ([`worker`]).
//!
//! With the feature `web-player`, the module is the player of packed pages (`game`). It exports
//! nothing of the IDE, so that the linker leaves that out.

#[cfg(not(feature = "web-player"))]
mod app;
mod controls;
mod devices;
mod files;
#[cfg(feature = "web-player")]
mod game;
mod host;
mod page;
mod runner;
mod scripts;
mod transfer;
mod turns;
mod window;
#[cfg(not(feature = "web-player"))]
mod worker;
