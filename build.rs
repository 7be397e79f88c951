use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "windows" && target("ENV") == "msvc" {
        // Windows gives the main thread 1 MB of stack, where other systems give it 8.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/windows.manifest");
        println!("cargo::rerun-if-changed={manifest}");
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{manifest}");
    }
}
