//! The browser host: the IDE on one thread of a web page, with its files in memory.
//!
//! The scripts in `web/` start this module, and do for it what takes a browser's own interfaces
//! ([`page`]). They keep a copy of the files in the browser's storage, and run this same module in
//! a Web Worker for work that cannot be cut into slices ([`worker`]).

mod app;
mod controls;
mod files;
mod host;
mod page;
mod runner;
mod transfer;
mod window;
mod worker;
