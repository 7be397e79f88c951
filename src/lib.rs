//! Trap15's faces, and the two hosts that give them a computer or a browser.

#[cfg(target_family = "wasm")]
#[cfg_attr(feature = "web-player", allow(dead_code))]
mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod dap;
#[cfg(not(target_family = "wasm"))]
mod framing;
#[cfg(not(all(target_family = "wasm", feature = "web-player")))]
mod headless;
#[cfg(feature = "ide")]
pub mod ide;
#[cfg(not(target_family = "wasm"))]
pub mod lsp;
#[cfg(not(target_family = "wasm"))]
pub mod native;
