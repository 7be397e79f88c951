use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    match (&*target("OS"), &*target("ENV")) {
        ("windows", "msvc") => {
            // Windows gives the main thread 1 MB of stack, where other systems give it 8.
            println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
            let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/windows.manifest");
            println!("cargo::rerun-if-changed={manifest}");
            println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
            println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{manifest}");
        }
        ("linux", "gnu") => {
            // Starting the process is most of a small build's time. At a fixed address the program
            // needs none of its pointers adjusted; the stack, heap and libraries still move.
            println!("cargo::rustc-link-arg-bins=-no-pie");
            // With the unwinder inside it, there is one library less to load.
            println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        }
        _ => {}
    }
}
