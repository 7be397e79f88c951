//! Trap15's faces, and the two hosts that give them a computer or a browser.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod dap;
#[cfg(not(target_family = "wasm"))]
mod framing;
mod headless;
#[cfg(feature = "ide")]
pub mod ide;
#[cfg(not(target_family = "wasm"))]
pub mod lsp;
#[cfg(not(target_family = "wasm"))]
pub mod native;
