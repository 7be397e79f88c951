use std::env;

fn main() {
    // The examples are built into the program, and Cargo cannot see that by itself.
    println!("cargo::rerun-if-changed=examples");

    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        // Windows gives the main thread 1 MB of stack, where other systems give it 8.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/windows.manifest");
        println!("cargo::rerun-if-changed={manifest}");
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{manifest}");
    }
}
