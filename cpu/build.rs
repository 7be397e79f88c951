//! Chooses how the flat 68000 passes from one instruction to the next.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(threaded_by_jumps)");

    // Rust does not promise to turn a tail call into a jump. It is known to do so in optimised code
    // for these processors, and known not to for WebAssembly.
    let is = |name, values: &[&str]| env::var(name).is_ok_and(|value| values.contains(&&*value));
    if is("OPT_LEVEL", &["2", "3"]) && is("CARGO_CFG_TARGET_ARCH", &["x86_64", "aarch64"]) {
        println!("cargo::rustc-cfg=threaded_by_jumps");
    }
}
